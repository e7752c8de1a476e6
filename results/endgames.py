"""The sections of endgames.md."""

import json
import re
from pathlib import Path
from typing import Any

from measuring import RESULTS, ROOT, Ran, execute, table

MOVES = ("up", "right", "down", "left")
BLOCK = "32768 16384 8192 0/4096 2048 1024 0/0 0 0 0/0 0 2 2"
BOOKS = ROOT / "crates/books"
LARGE_TABLES = {
    "`five`, 512, in the block's sixth cell": "--formation five --goal 512 --place block",
    "`loose-block`, 512": "--formation loose-block --goal 512",
    "`block`, 1024": "--formation block --goal 1024",
}


def known_values() -> list[Any]:
    """The exact values of `block` and `row`, which are too large for the tests."""
    cases = map(json.loads, (ROOT / "fixtures/formations.jsonl").read_text().splitlines())
    return [case for case in cases if case["formation"].count("X") == 6 and case["goal"] >= 256]


def name_of(case: Any) -> str:
    return f"`{'row' if case['formation'].startswith('XXXX') else 'block'}`, {case['goal']}"


def agent_of(case: Any) -> str:
    return f"endgame:formation={case['formation']},goal={case['goal']}"


def with_own_cache(arguments: str) -> Ran:
    return execute(f"ARENA2048_CACHE=cache arena2048 {arguments} --format json")


def endgame_tables() -> str:
    with_own_cache("cache clear")
    rows = []
    for case in known_values():
        ran = with_own_cache(f"solve --formation {case['formation']} --goal {case['goal']}")
        solved = json.loads(ran.output)
        analysis = with_own_cache(f"analyze '{case['board']}' --agent {agent_of(case)}")
        moves = json.loads(analysis.output)["moves"]
        error = max(abs(moves[move]["value"] - case["moves"][move]) for move in MOVES)
        figures = [f"{ran.seconds:.1f}", f"{ran.mebibytes:.0f}", f"{solved['bytes'] / 2**20:.0f}"]
        rows.append([name_of(case), f"{solved['states']:,}", *figures, f"{error:.6f}"])
    return table(["table", "states", "seconds", "MiB of memory", "MiB of disk", "largest error"], rows)


def large_tables() -> str:
    def row(name: str, flags: str) -> list[str]:
        ran = with_own_cache(f"solve {flags} 2> told")
        told = re.findall(r"it takes about (.*), and about (.*) in ", Path("told").read_text())[0]
        solved = json.loads(ran.output)
        figures = [f"{ran.seconds:.0f}", f"{ran.mebibytes:.0f}", f"{solved['bytes'] / 2**30:.2f}"]
        return [name, f"{solved['states']:,}", *figures, ", ".join(told)]

    with_own_cache("cache clear")
    header = ["table", "states", "seconds", "MiB of memory", "GiB of disk", "announced"]
    return table(header, (row(*entry) for entry in LARGE_TABLES.items()))


def books() -> str:
    def row(name: str, arrivals: str, starts: Path, goal: int) -> list[str]:
        book = BOOKS / f"src/{name}.book"
        check = json.loads(with_own_cache(f"book check {book} --starts {starts} --games 4000").output)
        flags = f"--starts {starts} --stop-at {goal} --games 4000 --threads 1"
        agent = json.loads(with_own_cache(f"run book:boards={book} {flags}").output)["agents"][0]
        low, high = agent["reached_rate_ci95"]
        return [
            f"`{name}`",
            f"{check['boards']:,}",
            f"{check['bytes'] / 1e6:.1f}",
            arrivals,
            f"{check['table_chance']:.2%}",
            f"{100 * check['loss']:.2f} ± {100 * (check['loss_ci95'][1] - check['loss']):.2f}",
            f"{check['share_in_book']:.1%}",
            f"{agent['reached'] / agent['games']:.1%} ± {50 * (high - low):.1f}",
            f"{1e6 * agent['timing']['seconds_per_move']:.0f}",
        ]

    execute(f"{BOOKS}/arrivals.sh 42 .")
    rows = [row(name, "tidy", RESULTS / f"arrivals/{name}.txt", 512) for name in ("five", "gate")]
    goals = {"five": 512, "gate": 512, "last-gate": 65536, "last-snake-gate": 65536}
    rows += [row(name, "any", Path(f"{name}.txt"), goal) for name, goal in goals.items()]
    header = ["book", "boards", "MB", "arrivals", "the table's chance", "loss in points", "moves in the book"]
    return table([*header, "games that pass", "µs a move"], rows)


def endgame_probes() -> str:
    file = Path(json.loads(with_own_cache("solve --formation block --goal 512").output)["file"])
    lines = execute(f"probe_speed {file} '{BLOCK}'").output.splitlines()
    return table(["step", "time"], (line.split(": ") for line in lines))


def endgame_games() -> str:
    rows = []
    for case in known_values():
        flags = f"--start '{case['board']}' --stop-at {case['goal']} --games 20000"
        agent = json.loads(with_own_cache(f"run {agent_of(case)} {flags}").output)["agents"][0]
        low, high = agent["reached_rate_ci95"]
        reached = f"{agent['reached'] / agent['games']:.2%} ({low:.2%} to {high:.2%})"
        microseconds = f"{1e6 * agent['timing']['seconds_per_move']:.1f}"
        rows.append([name_of(case), f"{max(case['moves'].values()):.2%}", reached, microseconds])
    return table(["table", "its value", "games that made the goal", "µs a move"], rows)
