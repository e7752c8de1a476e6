"""Action spaces whose `sample` takes the environments' masks as they come.

Gymnasium's own take only int8, and for many environments only a tuple of rows.
"""

from typing import Any

import gymnasium
import numpy as np
from gymnasium.vector.utils import batch_space


class Actions(gymnasium.spaces.Discrete):
    """`Discrete(4)`."""

    def sample(self, mask: Any = None, probability: Any = None) -> Any:
        if isinstance(mask, np.ndarray) and mask.dtype == np.bool_:
            mask = mask.astype(np.int8)
        return super().sample(mask, probability)


class VectorActions(gymnasium.spaces.MultiDiscrete):
    """`MultiDiscrete([4, 4, ...])`."""

    def sample(self, mask: Any = None, probability: Any = None) -> Any:
        if mask is None or probability is not None:
            return super().sample(mask, probability)
        allowed = np.asarray(mask)
        if allowed.shape != (len(self.nvec), 4):
            raise ValueError(f"the mask must have shape {(len(self.nvec), 4)}, not {allowed.shape}")
        allowed_so_far = (allowed != 0).cumsum(axis=1)
        ranks = self.np_random.integers(np.maximum(allowed_so_far[:, -1:], 1))
        # As in Gymnasium, a row that allows nothing gives action 0.
        return (allowed_so_far > ranks).argmax(axis=1)


@batch_space.register(Actions)
def _batch(_space: Actions, n: int = 1) -> VectorActions:
    """For Gymnasium's own vector environments too."""
    return VectorActions(np.full(n, 4))
