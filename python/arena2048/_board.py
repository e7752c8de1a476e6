"""One board."""

from __future__ import annotations

import functools
import json
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _checks, _native

_MOVES = ("up", "right", "down", "left")


class Board:
    """An immutable board of any size.

    It is made from text in any usual form, or from rows of tile values. For an observation of an
    environment, pass `notation="exponents"`.
    """

    def __init__(
        self, board: str | ArrayLike, *, notation: str | None = None, rules: int | str = 2048
    ) -> None:
        if not isinstance(board, str):
            rows = np.asarray(board)
            if rows.dtype.kind not in "iuf" or rows.ndim not in (1, 2):
                raise TypeError(
                    f"a board is text or rows of numbers, not {rows.ndim}-dimensional {rows.dtype}"
                )
            if rows.dtype == np.uint8 and notation is None:
                raise TypeError(
                    "a uint8 array may hold exponents or tile values; for an observation, use "
                    'Board(..., notation="exponents"), and for tile values notation="values"'
                )
            board = json.dumps(rows.tolist())
        self._position = _native.Position(board, notation or "values", str(rules))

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
