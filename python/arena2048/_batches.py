"""Arrays of boards, as the environments show them."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _checks, _native


class Afterstates(NamedTuple):
    """Each board's four pushes, in the order up, right, down, left."""

    boards: NDArray[np.uint8]
    """`(..., 4, rows, columns)`: before the spawn. An illegal push gives the same board."""
    points: NDArray[np.int64]
    """`(..., 4)`."""
    legal: NDArray[np.bool_]
    """`(..., 4)`."""


def afterstates(boards: ArrayLike, *, rules: int | str = 2048) -> Afterstates:
    """All four pushes of boards of exponents, shaped `(..., rows, columns)`."""
    codes = _checks.exponent_boards(boards)
    *batch, rows, columns = codes.shape
    after, points, legal = _native.afterstates(codes.ravel(), (rows, columns), str(rules))
    return Afterstates(
        after.reshape(*batch, 4, rows, columns), points.reshape(*batch, 4), legal.reshape(*batch, 4)
    )


def one_hot(boards: ArrayLike, *, channels: int | None = None, rules: int | str = 2048) -> NDArray[np.uint8]:
    """Boards of exponents as `observation="one_hot"` shows them: `(..., channels, rows, columns)`.

    Channel `e` marks the cells with exponent `e`, and the last one those with a larger one too.
    """
    codes = _checks.exponent_boards(boards)
    *batch, rows, columns = codes.shape
    channels = channels_for(channels, (rows, columns), str(rules))
    return _native.one_hot(codes.ravel(), rows * columns, channels).reshape(*batch, channels, rows, columns)


def channels_for(channels: int | None, shape: tuple[int, ...], rules: str) -> int:
    """Those that are given, or else one for each exponent that a game from an empty board can have."""
    cells = _checks.whole("the number of cells", math.prod(shape), 4, 64)
    largest = cells + 1 if _checks.one_of("rules", rules, ("2048", "6561")) == "2048" else 2 * cells
    return largest + 1 if channels is None else _checks.whole("channels", channels, 2, 255)
