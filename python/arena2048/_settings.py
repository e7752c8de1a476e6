"""The keyword arguments that say which games are played and what is kept of them."""

import contextlib
import os
import tempfile
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any, Literal, TypedDict

from numpy.typing import ArrayLike

from . import _checks
from ._board import Board, rules_text, start_text

FilePath = str | os.PathLike[str]
Starts = FilePath | Iterable[Board | str | ArrayLike]

STARTS = "start-boards.txt"
# The settings that a manifest has under the names of the keyword arguments.
_IN_MANIFEST = (
    "rules",
    "size",
    "start",
    "rare_chance",
    "max_moves",
    "keep_moves",
    "regret",
    "stop_at",
    "goal",
    "metric",
    "keep_going",
)


class Experiment(TypedDict, total=False):
    """How games start and end, named as the flags are."""

    rules: int | str
    size: str | tuple[int, int]
    start: Board | str | ArrayLike
    starts: Starts
    """A file of start boards, or the boards."""
    stop_at: int
    goal: int
    rare_chance: float | str
    seed: int | str
    first_game: int
    max_moves: int
    move_timeout: int
    start_timeout: int
    game_time: int
    bot_memory: int
    threads: int


class PolicyExperiment(Experiment, total=False):
    """The same, where the agent may be a function."""

    batch_size: int
    """The most boards that a policy gets at once: 1024 unless given."""


class Settings(PolicyExperiment, total=False):
    """The keyword arguments that `run` and `compare` share."""

    metric: Literal["score", "wins", "reached"]
    like: FilePath
    """A stored run, whose seed and other settings this one takes."""
    keep_moves: bool
    keep_games: bool
    """Whether the result has `games()` even without `out`."""
    regret: bool
    out: FilePath
    resume: bool


@contextlib.contextmanager
def experiment(given: Mapping[str, Any]) -> Iterator[dict[str, Any]]:
    """The settings of an `Experiment`, checked, and in the forms that the engine reads."""
    rules = rules_text(given.get("start"), given.get("rules"))
    with starts_file(given.get("starts"), rules) as (starts, rules):
        counts = ("stop_at", "goal", "first_game", "max_moves", "threads", "bot_memory")
        times = ("move_timeout", "start_timeout", "game_time")
        yield {
            "rules": rules,
            "size": _checks.size(given.get("size")),
            "start": start_text(given.get("start"), given.get("rules")),
            "starts": starts,
            "rare_chance": _checks.chance(given.get("rare_chance")),
            "seed": _checks.seed(given["seed"]) if "seed" in given else None,
            **{name: _checks.whole_or_none(name, given.get(name)) for name in counts},
            **{name: _checks.whole_or_none(name, given.get(name), 1, 86_400_000) for name in times},
        }


@contextlib.contextmanager
def for_tournament(given: Mapping[str, Any]) -> Iterator[dict[str, Any]]:
    """The same for `Settings`."""
    with experiment(given) as settings:
        if given.get("seed") == "random":
            # A run that is resumed keeps the seed that it drew before.
            settings["drawn_seed"] = settings.pop("seed")
        yield {
            **settings,
            **{name: bool(given.get(name)) for name in ("keep_moves", "regret", "resume")},
            **{name: os.fspath(given[name]) if name in given else None for name in ("out", "like")},
            "metric": _checks.one_of("metric", given.get("metric"), (None, "score", "wins", "reached")),
            "batch_size": _checks.whole("batch_size", given.get("batch_size", 1024), 1, 2**20),
        }


@contextlib.contextmanager
def starts_file(starts: Starts | None, rules: str | None) -> Iterator[tuple[str | None, str | None]]:
    """A file with these start boards, and the rules: those that are given, or else those of the boards."""
    if starts is None or isinstance(starts, str | os.PathLike):
        yield None if starts is None else os.fspath(starts), rules
        return
    boards = [each if isinstance(each, Board) else Board(each, rules=rules or 2048) for each in starts]
    if not boards:
        raise ValueError("starts has no board")
    for board in boards:
        if (board.rules, board.exponents.shape) != (boards[0].rules, boards[0].exponents.shape):
            raise ValueError(
                f"starts has both {boards[0]!r} and {board!r}; give one size and one kind of rules"
            )
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "starts")
        path.write_text("".join(f"{board}\n" for board in boards))
        yield str(path), rules or str(boards[0].rules)


def of_manifest(manifest: Mapping[str, Any], starts: str) -> dict[str, Any]:
    """The settings that play a manifest's games. `starts` is where its start boards are, if it has any."""
    return {
        **{name: manifest[name] for name in _IN_MANIFEST if name in manifest},
        "seed": int(manifest["seed"]),
        "starts": starts if "starts" in manifest else None,
        "move_timeout": manifest["move_timeout_ms"],
        "start_timeout": manifest["start_timeout_ms"],
        "game_time": manifest.get("game_time_ms"),
        "bot_memory": manifest.get("bot_memory_mib"),
    }
