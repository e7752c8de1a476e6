"""Where episodes start and end, against tournaments and Gymnasium's own vector environment."""

import pickle

import gymnasium
import numpy as np
import pytest
from gymnasium.vector import AutoresetMode, SyncVectorEnv

import arena2048
from arena2048 import Env, VectorEnv

STARTS = ["16 8 4/2 0 0/0 0 0", "0 0 2/0 16 0/0 0 0", "8 8 8/4 2 0/0 0 0"]


def assert_same_info(ours, theirs):
    """Gymnasium's entries count only where their masks say so."""
    for name in [name for name in theirs if not name.startswith("_")]:
        mask = theirs[f"_{name}"]
        if name == "final_info":
            assert_same_info(ours[name], theirs[name])
        else:
            np.testing.assert_equal(list(ours[name][mask]), list(theirs[name][mask]))
        if name.startswith("final"):
            np.testing.assert_equal(ours[f"_{name}"], mask)
    assert ("final_obs" in ours) == ("final_obs" in theirs)


@pytest.mark.parametrize("mode", list(AutoresetMode))
@pytest.mark.parametrize("game", [{"size": "2x3", "max_illegal": 3}, {"starts": STARTS, "stop_at": 32}])
def test_each_mode_is_gymnasiums(mode, game):
    ours = VectorEnv(5, autoreset_mode=mode, **game)
    theirs = SyncVectorEnv([lambda: Env(**game)] * 5, autoreset_mode=mode)
    assert ours.metadata["autoreset_mode"] == mode
    np.testing.assert_equal(*(env.reset(seed=[3, 1, 4, 15, 9])[0] for env in (ours, theirs)))
    ends = 0
    for actions in np.random.default_rng(1).integers(4, size=(300, 5)):
        (*found, info), (*expected, expected_info) = ours.step(actions), theirs.step(actions)
        np.testing.assert_equal(found, expected)
        assert_same_info(info, expected_info)
        ended = found[2] | found[3]
        ends += ended.sum()
        if mode is AutoresetMode.DISABLED and ended.any():
            with pytest.raises(gymnasium.error.ResetNeeded, match="reset_mask"):
                ours.step(actions)
            np.testing.assert_equal(*(env.reset(options={"reset_mask": ended})[0] for env in (ours, theirs)))
    assert ends > 20


def test_starts_and_stop_at_give_the_games_of_a_tournament():
    game = {"starts": STARTS, "stop_at": 64}
    played = arena2048.run("priority:order=urdl", games=8, seed=3, keep_games=True, **game).games()
    env = VectorEnv(8, **game)
    _, info = env.reset(seed=3)
    results = {}
    while len(results) < 8:
        env = pickle.loads(pickle.dumps(env))
        _, _, terminated, _, info = env.step(info["action_mask"].argmax(axis=1))
        for place in np.flatnonzero(terminated):
            results.setdefault(
                place, (info["score"][place], "reached" if info["reached"][place] else "stuck")
            )
    assert [results[place] for place in range(8)] == list(zip(played["score"], played["end"], strict=True))
    assert set(played["end"]) == {"reached", "stuck"}


def test_a_pickle_of_format_2_goes_on(root):
    env = VectorEnv(2, starts=STARTS, stop_at=32, autoreset_mode="SameStep")
    env.reset(seed=42)
    stored = pickle.loads((root / "fixtures/format-2/environments.pickle").read_bytes())
    for actions in np.random.default_rng(1).integers(4, size=(100, 2)):
        np.testing.assert_equal(stored.step(actions)[:4], env.step(actions)[:4])


@pytest.mark.parametrize(
    ("settings", "complaint"),
    [
        ({"autoreset_mode": "never"}, "one of 'NextStep', 'SameStep', 'Disabled'"),
        ({"stop_at": 2}, "no merge makes 2"),
        ({"stop_at": 100}, "100 is not a tile"),
        ({"starts": STARTS, "size": "4x4"}, "are 3x3 and the size is 4x4"),
        ({"starts": STARTS, "start": STARTS[0]}, "give one"),
        ({"starts": ["2 4/4 2"]}, "no move is legal"),
    ],
)
def test_wrong_settings_are_refused(settings, complaint):
    with pytest.raises(ValueError, match=complaint):
        VectorEnv(2, **settings)
