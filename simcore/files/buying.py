"""Spends a side's budgets: first on its `force`, then on its `fill`."""

from collections import Counter
from dataclasses import dataclass
from fractions import Fraction

from simcore.errors import InputError, unknown
from simcore.files.schema import SideTable
from simcore.files.unit_types import Pool, UnitType
from simcore.state.limits import MAX_UNITS

VP_PER_POINT: dict[Pool, int] = {"armor": 6, "infantry": 2}


@dataclass(frozen=True)
class Purchase:
    counts: dict[str, int]
    unspent: dict[Pool, float]  # VP, for each budget
    wanted: dict[Pool, str]  # for each budget with a `fill`, the unit that more VP would buy first


def _exact(amount: float) -> Fraction:
    """The decimal that was typed, so that ten units at 0.1 VP cost exactly 1."""
    return Fraction(str(amount))


def _check_names(side: SideTable, units: dict[str, UnitType], key: str) -> None:
    for name in side.may_buy or []:
        if name not in units:
            raise InputError(unknown("unit", name, units), f"{key}.may_buy")
    for table, entries in (("force", side.force), ("fill", side.fill)):
        for name, amount in entries.items():
            where = f"{key}.{table}.{name}"
            if name not in units:
                raise InputError(unknown("unit", name, units), where)
            if amount:
                _check_entry(side, name, units[name], table, where)


def _check_entry(side: SideTable, name: str, unit: UnitType, table: str, key: str) -> None:
    if unit.category == "building":
        raise InputError("a building is not bought: name it under `place`", key)
    if side.may_buy is not None and name not in side.may_buy:
        raise InputError(f"the side may buy only: {', '.join(side.may_buy) or 'nothing'}", key)
    if ((side.budget and unit.vp) or table == "fill") and unit.pool not in side.budget:
        raise InputError(f"it is paid for from an {unit.pool} budget, and the side has none", key)
    if table == "fill" and unit.vp == 0:
        raise InputError("a unit that costs 0 VP cannot fill a budget", key)


def _fill(
    funds: Fraction, weights: dict[str, float], prices: dict[str, Fraction], key: str
) -> tuple[Counter[str], str | None]:
    """Buy one unit at a time: the affordable one furthest below its share, ties in file order.

    Also gives the unit that would be affordable next.
    """
    total = sum(map(_exact, weights.values()))
    short = {name: funds * _exact(weight) / total for name, weight in weights.items()}
    bought: Counter[str] = Counter()
    while affordable := [name for name in weights if prices[name] <= funds]:
        name = max(affordable, key=short.__getitem__)
        bought[name] += 1
        short[name] -= prices[name]
        funds -= prices[name]
        if bought.total() > MAX_UNITS:
            raise InputError(f"it buys too many units: a scenario holds {MAX_UNITS:,}", key)
    return bought, min(weights, key=lambda name: (prices[name], -short[name]), default=None)


def buy(side: SideTable, units: dict[str, UnitType], key: str) -> Purchase:
    """A side with no budget gets its force free."""
    _check_names(side, units, key)
    prices = {name: _exact(unit.vp) for name, unit in units.items()}
    counts = Counter({name: count for name, count in side.force.items() if count})
    if counts.total() > MAX_UNITS:
        raise InputError(f"too many units: a scenario holds {MAX_UNITS:,}", f"{key}.force")
    unspent: dict[Pool, float] = {}
    wanted: dict[Pool, str] = {}
    for pool, points in side.budget.items():
        funds = _exact(points) * VP_PER_POINT[pool]
        cost = sum(prices[name] * n for name, n in counts.items() if units[name].pool == pool)
        if cost > funds:
            cause = f"it costs {float(cost):g} VP, over the {pool} budget of {points:g} points"
            raise InputError(f"{cause} ({float(funds):g} VP)", f"{key}.force")
        weights = {n: w for n, w in side.fill.items() if w and units[n].pool == pool}
        bought, next_unit = _fill(funds - cost, weights, prices, f"{key}.budget.{pool}")
        if next_unit is not None:
            wanted[pool] = next_unit
        counts.update({name: bought[name] for name in weights if bought[name]})
        unspent[pool] = float(funds - cost - sum(prices[name] * n for name, n in bought.items()))
    return Purchase(dict(counts), unspent, wanted)
