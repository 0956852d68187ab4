"""The deck: a column for each lane, with the cards that are missing from it."""

from collections.abc import Sequence
from functools import cache

from PIL import Image

from pbem.language.phrase import say
from pbem.render.deck import missing_cards
from pbem.render.picture import pieces
from pbem.render.picture.canvas import FRAME, WIDTH, Canvas, Sprite
from pbem.render.picture.lettering import SMALL, label
from pbem.render.picture.palette import DARK, GOLD, MUTED, PAPER, RULE, WHITE, WINE, indexed
from pbem.render.picture.pen import Pen
from pbem.render.translator import Translator
from pbem_engine.pieces import LANES, Place
from pbem_engine.view import View

_COLUMN = WIDTH // len(LANES)
_TOP, _ROW = 92, 62


def deck_png(view: View, names: Sequence[str], language: str) -> bytes:
    """Draw each missing card as the thing that it lies on, or as a question mark."""
    columns = [missing_cards(view, lane) for lane in LANES]
    canvas = Canvas(_blank(max(1, *map(len, columns)), language))
    for column, cards in enumerate(columns):
        x = _COLUMN * (column + 0.5)
        for row, place in enumerate(cards):
            canvas.put(_card(place, view, language), (x, _TOP + _ROW * (row + 0.5)))
        if not cards:
            canvas.put(label("–", MUTED, "Bold", SMALL), (x, _TOP + _ROW / 2))
    return canvas.png()


@cache
def _blank(rows: int, language: str) -> Image.Image:
    height = _TOP + rows * _ROW + 2 * FRAME
    pen = Pen(WIDTH, height, PAPER, scale=2)
    pen.text((WIDTH / 2, 26), Translator(language)(say("Missing from the deck")), MUTED, 26)
    for column, lane in enumerate(LANES):
        pen.text((_COLUMN * (column + 0.5), 68), lane, DARK, 34, "Black")
        if column:
            pen.line([(_COLUMN * column, 52), (_COLUMN * column, height - 14)], RULE, 2)
    pen.frame(RULE, FRAME)
    return indexed(pen.done())


def _card(place: Place | None, view: View, language: str) -> Sprite:
    if place is None:
        return _face("?", is_known=False)
    if place == "unknown":
        return _face(Translator(language)(say("decoy")), is_known=True)
    if place == "report":
        return _face(Translator(language)(say("tip")), is_known=True)
    return pieces.vessel(pieces.piece(view, place), language)


@cache
def _face(words: str, is_known: bool) -> Sprite:
    pen = Pen(108, 52)
    pen.box((0, 0, 108, 52), GOLD if is_known else WINE, 8, DARK)
    pen.text((54, 25), words, DARK if is_known else WHITE, 26 if is_known else 36)
    return Sprite.of(pen.done(), PAPER)
