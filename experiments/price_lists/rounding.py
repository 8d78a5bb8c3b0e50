"""Turns the estimate of a price into a line that a designer could print."""

from collections.abc import Sequence

from experiments.core.statistics.intervals import Estimate
from experiments.price_lists.record import UnitPrice

ANCHOR = "the anchor"
TOO_CHEAP = "too cheap"
TOO_DEAR = "too dear"
ABOUT_RIGHT = "about right"
NOT_WRONG = "not clearly wrong"
WORTHLESS = "worth little or nothing"
UNSETTLED = "not settled"
UNPRICED = (WORTHLESS, UNSETTLED)

_STEPS = (1, 0.5, 0.1, 0.01)  # VP
_LARGE = 50  # VP, from which a price may be rounded to fives
_MOST_ROUNDING = 0.05  # of a price; on a whole force, more could open a gap of its own
_NARROW = 0.1  # of a price, on each side


def rounded(vp: float) -> float:
    """The roundest price that is near a figure."""
    steps = (5, *_STEPS) if vp >= _LARGE else _STEPS
    prices = [round(step * round(vp / step), 2) for step in steps]
    near = (price for price in prices if abs(price - vp) <= _MOST_ROUNDING * vp)
    return float(next(near, max(prices[-1], _STEPS[-1])))


def _standing(listed: float, estimate: Estimate) -> str:
    if estimate.low <= 0:
        return UNSETTLED
    is_narrow = estimate.high - estimate.value <= _NARROW * estimate.value
    if is_narrow and rounded(estimate.value) == listed:
        return ABOUT_RIGHT
    if estimate.low > listed:
        return TOO_CHEAP
    return TOO_DEAR if estimate.high < listed else NOT_WRONG


def unit_price(
    unit: str, listed: float, estimate: Estimate | None, standing: str = "", support: bool = False
) -> UnitPrice:
    """A unit's line. One whose price the games did not find keeps its listed price."""
    vp = low = high = None
    printed = listed
    if estimate is not None:
        vp, low, high = (max(0.0, figure) for figure in estimate)
        standing = standing or _standing(listed, estimate)
        if standing not in (ANCHOR, *UNPRICED):
            printed = rounded(estimate.value)
    return UnitPrice(
        unit=unit,
        listed_vp=listed,
        vp=vp,
        low=low,
        high=high,
        rounded_vp=printed,
        standing=standing or UNSETTLED,
        support=support,
    )


def is_found(prices: Sequence[UnitPrice]) -> bool:
    """Whether the games weighed any unit against the anchor."""
    return any(line.vp is not None for line in prices if line.standing != ANCHOR)
