"""Turns dials and circumstances into factors."""

import math

from simcore.jit import kernel

_MOST_DOUBLINGS = 1.5
_LEAST_FACTOR = 0.001


@kernel
def dial(setting: float, turned: float) -> float:
    """A dial's weight, turned by the side's intent."""
    return setting if turned == 0 else setting * 2.0**turned


@kernel
def doublings(ratio: float) -> float:
    """A ratio as a power of 2, within bounds that keep every factor sane."""
    return max(-_MOST_DOUBLINGS, min(_MOST_DOUBLINGS, math.log2(max(ratio, 1e-9))))


@kernel
def raised(factor: float, times: float) -> float:
    """A factor applied so many times over. It is never 0, since `times` may be negative."""
    return 1.0 if times == 0 or factor == 1 else math.pow(max(factor, _LEAST_FACTOR), times)
