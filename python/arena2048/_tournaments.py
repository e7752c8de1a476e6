"""`run`, `compare`, `positions` and `dataset`."""

import os
import tempfile
import warnings
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any, TypeVar

from numpy.typing import NDArray
from typing_extensions import Unpack

from . import _agents, _checks, _cluster, _native, _settings
from ._agents import Agent
from ._board import Board
from ._results import Comparison, Rendered, Result
from ._settings import FilePath, PolicyExperiment, Settings

AnyResult = TypeVar("AnyResult", bound=Result)


def run(
    agents: Mapping[str, Agent] | Iterable[Agent] | Agent | None = None,
    *,
    games: int | None = None,
    roster: FilePath | None = None,
    param: Mapping[str, Iterable[object]] | None = None,
    keep_going: bool = False,
    client: Any = None,
    **settings: Unpack[Settings],
) -> Result:
    """Plays a tournament, of 1,000 games unless told otherwise, as `arena2048 run` does.

    An agent is written as on the command line, or is a policy: a function from a batch of boards
    and their legal moves to one move number for each. A mapping gives the agents their labels.
    With none, those of a resumed run play, or else `random`, `greedy` and `expectimax`.
    With `param={"d": [1, 2]}`, an agent whose text has `{d}` is entered once for each value.
    With a Dask `client`, the games are played on its workers.
    """
    given = _checks.known(settings, Settings.__annotations__, run)
    with _settings.for_tournament(given) as native:
        if agents is None:
            agents = {} if roster else dict(_agents.tournament([], native).default_agents())
        entries = _agents.entries(agents)
        native |= {
            "games": _checks.whole_or_none("games", games),
            "roster": None if roster is None else os.fspath(roster),
            "param": _sweep({} if param is None else param),
            "keep_going": bool(keep_going),
        }

        def play(native: dict[str, Any]) -> Rendered:
            if client is not None:
                return _cluster.run(client, entries, native)
            return _agents.tournament(entries, native).run()

        return _result(Result, play, native, bool(given.get("keep_games")))


def compare(
    a: Agent,
    b: Agent,
    *,
    margin: float | None = None,
    alpha: float | None = None,
    max_games: int | None = None,
    **settings: Unpack[Settings],
) -> Comparison:
    """Finds out whether `a` is better than `b`, as `arena2048 compare` does."""
    entries = _agents.entries([a]) + _agents.entries([b])
    if entries[0].label is not None and entries[0].label == entries[1].label:
        entries = _agents.entries({"a": a, "b": b})
    given = _checks.known(settings, Settings.__annotations__, compare)
    with _settings.for_tournament(given) as native:
        native |= {
            "margin": _checks.number_or_none("margin", None if margin is None else float(margin)),
            "alpha": _checks.number_or_none("alpha", None if alpha is None else float(alpha)),
            "max_games": _checks.whole_or_none("max_games", max_games),
        }

        def play(native: dict[str, Any]) -> Rendered:
            return _agents.tournament(entries, native).compare()

        return _result(Comparison, play, native, bool(given.get("keep_games")))


def positions(
    agent: Agent,
    *,
    games: int | None = None,
    sum: int | None = None,
    every: int | None = None,
    before_end: int | None = None,
    **settings: Unpack[PolicyExperiment],
) -> list[Board]:
    """Boards from an agent's games, as `arena2048 positions` picks them, for `starts` or `values`.

    Give one of `sum`, for each game's first board whose tiles add up to that; `every`, for the boards
    after each so many moves; and `before_end`, for the board so many moves before a game's last.
    """
    picks = {"sum": sum, "every": every, "before_end": before_end}
    with _settings.for_tournament(
        _checks.known(settings, PolicyExperiment.__annotations__, positions)
    ) as native:
        native["games"] = _checks.whole_or_none("games", games)
        tournament = _agents.tournament(_agents.entries([agent]), native)
        text, rules, failed = tournament.positions(*(_checks.whole_or_none(*pick) for pick in picks.items()))
    if failed:
        warnings.warn(f"{failed} of the games failed, and gave boards only up to there", stacklevel=2)
    return [Board(line, rules=rules) for line in text.splitlines()]


def dataset(
    agent: Agent,
    *,
    games: int | None = None,
    values: bool = False,
    **settings: Unpack[PolicyExperiment],
) -> dict[str, NDArray[Any]]:
    """The games of an agent, a policy or `stored:DIR[:LABEL]`, as arrays with a row for each move.

    They are `game`, `turn`, `board` (the exponents before the move), `action` and `reward` (its points).
    With `values`, the agent also says what each of the four moves is worth, or NaN for an illegal one.
    """
    with _settings.for_tournament(
        _checks.known(settings, PolicyExperiment.__annotations__, dataset)
    ) as native:
        native["games"] = _checks.whole_or_none("games", games)
        tournament = _agents.tournament(_agents.entries([agent]), native)
        arrays, failed = tournament.dataset(_checks.one_of("values", values, (False, True)))
    if failed:
        warnings.warn(f"{failed} of the games failed, and gave rows only up to there", stacklevel=2)
    return arrays


def _sweep(param: Mapping[str, Iterable[object]]) -> list[tuple[str, list[str]]]:
    lists = param.values() if isinstance(param, Mapping) else [None]
    if any(isinstance(values, str) or not isinstance(values, Iterable) for values in lists):
        raise TypeError('param must give each key a list of values, as in {"d": [1, 2, 3]}')
    return [(key, [str(value) for value in values]) for key, values in param.items()]


def _result(
    kind: type[AnyResult],
    play: Callable[[dict[str, Any]], Rendered],
    native: dict[str, Any],
    keep_games: bool,
) -> AnyResult:
    """Plays, and gives the result the way to its games, if they are stored or to be kept."""
    if native["out"] is not None:
        return kind(play(native), Path(native["out"]).absolute())
    if not keep_games or native["resume"]:
        return kind(play(native))
    with tempfile.TemporaryDirectory() as folder:
        return kind(play({**native, "out": folder}), _native.games(folder))
