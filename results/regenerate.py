"""Measures the figures in results/, and rewrites them in place.

    python3 results/regenerate.py [SECTION ...] [--peers peers.json]

Run it on an idle machine. A section is the text between `<!-- NAME -->` and `<!-- /NAME -->` in a page.
`peers.json` names other engines that you have built, as a list of
`{"job": "search", "name": "...", "command": "...", "rate": "a regex whose last match is moves a second"}`.
The jobs are playouts, search, training, play, and strength, which also has a regex for "score".
"""

import argparse
import json
import os
import re
import shlex
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

from curriculum import curriculum, ingredients, move_cost, seeds
from endgames import books, endgame_games, endgame_probes, endgame_tables, large_tables
from judge import judge_faults, judge_losses, judge_players, judge_values
from leaderboard import champion_stretches, leaderboard
from measuring import (
    BUILT,
    RESULTS,
    ROOT,
    ROUNDS,
    agents,
    alternate,
    arena,
    execute,
    table,
    whole_rate,
)
from other_boards import other_champions, other_speeds, other_trainings

TRAIN = "train --net 4x6 --episodes 10000 --method td --lambda 0 --rate 0.1 --init 0"


def versus(job: str, ours: dict[str, Callable[[], float]], rounds: int = ROUNDS) -> str:
    """Our rates, and their ratios to those of the job's peers."""

    def peer_rate(peer: dict[str, str]) -> Callable[[], float]:
        return lambda: float(re.findall(peer["rate"], execute(peer["command"]).output)[-1])

    peers = {peer["name"]: peer_rate(peer) for peer in PEERS if peer["job"] == job}
    rates = alternate(ours | peers, rounds)
    rows = (
        [name, f"{rate:,.0f}", *(f"{rate / rates[peer]:.2f}" for peer in peers)]
        for name, rate in rates.items()
    )
    return table(["engine", "moves a second", *(f"ratio to {peer}" for peer in peers)], rows)


def backends() -> list[str]:
    def works(backend: str) -> bool:
        environment = {**os.environ, "ARENA2048_BACKEND": backend}
        return (
            subprocess.run([BUILT / "arena2048", "agents"], env=environment, capture_output=True).returncode
            == 0
        )

    return [backend for backend in ("avx512", "avx2", "ssse3", "neon", "scalar") if works(backend)]


def playouts() -> str:
    def rate(backend: str) -> Callable[[], float]:
        return lambda: whole_rate("run random --games 2000000 --threads 1", backend)

    return versus("playouts", {f"arena2048, {backend}": rate(backend) for backend in backends()})


def ratios() -> str:
    return execute(f"cd {shlex.quote(str(ROOT))} && cargo bench --quiet --bench ratios").output


def experiments() -> str:
    def rate(arguments: str) -> Callable[[], float]:
        return lambda: whole_rate(f"run {arguments} --games 500000 --threads 1")

    execute("arena2048 positions greedy --sum 150 > middle")
    execute("arena2048 positions greedy --games 40000 --every 8 | head -n 1000000 > million")
    rows = []
    for flags in ["--starts middle", "--stop-at 128", "--starts middle --stop-at 256"]:
        pairs = [alternate({"usual": rate(it), flags: rate(f"{it} {flags}")}) for it in ("random", "greedy")]
        rows.append([f"`{flags}`", *(f"{rates[flags] / rates['usual']:.0%}" for rates in pairs)])
    load = statistics.median(arena("run random --games 1 --starts million").seconds for _ in range(ROUNDS))
    return table(["flags", "random", "greedy"], rows) + f"\nA million start boards load in {load:.1f} s.\n"


def search() -> str:
    boards = shlex.quote(str(ROOT / "fixtures/positions.txt"))
    command = f"arena2048 analyze --file {boards} --agent expectimax:depth=4 --threads 1 > /dev/null"
    return versus("search", {"arena2048": lambda: 1000 / execute(command).seconds}, rounds=21)


def learning() -> str:
    trained = {}

    def train(threads: int) -> Callable[[], float]:
        def rate() -> float:
            command = f"rm -f net*; arena2048 {TRAIN} --threads {threads} --out net --format json"
            trained.update(json.loads(execute(command).output))
            return float(trained["timing"]["moves_per_second"])

        return rate

    def play() -> float:
        return float(agents("run ntuple:weights=net --threads 1")[0]["timing"]["moves_per_second"])

    # One thread trains last, since only its weights are the same in every run.
    training = versus("training", {"arena2048, two threads": train(2), "arena2048": train(1)})
    playing = versus("play", {"arena2048": play})
    curve = f"{trained['total_moves']:,} moves; the last tenth averages {trained['mean_score']:,.0f}"
    return f"Training ({curve}):\n\n{training}\nPlay:\n\n{playing}"


def two_threads() -> str:
    def rate(threads: int) -> Callable[[], float]:
        command = f"rm -f net*; arena2048 train --moves 10000000 --threads {threads} --out net --format json"
        return lambda: float(json.loads(execute(command).output)["timing"]["moves_per_second"])

    one, two = alternate({"one": rate(1), "two": rate(2)}).values()
    return (
        f"The default recipe: {one:,.0f} moves a second on one thread, {two / one:.2f} times that on two.\n"
    )


def footprint() -> str:
    one = "arena2048 run random --games 3000000 --threads 1 > /dev/null"
    bot = f"python3 {shlex.quote(str(ROOT / 'examples/bots/bot.py'))}"
    medians = alternate(
        {
            "threads": lambda: arena("run random --games 6000000 --threads 2").seconds,
            "processes": lambda: execute(f"{one} & {one}; wait").seconds,
            "referee": lambda: whole_rate(f'run "exec:{bot}" --games 150 --threads 1'),
            "pipe": lambda: json.loads(execute(f"round_trip 33000 {bot}").output)["moves_per_second"],
        }
    )
    start_up = statistics.median(arena("run random --games 1").seconds for _ in range(21))
    boards = "yes '2 2 0 0/4 0 2 2/2 2 0 0/0 2 0 4' | head -n 1000000"
    commands = {
        "20 million random games": "arena2048 run random --games 20000000",
        "the same with `--out`": "arena2048 run random --games 20000000 --out big",
        "`summary` of that run": "arena2048 summary big",
        "`verify` of that run": "arena2048 verify big",
        "`merge` of that run": "arena2048 merge big --out merged && rm -r big merged",
        "`analyze` of a million boards": f"{boards} | arena2048 analyze --agent expectimax --format json",
    }
    runs = {name: execute(f"({command}) > /dev/null") for name, command in commands.items()}
    figures = [
        ["two threads, against two one-thread processes", f"{medians['processes'] / medians['threads']:.0%}"],
        [
            "the referee's time per move, against a bare round trip",
            f"{medians['pipe'] / medians['referee']:.2f}x",
        ],
        ["`run random --games 1`, from start to end", f"{1000 * start_up:.0f} ms"],
        *([name, f"{ran.mebibytes:.0f} MiB, {ran.seconds:.0f} s"] for name, ran in runs.items()),
    ]
    return table(["measure", "result"], figures)


def rivals() -> str:
    def row(peer: dict[str, str]) -> list[str]:
        output = execute(peer["command"]).output
        score, rate = (float(re.findall(peer[figure], output)[-1]) for figure in ("score", "rate"))
        return [peer["name"], f"{score:,.0f}", f"{1e6 / rate:.3g}"]

    return table(
        ["engine", "mean score", "µs a move"], (row(peer) for peer in PEERS if peer["job"] == "strength")
    )


def comparisons() -> str:
    arena("run ntuple --games 2000 --seed 1 --out strong")
    first = json.loads(arena("compare greedy priority").output)
    return (
        f"`compare greedy priority` takes {first['games']} games.\n\n"
        + execute("sequential_study strong").output
    )


def tunings() -> str:
    return execute("tuning_study").output


def solutions() -> str:
    def row(rules: int, size: str, goals: list[int]) -> list[str]:
        solved = json.loads(
            arena(
                f"solve --rules {rules} --size {size} " + " ".join(f"--goal {goal}" for goal in goals)
            ).output
        )
        reach = "; ".join(f"{tile}: {chance:.12f}" for tile, chance in solved["reach"].items())
        return [f"{rules} on {size}", f"{solved['states']:,}", f"{solved['expected_score']:.9f}", reach]

    games = [
        (2048, "2x2", [16, 32]),
        (2048, "2x3", [64, 128]),
        (2048, "2x4", [256, 512]),
        (2048, "3x3", [512, 1024]),
    ]
    games += [(6561, "2x2", [27, 81]), (6561, "2x3", [243, 729])]
    return table(
        ["game", "states", "best expected score", "best probability"], (row(*game) for game in games)
    )


def solver() -> str:
    commands = {
        "`solve --size 3x3`, all cores": "arena2048 solve --size 3x3",
        "the plain solver": "plain_solver 3x3",
    }
    runs = {name: execute(command) for name, command in commands.items()}
    slowest = runs["the plain solver"].seconds
    rows = (
        [name, f"{ran.seconds:.1f}", f"{ran.seconds / slowest:.2f}", f"{ran.mebibytes:.0f}"]
        for name, ran in runs.items()
    )
    return table(["solver", "seconds", "share of the plain time", "MiB"], rows)


def regrets(arguments: str) -> str:
    def row(agent: Any) -> list[str]:
        figures = agent["regret"]
        by_score, by_regret = (
            (high - low) / 2 for low, high in (agent["mean_score_ci95"], figures["mean_regret_ci95"])
        )
        score, lost = (
            f"{agent['mean_score']:,.0f} ± {by_score:.0f}",
            f"{figures['mean_regret']:,.0f} ± {by_regret:.0f}",
        )
        saving = f"{(by_score / by_regret) ** 2:.1f}x" if by_regret else "no noise"
        return [f"`{agent['agent']}`", score, f"{figures['share_of_optimal']:.1%}", lost, saving]

    return table(
        ["agent", "mean score", "of perfect", "regret", "games saved"],
        map(row, agents(f"run {arguments} --regret")),
    )


def regret_2x3() -> str:
    searches = " ".join(f"expectimax:depth={depth},eval=score" for depth in (7, 5, 3))
    return regrets(f"optimal optimal:goal=64 {searches} greedy --size 2x3 --games 300")


def regret_3x3() -> str:
    searches = "expectimax:depth=5 expectimax:depth=3 expectimax"
    return regrets(f"optimal optimal:goal=512 {searches} greedy random --size 3x3 --games 300")


def optimal() -> str:
    agent = agents("run optimal --size 3x3 --games 20000")[0]
    low, high = agent["mean_score_ci95"]
    interval = f"95% interval {low:,.1f} to {high:,.1f}"
    return f"Mean {agent['mean_score']:,.1f}, {interval}.\n"


def on_one_core(script: str) -> str:
    return execute(shlex.join(["taskset", "-c", "0", sys.executable, str(RESULTS / script)])).output


def environments() -> str:
    return on_one_core("environments.py")


def batches() -> str:
    return on_one_core("batches.py")


def cpu() -> str:
    fields = dict(
        re.findall(r"^(model name|cpu family|model)\s*: (.*)$", Path("/proc/cpuinfo").read_text(), re.M)
    )
    name = "{model name} (family {cpu family}, model {model})".format_map(fields)
    return f"{name}, {os.cpu_count()} cores"


def rewrite(name: str, text: str) -> None:
    for page in RESULTS.glob("*.md"):
        before, marker, rest = page.read_text().partition(f"<!-- {name} -->\n")
        if marker:
            after = rest[rest.index(f"<!-- /{name} -->") :]
            page.write_text(f"{before}{marker}{text}\nMeasured on {cpu()}.\n{after}")


SECTIONS = [
    leaderboard,
    champion_stretches,
    judge_values,
    judge_losses,
    judge_faults,
    judge_players,
    other_champions,
    other_trainings,
    other_speeds,
    rivals,
    ratios,
    playouts,
    experiments,
    search,
    learning,
    two_threads,
    footprint,
    comparisons,
    tunings,
    solutions,
    solver,
    optimal,
    regret_2x3,
    regret_3x3,
    endgame_tables,
    large_tables,
    books,
    endgame_probes,
    endgame_games,
    environments,
    batches,
    curriculum,
    seeds,
    ingredients,
    move_cost,
]
parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
parser.add_argument(
    "sections", nargs="*", help=f"of {', '.join(section.__name__ for section in SECTIONS)}; all by default"
)
parser.add_argument("--peers", type=Path)
OPTIONS = parser.parse_args()
PEERS = json.loads(OPTIONS.peers.read_text()) if OPTIONS.peers else []

if __name__ == "__main__":
    by_name = {section.__name__: section for section in SECTIONS}
    for unknown in set(OPTIONS.sections) - by_name.keys():
        parser.error(f"there is no section {unknown}")
    subprocess.run(["cargo", "build", "--release", "--bins", "--examples"], cwd=ROOT, check=True)
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        for name in OPTIONS.sections or by_name:
            print(f"measuring {name}", file=sys.stderr)
            rewrite(name, by_name[name]())
