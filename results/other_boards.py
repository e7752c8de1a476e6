"""The champion and `train` in other games than the usual one."""

import json
from collections.abc import Callable
from pathlib import Path
from typing import Any

from leaderboard import folder
from measuring import agents, alternate, arena, mean_score, table

AGENTS = ["ntuple", *(f"champion:level={level}" for level in range(1, 5))]
# Each game's flags, its perfect score if that is known, and the games of each agent.
GAMES = {
    "2x4": ("--size 2x4 --regret", "2,642", [1000, 1000, 1000, 500, 200]),
    "3x3": ("--size 3x3 --regret", "5,468", [2000, 2000, 2000, 1500, 300]),
    "3x4": ("--size 3x4", "50,724", [4000, 4000, 3000, 2000, 200]),
    "6561 on 3x3": ("--rules 6561", "", [10_000, 10_000, 5000, 3000, 500]),
}
TRAININGS = ["--size 3x3", "--size 3x4", "--rare-chance 1/5"]
SIZES = ["4x4", "2x4", "3x3", "3x4", "2x6", "3x5", "2x8"]


def played(agent: str, flags: str, games: int) -> Any:
    """Each run is stored, so that a measurement that was cut short can go on."""
    out = Path(folder(f"{agent}{flags}").replace(" ", "").replace("/", "-"))
    if not (out / "summary.json").exists():
        agents(f"run {agent} {flags} --games {games} --threads 1 --out {out}")
    return json.loads((out / "summary.json").read_text())["agents"][0]


def expected_score(agent: Any) -> str:
    """By the regret where there is one, which takes the luck out."""
    if "regret" not in agent:
        return mean_score(agent)
    regret = agent["regret"]
    low, high = regret["mean_regret_ci95"]
    return f"{regret['optimal_score'] - regret['mean_regret']:,.0f} ± {(high - low) / 2:,.0f}"


def other_champions() -> str:
    def row(name: str, agent: str, games: int) -> list[str]:
        flags, perfect, _ = GAMES[name]
        result = played(agent, flags, games)
        microseconds = 1e6 * result["timing"]["seconds_per_move"]
        return [name, f"`{agent}`", f"{games:,}", expected_score(result), perfect, f"{microseconds:.3g}"]

    rows = (row(name, *entry) for name, game in GAMES.items() for entry in zip(AGENTS, game[2], strict=True))
    return table(["game", "agent", "games", "expected score", "perfect play", "µs a move"], rows)


def other_trainings() -> str:
    def row(index: int, flags: str) -> list[str]:
        weights = f"other-{index}.weights"
        if not Path(weights).exists():
            arena(f"train {flags} --minutes 10 --threads 1 --out {weights}")
        scores = (mean_score(played(agent, flags, 4000)) for agent in [f"ntuple:weights={weights}", "ntuple"])
        return [f"`{flags}`", *scores]

    return table(["game", "trained", "built in"], (row(*entry) for entry in enumerate(TRAININGS)))


def other_speeds() -> str:
    def searching(size: str) -> Callable[[], float]:
        run = f"run expectimax:depth=3 --size {size} --games 30 --max-moves 3000 --threads 1"
        return lambda: float(agents(run)[0]["timing"]["moves_per_second"])

    def learning(size: str) -> Callable[[], float]:
        def rate() -> float:
            ran = arena(f"train --size {size} --moves 3000000 --threads 1 --out speed.weights")
            for path in Path().glob("speed.weights*"):
                path.unlink()
            return float(json.loads(ran.output)["timing"]["moves_per_second"])

        return rate

    rates = [alternate({size: job(size) for size in SIZES}, 3) for job in (learning, searching)]
    rows = ([size, *(f"{job[size] / job['4x4']:.2f}" for job in rates)] for size in SIZES[1:])
    return table(["size", "`train`", "`expectimax:depth=3`"], rows)
