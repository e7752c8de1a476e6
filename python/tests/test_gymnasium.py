"""What the usual reinforcement-learning tools expect of an environment."""

import copy
import pickle
from concurrent.futures import ThreadPoolExecutor

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env

import arena2048
from arena2048 import Board, Env, VectorEnv

ID = "arena2048/2048-v1"
LATE = "1024 512 256 128/8 16 32 64/4 0 0 0/0 0 0 2"
HUGE = "16777216 16777216 0 0/0 0 0 0/0 0 0 0/0 0 0 2"


def rollout(env, steps=150):
    return [env.step(env.random_actions()) for _ in range(steps)]


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    "settings",
    [{}, {"rules": 6561}, {"size": "3x5", "render_mode": "rgb_array"}, {"observation": "one_hot"}],
)
def test_gymnasiums_checker_passes(settings):
    check_env(gymnasium.make(ID, **settings).unwrapped)


def test_a_limit_on_steps_truncates_as_gymnasiums_own_does():
    ours = gymnasium.make_vec(ID, 3, max_episode_steps=7, size="2x2")
    theirs = gymnasium.make_vec(ID, 3, "sync", max_episode_steps=7, size="2x2")
    np.testing.assert_equal(ours.reset(seed=[4, 9, 4])[0], theirs.reset(seed=[4, 9, 4])[0])
    assert isinstance(ours, VectorEnv) and ours.np_random_seed == theirs.np_random_seed == (4, 9, 4)
    truncations = 0
    for actions in np.random.default_rng(0).integers(4, size=(100, 3)):
        step = ours.step(actions)
        np.testing.assert_equal(step[:4], theirs.step(actions)[:4])
        truncations += step[3].sum()
    assert truncations > 10


def test_a_list_of_seeds_may_leave_some_environments_alone():
    env, twin = VectorEnv(3), VectorEnv(3)
    env.reset(seed=1)
    first, second = twin.reset(seed=1)[0], twin.reset()[0]
    boards, _ = env.reset(seed=[8, None, 9], options={"reset_mask": np.array([True, True, False])})
    np.testing.assert_equal(boards, [Env().reset(seed=8)[0], second[1], first[2]])
    with pytest.raises(ValueError, match="must have 3"):
        env.reset(seed=[1, 2])


@pytest.mark.parametrize("make", [Env, lambda: VectorEnv(50)])
@pytest.mark.parametrize("is_asked_first", [False, True])
def test_the_seed_that_an_environment_tells_plays_its_games_again(make, is_asked_first):
    env, twin = make(), make()
    told_first = env.np_random_seed if is_asked_first else None
    games = [env.reset()[0] for _ in range(5)]
    seed = env.np_random_seed if told_first is None else told_first
    np.testing.assert_equal([twin.reset(seed=seed)[0], *(twin.reset()[0] for _ in range(4))], games)
    env.reset(seed=7)
    env.reset()
    assert env.np_random_seed == 7


def test_the_action_spaces_sample_from_every_mask():
    env = VectorEnv(4000, start="2 0/0 0")
    _, info = env.reset(seed=1)
    env.action_space.seed(1)
    for mask in (info["action_mask"], env.action_masks(), tuple(info["action_mask"].astype(np.int8))):
        actions = env.action_space.sample(mask)
        assert actions in env.action_space and set(actions) == {1, 2} and 1800 < (actions == 1).sum() < 2200
    assert env.action_space == gymnasium.spaces.MultiDiscrete([4] * 4000)

    theirs = gymnasium.make_vec(ID, 40, "sync", start="2 0/0 0")
    assert set(theirs.action_space.sample(theirs.reset()[1]["action_mask"])) == {1, 2}

    single = Env(start="2 0/0 0")
    _, info = single.reset(seed=1)
    assert single.action_masks().tolist() == [False, True, True, False]
    for mask in (info["action_mask"], single.action_masks()):
        assert {single.action_space.sample(mask) for _ in range(60)} == {1, 2}


@pytest.mark.parametrize("board", [LATE, HUGE])
def test_an_episode_from_a_start_option_is_the_game_from_that_board(board):
    env, fixed, usual = VectorEnv(5), VectorEnv(5, start=board), VectorEnv(5)
    np.testing.assert_equal(env.reset(seed=3, options={"start": board}), fixed.reset(seed=3))
    np.testing.assert_equal(rollout(env, 4), rollout(fixed, 4))
    usual.reset(seed=3)
    np.testing.assert_equal(env.reset(), usual.reset())
    assert (Env().reset(options={"start": Board(board).tiles})[0] == Board(board).exponents).all()


def test_each_environment_can_have_its_own_start():
    env, starts = VectorEnv(2), np.stack([Board(LATE).exponents, Board(HUGE).exponents])
    for options in ({"start": [LATE, Board(HUGE)]}, {"start": starts, "notation": "exponents"}):
        assert (env.reset(options=options)[0] == starts).all()
    boards, _ = env.reset(options={"start": [HUGE, LATE], "reset_mask": np.array([False, True])})
    assert (boards == starts[0]).all()


def test_a_wrong_reset_is_named_and_changes_nothing():
    env = VectorEnv(2, size="2x2")
    env.reset(seed=1)
    twin = copy.deepcopy(env)
    for options, cause in [
        ({"start": LATE}, r"shape \(4, 4\), not \(2, 2\)"),
        ({"start": ["2 0/0 0", "2 4/4 2"]}, "no move is legal on the start board 2 4/4 2"),
        ({"start": ["2 0/0 0"] * 3}, "one board, or 2"),
        ({"start": Board("3 0/0 0", rules=6561)}, "6561 rules"),
        ({"start": np.full((2, 2, 2), 64), "notation": "exponents"}, "give exponents, not tiles"),
    ]:
        with pytest.raises(ValueError, match=cause):
            env.reset(seed=2, options=options)
    np.testing.assert_equal(rollout(env), rollout(twin))
    with pytest.warns(UserWarning, match="ignores the option 'strat'"):
        env.reset(options={"strat": "2 0/0 0"})


@pytest.mark.parametrize(
    ("game", "channels", "expected"), [({}, None, 18), ({}, 4, 4), ({"rules": 6561}, None, 19)]
)
def test_one_hot_observations_mark_each_cells_exponent(game, channels, expected):
    env, plain = VectorEnv(9, observation="one_hot", channels=channels, **game), VectorEnv(9, **game)
    env.reset(seed=1)
    plain.reset(seed=1)
    for (planes, *_), (boards, *_) in zip(rollout(env), rollout(plain), strict=True):
        assert planes in env.observation_space
        assert (planes == np.eye(expected)[np.minimum(boards, expected - 1)].transpose(0, 3, 1, 2)).all()
        assert (planes == arena2048.one_hot(boards, channels=channels, **game)).all()


def test_a_picture_shows_each_tile_in_its_cell():
    env = Env(start="2 0 2/2048 0 4", render_mode="rgb_array")
    env.reset(seed=1)
    picture = env.render()
    assert (picture.shape, picture.dtype) == ((192, 288, 3), np.uint8)
    cells = [cell.tobytes() for row in np.vsplit(picture, 2) for cell in np.hsplit(row, 3)]
    assert [cells.index(cell) for cell in cells] == [0, 1, 0, 3, 1, 5]


@pytest.mark.parametrize("game", [{}, {"rules": 6561, "rare_chance": 0.5}, {"max_episode_steps": 20}])
def test_a_pickle_at_any_point_goes_on_as_the_original_does(game):
    env = pickle.loads(pickle.dumps(VectorEnv(7, **game)))
    env.reset(seed=2**64 - 1)
    for steps in (0, 1, 19, 63, 64, 200):
        rollout(env, steps)
        twin = pickle.loads(pickle.dumps(env))
        np.testing.assert_equal(rollout(twin), rollout(env))

    single = gymnasium.make(ID, **game)
    single.reset(seed=1)
    twin = pickle.loads(pickle.dumps(single))
    np.testing.assert_equal(*([each.step(action) for action in range(4)] for each in (single, twin)))


def test_a_pickle_of_format_1_goes_on(root):
    env = VectorEnv(2, max_episode_steps=50)
    env.reset(seed=42)
    rollout(env, 70)
    stored = pickle.loads((root / "fixtures/format-1.environments.pickle").read_bytes())
    np.testing.assert_equal(rollout(stored), rollout(env))


def test_threads_take_turns_on_one_environment():
    shared, alone = VectorEnv(4096), VectorEnv(4096)
    for env in (shared, alone):
        env.reset(seed=1)
    up = np.zeros(4096, np.uint8)

    def work(_):
        shared.step(up)
        shared.action_masks()

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(work, range(400)))
    for _ in range(400):
        alone.step(up)
    np.testing.assert_equal(shared.step(up), alone.step(up))
