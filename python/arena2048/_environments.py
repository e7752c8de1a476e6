"""Gymnasium environments."""

import json
from typing import Any, Literal

import gymnasium
import numpy as np
from gymnasium.utils import seeding
from gymnasium.vector import AutoresetMode
from gymnasium.vector.utils import batch_space
from numpy.typing import ArrayLike, NDArray

from . import _checks, _native, _resets, _settings
from ._batches import channels_for
from ._board import Board, rules_text, start_text
from ._locks import fork_safe_lock
from ._settings import Starts
from ._spaces import Actions

_MAX_ENVS = 2**22
# Above any exponent that a game can reach.
_MAX_EXPONENT = {"2048": 66, "6561": 132}
_METADATA = {"render_modes": ["ansi", "rgb_array"], "render_fps": 4}

Boards = NDArray[np.uint8]
Flags = NDArray[np.bool_]


class VectorEnv(gymnasium.vector.VectorEnv[Boards, Any, Any]):
    """Many games at once, on the vector kernels.

    Observations are exponents, or with `observation="one_hot"` planes of `(channels, rows, columns)`.
    Actions are 0 up, 1 right, 2 down, 3 left, and rewards are points. `info` holds `action_mask`,
    `score` and `illegal`. An illegal action changes nothing, and `max_illegal` of them in a row
    truncate the episode. A merge that makes the tile `stop_at` terminates it, and sets `info["reached"]`.

    By default, the step after an episode's end ignores its action and starts the next game. Gymnasium's
    other ways are `autoreset_mode="SameStep"` and `"Disabled"`.

    After `reset(seed=s)`, environment `i` plays games `i`, `i + num_envs`, ... of seed `s`.
    """

    metadata = {"autoreset_mode": AutoresetMode.NEXT_STEP, **_METADATA}  # noqa: RUF012

    def __init__(
        self,
        num_envs: int = 1,
        *,
        rules: int | str | None = None,
        size: str | tuple[int, int] | None = None,
        start: Board | str | ArrayLike | None = None,
        starts: Starts | None = None,
        stop_at: int | None = None,
        rare_chance: float | str | None = None,
        max_illegal: int = 100,
        max_episode_steps: int | None = None,
        observation: Literal["exponents", "one_hot"] = "exponents",
        channels: int | None = None,
        render_mode: str | None = None,
        autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
    ) -> None:
        self.metadata = {**self.metadata, "autoreset_mode": _resets.autoreset_mode(autoreset_mode)}
        self.render_mode = _checks.one_of("render_mode", render_mode, (None, "ansi", "rgb_array"))
        self.num_envs = _checks.whole("num_envs", num_envs, 1, _MAX_ENVS)
        with _settings.starts_file(starts, rules_text(start, rules)) as (starts_path, known_rules):
            self._rules = known_rules or "2048"
            settings = {
                "rules": self._rules,
                "size": _checks.size(size),
                "start": start_text(start, self._rules),
                "starts": starts_path,
                "stop_at": _checks.whole_or_none("stop_at", stop_at),
                "rare_chance": _checks.chance(rare_chance),
                "max_illegal": _checks.whole("max_illegal", max_illegal, 1, 2**31),
                "max_episode_steps": _checks.whole_or_none("max_episode_steps", max_episode_steps, 1, 2**31),
            }
            self._games = _native.Environments(self.num_envs, json.dumps(settings))
        self._is_started = False
        self._has_own_seeds = False
        self._make_unpickled_parts()

        shape: tuple[int, ...] = self._games.shape()
        most, self._channels = _MAX_EXPONENT[self._rules], None
        if _checks.one_of("observation", observation, ("exponents", "one_hot")) == "one_hot":
            self._channels = channels_for(channels, shape, self._rules)
            most, shape = 1, (self._channels, *shape)
        elif channels is not None:
            raise ValueError('channels is for observation="one_hot"')
        self.single_observation_space = gymnasium.spaces.Box(0, most, shape, np.uint8)
        self.single_action_space = Actions(4)
        self.observation_space = batch_space(self.single_observation_space, self.num_envs)
        self.action_space = batch_space(self.single_action_space, self.num_envs)

    def reset(
        self, *, seed: _resets.Seeds = None, options: dict[str, Any] | None = None
    ) -> tuple[Boards, dict[str, Any]]:
        """Starts the seed's first games. Without a seed, starts the next ones, or at first a random seed's.

        With a list of seeds, each environment plays all the games of its own. The options are `start`,
        a board or one for each environment; its `notation`; and `reset_mask`, to reset only some.
        """
        places, seed, own_seeds, starts = _resets.read(
            seed, options, (self.num_envs, *self._games.shape()), self._rules
        )
        with self._lock:
            if not self._is_started:
                # The environments outside a reset_mask need games too.
                if len(places) < self.num_envs and (starts or own_seeds):
                    raise gymnasium.error.ResetNeeded("call reset() without a reset_mask first")
                places = list(range(self.num_envs))
                seed = _resets.first_seed(self) if seed is None else seed
            self._games.reset(places, seed, own_seeds, starts)
            self._is_started = True
            given = [each for each in own_seeds if each is not None]
            if given or seed is not None:
                self._has_own_seeds = bool(given)
                self._np_random, self._np_random_seed = seeding.np_random(given[0] if given else seed)
        return self._observe(np.zeros(self.num_envs, np.bool_))

    def step(self, actions: ArrayLike) -> tuple[Boards, NDArray[np.float64], Flags, Flags, dict[str, Any]]:
        """Takes one action in each environment."""
        mode = self.metadata["autoreset_mode"]
        with self._lock:
            games = self._started()
            if mode is AutoresetMode.DISABLED and (ended := games.first_ended()) is not None:
                raise gymnasium.error.ResetNeeded(
                    f'environment {ended} has ended its episode; call reset(options={{"reset_mask": mask}})'
                )
            stepped = games.step(actions, self._channels)
            if stepped is not None:
                (boards, mask, score), rewards, terminated, truncated, illegal, reached = stepped
                info = self._info(mask, score, illegal)
                if reached is not None:
                    info |= {"reached": reached, "_reached": self._everywhere}
                if mode is AutoresetMode.SAME_STEP and games.first_ended() is not None:
                    boards, info = self._reset_at_once(terminated | truncated, boards, info)
                return boards, rewards, terminated, truncated, info
        return VectorEnv.step(self, _checks.actions("actions", actions, (self.num_envs,)))

    def action_masks(self) -> Flags:
        """Whether each action is legal, as `(num_envs, 4)`."""
        with self._lock:
            return self._started().masks()

    def random_actions(self) -> NDArray[np.uint8]:
        """One legal action for each environment, drawn evenly from a stream that the seed fixes."""
        with self._lock:
            return self._started().random_actions()

    @property
    def np_random_seed(self) -> Any:
        """The seed of the games; after a list of seeds, a tuple of each environment's."""
        with self._lock:
            return tuple(self._games.seeds()) if self._has_own_seeds else super().np_random_seed

    def render(self) -> tuple[Any, ...] | None:
        """Each board as text, or with `render_mode="rgb_array"` as a picture of `(height, width, 3)`."""
        if self.render_mode is None:
            return None
        with self._lock:
            exponents = self._started().observe(None)[0]
        boards = [Board(board, notation="exponents", rules=self._rules) for board in exponents]
        if self.render_mode == "ansi":
            return tuple(board.convert("grid") for board in boards)
        from ._pictures import picture  # Pillow takes a moment to import.

        return tuple(map(picture, boards))

    def __getstate__(self) -> dict[str, Any]:
        with self._lock:
            state = {**vars(self), "_games": self._games.save()}
        del state["_lock"], state["_everywhere"]
        return state

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, _games=_native.Environments.restore(state["_games"]))
        self._make_unpickled_parts()

    def _make_unpickled_parts(self) -> None:
        self._lock = fork_safe_lock()
        self._everywhere = np.ones(self.num_envs, np.bool_)
        self._everywhere.flags.writeable = False

    def _started(self) -> _native.Environments:
        if not self._is_started:
            raise gymnasium.error.ResetNeeded("call reset() first")
        return self._games

    def _reset_at_once(
        self, ended: Flags, boards: Boards, info: dict[str, Any]
    ) -> tuple[Boards, dict[str, Any]]:
        """Starts the next games. What the ended ones came to moves into `info`, as Gymnasium has it."""
        places = np.flatnonzero(ended).tolist()
        last_boards = np.full(self.num_envs, None, object)
        for place in places:
            last_boards[place] = boards[place].copy()
        last_info = {}
        for name in [name for name in info if not name.startswith("_")]:
            last_info[name], last_info[f"_{name}"] = np.zeros_like(info[name]), ended.copy()
            last_info[name][ended] = info[name][ended]

        self._games.reset(places, None, [], b"")
        boards, mask, score = self._games.observe(self._channels)
        new_info = self._info(mask, score, info["illegal"] & ~ended)
        if "reached" in info:
            new_info |= {"reached": np.zeros_like(ended), "_reached": ~ended}
        finals = {"final_obs": last_boards, "final_info": last_info}
        return boards, {**new_info, **finals, **{f"_{name}": ended.copy() for name in finals}}

    def _observe(self, illegal: Flags) -> tuple[Boards, dict[str, Any]]:
        with self._lock:
            boards, mask, score = self._started().observe(self._channels)
        return boards, self._info(mask, score, illegal)

    def _info(self, mask: Flags, score: NDArray[np.float64], illegal: Flags) -> dict[str, Any]:
        everywhere = self._everywhere
        return {
            "action_mask": mask,
            "_action_mask": everywhere,
            "score": score,
            "_score": everywhere,
            "illegal": illegal,
            "_illegal": everywhere,
        }


class Env(gymnasium.Env[Boards, Any]):
    """One game, with the arguments and meanings of `VectorEnv`: `gymnasium.make("arena2048/2048-v1")`.

    Its `action_mask` is int8, as Gymnasium's own spaces want it. After the end of an episode, steps
    change nothing until `reset`.
    """

    metadata = _METADATA

    def __init__(
        self,
        *,
        rules: int | str | None = None,
        size: str | tuple[int, int] | None = None,
        start: Board | str | ArrayLike | None = None,
        starts: Starts | None = None,
        stop_at: int | None = None,
        rare_chance: float | str | None = None,
        max_illegal: int = 100,
        max_episode_steps: int | None = None,
        observation: Literal["exponents", "one_hot"] = "exponents",
        channels: int | None = None,
        render_mode: str | None = None,
    ) -> None:
        self._vector = VectorEnv(
            rules=rules,
            size=size,
            start=start,
            starts=starts,
            stop_at=stop_at,
            rare_chance=rare_chance,
            max_illegal=max_illegal,
            max_episode_steps=max_episode_steps,
            observation=observation,
            channels=channels,
            render_mode=render_mode,
        )
        self._ending = (False, False)
        self.render_mode = render_mode
        self.observation_space = self._vector.single_observation_space
        self.action_space = self._vector.single_action_space

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Boards, dict[str, Any]]:
        """Starts game 0 of a seed, or without one the next game. The options are `start` and `notation`."""
        if seed is None and not self._vector._is_started:
            seed = _resets.first_seed(self)
        seed = None if seed is None else _checks.whole("seed", seed, 0, 2**128)
        boards, info = self._vector.reset(seed=seed, options=options)
        super().reset(seed=seed)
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

    def action_masks(self) -> Flags:
        """Whether each of the four actions is legal."""
        return self._vector.action_masks().reshape(4)

    def render(self) -> Any:
        """The board as text, or with `render_mode="rgb_array"` as a picture of `(height, width, 3)`."""
        pictures = self._vector.render()
        return pictures and pictures[0]


def _only(info: dict[str, Any]) -> dict[str, Any]:
    mask = info["action_mask"][0].astype(np.int8)
    flags: dict[str, bool] = {name: bool(info[name][0]) for name in ("illegal", "reached") if name in info}
    return {"action_mask": mask, "score": float(info["score"][0]), **flags}
