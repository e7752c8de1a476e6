"""Boards from many players' games, and what the champion goes on to score from them.

    python3 results/play_on.py SIZE SEED > played-on.jsonl

writes the games that the champion's values are fitted to.
"""

import json
import random
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

from measuring import BUILT

# After this many moves, any trouble that a board was in is mostly over.
MOVES_PLAYED_ON = 200
BASELINES = ["random", "greedy", "priority", "cycle"]


def program(*arguments: object, boards: list[str] | None = None) -> list[str]:
    """The lines that the release build prints. `boards` are its standard input."""
    command = [BUILT / "arena2048", *map(str, arguments)]
    text = "\n".join(boards or [])
    return subprocess.run(command, input=text, capture_output=True, text=True, check=True).stdout.splitlines()


def tiles(board: str) -> list[int]:
    return [int(tile) for tile in board.replace("/", " ").split()]


def analyses(boards: list[str], *flags: str) -> list[Any]:
    return [
        json.loads(line) for line in program("analyze", "--file=-", "--format=json", *flags, boards=boards)
    ]


def games_from(boards: list[str], seed: int, *flags: object) -> list[Any]:
    """One game of level 2 from each board."""
    with tempfile.TemporaryDirectory() as folder:
        starts, out = Path(folder, "starts.txt"), Path(folder, "run")
        starts.write_text("\n".join(boards))
        program(
            "run",
            "champion:level=2",
            "--starts",
            starts,
            "--games",
            len(boards),
            "--seed",
            seed,
            "--out",
            out,
            *flags,
        )
        return [json.loads(line) for line in (out / "games.jsonl").read_text().splitlines()]


def boards_of_bots(size: str, seed: int, count: int) -> dict[str, list[str]]:
    """Up to `count` boards for each kind of game."""

    def positions(agent: str, games: int, *flags: object, starts: list[str] | None = None) -> list[str]:
        with tempfile.NamedTemporaryFile("w") as file:
            print(*starts or [], sep="\n", file=file, flush=True)
            start = ["--starts", file.name] if starts else ["--size", size]
            return program("positions", agent, "--games", games, "--seed", seed, *start, *flags)

    def some(boards: list[str]) -> list[str]:
        return random.Random(seed).sample(boards, min(count, len(boards)))

    own = positions("champion:level=1", 150, "--every", 53)
    taken_over = [("expectimax", 11, 150), ("ntuple", 11, 300), ("greedy", 5, 10)]
    kinds = {
        "the champion": own,
        "`ntuple`": positions("ntuple", 100, "--every", 31),
        "`expectimax`": positions("expectimax", 200, "--every", 17),
        "the baselines": [board for agent in BASELINES for board in positions(agent, 300, "--every", 3)],
        "a bot's last 20 moves": [
            board
            for agent in ["greedy", "expectimax", "ntuple"]
            for moves in [2, 5, 10, 20]
            for board in positions(agent, 200, "--before-end", moves)
        ],
        "a bot that takes over from the champion": [
            board
            for agent, every, moves in taken_over
            for board in positions(agent, 1000, "--every", every, "--max-moves", moves, starts=some(own))
        ],
    }
    if size == "4x4":
        last = [board for board in own if 61440 < sum(tiles(board)) < 65536]
        past = ["65536 0 0 0/0 0 0 0/0 0 0 2/0 0 0 2"]
        kinds |= {
            "the champion, with five large tiles or more": [
                board for board in own if sum(tile >= 512 for tile in tiles(board)) >= 5
            ],
            "the champion, from 61440 to 65536": positions(
                "champion:level=1", 300, "--every", 7, "--max-moves", 1000, starts=last
            ),
            "the champion, past 65536": positions("champion:level=1", 60, "--every", 53, starts=past),
        }
    return {kind: some(boards) for kind, boards in kinds.items()}


def every_move_played_on(boards: list[str], seed: int) -> list[dict[str, Any]]:
    """For each legal move: its points with those of a short game after it, and that game's last board."""
    spawns = random.Random(seed)

    def spawned(after: str) -> str:
        rows = [row.split() for row in after.split("/")]
        row, column = spawns.choice(
            [(row, column) for row in rows for column, tile in enumerate(row) if tile == "0"]
        )
        row[column] = "4" if spawns.random() < 0.1 else "2"
        return "/".join(" ".join(row) for row in rows)

    pushes = [
        (analysis["board"], direction, push)
        for analysis in analyses(boards, "--agent=greedy")
        for direction, push in analysis["moves"].items()
        if push
    ]
    games = games_from(
        [spawned(push["after"]) for _, _, push in pushes], seed, "--max-moves", MOVES_PLAYED_ON
    )
    return [
        {"board": board, "played": direction, "points": push["points"] + game["score"], "end": game["board"]}
        for (board, direction, push), game in zip(pushes, games, strict=True)
    ]


if __name__ == "__main__":
    size, seed = sys.argv[1], int(sys.argv[2])
    boards = [board for boards in boards_of_bots(size, seed, 3000).values() for board in boards]
    for game in every_move_played_on(boards, seed):
        print(json.dumps(game))
