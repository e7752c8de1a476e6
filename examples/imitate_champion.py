"""Fits a small policy to the champion's moves in plain NumPy, and enters it in a tournament."""

import numpy as np
from numpy.typing import NDArray

import arena2048

RATE = 0.3
BATCH = 256
# Every row and column, and every square of four cells, each with a table of weights.
CELLS = np.arange(16).reshape(4, 4)
SQUARES = [CELLS[y : y + 2, x : x + 2].ravel() for y in range(3) for x in range(3)]
PATTERNS = np.array([*CELLS, *CELLS.T, *SQUARES])
weights = np.zeros(len(PATTERNS) * 16**4)


def merits(boards: NDArray[np.uint8]) -> tuple[NDArray[np.float64], NDArray[np.int64]]:
    """How much the policy likes each move, and the indexes of the weights that add up to that."""
    after, _, legal = arena2048.afterstates(boards)
    cells = np.minimum(after, 15).reshape(-1, 4, 16)
    indexes = cells[:, :, PATTERNS] @ 16 ** np.arange(4) + 16**4 * np.arange(len(PATTERNS))
    return np.where(legal, weights[indexes].sum(axis=-1), -np.inf), indexes


def policy(boards: NDArray[np.uint8], legal: NDArray[np.bool_]) -> NDArray[np.int64]:
    return merits(boards)[0].argmax(axis=1)


def learn(boards: NDArray[np.uint8], actions: NDArray[np.int8]) -> None:
    """One step of gradient descent on the cross-entropy of a softmax over the moves."""
    liked, indexes = merits(boards)
    chances = np.exp(liked - liked.max(axis=1, keepdims=True))
    errors = np.eye(4)[actions] - chances / chances.sum(axis=1, keepdims=True)
    np.add.at(weights, indexes, RATE / len(PATTERNS) * errors[:, :, np.newaxis])


def main(games: int = 1000) -> arena2048.Result:
    # Not the seed that it is judged on. It will not get far, so the start of each game teaches it most.
    data = arena2048.dataset("champion:level=1", games=games, max_moves=2000, seed=1)
    rows = np.random.default_rng(1).permutation(len(data["action"]))
    for batch in np.array_split(rows, len(rows) // BATCH):
        learn(data["board"][batch], data["action"][batch])
    return arena2048.run({"imitator": policy, "greedy": "greedy"}, games=1000, seed=42)


if __name__ == "__main__":
    print(main())
