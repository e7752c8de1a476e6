"""A fast 2048 environment for reinforcement learning, and seeded tournaments with honest statistics."""

import os

import gymnasium

from . import _native
from ._analysis import analyze, moves, values
from ._batches import Afterstates, afterstates, one_hot
from ._board import Board
from ._commands import review, solve, train
from ._environments import Env, VectorEnv
from ._results import Comparison, Result, load
from ._tournaments import compare, dataset, positions, run
from ._tuning import tune

__version__ = _native.VERSION
__all__ = [
    "Afterstates",
    "Board",
    "Comparison",
    "Env",
    "Result",
    "VectorEnv",
    "afterstates",
    "analyze",
    "compare",
    "dataset",
    "load",
    "moves",
    "one_hot",
    "positions",
    "review",
    "run",
    "solve",
    "train",
    "tune",
    "values",
]

gymnasium.register("arena2048/2048-v1", entry_point="arena2048:Env", vector_entry_point="arena2048:VectorEnv")

if hasattr(os, "register_at_fork"):
    # A forked worker would else keep its parent's run locked, even after the parent has died.
    os.register_at_fork(after_in_child=_native.close_inherited_files)
