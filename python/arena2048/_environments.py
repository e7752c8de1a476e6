"""Gymnasium environments."""

import json
from typing import Any

import gymnasium
import numpy as np
from gymnasium.vector import AutoresetMode
from gymnasium.vector.utils import batch_space
from numpy.typing import ArrayLike, NDArray

from . import _checks, _native
from ._board import Board, rules_text, start_text

_MAX_ENVS = 2**22
# Above any exponent that a game can reach.
_MAX_EXPONENT = {"2048": 66, "6561": 132}

Boards = NDArray[np.uint8]
Flags = NDArray[np.bool_]


class VectorEnv(gymnasium.vector.VectorEnv[Boards, Any, Any]):
    """Many games at once, on the vector kernels.

    Observations are exponents, actions are 0 up, 1 right, 2 down, 3 left, and rewards are points.
    `info` holds `action_mask`, `score` and `illegal`. An illegal action changes nothing, and
    `max_illegal` of them in a row truncate the episode. The step after an episode's end ignores its
    action and starts the next game.

    After `reset(seed=s)`, environment `i` plays games `i`, `i + num_envs`, ... of seed `s`.
    """

    metadata = {"autoreset_mode": AutoresetMode.NEXT_STEP, "render_modes": ["ansi"], "render_fps": 4}  # noqa: RUF012

    def __init__(
        self,
        num_envs: int = 1,
        *,
        rules: int | str | None = None,
        size: str | tuple[int, int] | None = None,
        start: Board | str | ArrayLike | None = None,
        rare_chance: float | str | None = None,
        max_illegal: int = 100,
        render_mode: str | None = None,
    ) -> None:
        if render_mode not in (None, "ansi"):
            raise ValueError(f"render_mode must be None or 'ansi', not {render_mode!r}")
        self.render_mode = render_mode
        self.num_envs = _checks.whole("num_envs", num_envs, 1, _MAX_ENVS)
        self._max_illegal = _checks.whole("max_illegal", max_illegal, 1, 2**31)
        rules = rules_text(start, rules) or "2048"
        self._settings = {
            "rules": rules,
            "size": _checks.size(size),
            "start": start_text(start, rules),
            "rare_chance": _checks.chance(rare_chance),
        }
        shape = _native.Environments(1, json.dumps(self._settings), 1).shape()
        self._games: _native.Environments | None = None
        self._everywhere = np.ones(self.num_envs, np.bool_)
        self._everywhere.flags.writeable = False

        self.single_observation_space = gymnasium.spaces.Box(0, _MAX_EXPONENT[rules], shape, np.uint8)
        self.single_action_space = gymnasium.spaces.Discrete(4)
        self.observation_space = batch_space(self.single_observation_space, self.num_envs)
        self.action_space = batch_space(self.single_action_space, self.num_envs)

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Boards, dict[str, Any]]:
        """Starts the seed's first games. Without a seed, starts the next ones, or at first a random seed's.

        With `options={"reset_mask": mask}`, only the environments in the mask start their next game.
        """
        mask = np.asarray((options or {}).get("reset_mask", self._everywhere))
        if mask.dtype != np.bool_ or mask.shape != (self.num_envs,):
            raise ValueError(f"reset_mask must be {self.num_envs} booleans, not {mask.shape} of {mask.dtype}")
        if seed is not None and not mask.all():
            raise ValueError("a seed sets the games of all environments, so it cannot go with a reset_mask")
        if seed is None and self._games is not None:
            self._games.restart(mask.tolist())
        else:
            seed = _checks.seed("random") if seed is None else _checks.whole("seed", seed)
            super().reset(seed=seed)
            settings = json.dumps({**self._settings, "seed": seed})
            self._games = _native.Environments(self.num_envs, settings, self._max_illegal)
        return self._observe(np.zeros(self.num_envs, np.bool_))

    def step(self, actions: ArrayLike) -> tuple[Boards, NDArray[np.float64], Flags, Flags, dict[str, Any]]:
        """Takes one action in each environment."""
        numbers = _checks.actions("actions", actions, (self.num_envs,))
        rewards, terminated, truncated, illegal = self._started().step(numbers)
        boards, info = self._observe(illegal)
        return boards, rewards, terminated, truncated, info

    def random_actions(self) -> NDArray[np.uint8]:
        """One legal action for each environment, drawn evenly from a stream that the seed fixes."""
        return self._started().random_actions()

    def render(self) -> tuple[Any, ...] | None:
        """With `render_mode="ansi"`, each board's picture."""
        if self.render_mode is None:
            return None
        rules = str(self._settings["rules"])
        return tuple(
            Board(board, notation="exponents", rules=rules).convert("grid")
            for board in self._started().observe()[0]
        )

    def _started(self) -> _native.Environments:
        if self._games is None:
            raise gymnasium.error.ResetNeeded("call reset() first")
        return self._games

    def _observe(self, illegal: Flags) -> tuple[Boards, dict[str, Any]]:
        boards, mask, score = self._started().observe()
        everywhere = self._everywhere
        return boards, {
            "action_mask": mask,
            "_action_mask": everywhere,
            "score": score,
            "_score": everywhere,
            "illegal": illegal,
            "_illegal": everywhere,
        }


class Env(gymnasium.Env[Boards, Any]):
    """One game, with the arguments and meanings of `VectorEnv`: `gymnasium.make("arena2048/2048-v1")`.

    Its `action_mask` is int8, as `action_space.sample` wants it. After the end of an episode, steps
    change nothing until `reset`.
    """

    metadata = {"render_modes": ["ansi"], "render_fps": 4}  # noqa: RUF012

    def __init__(
        self,
        *,
        rules: int | str | None = None,
        size: str | tuple[int, int] | None = None,
        start: Board | str | ArrayLike | None = None,
        rare_chance: float | str | None = None,
        max_illegal: int = 100,
        render_mode: str | None = None,
    ) -> None:
        self._vector = VectorEnv(
            rules=rules,
            size=size,
            start=start,
            rare_chance=rare_chance,
            max_illegal=max_illegal,
            render_mode=render_mode,
        )
        self._ending = (False, False)
        self.render_mode = render_mode
        self.observation_space = self._vector.single_observation_space
        self.action_space = self._vector.single_action_space

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Boards, dict[str, Any]]:
        """Starts game 0 of a seed, or without one the next game."""
        boards, info = self._vector.reset(seed=seed)
        super().reset(seed=None if seed is None else int(seed))
        self._ending = (False, False)
        return boards[0], _only(info)

    def step(self, action: Any) -> tuple[Boards, float, bool, bool, dict[str, Any]]:
        """Takes one action."""
        number = _checks.actions("the action", action, ())
        if any(self._ending):
            boards, info = self._vector._observe(np.ones(1, np.bool_))
            return boards[0], 0.0, *self._ending, _only(info)
        boards, rewards, terminated, truncated, info = self._vector.step(number[np.newaxis])
        self._ending = (bool(terminated[0]), bool(truncated[0]))
        return boards[0], float(rewards[0]), *self._ending, _only(info)

    def render(self) -> Any:
        """With `render_mode="ansi"`, the board's picture."""
        pictures = self._vector.render()
        return pictures and pictures[0]


def _only(info: dict[str, Any]) -> dict[str, Any]:
    mask = info["action_mask"][0].astype(np.int8)
    return {"action_mask": mask, "score": float(info["score"][0]), "illegal": bool(info["illegal"][0])}
