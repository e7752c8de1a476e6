import copy
import json
import pickle
from pathlib import Path

import gymnasium
import numpy as np
import pytest

import arena2048
from arena2048 import Board, VectorEnv

PRIORITY = np.array([2, 3, 1, 0])
GAMES = [{}, {"rules": 6561}, {"size": "3x5"}, {"start": "32768 32768 0 0/0 0 0 0/0 0 0 0/0 0 2 0"}]


@pytest.mark.parametrize("backend", ["auto", "scalar"])
@pytest.mark.parametrize("game", GAMES)
def test_environments_play_the_tournaments_games_despite_illegal_actions(game, backend, monkeypatch):
    monkeypatch.setenv("ARENA2048_BACKEND", backend)
    count, rng = 70, np.random.default_rng(0)
    arena2048.run("priority", games=3 * count, seed=7, out="run", **game)
    expected = [json.loads(line) for line in Path("run/games.jsonl").read_text().splitlines()]
    env = VectorEnv(count, **game)
    boards, info = env.reset(seed=7)
    episodes, returns, ended = np.zeros(count, int), np.zeros(count), np.zeros(count, bool)
    while episodes.min() < 3:
        mask, before = info["action_mask"], boards
        errs = (rng.random(count) < 0.2) & ~mask.all(axis=1)
        actions = np.where(errs, mask.argmin(axis=1), PRIORITY[mask[:, PRIORITY].argmax(axis=1)])
        boards, rewards, terminated, truncated, info = env.step(actions)
        assert (info["illegal"] == errs & ~ended).all() and not truncated.any()
        assert (boards == before)[info["illegal"]].all() and not rewards[errs | ended].any()
        returns = np.where(ended, 0, returns + rewards)
        assert (returns == info["score"]).all()
        for i in np.flatnonzero(terminated & (episodes < 3)):
            record, board = (
                expected[i + count * episodes[i]],
                Board(boards[i], notation="exponents", rules=game.get("rules", 2048)),
            )
            assert (str(board), returns[i]) == (record["board"], record["score"])
        episodes, ended = episodes + terminated, terminated


def test_illegal_actions_cannot_go_on_for_ever():
    env = gymnasium.make("arena2048/2048-v1", max_illegal=3)
    board, _ = env.reset(seed=42)
    steps = [env.step(1) for _ in range(3)]
    assert [step[3] for step in steps] == [False, False, True]
    assert all((step[0] == board).all() and step[4]["illegal"] for step in steps)


def test_what_was_handed_out_never_changes():
    env = VectorEnv(100)
    env.reset(seed=1)
    first = env.step(env.random_actions())
    kept = copy.deepcopy(first)
    for _ in range(300):
        assert not env.step(env.random_actions())[4]["illegal"].any()
    np.testing.assert_equal(first, kept)


def test_a_reset_without_a_seed_goes_on_to_the_next_games():
    small, large = VectorEnv(2), VectorEnv(6)
    boards = large.reset(seed=5)[0]
    small.reset(seed=5)
    assert (small.reset()[0] == boards[2:4]).all()
    assert (small.reset(options={"reset_mask": np.array([False, True])})[0] == boards[[2, 5]]).all()


def test_gymnasiums_wrappers_see_whole_episodes():
    env = gymnasium.wrappers.vector.RecordEpisodeStatistics(
        gymnasium.make_vec("arena2048/2048-v1", num_envs=8, size="2x2")
    )
    env.reset(seed=1)
    for _ in range(50):
        *_, terminated, _, info = env.step(env.unwrapped.random_actions())
        assert not terminated.any() or (info["episode"]["r"] == info["score"])[terminated].all()
    assert env.episode_count > 8


def test_wrong_actions_are_named_and_change_nothing():
    env, twin = VectorEnv(3), VectorEnv(3)
    env.reset(seed=1)
    twin.reset(seed=1)
    for actions, error, cause in [
        ([0, 1], ValueError, r"shape \(3,\)"),
        ([[0], [1], [2]], ValueError, "shape"),
        ([0, 1, 4], ValueError, r"at \[2\] is 4"),
        ([0, -1, 2], ValueError, "is -1"),
        ([0, 256, 2], ValueError, "is 256"),
        (np.array([0, 4, 2], np.uint8), ValueError, "is 4"),
        (np.array([0, 256, 2]), ValueError, "is 256"),
        (np.array([0, -4, 2]), ValueError, "is -4"),
        (np.array([0, 1]), ValueError, "shape"),
        ([0.0, 1.0, 2.0], TypeError, "float64"),
        ([True, False, True], TypeError, "bool"),
        (None, TypeError, "object"),
    ]:
        with pytest.raises(error, match=cause):
            env.step(actions)
    spellings = [np.array([0, 3, 2], kind) for kind in (np.int8, np.uint16, ">i4", np.uint64)]
    for actions in [*spellings, np.array([0, 9, 3, 9, 2], np.uint8)[::2], (0, 3, 2)]:
        np.testing.assert_equal(env.step(actions), twin.step([0, 3, 2]))


@pytest.mark.parametrize(
    ("shape", "rules", "most"), [((4, 4), 2048, 17), ((4, 4), 2048, 30), ((2, 5), 6561, 9)]
)
def test_afterstates_are_each_boards_pushes(shape, rules, most):
    rng = np.random.default_rng(2)
    boards = rng.choice([0, 1, 2, most], (*shape, 150)).transpose(2, 0, 1)
    after, points, legal = arena2048.afterstates(boards, rules=rules)
    for i, board in enumerate(Board(codes, notation="exponents", rules=rules) for codes in boards):
        assert np.flatnonzero(legal[i]).tolist() == board.legal_moves
        for move, (pushed, scored) in enumerate(map(board.push, range(4))):
            assert (after[i, move] == pushed.exponents).all() and points[i, move] == scored
    with pytest.raises(ValueError, match="exponents"):
        arena2048.afterstates([[64, 2], [0, 0]])


def test_an_error_names_keywords_and_no_flags():
    with pytest.raises(ValueError, match="max_moves") as caught:
        arena2048.run({"greedy": "greedy"}, size="6x6")
    assert "--" not in str(caught.value)


def test_a_board_is_a_value():
    board = Board([[2, 2, 0], [4, 0, 4]])
    assert board == Board("2 2 0/4 0 4") == Board(board.tiles) == pickle.loads(pickle.dumps(board))
    assert board.push("left") == (Board("4 0 0/8 0 0"), 12)
    with pytest.raises(ValueError, match="5 is not a tile"):
        Board([[2, 5], [0, 0]])


def test_a_copy_goes_its_own_way_to_the_same_spawns():
    env = arena2048.VectorEnv(4)
    env.reset(seed=1)
    twin = copy.deepcopy(env)
    first, second = ([each.step(each.random_actions())[0] for _ in range(20)] for each in (env, twin))
    assert np.array_equal(first, second)


@pytest.mark.parametrize(("chance", "exponents"), [(0, {0, 1}), ("1/1", {0, 2}), (0.5, {0, 1, 2})])
def test_environments_follow_the_rare_chance(chance, exponents):
    env = arena2048.VectorEnv(200, rare_chance=chance)
    boards, _ = env.reset(seed=1)
    assert set(np.unique(boards)) == exponents
    after = env.step(env.random_actions())[0]
    spawned = (2 ** after.astype(int) * (after > 0)).sum((1, 2)) - (
        2 ** boards.astype(int) * (boards > 0)
    ).sum((1, 2))
    assert set(spawned) == {2**exponent for exponent in exponents - {0}}
