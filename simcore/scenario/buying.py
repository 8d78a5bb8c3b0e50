"""Spends a side's budgets: first on its `force`, then on its `fill`."""

import dataclasses
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import TypeVar

from simcore.messages.errors import InputError, unknown
from simcore.ogre.state.limits import MAX_DRAWS, MAX_UNITS
from simcore.scenario.cards import Pool, UnitCard
from simcore.scenario.filling import TOO_MANY_TIES, Fill
from simcore.scenario.filters import check_filter, passes
from simcore.scenario.schema import Buyer
from simcore.scenario.unit_types import UnitType

Key = TypeVar("Key")

VP_PER_POINT: dict[Pool, int] = {"armor": 6, "infantry": 2}

_OTHER: dict[Pool, Pool] = {"armor": "infantry", "infantry": "armor"}


@dataclass(frozen=True)
class Draw:
    """One force that a buyer may field."""

    counts: dict[str, int]  # without those that are free
    unspent: dict[Pool, float]  # VP, for each budget
    chance: Fraction


def mean_of(tables: Sequence[Mapping[Key, float]], chances: Sequence[Fraction]) -> dict[Key, float]:
    """The mean of each entry over some draws. A whole number is an int."""
    means: dict[Key, Fraction] = defaultdict(Fraction)
    for table, chance in zip(tables, chances, strict=True):
        for key, amount in table.items():
            means[key] += chance * Fraction(amount)
    return {key: int(mean) if mean.denominator == 1 else float(mean) for key, mean in means.items()}


@dataclass(frozen=True)
class Purchase:
    """What a buyer buys. Where `fill` has a tie it has several draws, and each game takes one."""

    draws: tuple[Draw, ...]
    kinds: tuple[str, ...]  # in the standard order

    @property
    def chances(self) -> list[Fraction]:
        return [draw.chance for draw in self.draws]

    @property
    def counts(self) -> dict[str, float]:
        """The mean force, without the units that are free."""
        means = mean_of([draw.counts for draw in self.draws], self.chances)
        return {kind: means[kind] for kind in self.kinds if kind in means}

    @property
    def likeliest(self) -> dict[str, int]:
        """The force of the likeliest draw, or of the first among equals."""
        return max(self.draws, key=lambda draw: draw.chance).counts

    @property
    def unspent(self) -> dict[Pool, float]:
        """The mean VP left of each budget."""
        means = mean_of([draw.unspent for draw in self.draws], self.chances)
        return {pool: float(left) for pool, left in means.items()}

    def among(self, numbers: Sequence[int]) -> "Purchase":
        """With only these draws."""
        kept = [self.draws[number] for number in numbers]
        total = sum(draw.chance for draw in kept)
        draws = (dataclasses.replace(draw, chance=draw.chance / total) for draw in kept)
        return Purchase(tuple(draws), self.kinds)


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


def _fills(side: Buyer, units: Mapping[str, UnitCard], key: str) -> dict[Pool, Fill]:
    room = {name: most - side.force.get(name, 0) for name, most in side.caps.items()}
    for name in (name for name, left in room.items() if left < 0):
        raise InputError(f"the side may buy at most {side.caps[name]}", f"{key}.force.{name}")
    fills = {}
    for pool, funds in sorted(_funds_left(side, units, key).items()):
        names = [name for name, unit in units.items() if side.fill.get(name) and unit.pool == pool]
        total = sum(_exact(side.fill[name]) for name in names)
        shares = {name: funds * _exact(side.fill[name]) / total for name in names}
        prices = {name: _exact(units[name].vp) for name in names}
        fills[pool] = Fill(funds, shares, prices, room, f"{key}.budget.{pool}")
    return fills


def buy(side: Buyer, units: Mapping[str, UnitCard], key: str) -> Purchase:
    """A side with no budget gets its force free. The order of `units` is the standard one."""
    _check_names(side, units, key)
    for table, counts in (("force", side.force), ("free", side.free)):
        if sum(counts.values()) > MAX_UNITS:
            raise InputError(f"too many units: a scenario holds {MAX_UNITS:,}", f"{key}.{table}")
    kinds = tuple(name for name in units if side.force.get(name) or side.fill.get(name))
    draws = [Draw({k: side.force[k] for k in kinds if side.force.get(k)}, {}, Fraction(1))]
    for pool, fill in _fills(side, priced(side, units), key).items():
        outcomes = fill.rounded_outcomes() if side.rounds(pool) else fill.outcomes()
        if len(draws) * len(outcomes) > MAX_DRAWS:
            raise InputError(TOO_MANY_TIES, f"{key}.fill")
        draws = [
            Draw(
                {k: n for k in kinds if (n := draw.counts.get(k, 0) + bought.get(k, 0))},
                draw.unspent | {pool: float(fill.left(bought))},
                draw.chance * chance,
            )
            for draw in draws
            for bought, chance in outcomes
        ]
    return Purchase(tuple(draws), kinds)
