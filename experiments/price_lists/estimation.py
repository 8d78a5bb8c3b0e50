"""Reads prices from the rounds that have been played."""

import math
from collections.abc import Collection, Sequence
from typing import NamedTuple

import numpy as np

from experiments.core.statistics.intervals import Estimate
from experiments.curves.curve import Tally
from experiments.price_lists.fit import Fit, Observation
from experiments.price_lists.mixes import Counts
from experiments.price_lists.selection import Selection

# A support unit pays only as a part of a force, and a mix with too many loses at any price. Such
# mixes would drag its price down until a few were a bargain, so the excess has a slope of its own.
SUPPORT_SHARE = 1 / 3  # of a mix's VP, beyond which a unit is in excess
# The most that the excess may be worth beside the rest, to become a support unit and to stay one.
_TO_BECOME, _TO_STAY = 1 / 3, 1 / 2


class Sample(NamedTuple):
    """The games of one mix, and the place of its buyer among all."""

    buyer: int
    counts: Counts
    tally: Tally


class Round(NamedTuple):
    """The mixes that were played at one list of prices."""

    prices: dict[str, float]
    scales: list[float]  # of each buyer's funds
    samples: list[Sample]


class Estimator:
    """The prices of some units, from some rounds.

    Attributes:
        played: The mean price of each unit in those rounds.
        support: The support units. Those of earlier rounds need less evidence to stay so.
    """

    def __init__(
        self,
        selection: Selection,
        units: Sequence[str],
        rounds: Sequence[Round],
        earlier_support: Collection[str],
    ) -> None:
        self._selection = selection
        self._units = list(units)
        self._rounds = rounds
        self.played = {u: float(np.mean([each.prices[u] for each in rounds])) for u in units}
        self.support = self._support_units(earlier_support)

    def _fit(self, support: Sequence[str], only: int | None = None) -> Fit:
        """A fit with a slope for each unit, and then one for the excess of each in `support`."""
        places = [self._units.index(unit) for unit in support]
        observations = []
        for number, (_, scales, samples) in enumerate(self._rounds):
            for place, counts, tally in samples:
                if only not in (None, place):
                    continue
                buyer = self._selection.buyers[place]
                paid = [vp * buyer.rates.get(unit, 0) for unit, vp in self.played.items()]
                spent = np.multiply(paid, [counts.get(unit, 0) for unit in self._units])
                excess = np.maximum(0, spent[places] - SUPPORT_SHARE * spent.sum())
                amounts = np.append(spent, excess) / (scales[place] * sum(buyer.funds.values()))
                observations.append(Observation(place, number, amounts, tally))
        return Fit(observations)

    def _support_units(self, earlier: Collection[str]) -> list[str]:
        fit = self._fit(self._units)
        support = []
        for place, unit in enumerate(self._units):
            slope = fit.slopes[place]
            change = fit.slope(len(self._units) + place)
            becomes = change.high < 0 and slope + change.value < _TO_BECOME * slope
            stays = unit in earlier and slope + change.value < _TO_STAY * slope
            if slope > 0 and (becomes or stays):
                support.append(unit)
        return support

    def fit(self, only: int | None = None) -> Fit:
        """The fit for all the buyers, or for the one at a place."""
        return self._fit(self.support, only)

    def prices(self, fit: Fit) -> dict[str, Estimate]:
        """The prices that a fit gives; none if the anchor does not clearly help."""
        if (ratios := fit.ratios(self._units.index(self._selection.anchor))) is None:
            return {}
        return {
            unit: Estimate(*(price * figure for figure in ratio))
            for (unit, price), ratio in zip(self.played.items(), ratios, strict=False)
        }

    def surest_unit(self) -> str | None:
        """The unit that most clearly raises the score, if any does."""
        fit = self.fit()
        lows = {unit: fit.slope(place).low for place, unit in enumerate(self._units)}
        return max(lows, key=lows.__getitem__) if max(lows.values()) > 0 else None

    def final_prices(self) -> dict[str, Estimate]:
        """The prices, with intervals that allow for a list that is still moving.

        A unit's worth depends on the price at which it was played, so the distance between the two
        is added to the margin.
        """
        widened = {}
        for unit, (value, _, high) in self.prices(self.fit()).items():
            margin = math.hypot(high - value, value - self.played[unit])
            widened[unit] = Estimate(value, value - margin, value + margin)
        return widened
