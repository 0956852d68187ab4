"""A picture is put together from ready sprites, since only pasting is fast enough for each mail."""

import io
from typing import NamedTuple

from PIL import Image

from pbem.render.picture.palette import Ink, indexed

Point = tuple[float, float]

WIDTH = 720  # twice a phone's
FRAME = 5
_FAINT = 40  # an edge pixel with less cover than this is left out
_MASK = [0] * _FAINT + [255] * (256 - _FAINT)
_LARGEST = 55_000  # bytes
_QUICK, _TIGHT = 3, 8  # zlib's levels


class Sprite(NamedTuple):
    image: Image.Image
    mask: Image.Image

    @classmethod
    def of(cls, drawing: Image.Image, ground: Ink) -> "Sprite":
        """Make a sprite, blending its soft edges with `ground`, since a palette has no alpha."""
        flat = Image.new("RGB", drawing.size, ground)
        flat.paste(drawing, mask=drawing)
        return cls(indexed(flat), drawing.getchannel("A").point(_MASK, "1"))


class Canvas:
    def __init__(self, blank: Image.Image) -> None:
        self.image = blank.copy()

    def put(self, sprite: Sprite, centre: Point) -> None:
        self.put_from(sprite, (centre[0] - sprite.image.width // 2, centre[1]))

    def put_from(self, sprite: Sprite, left: Point) -> None:
        """Paste the sprite with the middle of its left edge at that point."""
        corner = round(left[0]), round(left[1]) - sprite.image.height // 2
        self.image.paste(sprite.image, corner, sprite.mask)

    def png(self) -> bytes:
        """Encode the picture. Use the slow, tight compression only if it would be too large."""
        quick = self._encoded(_QUICK)
        return quick if len(quick) < _LARGEST else self._encoded(_TIGHT)

    def _encoded(self, level: int) -> bytes:
        file = io.BytesIO()
        self.image.save(file, "PNG", compress_level=level)
        return file.getvalue()
