"""The agents of a tournament, as the engine takes them."""

import functools
import json
from collections.abc import Callable, Iterable, Mapping
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _checks, _native

Policy = Callable[[NDArray[np.uint8], NDArray[np.bool_]], ArrayLike]
Agent = str | Policy


class Entry(NamedTuple):
    """An agent and its label. Without one, a text has its label in it, and a policy has its name."""

    agent: Agent
    label: str | None = None


def entries(agents: Mapping[str, Agent] | Iterable[Agent] | Agent) -> list[Entry]:
    """Checked, and with a label for each policy."""
    if isinstance(agents, Mapping):
        return [_entry(agent, label) for label, agent in agents.items()]
    is_one = isinstance(agents, str) or callable(agents) or not isinstance(agents, Iterable)
    listed = [_entry(agent) for agent in ([agents] if is_one else agents)]  # type: ignore[union-attr, arg-type]
    names = [label for _, label in listed if label is not None]
    if len(set(names)) < len(names):
        raise ValueError('two policies have the same name; give them labels, as in {"a": first, "b": second}')
    return listed


def tournament(
    agents: list[Entry], settings: dict[str, Any], assets: dict[str, bytes] | None = None
) -> _native.Tournament:
    """`assets` are files that were sent from another machine, by their paths there."""
    texts = [(label, agent if isinstance(agent, str) else None) for agent, label in agents]
    policies = {
        str(label): functools.partial(_ask, agent, str(label)) for agent, label in agents if callable(agent)
    }
    return _native.Tournament(texts, policies, json.dumps(settings, allow_nan=False), assets or {})


def _entry(agent: Agent, label: str | None = None) -> Entry:
    if not isinstance(label, str | None):
        raise TypeError(f"an agent's label is a string, not {type(label).__name__}")
    if isinstance(agent, str):
        return Entry(agent, label)
    if not callable(agent):
        raise TypeError(f"an agent is a string or a function, not {type(agent).__name__}")
    return Entry(agent, getattr(agent, "__name__", type(agent).__name__) if label is None else label)


def _ask(policy: Policy, label: str, boards: NDArray[np.uint8], legal: NDArray[np.bool_]) -> bytes:
    count = len(boards)
    return _checks.actions(f"the moves of the policy {label!r}", policy(boards, legal), (count,)).tobytes()
