"""`run` and `compare`."""

import functools
import json
import os
from collections.abc import Callable, Iterable, Mapping
from typing import Any, TypedDict

import numpy as np
from numpy.typing import ArrayLike, NDArray
from typing_extensions import Unpack

from . import _checks, _cluster, _native
from ._board import Board, rules_text, start_text
from ._results import Comparison, Result

Policy = Callable[[NDArray[np.uint8], NDArray[np.bool_]], ArrayLike]
Agent = str | Policy


class Settings(TypedDict, total=False):
    """The keyword arguments of `run` and `compare`, named as the flags are."""

    rules: int | str
    size: str | tuple[int, int]
    start: Board | str | ArrayLike
    starts: str | os.PathLike[str]
    """A file of start boards."""
    stop_at: int
    goal: int
    rare_chance: float | str
    seed: int | str
    first_game: int
    max_moves: int
    keep_moves: bool
    regret: bool
    out: str | os.PathLike[str]
    resume: bool
    move_timeout: int
    start_timeout: int
    threads: int
    batch_size: int
    """The most boards that a policy gets at once: 1024 unless given."""


def run(
    agents: Mapping[str, Agent] | Iterable[Agent] | Agent | None = None,
    *,
    games: int | None = None,
    client: Any = None,
    **settings: Unpack[Settings],
) -> Result:
    """Plays a tournament, of 1,000 games unless told otherwise, as `arena2048 run` does.

    An agent is written as on the command line, or is a policy: a function from a batch of boards
    and their legal moves to one move number for each. A mapping gives the agents their labels.
    With none, those of a resumed run play, or else `random`, `greedy` and `expectimax`.
    With a Dask `client`, the games are played on its workers.
    """
    native = _native_settings(settings)
    if agents is None:
        agents = dict(_native.Tournament([], json.dumps(native), {}).default_agents())
    if isinstance(agents, Mapping):
        entries = [_entry(agent, label) for label, agent in agents.items()]
    else:
        entries = [
            _entry(agent) for agent in ([agents] if isinstance(agents, str) or callable(agents) else agents)
        ]
    native["games"] = None if games is None else _checks.whole("games", games)
    if client is not None:
        return Result(_cluster.run(client, entries, native))
    return Result(_native.Tournament(entries, json.dumps(native), {}).run())


def compare(
    a: Agent,
    b: Agent,
    *,
    metric: str | None = None,
    margin: float | None = None,
    alpha: float | None = None,
    max_games: int | None = None,
    **settings: Unpack[Settings],
) -> Comparison:
    """Finds out whether `a` is better than `b`, as `arena2048 compare` does."""
    entries = [_entry(a), _entry(b)]
    if entries[0][0] is not None and entries[0][0] == entries[1][0]:
        entries = [_entry(a, "a"), _entry(b, "b")]
    native = _native_settings(settings)
    native |= {
        "metric": metric,
        "margin": None if margin is None else float(margin),
        "alpha": None if alpha is None else float(alpha),
        "max_games": None if max_games is None else _checks.whole("max_games", max_games),
    }
    return Comparison(_native.Tournament(entries, json.dumps(native, allow_nan=False), {}).compare())


def _entry(agent: Agent, label: str | None = None) -> _cluster.Entry:
    if isinstance(agent, str):
        return label, agent
    if not callable(agent):
        raise TypeError(f"an agent is a string or a function, not {type(agent).__name__}")
    if label is None:
        label = getattr(agent, "__name__", type(agent).__name__)
    return label, functools.partial(_ask, agent, label)


def _ask(policy: Policy, label: str, boards: NDArray[np.uint8], legal: NDArray[np.bool_]) -> bytes:
    count = len(boards)
    return _checks.actions(f"the moves of the policy {label!r}", policy(boards, legal), (count,)).tobytes()


def _native_settings(settings: Settings) -> dict[str, Any]:
    given: dict[str, Any] = {name: value for name, value in settings.items() if value is not None}
    for name in settings.keys() - Settings.__annotations__.keys():
        raise TypeError(f"there is no argument {name!r}; there are {', '.join(Settings.__annotations__)}")

    def read(name: str, convert: Callable[[Any], Any]) -> Any:
        return convert(given[name]) if name in given else None

    def whole(name: str, least: int = 0, most: int = _checks.MAX_U64) -> Any:
        return read(name, lambda value: _checks.whole(name, value, least, most))

    return {
        "rules": rules_text(given.get("start"), given.get("rules")),
        "size": read("size", _checks.size),
        "start": start_text(given.get("start"), given.get("rules")),
        "drawn_seed" if given.get("seed") == "random" else "seed": read("seed", _checks.seed),
        "starts": read("starts", os.fspath),
        "stop_at": whole("stop_at"),
        "goal": whole("goal"),
        "rare_chance": _checks.chance(given.get("rare_chance")),
        "first_game": whole("first_game"),
        "max_moves": whole("max_moves"),
        "keep_moves": bool(given.get("keep_moves")),
        "regret": bool(given.get("regret")),
        "out": read("out", os.fspath),
        "resume": bool(given.get("resume")),
        "move_timeout": whole("move_timeout", 1, 86_400_000),
        "start_timeout": whole("start_timeout", 1, 86_400_000),
        "threads": whole("threads"),
        "batch_size": whole("batch_size", 1, 2**20) or 1024,
    }
