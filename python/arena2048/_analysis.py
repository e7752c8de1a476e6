"""An agent's view of boards."""

import functools
import json
import os
import re
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _checks, _native
from ._board import Board


def analyze(
    board: Board | str | ArrayLike,
    agent: str | None = None,
    *,
    notation: str | None = None,
    rules: int | str = 2048,
    seed: int | str = 42,
    rare_chance: float | str | None = None,
) -> dict[str, Any]:
    """What to play on a board, and what each move is worth: the JSON of `arena2048 analyze`.

    The board has tile values. For an observation, pass `notation="exponents"`.
    """
    analyzer = _analyzer(agent, seed, rare_chance)
    if not isinstance(board, Board):
        board = Board(board, notation=notation, rules=rules)
    analysis: dict[str, Any] = json.loads(analyzer.analyze(board._position))
    return analysis


def values(
    boards: ArrayLike | Board | Sequence[Board],
    agent: str | None = None,
    *,
    rules: int | str = 2048,
    seed: int | str = 42,
    rare_chance: float | str | None = None,
    threads: int | None = None,
) -> NDArray[np.float64]:
    """What each move is worth on boards of exponents, as `analyze` has it, worked out on all cores.

    Boards of `(..., rows, columns)` give `(..., 4)`: up, right, down, left, with NaN for an illegal move,
    and for every move of a board that fits no table of `endgame`.
    """
    return _for_each_board(_analyzer(agent, seed, rare_chance).values, boards, rules, threads, (4,))


def moves(
    boards: ArrayLike | Board | Sequence[Board],
    agent: str | None = None,
    *,
    rules: int | str = 2048,
    seed: int | str = 42,
    rare_chance: float | str | None = None,
    threads: int | None = None,
) -> NDArray[np.int8]:
    """The agent's own move on boards of exponents, at the cost of a move in a game, on all cores.

    Boards of `(..., rows, columns)` give `(...)`: 0 up, 1 right, 2 down, 3 left, or -1 for a dead board.
    """
    return _for_each_board(_analyzer(agent, seed, rare_chance).moves, boards, rules, threads, ())


def _for_each_board(
    work: Callable[[NDArray[np.uint8], tuple[int, int], str, int | None], NDArray[Any]],
    boards: ArrayLike | Board | Sequence[Board],
    rules: int | str,
    threads: int | None,
    shape: tuple[int, ...],
) -> NDArray[Any]:
    """What the engine makes of boards, with a result of this shape in the place of each."""
    codes, rules = _exponents(boards, rules)
    *batch, rows, columns = codes.shape
    threads = _checks.whole_or_none("threads", threads)
    return work(codes.ravel(), (rows, columns), rules, threads).reshape((*batch, *shape))


def _exponents(
    boards: ArrayLike | Board | Sequence[Board], rules: int | str
) -> tuple[NDArray[np.uint8], str]:
    """Boards as an array, and their rules. A `Board` brings its own."""
    if isinstance(boards, Board):
        rules, boards = boards.rules, boards.exponents
    elif isinstance(boards, list | tuple) and all(isinstance(board, Board) for board in boards):
        if not boards:
            return np.empty((0, 4, 4), np.uint8), str(rules)
        if any(board.rules != boards[0].rules for board in boards):
            raise ValueError("the boards must all have the same rules")
        boards, rules = [board.exponents for board in boards], boards[0].rules
    return _checks.exponent_boards(boards), str(rules)  # type: ignore[arg-type]


def _analyzer(agent: str | None, seed: int | str, rare_chance: float | str | None) -> _native.Analyzer:
    if not isinstance(agent, str | None):
        raise TypeError(f"agent must be text such as 'expectimax:depth=3', not {type(agent).__name__}")
    return _kept_analyzer(
        agent, _checks.seed(seed), _checks.chance(rare_chance), _file_times(agent), os.getpid()
    )


@functools.lru_cache(maxsize=2)
def _kept_analyzer(
    agent: str | None, seed: int, rare_chance: str | None, _file_times: tuple[int, ...], _process: int
) -> _native.Analyzer:
    """Kept, because a network takes a moment to load. A change to one of its files loads it again.

    So does a fork, which may have come while another thread was loading it.
    """
    return _native.Analyzer(agent, seed, rare_chance)


def _file_times(agent: str | None) -> tuple[int, ...]:
    """When each file that an option of the agent names was last changed."""
    paths = (os.path.expanduser(value.strip()) for value in re.findall(r"[:,]\s*\w+\s*=([^,]+)", agent or ""))
    return tuple(os.stat(path).st_mtime_ns for path in paths if os.path.isfile(path))
