"""The sections of training.md."""

import json
from collections.abc import Callable
from pathlib import Path
from typing import Any

from measuring import RESULTS, agents, alternate, arena, execute, mean_score, reach, table

TILES = [8192, 16384, 32768]
HEADER = ["mean score", *map(str, TILES)]
# What takes each ingredient out of the recipe.
INGREDIENTS = {
    "nothing": "",
    "the pools": "--recipe classic --reward survival --method ntc --anneal 0.98",
    "the views": "--net 4x6@16384/1",
    "survival": "--reward points --net '012345@256/3 456789@256/3 012456@64/4 45689a@64/4'",
    "the bonus for danger": "--hazard-bonus 0",
    "the corner": "--corner-moves 0",
    "annealing": "--anneal 0",
    "the normalized step": "--method tc",
}


def played(weights: str, games: int) -> list[str]:
    agent: Any = agents(f"run ntuple:weights={weights} --games {games} --seed 7")[0]
    return [mean_score(agent), *(reach(agent, tile) for tile in TILES)]


def curriculum() -> str:
    arena("train --moves 2000000000 --threads 1 --out default.weights")
    for ending in ("csv", "svg"):
        (RESULTS / f"curriculum.{ending}").write_bytes(Path(f"default.weights.{ending}").read_bytes())
    return table(HEADER, [played("default.weights", 2000)])


def seeds() -> str:
    def mean(flags: str, seed: int) -> float:
        execute("rm -f seeded*")
        trained = arena(f"train {flags} --moves 20000000 --threads 2 --seed {seed} --out seeded")
        return float(json.loads(trained.output)["mean_score"])

    def row(net: str, flags: str) -> list[str]:
        means = [mean(flags, seed) for seed in range(1, 31)]
        return [net, *(f"{round(figure, -3):,.0f}" for figure in (min(means), max(means)))]

    nets = {"the default": "", **{f"`{net}`": f"--net {net}" for net in ("4x5", "4x6", "8x6")}}
    return table(["network", "lowest", "highest"], map(row, nets, nets.values()))


def move_cost() -> str:
    def rate(recipe: str) -> Callable[[], float]:
        def train() -> float:
            execute("rm -f cost*")
            ran = arena(f"train --recipe {recipe} --net 4x6 --moves 10000000 --threads 1 --out cost")
            return float(json.loads(ran.output)["timing"]["moves_per_second"])

        return train

    rates = alternate({recipe: rate(recipe) for recipe in ("classic", "curriculum")})
    ratio = rates["classic"] / rates["curriculum"]
    return f"On `4x6`, a move of the curriculum takes {ratio:.2f} times as long as a classic one.\n"


def ingredients() -> str:
    rows = []
    for number, (name, flags) in enumerate(INGREDIENTS.items()):
        defaults = {"--recipe": "curriculum", "--net": "4x6"}
        rest = " ".join(f"{flag} {value}" for flag, value in defaults.items() if flag not in flags)
        arena(f"train {rest} {flags} --moves 100000000 --threads 1 --out {number}.weights")
        rows.append([name, f"`{flags}`" if flags else "", *played(f"{number}.weights", 1000)])
    return table(["without", "flags", *HEADER], rows)
