"""One buyer in one case: which of the listed units it may buy, and the VP that it has for them."""

import math
from collections.abc import Mapping, Sequence

from experiments.core.arguments.purchases import (
    buyer_words,
    buyers_in,
    funds_of,
    prices_for,
    side_of_buyer,
)
from experiments.price_lists.repricing import force_costs
from simcore.core.case import Case
from simcore.scenario.buying import ban_on
from simcore.scenario.pools import vp_per_point
from simcore.scenario.schema import DetachmentTable
from simcore.scenario.units.cards import Pool

EPSILON = 1e-9  # VP


class Buyer:
    """A side or detachment that buys mixes of the listed units.

    A budget that pays for any of them is spent on them alone, but for any other units in `force`.

    Attributes:
        pools: For each listed unit that it may buy, the budget that pays.
        rates: For each such unit, the VP of that budget that one VP of its price takes.
        funds: The VP that each of those budgets has for a mix.
        refusals: For each other listed unit, the reason that it is not bought here.
    """

    def __init__(self, case: Case, name: str, units: Sequence[str], label: str = "") -> None:
        self.case = case
        self.name = name
        self.label = label or case.label
        self.side = side_of_buyer(name)
        self._part = buyers_in(case)[name]
        self.table = self._part.table
        self._cards = case.known_units
        self._paid = prices_for(case, name)
        self._budgets = funds_of(case, name)

        reasons = {unit: self._ban(unit) for unit in units}
        kept = {unit: n for unit, n in self.table.force.items() if reasons.get(unit, "kept")}
        spent = force_costs(self.table.model_copy(update={"force": kept}), self._cards)
        left = {pool: vp - spent[pool] for pool, vp in self._budgets.items()}
        self.pools: dict[str, Pool] = {}
        self.refusals: dict[str, str] = {}
        for unit, reason in reasons.items():
            pool = self._paid[unit].pool
            if reason or pool is None:
                self.refusals[unit] = reason
            elif self._paid[unit].vp > left[pool] + EPSILON:
                self.refusals[unit] = f"it costs more than the {left[pool]:g} VP there are for it"
            else:
                self.pools[unit] = pool
        self.rates = {unit: self._paid[unit].vp / self._cards[unit].vp for unit in self.pools}
        self.funds = {pool: left[pool] for pool in self.pools.values()}

    def _ban(self, unit: str) -> str:
        """The reason that a unit has no place in this buyer's mixes, or "" if it has one."""
        card = self._cards[unit]
        who = f"the {buyer_words(self.name)}"
        if not card.fights:
            return "it does not fight, so it makes no force alone; price it without --list"
        if card.vp == 0:
            return f"it costs nothing; give it a price to start from with --set units.{unit}.vp=N"
        for pool, table in self.table.pools.items():
            if unit in table.prices:
                return f"`pools.{pool}.prices` sets its cost, which its VP would not change"
        if self._paid[unit].pool not in self._budgets:
            return f"{who} has no {self._paid[unit].pool or 'such'} budget"
        if self.table.caps.get(unit) == 0:
            return f"the `caps` of {who} allow none"
        return ban_on(self.table, unit, card) or ""

    def has_rival(self, unit: str) -> bool:
        """Whether the buyer could spend what this unit costs on another listed unit."""
        return list(self.pools.values()).count(self.pools.get(unit, "")) > 1

    def table_for(self, counts: Mapping[str, int], costs: Mapping[Pool, float]) -> DetachmentTable:
        """The buyer's table with a mix as its `force`. `costs` are the mix's VP in each budget.

        A budget grows to pay for the mix.
        """
        table = self.table
        force = {unit: n for unit, n in table.force.items() if unit not in self.pools}
        force |= {unit: n for unit, n in counts.items() if n}
        fill = {
            u: share for u, share in table.shares.items() if self._paid[u].pool not in self.funds
        }
        budget = {}
        for pool, vp in self._budgets.items():
            point = float(vp_per_point(table, pool))
            extra = costs.get(pool, 0) - self.funds.get(pool, 0)
            budget[pool] = math.ceil((vp + extra) / point) if extra > EPSILON else vp / point
        keys = {"force": force, "fill": fill, "budget": budget}
        return table.model_copy(update=keys | {"mix": []})
