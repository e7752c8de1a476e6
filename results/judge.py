"""Holds the champion's values to games that are played on.

People's games are the 4x4 replays of the folder `replays` in `$ARENA2048_TEST_DATA`.
"""

import json
import math
import os
import random
import statistics
import tempfile
from functools import cache
from itertools import pairwise
from pathlib import Path
from typing import Any, NamedTuple

from measuring import RESULTS, table
from play_on import analyses, boards_of_bots, every_move_played_on, games_from, program

SEED = 42
BOARDS = 2000
WHOLE_GAMES = 400
SHARES = [0.003, 0.03, 0.1, 0.3, 1.0]
PLAYERS = {
    "random": 200,
    "greedy": 100,
    "expectimax": 40,
    "ntuple": 15,
    "champion:level=1": 10,
    "champion": 3,
}


class Point(NamedTuple):
    """The means of what was stated and measured, and half the width of the latter's 95% interval."""

    stated: float
    measured: float
    margin: float

    def ratio(self) -> str:
        return f"{self.measured / self.stated:.2f} ± {self.margin / self.stated:.2f}"


def point(pairs: list[tuple[float, float]]) -> Point:
    stated, measured = map(statistics.fmean, zip(*pairs, strict=True))
    return Point(stated, measured, 1.96 * statistics.stdev(b - a for a, b in pairs) / len(pairs) ** 0.5)


def peoples_files() -> list[Path]:
    return [
        Path(os.environ["ARENA2048_TEST_DATA"], "replays", name) for name in ["4x4.vrs", "older-form.txt"]
    ]


def moves_of(*game: object) -> list[Any]:
    """The moves of a game, with the judge's verdicts."""
    return list(json.loads(program("replay", *game, "--moves=1..", "--review", "--format=json")[0])["last"])


@cache
def groups() -> dict[str, list[str]]:
    of_people = [move["board"] for file in peoples_files() for move in moves_of(file)]
    small = [board for boards in boards_of_bots("3x4", SEED, BOARDS // 6).values() for board in boards]
    random.Random(SEED).shuffle(small)
    people = random.Random(SEED).sample(of_people, BOARDS)
    return {**boards_of_bots("4x4", SEED, BOARDS), "people": people, "3x4, all kinds of bot": small}


def best_value(analysis: Any) -> float:
    return float(analysis["moves"][analysis["best"]]["value"]) if analysis["best"] else 0.0


@cache
def values() -> dict[str, Point]:
    def measure(boards: list[str]) -> Point:
        scores = [game["score"] for game in games_from(boards, SEED)]
        return point(list(zip(map(best_value, analyses(boards)), scores, strict=True)))

    # Games from the last stretch are short, and a few of them score most of the points.
    counts = {name: BOARDS if "61440" in name or "3x4" in name else WHOLE_GAMES for name in groups()}
    return {name: measure(boards[: counts[name]]) for name, boards in groups().items()}


def losses_on(boards: list[str]) -> dict[tuple[str, str], tuple[float, Point]]:
    """For each board and each move but its best: the share that the move is said to lose, and its losses."""
    games = every_move_played_on(boards, SEED)
    totals: dict[tuple[str, str], list[float]] = {}
    for game, end in zip(games, analyses([game["end"] for game in games]), strict=True):
        totals.setdefault((game["board"], game["played"]), []).append(game["points"] + best_value(end))
    found = {}
    for analysis in analyses(list(set(boards))):
        board, best = analysis["board"], analysis["best"]
        for direction, move in analysis["moves"].items():
            if move and (loss := best_value(analysis) - move["value"]) > 0:
                measured = statistics.fmean(totals[board, best]) - statistics.fmean(totals[board, direction])
                found[board, direction] = (loss / best_value(analysis), Point(loss, measured, 0))
    return found


@cache
def losses() -> dict[str, list[Point | None]]:
    """For each group: a point for each range of shares that has enough moves, and one for all."""
    by_group = {name: list(losses_on(boards).values()) for name, boards in groups().items()}
    by_group["all on 4x4"] = [loss for name, found in by_group.items() if "3x4" not in name for loss in found]

    def within(found: list[tuple[float, Point]], low: float, high: float) -> Point | None:
        pairs = [(loss.stated, loss.measured) for share, loss in found if low < share <= high]
        return point(pairs) if len(pairs) >= 100 else None

    ranges = [*pairwise(SHARES), (0.0, 1.0)]
    return {name: [within(found, *ends) for ends in ranges] for name, found in by_group.items()}


def judge_values() -> str:
    rows = (
        [name, f"{mean.stated:,.0f}", f"{mean.measured:,.0f}", mean.ratio()]
        for name, mean in values().items()
    )
    return table(["boards of", "stated", "measured", "ratio"], rows)


def judge_losses() -> str:
    plotted = [
        mean for name, means in losses().items() if "all on" not in name for mean in means[:-1] if mean
    ]
    panels = panel(0, "value", list(values().values()), 1.1) + panel(400, "loss", plotted, 1.5)
    start = '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 800 400" style="font: 12px sans-serif">'
    (RESULTS / "judge.svg").write_text(
        f'{start}<rect width="800" height="400" fill="white"/>\n{panels}</svg>\n'
    )
    ranges = [f"{100 * low:g} to {100 * high:g}%" for low, high in pairwise(SHARES)]
    rows = ([name, *(mean.ratio() if mean else "" for mean in means)] for name, means in losses().items())
    return table(["boards of", *ranges, "all moves"], rows)


def panel(left: int, what: str, points: list[Point], factor: float) -> str:
    """Measured against stated points, from 100 to a million on both axes, with a band of this factor."""

    def place(stated: float, measured: float) -> tuple[float, float]:
        x, y = (80 * (math.log10(max(points, 100)) - 2) for points in (stated, measured))
        return round(left + 65 + x, 1), round(355 - y, 1)

    def path(*corners: tuple[float, float]) -> str:
        return "M" + "L".join("{} {}".format(*place(*corner)) for corner in corners)

    band = path(
        (100, 100),
        (100, 100 * factor),
        (1e6 / factor, 1e6),
        (1e6, 1e6),
        (1e6, 1e6 / factor),
        (100 * factor, 100),
    )
    parts = [f'<path d="{band}Z" fill="#dbeafe"/>']
    for mark, name in {1e2: "100", 1e3: "1k", 1e4: "10k", 1e5: "100k", 1e6: "1M"}.items():
        x, y = place(mark, mark)
        parts.append(
            f'<path d="{path((mark, 100), (mark, 1e6))}{path((100, mark), (1e6, mark))}" stroke="#ddd"/>'
        )
        parts.append(f'<text x="{x}" y="371" text-anchor="middle">{name}</text>')
        parts.append(f'<text x="{left + 60}" y="{y + 4}" text-anchor="end">{name}</text>')
    for stated, measured, margin in points:
        parts.append(
            f'<path d="{path((stated, measured - margin), (stated, measured + margin))}" stroke="#1d4ed8"/>'
        )
        parts.append('<circle cx="{}" cy="{}" r="3" fill="#1d4ed8"/>'.format(*place(stated, measured)))
    captions = {
        f"translate({left + 225} 22)": f"Mean {what} of each group. The band is a factor of {factor}.",
        f"translate({left + 225} 390)": "stated points",
        f"translate({left + 20} 195) rotate(-90)": "measured points, with 95% intervals",
    }
    parts += [f'<text transform="{at}" text-anchor="middle">{text}</text>' for at, text in captions.items()]
    return "\n".join(parts) + "\n"


def judge_faults() -> str:
    """The moves that a player really made, and that the judge faults."""
    with tempfile.TemporaryDirectory() as folder:
        program("run", "greedy", "expectimax", "ntuple", "--games=30", "--out", Path(folder, "run"))
        played = {"people": [move for file in peoples_files() for move in moves_of(file)]}
        for agent, games in {"ntuple": 3, "expectimax": 10, "greedy": 30}.items():
            of_games = (
                moves_of(Path(folder, "run"), "--player", agent, "--game", game) for game in range(games)
            )
            played[f"`{agent}`"] = [move for moves in of_games for move in moves]

    def row(name: str, moves: list[Any]) -> list[str]:
        faults = [
            (move["board"], move["played"]) for move in moves if move["grade"] in ("mistake", "blunder")
        ]
        found = losses_on([board for board, _ in faults] * (2000 // len(faults)))
        return [name, str(len(faults)), point([found[fault][1][:2] for fault in faults]).ratio()]

    return table(["player", "mistakes and blunders", "ratio"], (row(*item) for item in played.items()))


def judge_players() -> str:
    def row(name: str, source: Path) -> list[str]:
        review = json.loads(program("review", source, "--format=json")[0])
        points = (
            f"{review[key]:,.0f}" for key in ["expected_score", "lost_to_mistakes", "luck", "mean_score"]
        )
        best = review["grades"]["best"] / review["moves"]
        return [name, str(review["games"]), f"{review['accuracy']:.1f}", f"{best:.0%}", *points]

    rows = []
    for agent, games in PLAYERS.items():
        with tempfile.TemporaryDirectory() as folder:
            program("run", agent, "--games", games, "--out", Path(folder, "run"))
            rows.append(row(f"`{agent}`", Path(folder, "run")))
    rows.append(row("an expert's record game", peoples_files()[0]))
    return table(["player", "games", "accuracy", "best moves", "expected", "lost", "luck", "score"], rows)
