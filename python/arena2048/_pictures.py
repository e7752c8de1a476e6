"""Boards as RGB arrays, in the colours of the page."""

import functools

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageFont

from ._board import Board

# Video encoders want sides that are multiples of 16.
_CELL = 96
_MARGIN = 4
_FRAME = "#b3a598"
_DARK_INK, _LIGHT_INK = "#3b2a1a", "#ffffff"
# By exponent. Larger tiles have the last colour.
_FILLS = (
    *("#cbbfb2", "#f2e9dd", "#efdfc0", "#f6b87f", "#f49a62", "#c94c2b", "#b3301a", "#eed783"),
    *("#edcd62", "#ebc343", "#ebb927", "#f0ab00", "#2a7d59", "#2a72a3", "#6a52bd", "#39342f"),
)


def picture(board: Board) -> NDArray[np.uint8]:
    """The board as `(height, width, 3)`."""
    rows = zip(board.tiles.tolist(), board.exponents.tolist(), strict=True)
    return np.vstack([np.hstack([_cell(*cell) for cell in zip(*row, strict=True)]) for row in rows])


@functools.cache
def _cell(tile: int, exponent: int) -> NDArray[np.uint8]:
    image = Image.new("RGB", (_CELL, _CELL), _FRAME)
    drawing = ImageDraw.Draw(image)
    corners = (_MARGIN, _MARGIN, _CELL - _MARGIN - 1, _CELL - _MARGIN - 1)
    drawing.rounded_rectangle(corners, radius=6, fill=_FILLS[min(exponent, len(_FILLS) - 1)])
    if tile:
        ink = _LIGHT_INK if exponent in (5, 6) or exponent >= 12 else _DARK_INK
        font = ImageFont.load_default(min(44, 132 // len(str(tile))))
        drawing.text((_CELL / 2, _CELL / 2), str(tile), fill=ink, font=font, anchor="mm")
    return np.asarray(image)
