"""Trains sb3-contrib's MaskablePPO for a few minutes, and enters its policy in a tournament.

pip install . sb3-contrib
python examples/maskable_ppo.py
"""

import gymnasium
import numpy as np
from numpy.typing import NDArray
from sb3_contrib import MaskablePPO
from stable_baselines3.common.env_util import make_vec_env
from stable_baselines3.common.vec_env import VecNormalize

import arena2048

# The tiles up to 2048.
CHANNELS = 12


def make_env() -> gymnasium.Env:
    return gymnasium.make("arena2048/2048-v1", observation="one_hot", channels=CHANNELS)


def train(steps: int) -> MaskablePPO:
    # These are the seeds 1000 to 1063, so it never sees the games that it is judged on.
    envs = VecNormalize(make_vec_env(make_env, n_envs=64, seed=1000), norm_obs=False)
    model = MaskablePPO(
        "MlpPolicy",
        envs,
        policy_kwargs={"net_arch": [128, 128]},
        n_steps=64,
        batch_size=512,
        n_epochs=3,
        learning_rate=lambda share_left: 2e-3 * share_left,
        gae_lambda=0.8,
        seed=1000,
        device="cpu",
    )
    return model.learn(steps)


def main(steps: int = 1_500_000) -> arena2048.Result:
    model = train(steps)

    def policy(boards: NDArray[np.uint8], legal: NDArray[np.bool_]) -> NDArray[np.int64]:
        planes = arena2048.one_hot(boards, channels=CHANNELS)
        return model.predict(planes, action_masks=legal, deterministic=True)[0]

    return arena2048.run({"ppo": policy, "greedy": "greedy", "random": "random"}, games=1000, seed=42)


if __name__ == "__main__":
    print(main())
