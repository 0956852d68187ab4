"""The printed board: all that no move changes."""

import math
from collections.abc import Sequence
from functools import cache

from PIL import Image

from pbem.language.phrase import say
from pbem.render.picture import geography as geo
from pbem.render.picture import icons
from pbem.render.picture import palette as inks
from pbem.render.picture.canvas import WIDTH, Point
from pbem.render.picture.lettering import SMALL, Face
from pbem.render.picture.palette import CORAL, DARK, EARTH, FOAM, GOLD, PAPER, WINE, Ink
from pbem.render.picture.pen import Pen, rounded, star
from pbem.render.picture.pieces import VESSEL_WIDTH
from pbem.render.translator import Translator
from pbem_engine.pieces import COLOURS, LANES

_SCALE = 3
_PORT = 29


@cache
def backdrop(language: str) -> Image.Image:
    pen = Pen(WIDTH, geo.MAP_HEIGHT, inks.SEA, _SCALE)
    coasts = [rounded(coast, 2) for coast in (geo.ARABIA, geo.AFRICA, geo.SOCOTRA)]
    for ink, width in ((inks.SHELF, 44), (inks.SHALLOWS, 18)):
        for coast in coasts:
            pen.line(coast, ink, width)
    _zone(pen)
    _land(pen, coasts)
    _lanes(pen)
    _ports(pen)
    _ornaments(pen)
    _names(pen, Translator(language))
    return pen.done()


def _zone(pen: Pen) -> None:
    pen.shape(geo.PIRATE_ZONE, inks.ZONE)
    for x, y in geo.WAVES:
        for left in (x - 14, x):
            pen.line(rounded([(left, y), (left + 7, y + 7), (left + 14, y)]), inks.SHELF, 2)
    pen.dashed([*geo.PIRATE_ZONE, geo.PIRATE_ZONE[0]], CORAL, 3, (9, 9))


def _land(pen: Pen, coasts: Sequence[Sequence[Point]]) -> None:
    for coast in coasts:
        land = Pen(WIDTH, geo.MAP_HEIGHT, scale=_SCALE)
        land.shape(coast, inks.SAND)
        mask = land.image.getchannel("A")
        land.line(coast, inks.DUNE, 14)
        pen.line(coast, EARTH, 4)
        pen.image.paste(land.image, mask=mask)
    for x, y in geo.HILLS:
        pen.shape([(x, y - 9), (x + 14, y + 8), (x + 2, y + 8)], inks.DUNE)
        pen.line([(x - 14, y + 8), (x, y - 9), (x + 14, y + 8)], EARTH, 1.5)


def _lanes(pen: Pen) -> None:
    for lane in LANES:
        fields = geo.FIELDS[lane]
        onward = rounded([fields[-1], *geo.EXITS[lane]])
        pen.line([*rounded(geo.leg(lane)), *fields, *onward], FOAM, 2.5)
        _arrowhead(pen, geo.EXITS[lane])
    pen.line(geo.ROUND_THE_CAPE, FOAM, 2.5)
    _arrowhead(pen, geo.ROUND_THE_CAPE)


def _arrowhead(pen: Pen, line: Sequence[Point]) -> None:
    (from_x, from_y), (x, y) = line[-2:]
    heading = math.atan2(y - from_y, x - from_x)
    corners = ((4, heading), (13, heading + 2.55), (13, heading - 2.55))
    pen.shape([(x + far * math.cos(turn), y + far * math.sin(turn)) for far, turn in corners], FOAM)


def _ports(pen: Pen) -> None:
    pen.box(geo.START_BOX, PAPER, 14, DARK)
    x, y = geo.BERTHS
    for berth in range(len(COLOURS)):
        right = x - berth * VESSEL_WIDTH
        pen.box((right - VESSEL_WIDTH + 3, y - 24, right - 3, y + 24), inks.DUNE, 10)
    for centre, fill, icon in (
        (geo.DESTINATION, PAPER, icons.flag()),
        (geo.PIRATE_PORT, DARK, icons.skull(DARK)),
    ):
        pen.disc(centre, _PORT + 2, GOLD, DARK)
        pen.disc(centre, _PORT - 4, fill)
        pen.put(icon, centre, 0.9)
    pen.put(icons.crate(), geo.CARGO_LEFT, 0.95)
    x, y = geo.UNKNOWN_COURSE
    pen.box((x - 19, y - 24, x + 19, y + 24), inks.SEA, 5, inks.SHALLOWS)
    pen.put(icons.flag(), geo.CAPE_FLAG, 0.7)


def _ornaments(pen: Pen) -> None:
    pen.disc(geo.COMPASS, 25, inks.SAND, EARTH)
    pen.shape(star(geo.COMPASS, 21, 7, 8), inks.DUNE)
    pen.shape(star(geo.COMPASS, 36, 9, 4), EARTH)
    x, y = geo.COMPASS
    pen.shape([(x, y - 36), (x + 6.4, y - 6.4), (x, y), (x - 6.4, y - 6.4)], WINE)
    pen.disc(geo.COMPASS, 3, inks.SAND)
    left, top, right, bottom = geo.TITLE_BOX
    pen.box(geo.TITLE_BOX, DARK, 10)
    pen.box((left + 4, top + 4, right - 4, bottom - 4), DARK, 7, GOLD)
    pen.text(((left + right) / 2, top + 28), "ATALANTA", GOLD, 29, "Black")
    pen.line([(left + 30, top + 48), (right - 30, top + 48)], GOLD, 1)


def _names(pen: Pen, translator: Translator) -> None:
    pen.text((geo.START[0], geo.START_BOX[1] + 20), translator(say("Start")), DARK, 24)
    pen.text(geo.DESTINATION_NAME, translator(say("Destination")), DARK, 24, anchor="lm")
    pen.text(geo.PIRATE_PORT_NAME, translator(say("Pirate port")), DARK, 24, anchor="rm")
    pen.text(geo.ZONE_NAME, translator(say("Pirate zone")), CORAL, 24)
    x, y = geo.UNKNOWN_COURSE
    for n, word in enumerate(translator(say("Unknown course")).split(maxsplit=1)):
        pen.text((x - 27, y - 10 + 23 * n), word, FOAM, SMALL, "Semibold", "rm")
    _slanted(pen, geo.ARABIA_NAME, " ".join(translator(say("ARABIA"))), EARTH, "Semibold")
    _slanted(pen, geo.SOMALIA_NAME, " ".join(translator(say("SOMALIA"))), EARTH, "Semibold")
    _slanted(pen, geo.GULF_NAME, translator(say("Gulf of Aden")), FOAM, "SemiboldIt")


def _slanted(pen: Pen, place: tuple[Point, float], words: str, ink: Ink, face: Face) -> None:
    centre, angle = place
    strip = Pen(220, 32, scale=_SCALE)
    strip.text((110, 16), words, ink, SMALL, face)
    pen.put(strip, centre, angle=angle)
