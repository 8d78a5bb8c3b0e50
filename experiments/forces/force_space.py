"""A side's legal purchases, and the steps from one to another."""

import itertools
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from experiments.core.arguments.purchases import (
    altered,
    buyers_in,
    funds_of,
    prices_for,
    purchase_of,
    side_of_buyer,
)
from simcore.constants.limits import MAX_UNITS
from simcore.core.case import Case
from simcore.messages.errors import InputError
from simcore.scenario.buying import ban_on

Force = tuple[int, ...]  # a count for each of `ForceSpace.kinds`
Counts = NDArray[np.int64]
Numbers = NDArray[np.float64]

_EPSILON = 1e-9  # VP
_NO_CAP = 2**62


@dataclass(frozen=True)
class Constraints:
    """The parts of a purchase that a search may not change."""

    only: Sequence[str] = ()  # if any, the kinds to choose among
    exactly: Mapping[str, int] = field(default_factory=dict)
    at_least: Mapping[str, int] = field(default_factory=dict)


def for_sale(case: Case, buyer: str) -> list[str]:
    """Every unit with a price that the buyer has a budget for, the ones that it fields first."""
    part = buyers_in(case)[buyer]
    listed = case.known_units
    units = prices_for(case, buyer)
    funds = funds_of(case, buyer)
    table = part.table
    # A launcher that has fired is a unit of its own, which is sold only if `may_buy` names it.
    spent = {dict(unit).get("after_launch") for unit in units.values()} - {*(table.may_buy or ())}

    def is_sold(name: str) -> bool:
        unit = units[name]
        if name not in part.purchase.counts and (
            name in spent or ban_on(table, name, listed[name])
        ):
            return False
        if unit.category == "building" or not table.caps.get(name, 1) or unit.pool is None:
            return False
        return 0 < unit.vp <= funds.get(unit.pool, 0) + _EPSILON

    return [name for name in dict.fromkeys([*part.purchase.counts, *units]) if is_sold(name)]


def left_out(case: Case, buyer: str) -> list[str]:
    """The units for sale that are `by_request`, and that the case never names."""
    listed = case.known_units
    may_buy = buyers_in(case)[buyer].table.may_buy
    named = {*case.units, *case.scenario.units, *(may_buy or ())}
    return [name for name in for_sale(case, buyer) if listed[name].by_request and name not in named]


class ForceSpace:
    """The purchases that one buyer may make in a case, under some constraints.

    Attributes:
        kinds: The units whose counts a `Force` gives.
        prices, least, most: By kind, its VP and the limits on its count.
        kept: What is always bought: what is held, free, or paid from a budget with no choice.
            Such a budget keeps any lot in its `fill`, so these may be mean counts.
        budgets: For each budget, which kinds it pays for and the VP that it has for them.
    """

    def __init__(
        self, case: Case, buyer: str, constraints: Constraints, must_ride: bool = False
    ) -> None:
        """`must_ride` stands for `mounted`, in a case that has a stand-in for its force."""
        self.case = case
        self.buyer = buyer
        self.side = side_of_buyer(buyer)
        self._part = buyers_in(case)[buyer]
        self.must_ride = must_ride or self._part.table.mounted
        self._units = units = prices_for(case, buyer)
        purchase = purchase_of(case, buyer)
        given = purchase.likeliest
        mean = purchase.counts

        sold = for_sale(case, buyer)
        allowed = constraints.only or {*sold} - {*left_out(case, buyer)}
        self.kinds = [k for k in sold if k in allowed and k not in constraints.exactly]
        self.prices = np.array([units[k].vp for k in self.kinds], float)
        self.least = np.array([constraints.at_least.get(k, 0) for k in self.kinds], np.int64)
        self.most = np.array([self._part.table.caps.get(k, _NO_CAP) for k in self.kinds], np.int64)
        pools = list(dict.fromkeys(pool for k in self.kinds if (pool := units[k].pool)))

        changed = [k for k, n in constraints.exactly.items() if n != given.get(k, 0)]
        with_lots = {units[k].pool for k, n in mean.items() if n != given.get(k)}
        self._drawn_pools = with_lots - {*pools, *(units[k].pool for k in changed)}
        kept = {k: n for k, n in given.items() if not units[k].vp or units[k].pool not in pools}
        drawn = {k: n for k, n in mean.items() if units[k].pool in self._drawn_pools}
        self.kept = {k: n for k, n in {**kept, **constraints.exactly, **drawn}.items() if n}

        funds = funds_of(case, buyer)
        self.budgets: list[tuple[NDArray[np.bool_], float]] = []
        for pool in pools:
            paid = np.array([units[k].pool == pool for k in self.kinds])
            spent = sum(n * units[k].vp for k, n in self.kept.items() if units[k].pool == pool)
            self.budgets.append((paid, funds[pool] - spent))

        self._given = np.array([given.get(k, 0) for k in self.kinds], np.int64)
        self._order = list(dict.fromkeys([*mean, *self.kept, *self.kinds]))
        self._cases: dict[Force, Case | InputError] = {}

    def counts(self, force: Force) -> dict[str, float]:
        """The whole purchase by unit, with what is kept."""
        counts = self.kept | dict(zip(self.kinds, force, strict=True))
        return {kind: counts[kind] for kind in self._order if counts.get(kind)}

    def force_of(self, counts: Mapping[str, float]) -> Force:
        """The force that is most like a purchase from another space."""
        return self.spend(self.prices * [counts.get(kind, 0) for kind in self.kinds])

    def keys(self, force: Force) -> dict[str, Any]:
        """The keys of the buyer's table that buy this force."""
        table = self._part.table
        counts = self.counts(force)
        drawn = {kind for kind, unit in self._units.items() if unit.pool in self._drawn_pools}
        return {
            "force": {k: n for k, n in counts.items() if k not in drawn}
            | {k: n for k, n in table.force.items() if k in drawn},
            "fill": {kind: share for kind, share in table.shares.items() if kind in drawn},
            "mounted": self.must_ride,
        }

    def _resolved(self, force: Force) -> Case | InputError:
        if force not in self._cases:
            try:
                self._cases[force] = altered(self.case, self.buyer, **self.keys(force))
            except InputError as error:
                self._cases[force] = error
        return self._cases[force]

    def fault(self, force: Force) -> str | None:
        """The reason that a force cannot take the field, or None if it can."""
        found = self._resolved(force)
        return found.cause if isinstance(found, InputError) else None

    def case_of(self, force: Force) -> Case:
        """The case in which the buyer fields this force."""
        if isinstance(found := self._resolved(force), InputError):
            raise found
        return found

    def shares(self, forces: Sequence[Force]) -> Numbers:
        """Each kind's share of all the VP that the search spends, with a row for each force."""
        total = max(sum(funds for _, funds in self.budgets), _EPSILON)
        return np.asarray(np.array(forces, float).reshape(len(forces), -1) * self.prices / total)

    def _left(self, counts: Counts) -> Numbers:
        """The VP left in the budget of each kind."""
        left = np.zeros(len(counts))
        for paid, funds in self.budgets:
            left[paid] = funds - (counts * self.prices)[paid].sum() + _EPSILON
        return left

    def _top_up(self, counts: Counts, wanted: Numbers) -> Force:
        """Buy the affordable kind that is furthest below the VP wanted of it, as `fill` does."""
        is_wanted = wanted > 0
        while True:
            fits = is_wanted & (self.prices <= self._left(counts)) & (counts < self.most)
            if not fits.any():
                break
            counts[np.where(fits, wanted - counts * self.prices, -np.inf).argmax()] += 1
            if counts.sum() > MAX_UNITS:
                break
        return tuple(counts.tolist())

    def spend(self, weights: Numbers) -> Force:
        """The force that spends each budget in these proportions of VP.

        A budget in which no kind has a weight is spent as the scenario gives it.
        """
        wanted = np.zeros(len(weights))
        for paid, funds in self.budgets:
            options = (weights * paid, self._given * self.prices * paid, 1.0 * paid)
            own = next(option for option in options if option.any())
            wanted += funds * own / own.sum()
        counts = ((wanted + _EPSILON) // self.prices).astype(np.int64).clip(self.least, self.most)
        if self._left(counts).min() < 0:
            counts = self.least.copy()
        force = self._top_up(counts, wanted)
        if (counts == self.most)[wanted > 0].any():  # what a cap leaves is spent as given
            return self._top_up(counts, self._given * self.prices)
        return force

    @property
    def given(self) -> Force:
        """The scenario's own purchase, or the nearest that the constraints allow."""
        is_allowed = (self._given >= self.least).all() and self._left(self._given).min() >= 0
        force = tuple(self._given.tolist())
        return force if is_allowed and self.is_given(force) else self.spend(0 * self.prices)

    def is_given(self, force: Force) -> bool:
        """Whether a purchase is the scenario's own, or one that its lot may draw."""
        purchase = purchase_of(self.case, self.buyer)
        counts = self.counts(force)
        return counts in [purchase.counts, *(draw.counts for draw in purchase.draws)]

    def one_type(self) -> dict[str, Force]:
        """For each kind, the force that spends its budget on it alone, and any other as given."""
        return dict(zip(self.kinds, map(self.spend, np.eye(len(self.kinds))), strict=True))

    def blend(self, forces: Sequence[Force], rng: np.random.Generator) -> Force:
        """A crossover of some forces, in proportions that differ from budget to budget."""
        shares = self.shares(forces)
        weights = np.zeros(len(self.kinds))
        for paid, _ in self.budgets:
            weights += paid * (rng.dirichlet(np.full(len(forces), 0.8)) @ shares)
        return self.spend(weights)

    def sample(self, count: int) -> list[Case]:
        """Cases with up to `count` legal forces that span the space, and are the same every time.

        Each kind is mixed with the given force, then bought alone, and then mixed with others.
        """
        rng = np.random.default_rng(0)
        alone = list(self.one_type().values())
        if not alone or count <= 0:
            return []
        alone = [alone[k] for k in rng.permutation(len(alone))]
        forces = [self.blend([self.given, force], rng) for force in alone] + alone
        forces += [self.blend([self.given, *alone], rng) for _ in range(count)]
        legal = (force for force in dict.fromkeys(forces) if not self.fault(force))
        return list(map(self.case_of, itertools.islice(legal, count)))

    def swap(self, force: Force, rng: np.random.Generator) -> Force:
        """A mutation with more of one kind, from a unit to the whole budget, and less of others."""
        counts = np.array(force, np.int64)
        kind = int(rng.integers(len(force)))
        if counts.any() and rng.random() < 0.5:
            kind = int(rng.choice(np.flatnonzero(counts)))
        paid, funds = next(budget for budget in self.budgets if budget[0][kind])
        counts[kind] += int((min(MAX_UNITS, funds / self.prices[kind]) + 1) ** rng.random())
        counts[kind] = min(counts[kind], self.most[kind])
        order = rng.permutation(np.flatnonzero(paid & (np.arange(len(force)) != kind)))
        for other in [*order.tolist(), kind]:
            owed = np.ceil(-self._left(counts)[other] / self.prices[other])
            counts[other] -= int(np.clip(owed, 0, counts[other] - self.least[other]))
        topped = np.array(self._top_up(counts, counts * self.prices), np.int64)
        wanted = rng.random(len(force))
        # Half the time, what is still left buys other kinds at random.
        return self._top_up(topped, wanted) if rng.random() < 0.5 else tuple(topped.tolist())
