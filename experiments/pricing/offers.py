"""The offer that `price` weighs: so many of a unit at some price, in place of some `fill`."""

import math
import re

from experiments.core.arguments.cases import names_in, whole_number
from experiments.core.arguments.purchases import (
    Purse,
    altered,
    buyer_words,
    buyers_in,
    funds_of,
    option_notes,
    prices_for,
)
from experiments.core.arguments.vary import tidy
from simcore.constants.limits import MAX_UNITS
from simcore.core.case import Case
from simcore.messages.errors import InputError, blaming, unknown
from simcore.scenario.buying import ban_on
from simcore.scenario.pools import pool_of, priced, vp_per_point
from simcore.scenario.schema import PoolTable
from simcore.scenario.units.cards import Pool, UnitCard

_USUAL_SHARE = 0.25  # of the budget
_SCAN = (0, 0.5, 1, 1.5, 2, 3, 5, 8, 16, 32)  # times the listed price


def unit_named(case: Case, name: str) -> UnitCard:
    """The card of the unit that `--unit` names."""
    units = case.known_units
    if name not in units:
        raise InputError(unknown("unit", name, units), source="--unit")
    return units[name]


def units_in(case: Case, option: str, given: object) -> list[str]:
    """The clean names of the units that an option lists, by name or by code."""
    with blaming(option):
        names = list(dict.fromkeys(map(case.names.unit, names_in(option, given))))
        for name in names:
            unit_named(case, name)
    return names


def _is_in_use(case: Case, name: str) -> bool:
    """Whether the scenario uses a unit. A switch that sets its price counts as a use."""
    scenario = case.scenario
    listed = any(part.table.shares.get(name) for part in case.detachments)
    plain = scenario.model_copy(update={"rules": type(scenario.rules)()})
    listed |= case.known_units[name].vp != case.rule_set.known_units(plain)[name].vp
    return listed or name in case.units or name in (u.based_on for u in scenario.units.values())


class Offer:
    """Some units for one buyer at any price. Making one checks that the side can take it up.

    Where the scenario has the unit already, the offer is of a twin. So only the price of those on
    offer changes, and neither the enemy's force nor the side's own `fill` does.

    Attributes:
        count: How many are bought.
        fill: The units that they displace, which are paid from the same budget.
        bought_as: The name under which they are bought: the unit's own, or its twin's.
        prices: The prices to scan, in order.
    """

    def __init__(self, case: Case, buyer: str, name: str, count: int | None) -> None:
        self.case = case
        self.buyer = buyer
        self.name = name
        self.unit = unit_named(case, name)
        part = buyers_in(case)[buyer]
        units = prices_for(case, buyer)
        self.table = part.table
        self.key = part.key
        # By an `exchange` or a pool's `prices`, a VP of this unit may not cost a VP of the budget.
        at_one_vp = self.table.model_copy(update={"pools": self._pools(name, 1)})
        paid = priced(at_one_vp, {name: self.unit.model_copy(update={"vp": 1})})[name]
        if (pool := paid.pool) is None or self.unit.category == "building":
            raise InputError(f"{name} is not bought; use balance on its SP", source="--unit")
        self.fill = [n for n, share in self.table.shares.items() if share and units[n].pool == pool]
        if not self.fill:
            cause = f"it has no {pool} budget with a `fill` to weigh {name} against"
            raise InputError(cause, self.key, case.label)
        self.purse: Purse = buyer, pool
        budget = funds_of(case, buyer)[pool]
        forced = sum(n * units[k].vp for k, n in self.table.force.items() if units[k].pool == pool)
        if budget - forced < min(units[name].vp for name in self.fill):
            cause = f"its `force` leaves none of its {pool} budget for `fill`"
            raise InputError(cause, self.key, case.label)
        self.funds = (budget - forced) / paid.vp
        self.scale = self.unit.vp or float(vp_per_point(self.table, pool))
        usual = round(min(_USUAL_SHARE * budget / paid.vp, self.funds / 2) / self.scale)
        self.count = self._count(count, usual if self.unit.fights else 0)
        self.bought_as = f"priced-{name}"[:40].rstrip("-_") if _is_in_use(case, name) else name
        self.ban = ban_on(self.table, name, self.unit)
        self.prices = self._scan()

    def _count(self, given: int | None, usual: int) -> int:
        room = self.table.caps.get(self.name, math.inf) - self.table.force.get(self.name, 0)
        count = max(1, int(min(usual, room))) if given is None else given
        if (count := whole_number("--count", count, 1, MAX_UNITS)) > room:
            cause = f"it leaves room for {room} more, not {count}"
            raise InputError(cause, f"{self.key}.caps.{self.name}", self.case.label)
        return count

    def _pools(self, bought_as: str, price: float) -> dict[Pool, PoolTable]:
        """The buyer's own pools, with the offer in the unit's. A price in points follows the VP."""
        pools = self.table.pools
        pool = pool_of(self.table, self.name, self.unit)
        if pool is None or pool not in pools:
            return pools
        table = pools[pool]
        prices = {name: points for name, points in table.prices.items() if name != bought_as}
        if self.name in table.prices and self.unit.vp and price:
            prices[bought_as] = table.prices[self.name] * price / self.unit.vp
        buys = list(dict.fromkeys([*table.buys, bought_as]))
        return pools | {pool: table.model_copy(update={"buys": buys, "prices": prices})}

    def at(self, price: float) -> Case:
        """The case in which the side buys the units at this price, which is also their VP."""
        table = self.table
        name = self.name
        card = self.case.rule_set.unit
        own = self.case.scenario.units.get(name, card())
        changes: dict[str, object] = {"vp": float(price)}
        caps = dict(table.caps)
        if self.bought_as == name:
            twin = own
        else:
            twin = card(based_on=name)
            changes["code"] = f"{self.unit.code[:7]}*"
            if name in caps:
                caps[name] -= self.count
        keys = {
            "force": table.force | {self.bought_as: self.count},
            "may_buy": table.may_buy and list(dict.fromkeys([*table.may_buy, self.bought_as])),
            "only": {},
            "pools": self._pools(self.bought_as, price),
            "caps": caps,
        }
        units = {self.bought_as: twin.model_copy(update=changes)}
        return altered(self.case, self.buyer, units, **keys)

    def _scan(self) -> list[float]:
        """Prices from nothing up to the most that the side can pay and still take the field."""
        most = int(1e4 * self.funds / self.count) / 1e4
        prices = list[float]()
        for price in sorted({tidy(min(most, times * self.scale)) for times in _SCAN}):
            try:
                self.at(price)
            except InputError as error:
                if prices[1:]:
                    break
                cause = f"it cannot field {self.count} {self.name}: {error.cause}"
                raise InputError(cause, self.key, self.case.label) from None
            prices.append(price)
        return prices

    def notes(self) -> list[str]:
        """Caveats on what this offer does and does not measure."""
        notes = option_notes(self.case, self.buyer)
        name = self.name
        side = buyer_words(self.buyer)
        if self.ban:
            notes.append(f"As written, the {side} may not buy {name}.")
        if self.table.force.get(name):
            notes.append(f"What is priced comes on top of the like units in the {side}'s `force`.")
        if self.fill == [name]:
            notes.append(f"The {side}'s fill is {name} alone, so it is weighed against itself.")
        if self.bought_as != name and any(
            re.search(rf",\s*['\"]?{name}['\"]?\s*\)", text)
            for text in self.case.scenario.expressions
        ):
            notes.append(f"Conditions that count {name} by name leave out those that are priced.")
        return notes
