"""Spends what is left of one budget in given shares. Ties are settled by lot."""

import itertools
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from fractions import Fraction

from simcore.messages.errors import InputError
from simcore.ogre.state.limits import MAX_DRAWS, MAX_UNITS

Counts = tuple[int, ...]  # of each unit, in the order of the shares

TOO_MANY_TIES = f"the ties in `fill` give over {MAX_DRAWS:,} forces; make some shares differ"
_MOST_PERMUTED = 6  # tied units; more are taken in a ring, from a place drawn by lot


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
            after, funds = dict(bought), left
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
        """The same, if the VP left over buy one more unit with a chance of leftover / price."""
        outcomes = []
        for bought, chance in self.outcomes():
            wanted = self._next_units(bought)
            share = self.left(bought) / self.prices[wanted[0]] if wanted else Fraction()
            outcomes.append((bought, chance * (1 - share)))
            for name in wanted if share else ():
                outcomes.append((bought | {name: bought[name] + 1}, chance * share / len(wanted)))
        return outcomes
