"""What one-hot observations, `values`, `moves` and `dataset` cost.

Run it under `taskset -c 0`, after `pip install .`.
"""

import functools
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
from measuring import alternate, table

import arena2048

ENVS = 1024
# The games of each agent, and every how many moves a board is taken from them.
TEACHERS = {
    "ntuple": (30, 1),
    "expectimax": (30, 1),
    "ntuple:depth=2": (4, 1),
    "champion:level=1": (10, 40),
    "champion:level=2": (4, 40),
    "champion:level=3": (2, 40),
}


def microseconds(work: Callable[[], object], times: int = 1) -> float:
    start = time.perf_counter()
    for _ in range(times):
        work()
    return (time.perf_counter() - start) / times * 1e6


def one_hot() -> str:
    def step(observation: str) -> Callable[[], object]:
        env = arena2048.VectorEnv(ENVS, observation=observation)
        env.reset(seed=0)
        return lambda: env.step(env.random_actions())

    work = {
        "a step with exponents": step("exponents"),
        "a step with one-hot": step("one_hot"),
        "`np.ones` of the one-hot bytes": lambda: np.ones((ENVS, 18, 4, 4), np.uint8),
        "a copy of those bytes": np.ones((ENVS, 18, 4, 4), np.uint8).copy,
    }
    times = alternate({name: functools.partial(microseconds, call, 10_000) for name, call in work.items()})
    times["the cost of one-hot"] = times["a step with one-hot"] - times["a step with exponents"]
    return table(["work", "µs"], ([name, f"{value:.1f}"] for name, value in times.items()))


def teacher(agent: str, games: int, every: int, folder: Path) -> list[str]:
    boards = arena2048.positions(agent, games=games, every=every)
    exponents = np.stack([board.exponents for board in boards])
    (folder / "all").write_text("".join(f"{board}\n" for board in boards))
    (folder / "one").write_text(f"{boards[0]}\n")

    def analyze(name: str) -> float:
        flags = [f"--file={folder / name}", f"--agent={agent}", "--threads=1", "--format=json"]
        command = [sys.executable, "-m", "arena2048", "analyze", *flags]
        return microseconds(lambda: subprocess.run(command, check=True, stdout=subprocess.DEVNULL))

    def move() -> float:
        summary = arena2048.run(agent, games=games, threads=1).summary
        return float(summary["agents"][0]["timing"]["seconds_per_move"]) * 1e6

    arena2048.values(exponents[:1], agent)
    values, analysis, played = alternate(
        {
            "values": lambda: (
                microseconds(lambda: arena2048.values(exponents, agent, threads=1)) / len(boards)
            ),
            "analyze": lambda: (analyze("all") - analyze("one")) / len(boards),
            "move": move,
        }
    ).values()
    return [f"`{agent}`", f"{values:.3g}", f"{values / analysis:.2f}", f"{values / played:.2f}"]


def data_set() -> str:
    """About a million rows of the champion's level 1."""
    games = {"games": 50, "threads": 1}
    boards = arena2048.dataset("champion:level=1", **games)["board"]
    work = {
        "`run`": lambda: arena2048.run("champion:level=1", **games),
        "`dataset`": lambda: arena2048.dataset("champion:level=1", **games),
        "`moves` on its boards": lambda: arena2048.moves(boards, "champion:level=1", threads=1),
    }
    times = alternate({name: functools.partial(microseconds, call) for name, call in work.items()}, 3)
    rows = ([name, f"{time / 1e6:.1f}", f"{time / times['`run`']:.2f}"] for name, time in times.items())
    return table([f"{len(boards):,} moves of `champion:level=1`", "seconds", "ratio to `run`"], rows)


print(one_hot())
print(data_set())
with tempfile.TemporaryDirectory() as scratch:
    rows = [teacher(agent, *sample, Path(scratch)) for agent, sample in TEACHERS.items()]
print(table(["agent", "`values`, µs a board", "ratio to `analyze`", "ratio to a move"], rows), end="")
