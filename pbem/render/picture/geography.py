"""Where everything lies on the map. The Gulf is widened to take its three lanes."""

from pbem.render.picture.canvas import Point
from pbem.render.picture.pen import path
from pbem_engine.pieces import Lane

MAP_HEIGHT = 596

ARABIA = path(
    "84,-30 96,20 112,52 116,84 128,112 134,134 150,134 172,138 184,128 198,124 212,108 240,104 "
    "268,96 290,84 318,84 338,68 372,58 410,50 444,38 462,36 466,18 492,10 530,6 552,-30"
)
AFRICA = path(
    "-30,70 8,92 20,122 34,118 48,138 72,152 90,172 106,186 112,204 96,214 82,224 112,224 "
    "124,238 138,266 162,296 192,320 222,324 250,312 282,316 312,302 340,304 372,294 408,294 "
    "448,284 474,278 492,266 516,270 514,290 510,308 528,316 506,324 500,346 482,368 474,388 "
    "456,408 444,434 418,464 390,488 352,514 312,528 272,548 236,576 208,630 -30,630 -30,300"
)
SOCOTRA = path("536,262 548,254 564,257 580,254 586,260 570,268 548,269 536,262")
HILLS = path("44,246 72,270 40,296 100,318 166,80 196,72")
WAVES = path("356,168 356,226 566,30 562,308 664,496")
PIRATE_ZONE = path("204,60 440,-20 612,-20 612,296 740,296 740,470 560,474 430,400 204,360")

FIELDS: dict[Lane, list[Point]] = {
    "G1": path("444,126 272,160"),
    "G2": path("444,183 272,217"),
    "G3": path("444,240 272,274"),
    "A1": path("590,376 474,468 376,536"),
    "A2": path("616,436 551,508 452,560"),
}
# From the start to the lane's sign.
APPROACHES: dict[Lane, list[Point]] = {
    "G1": path("626,132 604,112 570,112"),
    "G2": path("626,170 604,166 570,166"),
    "G3": path("626,210 604,220 570,220"),
    "A1": path("648,282 640,302 622,326"),
    "A2": path("686,282 688,304 686,330"),
}
BENDS: dict[Lane, list[Point]] = {"A2": path("682,390")}  # between the sign and the first field
EXITS: dict[Lane, list[Point]] = {
    "G1": path("210,170 140,170 108,138 80,98"),
    "G2": path("200,222 140,180 108,138 80,98"),
    "G3": path("196,276 142,194 108,138 80,98"),
    "A1": path("344,556 320,568"),
    "A2": path("420,572 384,580"),
}
ROUND_THE_CAPE = path("0,36 14,40 26,48")  # where the African lanes come back into the picture

START_BOX = (626, 74, 708, 282)
START = (667, 195)
CARGO_LEFT = (650, 40)
DESTINATION = (60, 68)
PIRATE_PORT = (438, 400)
BERTHS = (402, 400)  # the right end of the row of held ships
UNKNOWN_COURSE = (680, 556)
TITLE_BOX = (20, 486, 196, 576)
ROUND = (108, 554)
COMPASS = (70, 420)
CAPE_FLAG = (294, 574)  # says where the African lanes lead

DESTINATION_NAME = (116, 26)
PIRATE_PORT_NAME = (402, 353)
ZONE_NAME = (524, 68)
# Each with its slant, in degrees.
ARABIA_NAME = ((356, 26), 0)
SOMALIA_NAME = ((284, 468), 0)
GULF_NAME = ((326, 100), 14)


def leg(lane: Lane) -> list[Point]:
    """Return the lane's path from the start to its first field."""
    return [*APPROACHES[lane], *BENDS.get(lane, []), FIELDS[lane][0]]
