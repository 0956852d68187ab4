"""Smooth shapes. Pillow draws hard edges, so they are drawn large and then reduced."""

import math
from collections.abc import Iterator, Sequence
from itertools import cycle, pairwise

from PIL import Image, ImageDraw

from pbem.render.picture.canvas import Point
from pbem.render.picture.lettering import SMALL, Face, font
from pbem.render.picture.palette import Ink

Box = tuple[float, float, float, float]


class Pen:
    def __init__(self, width: int, height: int, ground: Ink | None = None, scale: int = 4) -> None:
        self.scale = scale
        self.image = Image.new("RGBA", (width * scale, height * scale), ground or (0, 0, 0, 0))
        self._draw = ImageDraw.Draw(self.image)

    def done(self) -> Image.Image:
        return self.image.reduce(self.scale)

    def shape(self, points: Sequence[Point], fill: Ink, edge: Ink | None = None) -> None:
        if edge:
            self.line([*points, points[0]], edge, 3.5)
        self._draw.polygon(self._large(points), fill)

    def box(self, box: Box, fill: Ink, radius: float = 0, edge: Ink | None = None) -> None:
        left, top, right, bottom = (round(each * self.scale) for each in box)
        self._draw.rounded_rectangle(
            (left, top, right - 1, bottom - 1), radius * self.scale, fill, edge, 2 * self.scale
        )

    def frame(self, ink: Ink, width: int) -> None:
        corner = self.image.width - 1, self.image.height - 1
        self._draw.rectangle(((0, 0), corner), outline=ink, width=width * self.scale)

    def disc(self, centre: Point, radius: float, fill: Ink, edge: Ink | None = None) -> None:
        x, y = centre
        corners = self._large([(x - radius, y - radius), (x + radius, y + radius)])
        self._draw.ellipse(corners, fill, edge, 2 * self.scale)

    def line(self, points: Sequence[Point], ink: Ink, width: float) -> None:
        self._draw.line(self._large(points), ink, round(width * self.scale))
        for point in points:
            self.disc(point, max(width - 1 / self.scale, 0) / 2, ink)

    def dashed(
        self, points: Sequence[Point], ink: Ink, width: float, pattern: Sequence[float]
    ) -> None:
        for dash in _dashes(points, pattern):
            self.line(dash, ink, width)

    def text(
        self,
        at: Point,
        words: str,
        ink: Ink,
        size: int = SMALL,
        face: Face = "Bold",
        anchor: str = "mm",
    ) -> None:
        self._draw.text(self._large([at])[0], words, ink, font(face, size * self.scale), anchor)

    def put(self, other: "Pen", centre: Point, size: float = 1, angle: float = 0) -> None:
        image, zoom = other.image, size * self.scale / other.scale
        if zoom != 1:
            image = image.resize((round(image.width * zoom), round(image.height * zoom)))
        if angle:
            image = image.rotate(angle, Image.Resampling.BILINEAR, expand=True)
        x, y = self._large([centre])[0]
        self.image.alpha_composite(image, (round(x - image.width / 2), round(y - image.height / 2)))

    def _large(self, points: Sequence[Point]) -> list[Point]:
        return [(x * self.scale, y * self.scale) for x, y in points]


def path(numbers: str) -> list[Point]:
    """Parse points written as in SVG: `0,0 4,2`."""
    return [(float(x), float(y)) for x, y in (pair.split(",") for pair in numbers.split())]


def between(start: Point, end: Point, share: float) -> Point:
    return start[0] + (end[0] - start[0]) * share, start[1] + (end[1] - start[1]) * share


def rounded(points: Sequence[Point], times: int = 3) -> list[Point]:
    """Smooth a line by cutting its corners. Its ends stay where they were."""
    for _ in range(times):
        cut = [between(a, b, share) for a, b in pairwise(points) for share in (0.25, 0.75)]
        points = [points[0], *cut, points[-1]]
    return list(points)


def star(centre: Point, outer: float, inner: float, tips: int) -> list[Point]:
    x, y = centre
    corners = zip((math.pi * n / tips for n in range(2 * tips)), cycle((outer, inner)))
    return [(x + reach * math.sin(turn), y - reach * math.cos(turn)) for turn, reach in corners]


def _dashes(points: Sequence[Point], pattern: Sequence[float]) -> Iterator[list[Point]]:
    """Cut a line into dashes. `pattern` alternates the lengths of dashes and gaps."""
    lengths = cycle(pattern)
    left, drawing, piece = next(lengths), True, [points[0]]
    for start, end in pairwise(points):
        while (distance := math.dist(start, end)) > left:
            start = between(start, end, left / distance)
            if drawing:
                yield [*piece, start]
            left, drawing, piece = next(lengths), not drawing, [start]
        left -= distance
        piece.append(end)
    if drawing:
        yield piece
