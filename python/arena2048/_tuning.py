"""`tune`."""

import functools
import json
import math
import numbers
import os
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any, Literal

from numpy.typing import ArrayLike
from typing_extensions import Unpack

from . import _agents, _checks, _cluster, _native, _progress, _settings
from ._agents import Entry
from ._settings import FilePath, PolicyExperiment

Tunable = Callable[..., ArrayLike]


def tune(
    agent: str | Tunable | None = None,
    *,
    range: Mapping[str, tuple[float, float]] | None = None,
    from_: Mapping[str, float] | None = None,
    games: int | None = None,
    held_out: int | None = None,
    metric: Literal["score", "wins", "reached"] | None = None,
    out: FilePath | None = None,
    resume: bool = False,
    client: Any = None,
    progress: bool = True,
    **settings: Unpack[PolicyExperiment],
) -> dict[str, Any]:
    """Finds the numbers of an agent that play best, and returns the JSON of `arena2048 tune`.

    With `range={"r": (1, 50)}`, `{r}` in its text takes those values: whole numbers, since both ends are.
    The agent may also be a policy that takes each key as a keyword argument: `policy(boards, legal, r=7)`.
    `from_={"r": 10}` gives your own values, to start from and to beat.
    With a Dask `client`, the games are played on its workers.
    """
    if not (isinstance(agent, str) or callable(agent) or (agent is None and resume)):
        kind = type(agent).__name__
        raise TypeError(f"agent must be a function, or text such as 'montecarlo:rollouts={{r}}', not {kind}")
    function = agent if callable(agent) else None
    name = getattr(function, "__name__", type(function).__name__)
    given = _checks.known(settings, PolicyExperiment.__annotations__, tune)
    given |= {"metric": metric, "resume": resume} | ({} if out is None else {"out": out})
    with _settings.for_tournament(given) as native, _progress.shown(progress) as show:
        native |= {
            "subject": {"function": name} if function else None if agent is None else {"agent": agent},
            "range": _ranges({} if range is None else range),
            "from_": _starts({} if from_ is None else from_),
            "games": _checks.whole_or_none("games", games),
            "held_out": _checks.whole_or_none("held_out", held_out),
        }
        play = (
            None
            if function is None and client is None
            else functools.partial(_play, function, client, native)
        )
        result: dict[str, Any] = json.loads(_native.tune(json.dumps(native), show, play))
    return result


def _ranges(ranges: Mapping[str, tuple[float, float]]) -> list[tuple[str, float, float, bool]]:
    def is_pair(ends: Any) -> bool:
        return isinstance(ends, Sequence) and len(ends) == 2 and all(map(_is_number, ends))

    if not isinstance(ranges, Mapping) or not all(map(is_pair, ranges.values())):
        raise TypeError('range must give each key its lowest and its highest value, as in {"r": (1, 50)}')
    return [
        (str(key), float(low), float(high), all(isinstance(end, numbers.Integral) for end in (low, high)))
        for key, (low, high) in ranges.items()
    ]


def _starts(values: Mapping[str, float]) -> list[tuple[str, float]]:
    if not isinstance(values, Mapping) or not all(map(_is_number, values.values())):
        raise TypeError('from_ must give some keys a number, as in {"r": 10}')
    return [(str(key), float(value)) for key, value in values.items()]


def _is_number(value: Any) -> bool:
    return isinstance(value, numbers.Real) and math.isfinite(value)


def _play(
    function: Tunable | None, client: Any, given: dict[str, Any], request: str, folder: FilePath
) -> None:
    """Plays a tournament of some candidates into a folder."""
    asked = json.loads(request)
    whole = {each["key"] for each in asked["ranges"] if each["whole"]}

    def policy(function: Tunable, values: dict[str, float]) -> Tunable:
        return functools.partial(
            function, **{key: int(value) if key in whole else value for key, value in values.items()}
        )

    agents = asked["texts"] if function is None else [policy(function, values) for values in asked["values"]]
    entries = [Entry(agent, f"candidate {number}") for number, agent in enumerate(agents, 1)]
    settings = {
        **_settings.of_manifest(asked["manifest"], str(Path(folder).with_name(_settings.STARTS))),
        **asked["games"],
        **{name: given[name] for name in ("batch_size", "threads")},
        "keep_going": True,
        "is_quiet": True,
        "out": os.fspath(folder),
        "resume": False,
    }
    if client is None:
        _agents.tournament(entries, settings).run()
    else:
        _cluster.run(client, entries, settings)
