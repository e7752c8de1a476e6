"""Steps a second with legal random actions.

Run it under `taskset -c 0`, after `pip install . jumanji dm-tree pgx`.
"""

import functools
import statistics
import time
from collections.abc import Callable
from typing import Any

import jax
import jax.numpy as jnp
import jumanji
import numpy as np
import pgx
from jumanji.wrappers import AutoResetWrapper
from pgx.experimental import auto_reset

import arena2048

BATCHES = [256, 1024, 4096, 16384]
STEPS_PER_CALL = 16
Runner = Callable[[], object]


def ours(count: int, choose: Callable[[Any, Any], Any]) -> Runner:
    env = arena2048.VectorEnv(count)
    _, info = env.reset(seed=0)

    def run() -> None:
        nonlocal info
        for _ in range(STEPS_PER_CALL):
            info = env.step(choose(env, info["action_mask"]))[4]

    return run


RNG = np.random.default_rng(0)
# For each set of legal moves, twelve slots shared evenly among them.
SLOTS = np.array(
    [np.resize([m for m in range(4) if bits >> m & 1] or [0], 12) for bits in range(16)], np.uint8
).ravel()


def by_numpy(_: Any, mask: Any) -> Any:
    bits = (mask.view("<u4")[:, 0] * np.uint32(0x01020408)) >> 24
    return SLOTS.take(bits * 12 + RNG.integers(12, size=len(mask), dtype=np.uint32))


def scanned(state: Any, step: Callable[[Any, Any], Any]) -> Runner:
    """The whole loop, sampling included, compiled into one call: JAX at its best."""
    carry = (state, jax.random.PRNGKey(1))

    def body(carry: Any, _: Any) -> Any:
        key, now = jax.random.split(carry[1])
        return (step(carry[0], now), key), None

    many = jax.jit(lambda carry: jax.lax.scan(body, carry, length=STEPS_PER_CALL)[0])

    def run() -> None:
        nonlocal carry
        carry = jax.block_until_ready(many(carry))

    return run


def sample(key: Any, mask: Any) -> Any:
    ranks = jax.random.randint(key, (len(mask), 1), 0, jnp.maximum(mask.sum(axis=1, keepdims=True), 1))
    return (mask.cumsum(axis=1) > ranks).argmax(axis=1)


def with_jumanji(count: int) -> Runner:
    env = AutoResetWrapper(jumanji.make("Game2048-v1"))
    state, _ = jax.jit(jax.vmap(env.reset))(jax.random.split(jax.random.PRNGKey(0), count))
    return scanned(state, lambda state, key: jax.vmap(env.step)(state, sample(key, state.action_mask))[0])


def with_pgx(count: int) -> Runner:
    env = pgx.make("2048")
    step = jax.vmap(auto_reset(env.step, env.init))
    state = jax.jit(jax.vmap(env.init))(jax.random.split(jax.random.PRNGKey(0), count))
    return scanned(
        state,
        lambda state, key: step(state, sample(key, state.legal_action_mask), jax.random.split(key, count)),
    )


def rate(run: Runner, count: int) -> float:
    start, calls = time.perf_counter(), 0
    while time.perf_counter() - start < 0.15:
        run()
        calls += 1
    return calls * STEPS_PER_CALL * count / (time.perf_counter() - start)


ENVIRONMENTS = {
    "arena2048, `random_actions()`": functools.partial(ours, choose=lambda env, _: env.random_actions()),
    "arena2048, actions drawn in NumPy": functools.partial(ours, choose=by_numpy),
    f"Jumanji {jumanji.__version__}": with_jumanji,
    f"Pgx {pgx.__version__}": with_pgx,
}
runners = {(name, count): make(count) for name, make in ENVIRONMENTS.items() for count in BATCHES}
# The first round compiles and warms up.
rounds = [{key: rate(run, key[1]) for key, run in runners.items()} for _ in range(4)][1:]
rates = {key: statistics.median(one[key] for one in rounds) for key in runners}
fastest_peer = max(value for (name, _), value in rates.items() if not name.startswith("arena2048"))

print("| environment |", " | ".join(f"{count:,} at once" for count in BATCHES), "|")
print("|---|" + "--:|" * len(BATCHES))
for name in ENVIRONMENTS:
    cells = (
        f"{rates[name, count] / 1e6:.2f} M ({rates[name, count] / fastest_peer:.1f}x)" for count in BATCHES
    )
    print(f"| {name} |", " | ".join(cells), "|")
