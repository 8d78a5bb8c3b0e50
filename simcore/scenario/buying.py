"""Spends a side's budgets: on its `force`, then on its `fill`. A tie or a `mix` goes by lot."""

import dataclasses
import itertools
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import TypeVar

from simcore.constants.limits import MAX_DRAWS, MAX_UNITS
from simcore.messages.errors import InputError, unknown
from simcore.scenario.pools import check_pools, exact, exchanges, pool_of, priced, vp_per_point
from simcore.scenario.schema import Buyer
from simcore.scenario.units.cards import Pool, UnitCard

Counts = tuple[int, ...]  # of each unit, in the order of the shares

TOO_MANY_TIES = f"the ties in `fill` give over {MAX_DRAWS:,} forces; make some shares differ"
_MOST_PERMUTED = 6  # tied units; more are taken in a ring, from a place drawn by lot

Key = TypeVar("Key")


@dataclass(frozen=True)
class Fill:
    """Buys one unit at a time: the affordable one that is furthest below its share."""

    funds: Fraction
    shares: Mapping[str, Fraction]  # of the funds, in VP
    prices: Mapping[str, Fraction]
    room: Mapping[str, int]  # what the caps leave
    key: str

    def left(self, bought: Mapping[str, int]) -> Fraction:
        """The VP that a purchase leaves unspent."""
        return self.funds - sum(self.prices[name] * count for name, count in bought.items())

    def _shortfall(self, bought: Mapping[str, int]) -> dict[str, Fraction]:
        """For each unit that no cap bars, the VP by which it is below its share."""
        return {
            name: share - self.prices[name] * bought[name]
            for name, share in self.shares.items()
            if name not in self.room or bought[name] < self.room[name]
        }

    def _next_units(self, bought: Mapping[str, int]) -> list[str]:
        """The units that more VP would buy first. Several are tied."""
        ranks = {name: (self.prices[name], -vp) for name, vp in self._shortfall(bought).items()}
        return [name for name, rank in ranks.items() if rank == min(ranks.values())]

    def _tied(self, bought: Mapping[str, int]) -> list[str]:
        """The affordable units that are furthest below their shares."""
        left = self.left(bought)
        short = {n: vp for n, vp in self._shortfall(bought).items() if self.prices[n] <= left}
        most = max(short.values(), default=None)
        return [name for name, vp in short.items() if vp == most]

    def _orders(self, tied: list[str], left: Fraction) -> list[tuple[str, ...]]:
        """The equally likely orders in which tied units are offered."""
        if sum(self.prices[name] for name in tied) <= left:
            return [tuple(tied)]
        if len(tied) <= _MOST_PERMUTED:
            return list(itertools.permutations(tied))
        return [(*tied[start:], *tied[:start]) for start in range(len(tied))]

    def _steps(self, bought: dict[str, int], tied: list[str]) -> Iterator[tuple[Counts, Fraction]]:
        """What may have been bought once each tied unit has been offered, with its chance."""
        left = self.left(bought)
        orders = self._orders(tied, left)
        for order in orders:
            after = dict(bought)
            funds = left
            for name in order:
                if self.prices[name] <= funds:
                    after[name] += 1
                    funds -= self.prices[name]
            yield tuple(after.values()), Fraction(1, len(orders))

    def _check_size(self, outcomes: Mapping[Counts, Fraction]) -> None:
        if any(sum(counts) > MAX_UNITS for counts in outcomes):
            raise InputError(f"it buys too many units: a scenario holds {MAX_UNITS:,}", self.key)
        if len(outcomes) > MAX_DRAWS:
            raise InputError(TOO_MANY_TIES, self.key)

    def outcomes(self) -> list[tuple[dict[str, int], Fraction]]:
        """Each purchase that the lot can give, with its chance."""
        unfinished = {(0,) * len(self.shares): Fraction(1)}
        finished: dict[Counts, Fraction] = defaultdict(Fraction)
        while unfinished:
            following: dict[Counts, Fraction] = defaultdict(Fraction)
            for counts, chance in unfinished.items():
                bought = dict(zip(self.shares, counts, strict=True))
                if tied := self._tied(bought):
                    for after, share in self._steps(bought, tied):
                        following[after] += chance * share
                else:
                    finished[counts] += chance
            self._check_size(following)
            unfinished = following
        return [
            (dict(zip(self.shares, counts, strict=True)), finished[counts])
            for counts in sorted(finished, reverse=True)
        ]

    def rounded_outcomes(self) -> list[tuple[dict[str, int], Fraction]]:
        """The outcomes, if the VP left buy one more unit with a chance of leftover / price."""
        outcomes = []
        for bought, chance in self.outcomes():
            wanted = self._next_units(bought)
            share = self.left(bought) / self.prices[wanted[0]] if wanted else Fraction()
            outcomes.append((bought, chance * (1 - share)))
            if not share:
                continue
            for name in wanted:
                outcomes.append((bought | {name: bought[name] + 1}, chance * share / len(wanted)))
        return outcomes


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
        """The purchase with only these draws."""
        kept = [self.draws[number] for number in numbers]
        total = sum(draw.chance for draw in kept)
        draws = (dataclasses.replace(draw, chance=draw.chance / total) for draw in kept)
        return Purchase(tuple(draws), self.kinds)


def ban_on(side: Buyer, name: str, unit: UnitCard) -> str | None:
    """Why a unit may not be bought, if it may not."""
    if side.may_buy is not None and name not in side.may_buy:
        return f"the side may buy only: {', '.join(side.may_buy) or 'nothing'}"
    for pool, text in side.only.items():
        if pool_of(side, name, unit) == pool and not unit.passes(text, name):
            return f"the side may buy only {pool} with: {text}"
    return None


def _check_names(side: Buyer, units: Mapping[str, UnitCard], key: str) -> None:
    for name in side.may_buy or []:
        if name not in units:
            raise InputError(unknown("unit", name, units), f"{key}.may_buy")
    for pool, text in side.only.items():
        type(next(iter(units.values()))).check_filter(text, units, f"{key}.only.{pool}")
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
    """The VP of each budget after the `force`, which may draw on another by `exchange`."""
    costs = {
        pool: sum(exact(units[k].vp) * n for k, n in side.force.items() if units[k].pool == pool)
        for pool in side.budget
    }
    left = {
        pool: exact(n) * vp_per_point(side, pool) - costs[pool] for pool, n in side.budget.items()
    }
    for pool, exchange in exchanges(side).items():
        if (lacking := -left.get(pool, Fraction())) > 0:
            left[exchange.source] -= lacking * exchange.cost
            left[pool] = Fraction()
    for pool, points in side.budget.items():
        if left[pool] < 0:
            funds = points * float(vp_per_point(side, pool))
            cost = funds - float(left[pool])
            cause = f"it costs {cost:g} VP, over the {pool} budget of {points:g} points"
            raise InputError(f"{cause} ({funds:g} VP)", f"{key}.force")
    return left


def _fills(side: Buyer, units: Mapping[str, UnitCard], key: str) -> dict[Pool, Fill]:
    room = {name: most - side.force.get(name, 0) for name, most in side.caps.items()}
    for name, left in room.items():
        if left < 0:
            raise InputError(f"the side may buy at most {side.caps[name]}", f"{key}.force.{name}")
    fills = {}
    for pool, funds in sorted(_funds_left(side, units, key).items()):
        names = [name for name, unit in units.items() if side.fill.get(name) and unit.pool == pool]
        total = sum(exact(side.fill[name]) for name in names)
        shares = {name: funds * exact(side.fill[name]) / total for name in names}
        prices = {name: exact(units[name].vp) for name in names}
        fills[pool] = Fill(funds, shares, prices, room, f"{key}.budget.{pool}")
    return fills


def _mixed(side: Buyer, units: Mapping[str, UnitCard], key: str) -> Purchase:
    """The draws of every `fill` in a `mix`, each at its chance."""
    if any(side.fill.values()):
        raise InputError("give `fill` or `mix`, not both", f"{key}.mix")
    whole = sum(exact(entry.chance) for entry in side.mix)
    draws: dict[str, Draw] = {}
    for number, entry in enumerate(side.mix, 1):
        try:
            purchase = buy(side.model_copy(update={"fill": entry.fill, "mix": []}), units, key)
        except InputError as error:
            if not error.key.startswith(f"{key}.fill"):
                raise
            raise InputError(f"in its entry {number}: {error.cause}", f"{key}.mix") from None
        for draw in purchase.draws:
            same = draws.get(name := repr(draw.counts))
            chance = draw.chance * exact(entry.chance) / whole + (same.chance if same else 0)
            draws[name] = dataclasses.replace(draw, chance=chance)
    if len(draws) > MAX_DRAWS:
        raise InputError(TOO_MANY_TIES, f"{key}.mix")
    kinds = tuple(name for name in units if side.force.get(name) or side.shares.get(name))
    return Purchase(tuple(draws[name] for name in sorted(draws)), kinds)


def buy(side: Buyer, units: Mapping[str, UnitCard], key: str) -> Purchase:
    """What a buyer's budgets buy.

    A side with no budget gets its force free. The order of `units` is the standard one.
    """
    if side.mix:
        return _mixed(side, units, key)
    check_pools(side, units, key)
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
