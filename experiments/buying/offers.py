"""The offer that `price` weighs: so many of a unit at some price, in place of some `fill`."""

import re

from experiments.buying.forces import Purse, altered
from experiments.running.cases import whole_number
from experiments.varying.keys import tidy
from simcore.errors import InputError, unknown
from simcore.files.buying import VP_PER_POINT
from simcore.files.case import Case
from simcore.files.unit_types import UnitType
from simcore.files.units import known_units
from simcore.state.limits import MAX_UNITS

_USUAL_SHARE = 0.25  # of the budget
_SCAN = (0, 0.5, 1, 1.5, 2, 3, 5, 8, 16, 32)  # times the listed price


def unit_named(case: Case, name: str) -> UnitType:
    units = known_units(case.scenario)
    if name not in units:
        raise InputError(unknown("unit", name, units), source="--unit")
    return units[name]


def _is_in_use(case: Case, name: str) -> bool:
    scenario = case.scenario
    listed = any(side.fill.get(name) for side in scenario.sides.values())
    return listed or name in case.units or name in (u.based_on for u in scenario.units.values())


class Offer:
    """Making one checks that the side can take it up.

    Where the scenario has the unit already, the offer is of a twin. So only the price of those on
    offer changes, and neither the enemy's force nor the side's own `fill` does.
    """

    def __init__(self, case: Case, side: str, name: str, count: int | None) -> None:
        self.case, self.side, self.name, self.unit = case, side, name, unit_named(case, name)
        self.table, units = case.scenario.sides[side], known_units(case.scenario)
        pool, self.key = self.unit.pool, f"sides.{side}"
        if pool is None or self.unit.category == "building":
            raise InputError(f"{name} is not bought; use balance on its SP", source="--unit")
        self.fill = [n for n, share in self.table.fill.items() if share and units[n].pool == pool]
        if not self.fill:
            cause = f"it has no {pool} budget with a `fill` to weigh {name} against"
            raise InputError(cause, self.key, case.label)
        self.purse: Purse = side, pool
        budget = self.table.budget[pool] * VP_PER_POINT[pool]
        forced = sum(n * units[k].vp for k, n in self.table.force.items() if units[k].pool == pool)
        self.funds, self.scale = budget - forced, self.unit.vp or VP_PER_POINT[pool]
        if self.funds < min(units[name].vp for name in self.fill):
            cause = f"its `force` leaves none of its {pool} budget for `fill`"
            raise InputError(cause, self.key, case.label)
        usual = round(min(_USUAL_SHARE * budget, self.funds / 2) / self.scale) * self.unit.fights
        self.count = whole_number(
            "--count", max(1, usual) if count is None else count, 1, MAX_UNITS
        )
        self.bought_as = f"priced-{name}"[:40].rstrip("-_") if _is_in_use(case, name) else name
        self.prices = self._scan()

    def at(self, price: float) -> Case:
        """The case in which the side takes up the offer at this price. Kills score it too."""
        own = self.case.scenario.units.get(self.name, UnitType())
        twin = own if self.bought_as == self.name else UnitType(based_on=self.name)
        priced = {"vp": float(price)} | ({} if twin is own else {"code": f"{self.unit.code[:7]}*"})
        force = self.table.force | {self.bought_as: self.count}
        may_buy = self.table.may_buy and list(dict.fromkeys([*self.table.may_buy, self.bought_as]))
        units = {self.bought_as: twin.model_copy(update=priced)}
        return altered(self.case, self.side, units, force=force, may_buy=may_buy)

    def _scan(self) -> list[float]:
        """Prices from nothing up to the most that the side can pay and still take the field."""
        most, prices = int(1e4 * self.funds / self.count) / 1e4, list[float]()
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
        notes, name, side = [], self.name, self.side
        if self.table.may_buy is not None and name not in self.table.may_buy:
            notes.append(f"As written, the {side} may not buy {name}.")
        if held := self.table.force.get(name):
            notes.append(f"The {name} that is priced comes on top of the {side}'s own {held}.")
        if self.fill == [name]:
            notes.append(f"The {side}'s fill is {name} alone, so it is weighed against itself.")
        conditions = [self.case.scenario.end, *(level.when for level in self.case.scenario.victory)]
        if self.bought_as != name and any(
            re.search(rf",\s*['\"]?{name}['\"]?\s*\)", text or "") for text in conditions
        ):
            notes.append(f"Conditions that count {name} by name leave out those that are priced.")
        return notes
