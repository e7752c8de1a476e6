"""Data to learn from."""

import json
import runpy
import subprocess
import sys

import numpy as np
import pytest

import arena2048
from arena2048 import Board

NAMES = ["up", "right", "down", "left"]


def test_the_rows_are_the_games_that_an_environment_plays():
    data = arena2048.dataset("expectimax:depth=1", games=3, seed=5, size="3x4", rare_chance=0.2)
    assert list(data) == ["game", "turn", "board", "action", "reward"]
    env = arena2048.Env(size="3x4", rare_chance=0.2)
    for game in range(3):
        board, _ = env.reset(seed=None if game else 5)
        for turn, row in enumerate(np.flatnonzero(data["game"] == game)):
            assert (data["turn"][row], data["board"][row].tolist()) == (turn, board.tolist())
            board, reward, terminated, _, _ = env.step(data["action"][row])
            assert reward == data["reward"][row]
        assert terminated


def test_a_policy_a_stored_run_and_the_command_give_the_same_rows(tmp_path):
    data = arena2048.dataset("priority:order=urdl", games=20, threads=1)
    np.testing.assert_equal(arena2048.dataset(lambda _, legal: legal.argmax(axis=1), games=20), data)
    arena2048.run("priority:order=urdl", games=20, keep_moves=True, out=tmp_path / "run")
    np.testing.assert_equal(arena2048.dataset(f"stored:{tmp_path / 'run'}"), data)

    command = [sys.executable, "-m", "arena2048", "positions", "stored:run", "--format", "json"]
    lines = subprocess.run(command, cwd=tmp_path, capture_output=True, check=True).stdout.splitlines()
    rows = [json.loads(line) for line in lines]
    for row in rows:
        row |= {"board": Board(row["board"]).exponents, "action": NAMES.index(row["action"])}
    np.testing.assert_equal({name: np.array([row[name] for row in rows]) for name in rows[0]}, data)


@pytest.mark.parametrize("agent", ["champion:level=1", "ntuple", "expectimax"])
def test_moves_and_the_best_values_are_the_moves_of_the_games(agent):
    start = "8192 4096 2048 4/1024 256 128 8/64 8 4 0/0 0 0 2"
    data = arena2048.dataset(agent, games=2, start=start, max_moves=300, values=True)
    np.testing.assert_equal(arena2048.moves(data["board"], agent), data["action"])
    np.testing.assert_equal(arena2048.values(data["board"], agent), data["values"])
    agreement = np.mean(np.nanargmax(data["values"], axis=1) == data["action"])
    # The champion looks closer for its values than for a move.
    assert agreement >= (0.95 if "champion" in agent else 1)


def test_moves_keep_the_shape_and_mark_dead_boards():
    boards = np.array([[[1, 2], [2, 1]], [[1, 2], [1, 3]], [[1, 1], [2, 3]]], np.uint8)
    assert arena2048.moves([boards, boards], "priority:order=urdl").tolist() == [[-1, 0, 1]] * 2
    assert (arena2048.moves(Board("2 4/4 2")), arena2048.moves([]).shape) == (-1, (0,))


def test_what_cannot_be_had_is_said():
    for agent in ["cycle", lambda _, legal: legal.argmax(axis=1)]:
        with pytest.raises(ValueError, match="gives no values"):
            arena2048.dataset(agent, games=1, values=True)
    with pytest.warns(UserWarning, match="2 of the games failed"):
        data = arena2048.dataset(lambda boards, _: np.zeros(len(boards), int), games=2)
    assert (data["action"] == 0).all()


def test_the_example_learns_from_the_champion(root):
    example = runpy.run_path(str(root / "examples/imitate_champion.py"))
    imitator, greedy = example["main"](games=40).summary["agents"]
    assert imitator["mean_score_ci95"][0] > greedy["mean_score_ci95"][1]
