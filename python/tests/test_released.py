"""A program written against the package of release 0.1.0. It must keep passing as it is."""

import copy
import json
import pickle
import shutil

import gymnasium
import numpy as np
import pytest

import arena2048

BOARD = "2 2 0 0/4 0 2 2/2 2 0 0/0 2 0 4"


def first_legal(boards, legal):
    return legal.argmax(axis=1)


def test_boards():
    board = arena2048.Board([[1, 1, 0], [2, 0, 2]], notation="exponents", rules="2048")
    assert (str(board), repr(board)) == ("2 2 0/4 0 4", "Board('2 2 0/4 0 4', rules=2048)")
    assert (board.tiles.dtype, board.tiles.tolist()) == (np.int64, [[2, 2, 0], [4, 0, 4]])
    assert (board.exponents.dtype, board.exponents.shape) == (np.uint8, (2, 3))
    assert (board.rules, board.max_tile, board.legal_moves, board.is_over) == (2048, 4, [0, 1, 2, 3], False)
    assert board.push("left") == board.push(move=3) == (arena2048.Board("4,0,0\n8,0,0"), 12)
    assert board.convert(to="hex") == "110/202"
    assert {pickle.loads(pickle.dumps(board))} == {board}

    pushes = arena2048.afterstates(boards=[board.exponents], rules=2048)
    assert isinstance(pushes, arena2048.Afterstates)
    assert (pushes.boards.shape, pushes.points.tolist()) == ((1, 4, 2, 3), [[0, 12, 0, 12]])
    assert pushes.legal.all()


def test_analysis():
    hint = arena2048.analyze(board=BOARD, agent="ntuple:depth=2", notation="values", rules=2048, seed="42")
    assert (hint["board"], hint["unit"]) == (BOARD, "points")
    assert (hint["moves"]["up"]["after"], hint["moves"]["up"]["points"]) == (
        "2 4 2 2/4 2 0 4/2 0 0 0/0 0 0 0",
        4,
    )


def test_environments():
    env = arena2048.VectorEnv(num_envs=3, rules=2048, size=(4, 4), max_illegal=5, render_mode="ansi")
    boards, info = env.reset(seed=42)
    assert (boards.dtype, boards[0, 3, 3], info["action_mask"][0].tolist()) == (np.uint8, 2, [1, 0, 1, 1])
    twin = copy.deepcopy(env)
    boards, rewards, terminated, truncated, info = env.step([1, 0, 0])
    assert (twin.step([1, 0, 0])[0] == boards).all()
    assert (info["illegal"][0], rewards[0], info["score"][0], terminated[0], truncated[0]) == (1, 0, 0, 0, 0)
    assert info["action_mask"][range(3), env.random_actions()].all()
    assert "o----o" in env.render()[0]

    single = gymnasium.make("arena2048/2048-v1", start="2 2/0 0")
    assert isinstance(single.unwrapped, arena2048.Env)
    single.reset(seed=1)
    assert single.step(3)[1] == 4
    assert gymnasium.make_vec("arena2048/2048-v1", num_envs=2).reset(seed=1)[0].shape == (2, 4, 4)


def test_tournaments(tmp_path):
    agents = {"mine": first_legal, "theirs": "priority:order=urdl", "greedy": "greedy"}
    result = arena2048.run(agents, games=1000, seed=42, threads=2, batch_size=64)
    assert isinstance(result, arena2048.Result)
    mine, theirs, greedy = (agent["total_score"] for agent in result.summary["agents"])
    assert (mine, greedy) == (theirs, 3211824)
    assert result.to_dataframe().loc["greedy", "total_moves"] == 266684
    assert "3,212" in repr(result) and "<table>" in result._repr_html_()

    settings = {"rules": 6561, "size": "2x2", "start": [[3, 0], [0, 0]], "first_game": 2, "keep_moves": True}
    settings |= {"regret": True, "move_timeout": 500, "start_timeout": 500, "out": tmp_path / "run"}
    stored = arena2048.run("greedy", games=4, **settings).summary["agents"][0]
    resumed = arena2048.run(out=tmp_path / "run", resume=True).summary["agents"][0]
    assert stored["regret"] == resumed["regret"]
    assert arena2048.run(["random"], games=1, max_moves=7).summary["agents"][0]["total_moves"] == 7

    comparison = arena2048.compare("greedy", "priority", metric="score", margin=2, alpha=0.05, max_games=999)
    assert isinstance(comparison, arena2048.Comparison)
    assert (comparison.verdict, comparison.summary["games"]) == ("a_better", 118)
    with pytest.raises(ValueError):
        arena2048.run("absent")


def test_a_released_run_resumes(root, tmp_path):
    shutil.copytree(root / "fixtures/0.1.0/files", tmp_path, dirs_exist_ok=True)
    commands = map(json.loads, (root / "fixtures/0.1.0/commands.jsonl").read_text().splitlines())
    name = "unfinished-run/games.jsonl"
    [expected] = [command["files"][name] for command in commands if name in command["files"]]
    arena2048.run(out="unfinished-run", resume=True)
    games = [json.loads(line) for line in (tmp_path / name).read_text().splitlines()]
    released = [json.loads(line) for line in expected.splitlines()]
    assert [{key: game[key] for key in then} for game, then in zip(games, released, strict=True)] == released
