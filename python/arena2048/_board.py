"""Boards, their pushes, and an agent's view of them."""

from __future__ import annotations

import functools
import json
import os
import re
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _checks, _native

_MOVES = ("up", "right", "down", "left")


class Board:
    """An immutable board of any size.

    It is made from text in any usual form, or from rows of tile values. For an observation of an
    environment, pass `notation="exponents"`.
    """

    def __init__(self, board: str | ArrayLike, *, notation: str = "values", rules: int | str = 2048) -> None:
        if not isinstance(board, str):
            rows = np.asarray(board)
            if rows.dtype.kind not in "iuf" or rows.ndim not in (1, 2):
                raise TypeError(
                    f"a board is text or rows of numbers, not {rows.ndim}-dimensional {rows.dtype}"
                )
            board = json.dumps(rows.tolist())
        self._position = _native.Position(board, notation, str(rules))

    @property
    def rules(self) -> int:
        """2048 or 6561."""
        return self._position.rules()

    @property
    def tiles(self) -> NDArray[np.int64]:
        """The tile values, with 0 for an empty cell."""
        return np.array(self._position.tiles(), np.int64).reshape(self._position.shape())

    @property
    def exponents(self) -> NDArray[np.uint8]:
        """The board as an environment shows it."""
        return np.array(self._position.codes(), np.uint8).reshape(self._position.shape())

    @property
    def max_tile(self) -> int:
        """The largest tile."""
        return max(self._position.tiles())

    @property
    def legal_moves(self) -> list[int]:
        """The numbers of the legal moves: 0 up, 1 right, 2 down, 3 left."""
        return [number for number, name in enumerate(_MOVES) if self._position.push(name)]

    @property
    def is_over(self) -> bool:
        """Whether no move is legal."""
        return not self.legal_moves

    def push(self, move: int | str) -> tuple[Board, int]:
        """The board after a push, before its spawn, and the points. An illegal push changes nothing."""
        name = move if isinstance(move, str) else _MOVES[_checks.whole("move", move, 0, 3)]
        after = Board.__new__(Board)
        after._position, points = self._position.push(name) or (self._position, 0)
        return after, points

    def convert(self, to: str) -> str:
        """The board as `values`, `exponents`, `hex`, `bitboard`, `grid` or `game-state`."""
        return self._position.write(to)

    def __str__(self) -> str:
        return self.convert("values")

    def __repr__(self) -> str:
        return f"Board('{self}', rules={self.rules})"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Board) and repr(self) == repr(other)

    def __hash__(self) -> int:
        return hash(repr(self))

    def __reduce__(self) -> tuple[Any, ...]:
        return functools.partial(Board, rules=self.rules), (str(self),)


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
    codes = _checks.small_integers("the boards' exponents", boards, 255)
    if codes.ndim < 2:
        raise ValueError(f"boards must have shape (..., rows, columns), not {codes.shape}")
    *batch, rows, columns = codes.shape
    after, points, legal = _native.afterstates(codes.ravel(), (rows, columns), str(rules))
    return Afterstates(
        after.reshape(*batch, 4, rows, columns), points.reshape(*batch, 4), legal.reshape(*batch, 4)
    )


@functools.lru_cache(maxsize=2)
def _analyzer(
    agent: str | None, seed: int, rare_chance: str | None, _file_times: tuple[int, ...]
) -> _native.Analyzer:
    """Kept, because a network takes a moment to load. A change to one of its files loads it again."""
    return _native.Analyzer(agent, seed, rare_chance)


def _file_times(agent: str | None) -> tuple[int, ...]:
    """When each file that an option of the agent names was last changed."""
    paths = (os.path.expanduser(value.strip()) for value in re.findall(r"[:,]\s*\w+\s*=([^,]+)", agent or ""))
    return tuple(os.stat(path).st_mtime_ns for path in paths if os.path.isfile(path))


def analyze(
    board: Board | str | ArrayLike,
    agent: str | None = None,
    *,
    notation: str = "values",
    rules: int | str = 2048,
    seed: int | str = 42,
    rare_chance: float | str | None = None,
) -> dict[str, Any]:
    """What to play on a board, and what each move is worth: the JSON of `arena2048 analyze`."""
    if not isinstance(agent, str | None):
        raise TypeError(f"agent must be text such as 'expectimax:depth=3', not {type(agent).__name__}")
    if not isinstance(board, Board):
        board = Board(board, notation=notation, rules=rules)
    analyzer = _analyzer(agent, _checks.seed(seed), _checks.chance(rare_chance), _file_times(agent))
    analysis: dict[str, Any] = json.loads(analyzer.analyze(board._position))
    return analysis


def rules_text(start: Board | str | ArrayLike | None, rules: int | str | None) -> str | None:
    """The rules that are given, or else those of the start board."""
    if rules is None:
        return str(start.rules) if isinstance(start, Board) else None
    return str(rules)


def start_text(start: Board | str | ArrayLike | None, rules: int | str | None) -> str | None:
    """A start board as the engine reads it."""
    if start is None or isinstance(start, str):
        return start
    return str(start if isinstance(start, Board) else Board(start, rules=rules or 2048))
