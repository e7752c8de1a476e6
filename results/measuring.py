"""Runs the release build, times it, and writes tables."""

import json
import os
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any, NamedTuple

RESULTS = Path(__file__).resolve().parent
ROOT = RESULTS.parent
BUILT = ROOT / "target/release"
ROUNDS = 5


class Ran(NamedTuple):
    output: str
    seconds: float
    mebibytes: float


def execute(command: str) -> Ran:
    """Runs a shell command under GNU time, with the release build first on the path."""
    path = os.pathsep.join([str(BUILT), str(BUILT / "examples"), os.environ["PATH"]])
    with tempfile.NamedTemporaryFile("r") as memory:
        start = time.perf_counter()
        timed = ["time", "-f", "%M", "-o", memory.name, "sh", "-c", command]
        ran = subprocess.run(
            timed, env={**os.environ, "PATH": path}, check=True, stdout=subprocess.PIPE, text=True
        )
        return Ran(ran.stdout, time.perf_counter() - start, int(memory.read()) / 1024)


def arena(arguments: str, backend: str = "auto") -> Ran:
    return execute(f"ARENA2048_BACKEND={backend} arena2048 {arguments} --format json")


def agents(arguments: str) -> Any:
    return json.loads(arena(arguments).output)["agents"]


def whole_rate(arguments: str, backend: str = "auto") -> float:
    """Moves a second over the whole life of the process."""
    ran = arena(arguments, backend)
    return float(json.loads(ran.output)["agents"][0]["total_moves"] / ran.seconds)


def alternate(contenders: dict[str, Callable[[], float]], rounds: int = ROUNDS) -> dict[str, float]:
    """The median of each contender, measured in turns."""
    rows = [[measure() for measure in contenders.values()] for _ in range(rounds)]
    return dict(zip(contenders, map(statistics.median, zip(*rows, strict=True)), strict=True))


def table(header: list[str], rows: Iterable[list[str]]) -> str:
    rule = ["---", *["--:"] * (len(header) - 1)]
    return "".join(f"| {' | '.join(row)} |\n" for row in [header, rule, *rows])


def mean_score(agent: Any) -> str:
    low, high = agent["mean_score_ci95"]
    return f"{agent['mean_score']:,.0f} ± {(high - low) / 2:,.0f}"


def reach(agent: Any, tile: int) -> str:
    games = sum(games for largest, games in agent["max_tile_counts"].items() if int(largest) >= tile)
    return f"{games / agent['games']:.1%}"


def standings(results: list[Any]) -> str:
    tiles = [2048, 4096, 8192, 16384, 32768]

    def row(agent: Any) -> list[str]:
        microseconds = 1e6 * agent["timing"]["seconds_per_move"]
        shares = (reach(agent, tile) for tile in tiles)
        return [
            f"`{agent['agent']}`",
            f"{agent['games']:,}",
            mean_score(agent),
            *shares,
            f"{float(f'{microseconds:.3g}'):,g}",
        ]

    ranked = sorted(results, key=lambda agent: -agent["mean_score"])
    return table(["agent", "games", "mean score", *map(str, tiles), "µs a move"], map(row, ranked))
