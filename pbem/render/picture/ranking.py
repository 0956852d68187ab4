"""A ranking as bars: the leaders, and the reader wherever they stand."""

from collections.abc import Sequence

from PIL import Image, ImageDraw

from pbem.render.pages import RankingRow
from pbem.render.picture.canvas import FRAME, WIDTH, Canvas
from pbem.render.picture.lettering import NAME, label, name_tag, short_names
from pbem.render.picture.palette import DARK, GOLD, MUTED, PAPER, RULE, SEA, STEEL, WHITE, indexed

_LEADERS = 10
_HEAD, _ROW, _BAR = 60, 42, 24  # heights
_NAMES_FROM, _BARS_FROM, _BARS_TO = 84, 310, 640


def ranking_png(heading: str, rows: Sequence[RankingRow], language: str) -> bytes:
    shown = [row for at, row in enumerate(rows) if at < _LEADERS or row.is_reader]
    canvas = Canvas(_bars(shown))
    canvas.put_from(label(heading, WHITE, "Black", 30, SEA), (16, _HEAD // 2))
    names = short_names(tuple(row.name for row in shown), _BARS_FROM - _NAMES_FROM - 20, language)
    for at, (row, name) in enumerate(zip(shown, names, strict=True)):
        canvas.put(label(str(row.place), MUTED, "Black", NAME), (46, _middle(at)))
        canvas.put_from(name_tag(name, bool(row.is_reader)), (_NAMES_FROM, _middle(at)))
        value = label(str(row.value), DARK, "Bold", NAME)
        canvas.put_from(value, (_end(row, shown) + 4, _middle(at)))
    return canvas.png()


def _bars(rows: Sequence[RankingRow]) -> Image.Image:
    image = Image.new("RGB", (WIDTH, _HEAD + _ROW * len(rows) + 20), PAPER)
    draw = ImageDraw.Draw(image)
    draw.rectangle((0, 0, WIDTH, _HEAD), SEA)
    draw.rectangle((0, 0, WIDTH - 1, image.height - 1), outline=SEA, width=FRAME)
    for at, row in enumerate(rows):
        y, ink = _middle(at), STEEL if row.is_marked else GOLD if row.is_reader else SEA
        draw.rounded_rectangle((_BARS_FROM, y - _BAR // 2, _end(row, rows), y + _BAR // 2), 3, ink)
        if at and row.place > rows[at - 1].place + 1:  # rows are left out above it
            draw.line((20, y - _ROW // 2, WIDTH - 20, y - _ROW // 2), RULE, 3)
    return indexed(image)


def _middle(at: int) -> int:
    return _HEAD + 8 + _ROW * at + _ROW // 2


def _end(row: RankingRow, rows: Sequence[RankingRow]) -> int:
    most = max(1, *(each.value for each in rows))
    return _BARS_FROM + max(3, (_BARS_TO - _BARS_FROM) * row.value // most)
