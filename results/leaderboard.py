"""The leaderboard, its plot, and where the champion's games end."""

import json
from itertools import pairwise
from pathlib import Path
from typing import Any

from measuring import RESULTS, agents, execute, standings, table

CHAMPIONS = {f"champion:level={level}": games for level, games in enumerate([1000, 1000, 400, 400], 1)}
# The games of each agent. The agents of one family are a line in the plot.
FAMILIES = {
    "champion": CHAMPIONS,
    "ntuple": {"ntuple": 2000, "ntuple:depth=2": 200, "ntuple:depth=3": 200},
    "expectimax": {"expectimax": 2000, "expectimax:depth=3": 300, "expectimax:depth=4": 300},
    "montecarlo": {"montecarlo": 100},
}
BASELINES = dict.fromkeys(["random", "cycle", "priority", "greedy"], 100_000)
# Seconds a move and scores, as each project gives them for its own machine.
PUBLISHED = {
    "macroxue/2048-ai": [[0.15e-3, 493_000], [0.54e-3, 626_000], [1.7e-3, 661_000], [59e-3, 711_769]],
    "2048EndgameTablebase": [[1 / 11, 772_353]],
    "nneonneo/2048-ai (median)": [[1 / 30, 387_222]],
}
# A game that fails to make a tile may go on a little past that sum, so a stretch ends this much later.
SLACK = 256
STRETCH_ENDS = [16384, 30720, 32768, 49152, 57344, 61440, 65536]


def folder(agent: str) -> str:
    return agent.replace(":", "-")


def played(agent: str, games: int) -> Any:
    """Each run is stored, so that the sections share it."""
    if Path(folder(agent), "summary.json").exists():
        return json.loads(Path(folder(agent), "summary.json").read_text())["agents"][0]
    return agents(f"run {agent} --games {games} --out {folder(agent)}")[0]


def leaderboard() -> str:
    families = {name: [played(*entry) for entry in family.items()] for name, family in FAMILIES.items()}
    lines = {
        name: [[agent["timing"]["seconds_per_move"], agent["mean_score"]] for agent in family]
        for name, family in families.items()
    }
    Path("lines.json").write_text(json.dumps(list((lines | PUBLISHED).items())))
    (RESULTS / "score-against-time.svg").write_text(execute("speed_plot < lines.json").output)
    baselines = [played(*entry) for entry in BASELINES.items()]
    return standings([agent for family in families.values() for agent in family] + baselines)


def champion_stretches() -> str:
    def row(agent: str, games: int) -> list[str]:
        played(agent, games)
        lines = Path(folder(agent), "games.jsonl").read_text().splitlines()
        sums = [sum(map(int, json.loads(line)["board"].replace("/", " ").split())) for line in lines]
        alive = [games, *(sum(total >= end + SLACK for total in sums) for end in STRETCH_ENDS)]
        rates = (f"{after / before:.0%} of {before:,}" if before else "" for before, after in pairwise(alive))
        return [f"`{agent}`", *rates]

    header = ["agent", *(f"to {end}" for end in STRETCH_ENDS)]
    return table(header, (row(*entry) for entry in CHAMPIONS.items()))
