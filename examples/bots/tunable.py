"""A bot with one number to tune: how many points an empty cell is worth to it.

arena2048 tune "exec:python3 tunable.py {room}" --range room=0.0..32.0
"""

import json
import sys

# It keeps its tiles in the bottom left corner, unless another move is worth this much more.
RELUCTANCE = {"down": 0, "left": 0, "right": 12, "up": 60}


def merges(line: list[int]) -> list[int]:
    """The tiles that a push along this line makes."""
    made = []
    waiting = 0
    for tile in filter(None, line):
        if tile == waiting:
            made.append(2 * tile)
        waiting = 0 if tile == waiting else tile
    return made


def worth(board: list[list[int]], move: str, room: float) -> float:
    """The points of a move, plus what the cells that it frees are worth."""
    lines = board if move in ("left", "right") else [list(column) for column in zip(*board, strict=True)]
    made = [tile for line in lines for tile in merges(line)]
    return sum(made) + room * len(made) - RELUCTANCE[move]


def main() -> None:
    """Answers each line of stdin with a move."""
    room = float(sys.argv[1])
    for line in sys.stdin:
        turn = json.loads(line)
        worths = {move: worth(turn["board"], move, room) for move in turn["legal"]}
        print(max(worths, key=worths.__getitem__), flush=True)


if __name__ == "__main__":
    main()
