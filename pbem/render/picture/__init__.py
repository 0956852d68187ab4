"""The board, the deck and the chart of the scores, as PNG. They show only what one seat knows."""

from collections.abc import Sequence

from pbem.render.picture.canvas import Canvas
from pbem.render.picture.chart import chart_png
from pbem.render.picture.crews import Crews, blank_board, figure_rows
from pbem.render.picture.deck import deck_png
from pbem.render.picture.sea import draw_sea
from pbem_engine.view import View

__all__ = ["board_png", "chart_png", "deck_png"]


def board_png(view: View, names: Sequence[str], language: str) -> bytes:
    """Draw the board, 720 pixels wide and a row higher for each ship or pair of figures out."""
    canvas = Canvas(blank_board(len(view.table.ships), figure_rows(view.table), language))
    draw_sea(canvas, view, language)
    Crews(canvas, view, tuple(names), language).draw()
    return canvas.png()
