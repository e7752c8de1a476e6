import threading
import time

import numpy as np
import pytest

import arena2048
from arena2048 import Board

SPECIAL = ["2 4 2 4/4 2 4 2/2 4 2 4/4 2 4 2", "65536 32768 16384 0/2 2 0 0/0 0 0 0/0 0 0 4"]


@pytest.mark.parametrize(
    ("agent", "game"),
    [
        ("ntuple", {}),
        ("champion:level=1", {}),
        ("montecarlo:rollouts=3", {}),
        ("greedy", {}),
        ("expectimax", {}),
        (None, {"rules": 6561}),
        ("optimal", {"size": "2x2"}),
    ],
)
def test_values_are_those_of_analyze_on_any_threads(agent, game):
    boards = arena2048.positions("greedy", games=3, every=7, **game)
    if not game:
        boards += [*map(Board, SPECIAL), *arena2048.positions("ntuple", games=1, every=500)]
    moves = [arena2048.analyze(board, agent)["moves"].values() for board in boards]
    expected = np.array([[move["value"] if move else np.nan for move in row] for row in moves])
    exponents, rules = np.stack([board.exponents for board in boards]), game.get("rules", 2048)
    for threads in (1, 3):
        np.testing.assert_equal(arena2048.values(exponents, agent, rules=rules, threads=threads), expected)
    np.testing.assert_equal(arena2048.values(boards, agent=agent), expected)
    np.testing.assert_equal(arena2048.values(exponents[1], agent, rules=rules), expected[1])


def test_wrong_boards_and_agents_are_named():
    board = Board("2 2 0 0/0 0 0 0/0 0 0 0/0 0 0 64")
    assert arena2048.values(np.empty((0, 4, 4), np.uint8)).shape == arena2048.values([]).shape == (0, 4)
    for boards, agent, cause in [
        ([board.tiles], "ntuple", "give exponents, not tiles"),
        ([board], "random", "gives no values"),
        ([board], "ntupel", "did you mean"),
        (np.ones((5, 5, 5), int), "ntuple", "no network for 2048 on 5x5"),
        (np.ones(16, int), "ntuple", "shape"),
    ]:
        with pytest.raises(ValueError, match=cause):
            arena2048.values(boards, agent)


def test_one_hot_planes_in_place_of_exponents_are_refused():
    planes, _ = arena2048.VectorEnv(3, observation="one_hot").reset(seed=1)
    for read in (arena2048.afterstates, lambda boards: arena2048.values(boards, "greedy")):
        with pytest.raises(ValueError, match="one-hot"):
            read(planes)


def test_other_threads_run_during_values():
    boards = arena2048.positions("greedy", games=2, every=1)
    exponents = np.stack([board.exponents for board in boards])
    worker = threading.Thread(target=arena2048.values, args=(exponents, "expectimax:depth=4"))
    worker.start()
    turns = 0
    while worker.is_alive():
        turns += 1
        time.sleep(0.0001)
    assert turns > 20


def test_an_observation_without_a_notation_is_refused():
    observation = np.array([[2, 4], [0, 0]], np.uint8)
    for read in (Board, arena2048.analyze, lambda start: arena2048.Env(start=start)):
        with pytest.raises(TypeError, match='notation="exponents"'):
            read(observation)
    assert arena2048.analyze(observation, notation="exponents")["board"] == "4 16/0 0"
    assert Board(observation, notation="values") == Board(observation.astype(int)) == Board("2 4/0 0")


def test_a_board_that_fits_no_table_has_no_values():
    fit = Board("32768 16384 8192 0/4096 2048 1024 0/512 256 4 2/2 2 2 2")
    boards = [Board("2 2 0 0/0 0 0 0/0 0 0 0/0 0 0 0"), fit]
    unfit, chances = arena2048.values(boards, "endgame:goal=128")
    assert np.isnan(unfit).all() and chances[0] == pytest.approx(0.8118, abs=2e-4)
