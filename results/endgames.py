"""The sections of endgames.md."""

import json
from pathlib import Path
from typing import Any

from measuring import ROOT, Ran, execute, table

MOVES = ("up", "right", "down", "left")
BLOCK = "32768 16384 8192 0/4096 2048 1024 0/0 0 0 0/0 0 2 2"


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
