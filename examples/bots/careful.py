"""`bot.py` after a review: it no longer plays a move after which one tile can end the game."""

import json
import sys

Board = list[list[int]]


def pushed(board: Board, move: str) -> Board:
    """The board after a push. It comes out turned, which changes no danger."""
    lines = board if move in ("left", "right") else [list(column) for column in zip(*board, strict=True)]
    after = []
    for line in lines:
        waiting = [tile for tile in (line if move in ("left", "up") else line[::-1]) if tile]
        tiles = []
        while waiting:
            tile = waiting.pop(0)
            tiles.append(tile + waiting.pop(0) if waiting[:1] == [tile] else tile)
        after.append(tiles + [0] * (len(line) - len(tiles)))
    return after


def is_risky(after: Board) -> bool:
    """Whether a 2 or a 4 in the last empty cell leaves no move."""
    spawned = ([[tile or new for tile in row] for row in after] for new in (2, 4))
    is_last_cell = sum(row.count(0) for row in after) == 1
    return is_last_cell and any(all(map(all, pushed(full, "left") + pushed(full, "up"))) for full in spawned)


for line in sys.stdin:
    turn = json.loads(line)
    moves = [move for move in ("down", "left", "right", "up") if move in turn["legal"]]
    print(min(moves, key=lambda move: is_risky(pushed(turn["board"], move))), flush=True)
