"""A side's legal purchases, and the steps from one to another."""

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

Force = tuple[int, ...]  # a count of each of a market's kinds
Counts = NDArray[np.int64]
Numbers = NDArray[np.float64]

_DUST = 1e-9  # VP
_NO_CAP = 2**62


@dataclass(frozen=True)
class Constraints:
    """What a search may not change."""

    only: Sequence[str] = ()  # if any, the kinds to choose among
    exactly: Mapping[str, int] = field(default_factory=dict)
    at_least: Mapping[str, int] = field(default_factory=dict)


def for_sale(case: Case, buyer: str) -> list[str]:
    """Every unit with a price that the buyer has a budget for, those that it fields first."""
    part, listed = buyers_in(case)[buyer], case.known_units
    units, funds, table = prices_for(case, buyer), funds_of(case, buyer), part.table
    spent = {dict(unit).get("after_launch") for unit in units.values()} - {*(table.may_buy or ())}
    return [
        name
        for name in dict.fromkeys([*part.purchase.counts, *units])
        if name in part.purchase.counts or not (name in spent or ban_on(table, name, listed[name]))
        if units[name].category != "building" and table.caps.get(name, 1)
        if (pool := units[name].pool) is not None
        if 0 < units[name].vp <= funds.get(pool, 0) + _DUST
    ]


def left_out(case: Case, buyer: str) -> list[str]:
    """The units for sale that are `by_request`, and that the case has no word of."""
    listed, may_buy = case.known_units, buyers_in(case)[buyer].table.may_buy
    named = {*case.units, *case.scenario.units, *(may_buy or ())}
    return [name for name in for_sale(case, buyer) if listed[name].by_request and name not in named]


class ForceSpace:
    """`kept` is always bought: what is held, free, or paid from a budget with no choice.

    A budget with no choice keeps any lot in its `fill`, so `kept` may hold mean counts.
    """

    def __init__(self, case: Case, buyer: str, constraints: Constraints) -> None:
        self.case, self.buyer, self.side = case, buyer, side_of_buyer(buyer)
        self._part, self._units = buyers_in(case)[buyer], prices_for(case, buyer)
        table, units, funds = self._part.table, self._units, funds_of(case, buyer)
        purchase, sold = purchase_of(case, buyer), for_sale(case, buyer)
        given, mean = purchase.likeliest, purchase.counts
        menu = constraints.only or {*sold} - {*left_out(case, buyer)}
        self.kinds = [k for k in sold if k in menu and k not in constraints.exactly]
        pools = list(dict.fromkeys(pool for kind in self.kinds if (pool := units[kind].pool)))
        changed = [k for k, n in constraints.exactly.items() if n != given.get(k, 0)]
        lots = {units[k].pool for k, n in mean.items() if n != given.get(k)}
        self._lots = lots - {*pools, *(units[k].pool for k in changed)}
        kept = {k: n for k, n in given.items() if not units[k].vp or units[k].pool not in pools}
        drawn = {k: n for k, n in mean.items() if units[k].pool in self._lots}
        self.kept = {kind: n for kind, n in {**kept, **constraints.exactly, **drawn}.items() if n}
        self.prices = np.array([units[kind].vp for kind in self.kinds], float)
        self.least = np.array([constraints.at_least.get(kind, 0) for kind in self.kinds], np.int64)
        self.most = np.array([table.caps.get(k, _NO_CAP) for k in self.kinds], np.int64)
        # For each budget: which kinds it pays for, and the VP that it has for them.
        self.purses = [
            (
                np.array([units[kind].pool == pool for kind in self.kinds]),
                funds[pool]
                - sum(n * units[k].vp for k, n in self.kept.items() if units[k].pool == pool),
            )
            for pool in pools
        ]
        self._given = np.array([given.get(kind, 0) for kind in self.kinds], np.int64)
        self._order = list(dict.fromkeys([*mean, *self.kept, *self.kinds]))
        self._cases: dict[Force, Case | InputError] = {}

    def counts(self, force: Force) -> dict[str, float]:
        counts = self.kept | dict(zip(self.kinds, force, strict=True))
        return {kind: counts[kind] for kind in self._order if counts.get(kind)}

    def force_of(self, counts: Mapping[str, float]) -> Force:
        """The purchase that is most like one from another market."""
        return self.spend(self.prices * [counts.get(kind, 0) for kind in self.kinds])

    def _keys(self, force: Force) -> dict[str, Any]:
        """A force with no squad meets `mounted`, though a file may not say both."""
        table, counts = self._part.table, self.counts(force)
        named = [piece.kind for piece in self._part.pieces if piece.name and piece.rides]
        kinds = [*counts, *(kind for kind, n in table.free.items() if n), *named]
        has_squads = any(self._units[kind].category == "infantry" for kind in kinds)
        drawn = {kind for kind, unit in self._units.items() if unit.pool in self._lots}
        return {
            "force": {k: n for k, n in counts.items() if k not in drawn}
            | {k: n for k, n in table.force.items() if k in drawn},
            "fill": {kind: share for kind, share in table.fill.items() if kind in drawn},
            "mounted": table.mounted and has_squads,
        }

    def _resolved(self, force: Force) -> Case | InputError:
        if force not in self._cases:
            try:
                self._cases[force] = altered(self.case, self.buyer, **self._keys(force))
            except InputError as error:
                self._cases[force] = error
        return self._cases[force]

    def fault(self, force: Force) -> str | None:
        """Why it cannot take the field."""
        found = self._resolved(force)
        return found.cause if isinstance(found, InputError) else None

    def case_of(self, force: Force) -> Case:
        if isinstance(found := self._resolved(force), InputError):
            raise found
        return found

    def shares(self, forces: Sequence[Force]) -> Numbers:
        """By force and kind: its share of all the VP that are in question."""
        total = max(sum(funds for _, funds in self.purses), _DUST)
        return np.asarray(np.array(forces, float).reshape(len(forces), -1) * self.prices / total)

    def _left(self, counts: Counts) -> Numbers:
        """By kind: the VP left in its budget."""
        left = np.zeros(len(counts))
        for paid, funds in self.purses:
            left[paid] = funds - (counts * self.prices)[paid].sum() + _DUST
        return left

    def _top_up(self, counts: Counts, wanted: Numbers) -> Force:
        """Buy the affordable kind that is furthest below the VP wanted of it, as `fill` does."""
        is_wanted = wanted > 0
        while (
            fits := is_wanted & (self.prices <= self._left(counts)) & (counts < self.most)
        ).any():
            counts[np.where(fits, wanted - counts * self.prices, -np.inf).argmax()] += 1
            if counts.sum() > MAX_UNITS:
                break
        return tuple(counts.tolist())

    def spend(self, weights: Numbers) -> Force:
        """Each budget in these proportions of VP, or as given if none of its kinds has a weight."""
        wanted = np.zeros(len(weights))
        for paid, funds in self.purses:
            options = (weights * paid, self._given * self.prices * paid, 1.0 * paid)
            own = next(option for option in options if option.any())
            wanted += funds * own / own.sum()
        counts = ((wanted + _DUST) // self.prices).astype(np.int64).clip(self.least, self.most)
        counts = counts if self._left(counts).min() >= 0 else self.least.copy()
        force = self._top_up(counts, wanted)
        if (counts == self.most)[wanted > 0].any():  # what a cap leaves is spent as given
            return self._top_up(counts, self._given * self.prices)
        return force

    @property
    def given(self) -> Force:
        """The scenario's own purchase, or the nearest that the terms allow."""
        is_allowed = (self._given >= self.least).all() and self._left(self._given).min() >= 0
        force = tuple(self._given.tolist())
        return force if is_allowed and self.is_given(force) else self.spend(0 * self.prices)

    def is_given(self, force: Force) -> bool:
        """Whether a purchase is the scenario's own, or one that its lot may draw."""
        purchase, counts = purchase_of(self.case, self.buyer), self.counts(force)
        return counts in [purchase.counts, *(draw.counts for draw in purchase.draws)]

    def one_type(self) -> dict[str, Force]:
        """For each kind: its budget spent on it alone, and any other budget as given."""
        return dict(zip(self.kinds, map(self.spend, np.eye(len(self.kinds))), strict=True))

    def blend(self, forces: Sequence[Force], rng: np.random.Generator) -> Force:
        """Some forces mixed, in proportions that differ from budget to budget."""
        shares, weights = self.shares(forces), np.zeros(len(self.kinds))
        for paid, _ in self.purses:
            weights += paid * (rng.dirichlet(np.full(len(forces), 0.8)) @ shares)
        return self.spend(weights)

    def swap(self, force: Force, rng: np.random.Generator) -> Force:
        """More of one kind: from a single unit up to the whole budget, at the cost of others."""
        counts, kind = np.array(force, np.int64), int(rng.integers(len(force)))
        if counts.any() and rng.random() < 0.5:
            kind = int(rng.choice(np.flatnonzero(counts)))
        paid, funds = next(purse for purse in self.purses if purse[0][kind])
        counts[kind] += int((min(MAX_UNITS, funds / self.prices[kind]) + 1) ** rng.random())
        counts[kind] = min(counts[kind], self.most[kind])
        order = rng.permutation(np.flatnonzero(paid & (np.arange(len(force)) != kind)))
        for other in [*order.tolist(), kind]:
            owed = np.ceil(-self._left(counts)[other] / self.prices[other])
            counts[other] -= int(np.clip(owed, 0, counts[other] - self.least[other]))
        topped = np.array(self._top_up(counts, counts * self.prices), np.int64)
        return self._top_up(topped, rng.random(len(force)) * (rng.random() < 0.5))
