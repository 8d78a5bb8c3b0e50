"""The network from which the board game's practices start. `make starting-network` trains it."""

import functools
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

FILE = Path(__file__).with_suffix(".npy")


@functools.cache
def starting_network() -> NDArray[np.float64]:
    """Its parameters, which serve any side."""
    return np.asarray(np.load(FILE, allow_pickle=False), np.float64)
