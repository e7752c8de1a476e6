"""Checks of users' arguments, made before anything changes."""

import inspect
import math
import numbers
import secrets
from collections.abc import Callable, Collection, Mapping
from typing import Any, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

MAX_U64 = 2**64 - 1

Choice = TypeVar("Choice")


def whole(name: str, value: Any, least: int = 0, most: int = MAX_U64) -> int:
    """A whole number within limits."""
    if isinstance(value, bool) or not isinstance(value, numbers.Integral):
        raise TypeError(f"{name} must be an integer, not {type(value).__name__}")
    if not least <= int(value) <= most:
        raise ValueError(f"{name} must be from {least} to {most}, not {value}")
    return int(value)


def whole_or_none(name: str, value: Any, least: int = 0, most: int = MAX_U64) -> int | None:
    """As `whole`, for an argument that may be left out."""
    return None if value is None else whole(name, value, least, most)


def number_or_none(name: str, value: Any) -> float | None:
    """A real number, for an argument that may be left out."""
    if isinstance(value, bool) or not isinstance(value, numbers.Real | None):
        raise TypeError(f"{name} must be a number, not {type(value).__name__}")
    if value is not None and not math.isfinite(value):
        raise ValueError(f"{name} must be finite, not {value}")
    return None if value is None else float(value)


def one_of(name: str, value: Choice, choices: tuple[Choice, ...]) -> Choice:
    """A value from a short list."""
    if value not in choices:
        raise ValueError(f"{name} must be one of {', '.join(map(repr, choices))}, not {value!r}")
    return value


def known(
    arguments: Mapping[str, Any], names: Collection[str], function: Callable[..., Any]
) -> dict[str, Any]:
    """A function's further keyword arguments that are not None. One with another name is refused."""
    for name in arguments:
        if name not in names:
            own = [
                each.name
                for each in inspect.signature(function).parameters.values()
                if each.kind != each.VAR_KEYWORD
            ]
            raise TypeError(f"there is no argument {name!r}; there are {', '.join([*own, *names])}")
    return {name: value for name, value in arguments.items() if value is not None}


def seed(value: int | str) -> int:
    """A seed, which may be "random" or the decimal string that a summary has."""
    if isinstance(value, str) and value == "random":
        return secrets.randbits(64)
    return whole("seed", int(value) if isinstance(value, str) and value.isdecimal() else value)


def size(value: str | tuple[int, int] | None) -> str | None:
    """A size as the engine reads it."""
    if isinstance(value, tuple | list):
        return "x".join(str(side) for side in value)
    return None if value is None else str(value)


def small_integers(name: str, values: ArrayLike, most: int) -> NDArray[np.uint8]:
    """Integers from 0 to `most`, of any integer type and layout, as contiguous bytes."""
    try:
        array = np.asarray(values)
    except ValueError as error:
        raise ValueError(f"{name} must have a regular shape: {error}") from None
    if array.size == 0:
        return array.astype(np.uint8)
    if array.dtype.kind not in "iu":
        raise TypeError(f"{name} must be integers, not of dtype {array.dtype}")
    if array.max() > most or (array.dtype.kind == "i" and array.min() < 0):
        place = np.argwhere((array < 0) | (array > most))[0]
        raise ValueError(f"{name} must be from 0 to {most}, but at {place.tolist()} is {array[tuple(place)]}")
    return np.asarray(array, np.uint8, order="C")


def exponent_boards(boards: ArrayLike) -> NDArray[np.uint8]:
    """Boards of exponents, shaped `(..., rows, columns)`."""
    codes = small_integers("the boards' exponents", boards, 255)
    if codes.ndim < 2:
        raise ValueError(f"boards must have shape (..., rows, columns), not {codes.shape}")
    # In one-hot planes, each cell is marked exactly once. The first board is enough to tell.
    planes = codes[(0,) * (codes.ndim - 3)] if codes.size and codes.ndim > 2 else ()
    if len(planes) > 4 and (np.sum(planes, axis=0) == 1).all():
        raise ValueError("these boards are one-hot, and not exponents; pass boards.argmax(axis=-3)")
    return codes


def actions(name: str, values: ArrayLike, shape: tuple[int, ...]) -> NDArray[np.uint8]:
    """Move numbers: 0 up, 1 right, 2 down, 3 left."""
    array = small_integers(name, values, 3)
    if array.shape != shape:
        raise ValueError(f"{name} must have shape {shape}, one for each board, not {array.shape}")
    return array


def chance(value: object) -> str | None:
    """The text of a `rare_chance`: a number, a `Fraction`, or text such as "1/5"."""
    if isinstance(value, bool) or not isinstance(value, str | numbers.Real | None):
        raise TypeError(f"rare_chance must be a number or text such as '1/5', not {type(value).__name__}")
    return None if value is None else str(value)
