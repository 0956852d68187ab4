"""The vessels, cards and tokens."""

from functools import cache
from typing import Literal, NamedTuple

from pbem.language.phrase import say
from pbem.render.picture import icons
from pbem.render.picture import palette as inks
from pbem.render.picture.canvas import Sprite
from pbem.render.picture.palette import DARK, GOLD, PAPER, STEEL, WHITE, WINE, Ink
from pbem.render.picture.pen import Pen, path, rounded, star
from pbem.render.translator import Translator
from pbem_engine.pieces import LEVELS, Cargo, Colour, Lane, Level, Vessel
from pbem_engine.view import View

Craft = Vessel | Literal["boat"]

VESSEL_WIDTH, VESSEL_HEIGHT = 64, 52
TOKEN = 46
PAINT: dict[Craft, Ink] = {
    "red": inks.RED,
    "blue": inks.BLUE,
    "green": inks.GREEN,
    "yellow": inks.YELLOW,
    "warship": STEEL,
    "boat": DARK,
}
_MIDDLE = (TOKEN / 2, TOKEN / 2)
_BADGE = 0.58


class Piece(NamedTuple):
    craft: Craft
    reader: bool = False  # is aboard
    reporter: bool = False


def piece(view: View, craft: Craft) -> Piece:
    table = view.table
    reporter = table.reporter_aboard == craft
    if ship := table.ship(craft):
        aboard = set(ship.crew.values())
    else:
        master = table.figures.get("officer" if craft == "warship" else "pirate")
        aboard = set() if master is None else {master}
    if reporter:
        aboard.add(table.figures["reporter"])
    return Piece(craft, view.seat in aboard, reporter)


@cache
def vessel(piece: Piece, language: str) -> Sprite:
    pen = Pen(VESSEL_WIDTH, VESSEL_HEIGHT)
    if piece.craft == "warship":
        _warship(pen)
    elif piece.craft == "boat":
        _boat(pen)
    else:
        _merchant(pen, piece.craft, language)
    if piece.reader:
        pen.put(icons.gold_star(), (12, 12), _BADGE)
    if piece.reporter:
        pen.put(icons.camera(), (52, 12), _BADGE)
    return Sprite.of(pen.done(), PAPER)


def _merchant(pen: Pen, colour: Colour, language: str) -> None:
    paint = PAINT[colour]
    pen.box((49, 2, 56, 11), DARK, 1)
    pen.box((43, 7, 59, 24), WHITE, 1, DARK)
    pen.box((47, 12, 55, 15), DARK)
    for x, y in ((13, 13), (27, 13), (27, 5)):
        pen.box((x, y, x + 16, y + 10), STEEL, 0, DARK)  # yellow would pass for the star
    pen.shape(path("3,20 13,20 15,23 61,23 60,41 56,48 14,48"), paint, DARK)
    # The colours' initials, in the order of PAINT.
    initials = Translator(language)(say("R B G Y")).split()
    letter = initials[list(PAINT).index(colour)]
    pen.text((36, 36), letter, WHITE if colour in ("red", "blue") else DARK, 24, "Black")


def _warship(pen: Pen) -> None:
    pen.line(path("35,4 35,18"), DARK, 2.5)
    pen.line(path("30,9 40,9"), DARK, 2.5)
    pen.line(path("7,21 18,27"), DARK, 3)
    pen.shape(path("15,33 16,26 22,26 23,33"), STEEL, DARK)
    pen.shape(path("27,33 30,16 40,16 41,25 51,25 53,33"), STEEL, DARK)
    pen.box((31, 20, 39, 23), DARK)
    pen.shape(path("3,32 61,35 58,46 14,46"), STEEL, DARK)
    pen.line(path("20,40 52,41"), WHITE, 2)


def _boat(pen: Pen) -> None:
    pen.line(path("18,4 18,40"), DARK, 2.5)
    pen.shape(path("18,4 52,4 49,18 52,32 18,32"), DARK)
    pen.put(icons.skull(DARK), (34, 18), 0.62)
    pen.shape([*rounded(path("2,32 10,48 24,48")), *path("56,48 61,36 18,37")], DARK)
    pen.line(path("14,41 55,41"), inks.RED, 2)


@cache
def card(lane: Lane | None, ground: Ink = PAPER) -> Sprite:
    """Draw a course card, face down if `lane` is None."""
    pen = Pen(TOKEN, TOKEN + 4)
    pen.box((4, 1, 42, 49), WHITE if lane else WINE, 5, DARK)
    if lane:
        pen.text((23, 25), lane, DARK, 26, "Black")
    else:
        pen.shape(star((23, 25), 15, 4.5, 4), GOLD)
        pen.disc((23, 25), 2.5, WINE)
    return Sprite.of(pen.done(), ground)


@cache
def cargo_token(kind: Cargo | None) -> Sprite:
    pen = Pen(TOKEN, TOKEN)
    if kind:
        pen.box((1, 1, 45, 45), WHITE, 6, DARK)
        pen.put(icons.cargo(kind), _MIDDLE, 0.95)
    else:
        pen.put(icons.crate(), _MIDDLE, 1.15)
    return Sprite.of(pen.done(), PAPER)


@cache
def insurance_token(level: Level | None) -> Sprite:
    """Draw an insurance token with a bar for each step of its level, or face down for None."""
    pen = Pen(TOKEN, TOKEN)
    pen.disc(_MIDDLE, 22, WHITE if level else inks.ZONE, DARK)
    if level is None:
        pen.put(icons.umbrella(inks.FOAM, inks.ZONE), _MIDDLE, 0.75)
    elif level == "none":
        pen.put(icons.umbrella(STEEL, WHITE), _MIDDLE, 0.75)
        pen.line(path("10,36 36,10"), inks.RED, 4)
    else:
        for step in range(3):
            ink = DARK if step < LEVELS.index(level) else inks.RULE
            pen.box((10 + 9 * step, 24 - 6 * step, 17 + 9 * step, 34), ink, 1)
    return Sprite.of(pen.done(), PAPER)


@cache
def empty_place(radius: int) -> Sprite:
    pen = Pen(TOKEN, TOKEN)
    inset = 1 if radius > TOKEN // 4 else 4
    pen.box((inset, 1, TOKEN - inset, TOKEN - 1), PAPER, radius, inks.RULE)
    return Sprite.of(pen.done(), PAPER)


@cache
def emblem(role: Literal["reporter", "negotiator"]) -> Sprite:
    return Sprite.of((icons.camera() if role == "reporter" else icons.coins()).done(), PAPER)
