"""The arguments of `reset`, read and checked before anything changes."""

import numbers
import warnings
from collections.abc import Sequence
from typing import Any, NamedTuple

import gymnasium
import numpy as np
from gymnasium.vector import AutoresetMode
from numpy.typing import NDArray

from . import _checks
from ._board import Board

Seeds = int | Sequence[int | None] | NDArray[np.integer[Any]] | None

_OPTIONS = ("start", "notation", "reset_mask")


class Reset(NamedTuple):
    """What a call of `reset` asks for."""

    places: list[int]
    """The environments that start a game."""
    seed: int | None
    """One for all the environments."""
    own_seeds: list[int | None]
    """Or one for each."""
    starts: bytes
    """The exponents of no board, of one board, or of one for each of the places."""


def read(seeds: Seeds, options: dict[str, Any] | None, shape: tuple[int, int, int], rules: str) -> Reset:
    """`shape` is that of the environments' boards."""
    count, options = shape[0], options or {}
    for name in [name for name in options if name not in _OPTIONS]:
        warnings.warn(f"reset ignores the option {name!r}; it takes {', '.join(_OPTIONS)}", stacklevel=3)
    mask = np.asarray(options.get("reset_mask", np.ones(count, np.bool_)))
    if mask.dtype != np.bool_ or mask.shape != (count,):
        raise ValueError(f"reset_mask must be {count} booleans, not {mask.shape} of {mask.dtype}")

    seed, own_seeds = None, []
    if isinstance(seeds, list | tuple | range | np.ndarray):
        if len(seeds) != count:
            raise ValueError(f"a list of seeds must have {count}, one for each environment, not {len(seeds)}")
        checked = [None if each is None else _seed(each) for each in seeds]
        own_seeds = [each if is_reset else None for each, is_reset in zip(checked, mask, strict=True)]
    elif seeds is not None:
        seed = _seed(seeds)
        if not mask.all():
            raise ValueError("one seed sets the games of all environments; with a reset_mask, give a list")

    starts = b""
    if options.get("start") is not None:
        boards = _start_boards(options["start"], options.get("notation"), shape, rules)
        starts = (boards if boards.ndim == 2 else boards[mask]).tobytes()
    return Reset(np.flatnonzero(mask).tolist(), seed, own_seeds, starts)


def autoreset_mode(given: AutoresetMode | str) -> AutoresetMode:
    """One of Gymnasium's modes, or its value."""
    try:
        return AutoresetMode(given)
    except ValueError:
        values = ", ".join(repr(mode.value) for mode in AutoresetMode)
        raise ValueError(
            f"autoreset_mode must be an AutoresetMode or one of {values}, not {given!r}"
        ) from None


def first_seed(env: gymnasium.Env[Any, Any] | gymnasium.vector.VectorEnv[Any, Any, Any]) -> int:
    """The seed for a first reset that is given none: any that `np_random_seed` has told, or a random one."""
    if env._np_random is None:
        return _checks.seed("random")
    # Gymnasium has -1 for a generator that the user has set.
    is_told = isinstance(env._np_random_seed, int) and env._np_random_seed >= 0
    return _seed(env._np_random_seed) if is_told else int(env._np_random.integers(2**64, dtype=np.uint64))


def _seed(value: Any) -> int:
    """Gymnasium's own random seeds have 128 bits, of which the games take the lowest 64."""
    is_long = isinstance(value, numbers.Integral) and int(value) > _checks.MAX_U64
    return _checks.whole("seed", int(value) % 2**64 if is_long else value)


def _start_boards(
    start: Any, notation: str | None, shape: tuple[int, int, int], rules: str
) -> NDArray[np.uint8]:
    """The exponents of one board, or of one for each environment."""

    def exponents(given: Any) -> NDArray[np.uint8]:
        board = given if isinstance(given, Board) else Board(given, notation=notation, rules=rules)
        if str(board.rules) != rules:
            raise ValueError(f"the start board has the {board.rules} rules, and the environment {rules}")
        if board.exponents.shape != shape[1:]:
            raise ValueError(f"the start board has shape {board.exponents.shape}, not {shape[1:]}")
        return board.exponents

    if isinstance(start, np.ndarray) and start.shape == shape and notation == "exponents":
        return _checks.small_integers("the start boards' exponents", start, 255)
    is_list = isinstance(start, list | tuple) or np.ndim(start) > 0
    if not (is_list and len(start) and (isinstance(start[0], Board | str) or np.ndim(start[0]) >= 2)):
        return exponents(start)
    if len(start) != shape[0]:
        raise ValueError(
            f"start must be one board, or {shape[0]}, one for each environment, not {len(start)}"
        )
    return np.stack([exponents(each) for each in start])
