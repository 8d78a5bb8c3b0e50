"""Spends a side's budgets: first on its `force`, then on its `fill`."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction

from simcore.errors import InputError, unknown
from simcore.files.cards import Pool, UnitCard
from simcore.files.filters import check_filter, passes
from simcore.files.schema import Buyer
from simcore.files.unit_types import UnitType
from simcore.state.limits import MAX_UNITS

VP_PER_POINT: dict[Pool, int] = {"armor": 6, "infantry": 2}

_OTHER: dict[Pool, Pool] = {"armor": "infantry", "infantry": "armor"}


@dataclass(frozen=True)
class Purchase:
    counts: dict[str, int]  # without those that are free
    unspent: dict[Pool, float]  # VP, for each budget
    wanted: dict[Pool, str]  # for each budget with a `fill`, the unit that more VP would buy first


def _exact(amount: float) -> Fraction:
    """The number that was meant, so that ten units at 0.1 VP cost exactly 1, as do three at 1/3."""
    return Fraction(str(amount)).limit_denominator(10**10)


def _rate(side: Buyer, pool: Pool) -> Fraction:
    """The VP of a pool that its `exchange` gives for one VP of the other."""
    return VP_PER_POINT[pool] / (_exact(side.exchange[pool]) * VP_PER_POINT[_OTHER[pool]])


def priced(side: Buyer, units: Mapping[str, UnitCard]) -> Mapping[str, UnitCard]:
    """As this buyer pays for them: by `exchange`, where it has no budget in their own pool."""
    return dict(units) | {
        name: unit.model_copy(
            update={"pool": pool, "vp": float(_exact(unit.vp) * _rate(side, pool))}
        )
        for pool in side.exchange
        for name, unit in units.items()
        if unit.pool == _OTHER[pool] and unit.pool not in side.budget
    }


def ban_on(side: Buyer, name: str, unit: UnitCard) -> str | None:
    """Why a unit may not be bought, if it may not."""
    if side.may_buy is not None and name not in side.may_buy:
        return f"the side may buy only: {', '.join(side.may_buy) or 'nothing'}"
    for pool, text in side.only.items():
        if unit.pool == pool and isinstance(unit, UnitType) and not passes(text, name, unit):
            return f"the side may buy only {pool} with: {text}"
    return None


def _check_names(side: Buyer, units: Mapping[str, UnitCard], key: str) -> None:
    for name in side.may_buy or []:
        if name not in units:
            raise InputError(unknown("unit", name, units), f"{key}.may_buy")
    for pool, text in side.only.items():
        check_filter(text, units, f"{key}.only.{pool}")
    for pool in side.exchange.keys() - side.budget.keys():
        raise InputError(f"the side has no {pool} budget to exchange", f"{key}.exchange.{pool}")
    for table in ("force", "fill", "free", "caps"):
        for name, amount in getattr(side, table).items():
            where = f"{key}.{table}.{name}"
            if name not in units:
                raise InputError(unknown("unit", name, units), where)
            if amount and units[name].category == "building":
                raise InputError("a building is not bought: name it under `place`", where)
            if amount and table in ("force", "fill"):
                if ban := ban_on(side, name, units[name]):
                    raise InputError(ban, where)
                _check_entry(side, priced(side, {name: units[name]})[name], table, where)


def _check_entry(side: Buyer, unit: UnitCard, table: str, key: str) -> None:
    if ((side.budget and unit.vp) or table == "fill") and unit.pool not in side.budget:
        cause = f"it is paid for from an {unit.pool} budget, and the side has none"
        raise InputError(f"{cause}; add one, or an `exchange`, or list it under `free`", key)
    if table == "fill" and unit.vp == 0:
        raise InputError("a unit that costs 0 VP cannot fill a budget", key)


def _fill(
    funds: Fraction,
    weights: dict[str, float],
    prices: dict[str, Fraction],
    room: dict[str, int],
    key: str,
) -> tuple[Counter[str], str | None]:
    """Buy one unit at a time: the affordable one furthest below its share, ties in file order.

    Also gives the unit that would be affordable next. `room` is what the caps leave.
    """
    total = sum(map(_exact, weights.values()))
    short = {name: funds * _exact(weight) / total for name, weight in weights.items()}
    bought: Counter[str] = Counter()
    while True:
        uncapped = [name for name in weights if name not in room or bought[name] < room[name]]
        if not (affordable := [name for name in uncapped if prices[name] <= funds]):
            return bought, min(uncapped, key=lambda n: (prices[n], -short[n]), default=None)
        name = max(affordable, key=short.__getitem__)
        bought[name] += 1
        short[name] -= prices[name]
        funds -= prices[name]
        if bought.total() > MAX_UNITS:
            raise InputError(f"it buys too many units: a scenario holds {MAX_UNITS:,}", key)


def _funds_left(side: Buyer, units: Mapping[str, UnitCard], key: str) -> dict[Pool, Fraction]:
    """After the `force`. What one budget lacks for it may come from the other, by `exchange`."""
    costs = {
        pool: sum(_exact(units[k].vp) * n for k, n in side.force.items() if units[k].pool == pool)
        for pool in side.budget
    }
    left = {pool: _exact(n) * VP_PER_POINT[pool] - costs[pool] for pool, n in side.budget.items()}
    for pool in side.exchange:
        if (lacking := -left.get(_OTHER[pool], Fraction())) > 0:
            left[pool], left[_OTHER[pool]] = left[pool] - lacking * _rate(side, pool), Fraction()
    for pool, points in side.budget.items():
        if left[pool] < 0:
            funds = points * VP_PER_POINT[pool]
            cost = funds - float(left[pool])
            cause = f"it costs {cost:g} VP, over the {pool} budget of {points:g} points"
            raise InputError(f"{cause} ({funds:g} VP)", f"{key}.force")
    return left


def buy(side: Buyer, units: Mapping[str, UnitCard], key: str) -> Purchase:
    """A side with no budget gets its force free."""
    _check_names(side, units, key)
    units = priced(side, units)
    prices = {name: _exact(units[name].vp) for name in side.fill}
    counts = Counter({name: count for name, count in side.force.items() if count})
    for table, total in (("force", counts.total()), ("free", sum(side.free.values()))):
        if total > MAX_UNITS:
            raise InputError(f"too many units: a scenario holds {MAX_UNITS:,}", f"{key}.{table}")
    room = {name: most - counts[name] for name, most in side.caps.items()}
    for name in (name for name, left in room.items() if left < 0):
        raise InputError(f"the side may buy at most {side.caps[name]}", f"{key}.force.{name}")
    unspent: dict[Pool, float] = {}
    wanted: dict[Pool, str] = {}
    for pool, funds in _funds_left(side, units, key).items():
        weights = {n: w for n, w in side.fill.items() if w and units[n].pool == pool}
        bought, next_unit = _fill(funds, weights, prices, room, f"{key}.budget.{pool}")
        if next_unit is not None:
            wanted[pool] = next_unit
        counts.update({name: bought[name] for name in weights if bought[name]})
        unspent[pool] = float(funds - sum(prices[name] * n for name, n in bought.items()))
    return Purchase(dict(counts), unspent, wanted)
