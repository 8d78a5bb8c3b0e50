"""The values near a crossing that a designer could print."""

import math
from collections.abc import Callable

from experiments.buying.forces import all_bought
from experiments.varying.keys import Family, round_step, tidy
from simcore.messages.errors import InputError
from simcore.scenario.case import Case

_STEP = 0.5  # a light tank is half an armor unit, and prices go by halves
_FEWEST_STEPS = 4  # in a range
_MOST_STRIDES = 100


def is_whole(family: Family, low: float, high: float) -> bool:
    """Whether the key refuses fractions, as a count or a building's SP does."""
    if not isinstance(low + high, int):
        return False
    try:
        family.at(low + _STEP)
    except InputError:
        return True
    return False


def _walk(family: Family, start: float, step: float, go_on: Callable[[Case], bool]) -> float:
    """The last value, in steps from `start`, before `go_on` fails or the range ends."""
    (low, high), value = family.keys[0].span or (start, start), start
    for _ in range(_MOST_STRIDES):
        if not (low <= (after := tidy(value + step)) <= high and go_on(family.at(after))):
            break
        value = after
    return value


def nearest_legal(family: Family, value: float, whole: bool) -> list[float]:
    """The round values on either side. For a budget, the least that buy the two nearest forces."""
    low, high = family.keys[0].span or (value, value)
    step = 1 if whole else min(_STEP, round_step((high - low) / _FEWEST_STEPS))
    below = max(low, tidy(math.floor(value / step + 1e-9) * step))
    if family.at(below).clean_path(family.keys[0].path)[-2:-1] == ["budget"]:
        force = all_bought(family.at(below))
        below, last = (
            _walk(family, below, way, lambda case: all_bought(case) == force)
            for way in (-step, step)
        )
        return sorted({below, min(high, tidy(last + step))})
    return sorted({below, min(high, tidy(below + step))})
