"""Draws the mixes that a buyer could field at some prices."""

import itertools
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

import numpy as np

from experiments.price_lists.buyers import EPSILON, Buyer
from experiments.price_lists.repricing import Prices, raised_budgets, repriced
from simcore.constants.limits import MAX_UNITS
from simcore.core.case import Case
from simcore.messages.errors import InputError
from simcore.scenario.units.cards import Pool

Counts = dict[str, int]
Weights = Mapping[str, float]  # by unit, in proportion to the VP that it is to get

_CONCENTRATIONS = (0.25, 1.0, 3.0)  # of a Dirichlet draw: nearly pure, any, and well mixed
_PURE = 0.1  # the chance that a budget goes on one unit
# Mixes of one cost could show that a unit is too cheap, but not by how much. So their cost varies.
_TOTAL_SPREAD = 0.25  # the most by which a mix's funds differ from the usual, as a logarithm
_POOL_SPREAD = 0.7  # likewise for one budget against the others, which sets their prices' ratio
_TRIES = 10  # draws for each mix that is wanted, since some may be illegal or repeats


class Mix(NamedTuple):
    """A purchase of the listed units, and the case in which the buyer fields it."""

    counts: Counts
    case: Case


class MixSpace:
    """The mixes of some units that one buyer may field at one list of prices."""

    def __init__(self, buyer: Buyer, prices: Prices, units: Iterable[str]) -> None:
        self.buyer = buyer
        self.prices = prices
        self.units = [unit for unit in units if unit in buyer.pools]
        self.fault: InputError | None = None  # why the last illegal mix was illegal
        self._costs = {unit: prices[unit] * buyer.rates[unit] for unit in self.units}
        self._others = raised_budgets(buyer.case, prices)
        self._members = {
            pool: [unit for unit in self.units if buyer.pools[unit] == pool] for pool in buyer.funds
        }

    def _spend(self, pool: Pool, funds: float, weights: Weights) -> Counts:
        """Buy the affordable unit that is furthest below its share, as `fill` does."""
        units = self._members[pool]
        total = sum(weights[unit] for unit in units) or 1.0
        short = {unit: funds * weights[unit] / total for unit in units}
        counts = dict.fromkeys(units, 0)
        caps = self.buyer.table.caps
        for _ in range(MAX_UNITS):
            fitting = [
                unit
                for unit in units
                if self._costs[unit] <= funds + EPSILON and counts[unit] < caps.get(unit, MAX_UNITS)
            ]
            if not fitting:
                break
            # What the wanted units cannot use, for a cap or their price, goes on any other.
            chosen = max(fitting, key=lambda unit: (weights[unit] > 0, short[unit]))
            counts[chosen] += 1
            short[chosen] -= self._costs[chosen]
            funds -= self._costs[chosen]
        return counts

    def _counts(self, weights: Weights, funds: Mapping[Pool, float]) -> Counts:
        spent = (self._spend(pool, vp, weights) for pool, vp in funds.items())
        return {unit: n for counts in spent for unit, n in counts.items() if n}

    def _mix(self, counts: Counts) -> Mix | None:
        buyer = self.buyer
        costs = {
            pool: sum(counts.get(unit, 0) * self._costs[unit] for unit in units)
            for pool, units in self._members.items()
        }
        tables = self._others | {buyer.name: buyer.table_for(counts, costs)}
        try:
            return Mix(counts, repriced(buyer.case, self.prices, tables))
        except InputError as error:
            self.fault = error
            return None

    def _legal(self, purchases: Iterable[Counts], wanted: int) -> list[Mix]:
        return list(itertools.islice(filter(None, map(self._mix, purchases)), wanted))

    def _random_weights(self, rng: np.random.Generator) -> Weights:
        weights: dict[str, float] = {}
        for units in filter(None, self._members.values()):
            shares = rng.dirichlet(np.full(len(units), rng.choice(_CONCENTRATIONS)))
            if rng.random() < _PURE:
                shares = 1.0 * (shares == shares.max())
            weights |= zip(units, shares.tolist(), strict=True)
        return weights

    def _random_funds(self, scale: float, rng: np.random.Generator) -> dict[Pool, float]:
        usual = np.array(list(self.buyer.funds.values()))
        split = usual * np.exp(rng.uniform(-_POOL_SPREAD, _POOL_SPREAD, len(usual)))
        total = scale * usual.sum() * np.exp(rng.uniform(-_TOTAL_SPREAD, _TOTAL_SPREAD))
        return dict(zip(self.buyer.funds, (total * split / split.sum()).tolist(), strict=True))

    def varied(self, wanted: int, scale: float, rng: np.random.Generator) -> list[Mix]:
        """Random mixes that cost somewhat more or less than `scale` times the buyer's funds."""
        purchases = (
            self._counts(self._random_weights(rng), self._random_funds(scale, rng))
            for _ in range(_TRIES * wanted)
        )
        return self._legal(purchases, wanted)

    def spanning(self, wanted: int, scale: float, rng: np.random.Generator) -> list[Mix]:
        """Different mixes that each spend `scale` times the buyer's funds.

        Equal shares come first, then each unit alone in its budget, and then random mixes.
        """
        funds = {pool: scale * vp for pool, vp in self.buyer.funds.items()}
        pools = self.buyer.pools

        def weights() -> Iterator[Weights]:
            yield dict.fromkeys(self.units, 1.0)
            for alone in self.units:
                yield {u: float(u == alone or pools[u] != pools[alone]) for u in self.units}
            for _ in range(_TRIES * wanted):
                yield self._random_weights(rng)

        def purchases() -> Iterator[Counts]:
            seen: list[Counts] = []
            for own in weights():
                if (counts := self._counts(own, funds)) not in seen:
                    seen.append(counts)
                    yield counts

        return self._legal(purchases(), wanted)
