"""`train`, `solve` and `review`."""

import json
import os
from collections.abc import Iterable, Sequence
from typing import Any, Literal, TypedDict

from numpy.typing import ArrayLike
from typing_extensions import Unpack

from . import _checks, _native, _progress, _settings
from ._board import Board, rules_text, start_text
from ._settings import FilePath, Starts


class Training(TypedDict, total=False):
    """The keyword arguments of `train`, named as the flags are."""

    rules: int | str
    size: str | tuple[int, int]
    rare_chance: float | str
    recipe: Literal["classic", "curriculum"]
    net: str
    episodes: int
    moves: int
    minutes: float
    from_: FilePath
    starts: Starts
    stages: Sequence[int] | str
    reward: Literal["points", "survival"]
    horizon: int
    hazard_bonus: float
    style: Literal["free", "block"]
    corner_moves: int
    method: Literal["td", "tc", "ntc"]
    lambda_: float
    rate: float
    anneal: float
    init: float
    restarts: int
    seed: int | str
    out: FilePath
    resume: bool
    checkpoint_every: int
    threads: int


def train(*, progress: bool = True, **settings: Unpack[Training]) -> dict[str, Any]:
    """Trains an n-tuple network into the file `out`, and returns the JSON of `arena2048 train`.

    Ctrl-C saves a checkpoint, from which `resume=True` goes on.
    """
    given = _checks.known(settings, Training.__annotations__, train)
    for name, value in given.items():
        if Training.__annotations__[name] is int:
            given[name] = _checks.whole(name, value)
        elif Training.__annotations__[name] is float:
            given[name] = _checks.number_or_none(name, value)
        elif name in ("recipe", "net", "reward", "method", "from_", "out"):
            if not isinstance(value, str | os.PathLike):
                raise TypeError(f"{name} must be a string, not {type(value).__name__}")
            given[name] = os.fspath(value)
    if "stages" in given:
        stages = given["stages"]
        given["stages"] = str(stages) if isinstance(stages, str | int) else ",".join(map(str, stages)) or None
    if "seed" in given:
        # A training that is resumed keeps the seed that it drew before.
        given["drawn_seed" if given["seed"] == "random" else "seed"] = _checks.seed(given["seed"])
    given["resume"] = bool(given.get("resume"))
    given["size"] = _checks.size(given.get("size"))
    given["rare_chance"] = _checks.chance(given.get("rare_chance"))
    with (
        _settings.starts_file(given.get("starts"), rules_text(None, given.get("rules"))) as (starts, rules),
        _progress.shown(progress) as show,
    ):
        return _result(_native.train(json.dumps({**given, "starts": starts, "rules": rules}), show))


def solve(
    *,
    size: str | tuple[int, int] | None = None,
    rules: int | str = 2048,
    rare_chance: float | str | None = None,
    goal: int | Iterable[int] = (),
    formation: str | None = None,
    place: str | None = None,
    start: Board | str | ArrayLike | None = None,
    memory_limit: int | None = None,
    threads: int | None = None,
    progress: bool = True,
) -> dict[str, Any]:
    """What perfect play achieves on up to 9 cells, or in a 4x4 endgame: the JSON of `arena2048 solve`."""
    given = {
        "size": _checks.size(size),
        "rules": rules_text(None, rules),
        "rare_chance": _checks.chance(rare_chance),
        "goal": [_checks.whole("goal", tile) for tile in (goal if isinstance(goal, Iterable) else [goal])],
        "formation": formation,
        "place": place,
        "start": start_text(start, rules),
        "memory_limit": _checks.whole_or_none("memory_limit", memory_limit),
        "threads": _checks.whole_or_none("threads", threads),
    }
    with _progress.shown(progress) as show:
        return _result(_native.solve(json.dumps(given), show))


def review(
    source: FilePath | Iterable[FilePath],
    *,
    player: str | None = None,
    games: int | None = None,
    agent: str | None = None,
    top: int | None = None,
    worst: FilePath | None = None,
    threads: int | None = None,
    progress: bool = True,
) -> dict[str, Any]:
    """Judges a stored run's games, or replay files, and returns the JSON of `arena2048 review`.

    A file that cannot be read is reported, and listed under `unreadable`. The others are judged.
    """
    paths = source if isinstance(source, Iterable) and not isinstance(source, str) else [source]
    sources = list(paths)
    if not all(isinstance(path, str | os.PathLike) for path in sources):
        raise TypeError("source must be a run's folder, as `out` names it, or the paths of replays")
    for name, text in (("player", player), ("agent", agent)):
        if not isinstance(text, str | None):
            raise TypeError(f"{name} must be a string, not {type(text).__name__}")
    given = {
        "sources": [os.fspath(path) for path in sources],
        "player": player,
        "games": _checks.whole_or_none("games", games),
        "agent": agent,
        "top": _checks.whole_or_none("top", top),
        "worst": None if worst is None else os.fspath(worst),
        "threads": _checks.whole_or_none("threads", threads),
    }
    with _progress.shown(progress) as show:
        return _result(_native.review(json.dumps(given), show))


def _result(text: str) -> dict[str, Any]:
    result: dict[str, Any] = json.loads(text)
    return result
