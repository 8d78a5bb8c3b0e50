"""The result of playing one case: its games, and the figures that follow from them."""

import functools
import itertools
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from experiments.core.results import wording
from experiments.core.results.base import Result
from experiments.core.results.games import FIRST_MOVES, Games, variables_in
from experiments.core.results.manifest import CaseRecord
from experiments.core.results.values import NamedValues
from experiments.core.statistics import intervals, luck
from experiments.core.statistics.intervals import Estimate
from experiments.core.statistics.practices import (
    Measurement,
    Seat,
    Spread,
    seats_of,
    spread_from,
    spread_of,
)
from simcore.constants.limits import MAX_SIDES
from simcore.loading.cases import rule_set
from simcore.scenario.expressions.columns import FATES, is_luck

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_PLACES = ("first", "second", "third", "fourth")
_BAR = 30  # characters for 100%


class Run(Result):
    """Games of one case. `games` has a row for each; the other tables sum them up."""

    def __init__(self, record: CaseRecord, seed: int, games: pd.DataFrame | Games) -> None:
        self.record, self._rows = record, games if isinstance(games, Games) else Games(games)
        self.label, self.seed, self.count = record.label, seed, self._rows.count
        self.sides = list(record.policies)
        # For each side, the one that it wins with.
        tables = record.scenario.get("sides", {})
        self.teams = {side: tables.get(side, {}).get("ally") or side for side in self.sides}
        self.leaders = [side for side in self.sides if self.teams[side] == side]
        self.even = 1 / len(self.leaders)
        self.policies = {side: seat.name for side, seat in record.policies.items()}
        self.notes = record.notes

    @property
    def cases(self) -> "list[Run]":
        return [self]

    @property
    def games(self) -> pd.DataFrame:
        """A row for each game. A batch's are read from its folder when they are first asked for."""
        return self._named_values.added_to(self._rows.frame)

    @functools.cached_property
    def _named_values(self) -> NamedValues:
        return NamedValues(self.record)

    def _facts(self) -> dict[str, NDArray[Any]]:
        """The stored columns, as expressions read them."""
        return {str(name): column.to_numpy() for name, column in self._rows.frame.items()}

    def _worth(self, side: str) -> NDArray[np.float64]:
        """A side's score at each level: 1 for a win, and a share of a draw. Allies score alike."""
        winners = [level.winner for level in self.record.levels]
        return np.array([self.even if w is None else w == self.teams[side] for w in winners], float)

    @functools.cached_property
    def _moments(self) -> luck.Moments:
        products = np.asarray(self._rows.totals.products)
        return luck.Moments.of_products(products, len(self.record.levels))

    @functools.cached_property
    def _discounts_luck(self) -> bool:
        """Whether there are enough games of each result to tell what luck is worth."""
        by_winner = Counter[str | None]()
        for level in self.record.levels:
            by_winner[level.winner] += self._rows.totals.levels[level.name]
        has_luck = any(map(is_luck, self._rows.columns))
        return has_luck and self.count - max(by_winner.values()) >= luck.LEAST_UPSETS

    def _weights(self, by_level: NDArray[np.float64]) -> NDArray[np.float64]:
        """The weights of the `variables_in` in a figure that the victory level alone decides."""
        return np.pad(by_level, (0, len(self._moments.means) - len(by_level)))

    def _score_weights(self, side: str) -> NDArray[np.float64]:
        worth = self._worth(side)
        return self._moments.without_luck(worth) if self._discounts_luck else self._weights(worth)

    def _scores(self, side: str) -> NDArray[np.float64]:
        """A side's score in each game, less what it owed to luck."""
        weights = self._score_weights(side)
        return np.concatenate([variables @ weights for variables in self._variable_blocks()])

    def _level_numbers(self) -> NDArray[np.int64]:
        return np.concatenate(
            [b["level"].cat.codes.to_numpy() for b in self._rows.blocks(["level"])]
        )

    def _variable_blocks(self) -> Iterator[NDArray[np.float64]]:
        return map(variables_in, self._rows.blocks(["level", *filter(is_luck, self._rows.columns)]))

    @property
    def _seats(self) -> list[Seat]:
        """The sides whose networks come from several practices."""
        seats = self.record.policies.items()
        return seats_of({side: s.learned.practices if s.learned else 0 for side, s in seats})

    @functools.cached_property
    def _deviations_by_practice(self) -> list[NDArray[np.float64]]:
        """For each of `_seats`, by practice, the sums of the `variables_in` less their means."""
        means = self._moments.means
        sums = [np.zeros((seat.practices, len(means))) for seat in self._seats]
        first = 0
        for variables in self._variable_blocks() if sums else ():
            games = np.arange(first, first + len(variables))
            first += len(variables)
            for seat, own in zip(self._seats, sums, strict=True):
                own += np.eye(seat.practices)[seat.practice_in(games)].T @ variables
        games_by_practice = (own[:, : len(self.record.levels)].sum(axis=1) for own in sums)
        return [own - np.outer(n, means) for own, n in zip(sums, games_by_practice, strict=True)]

    def _by_level(self, counts: Mapping[object, int]) -> NDArray[np.int64]:
        return np.array([counts[level.name] for level in self.record.levels], np.int64)

    def _spread(self, weights: NDArray[np.float64]) -> Spread:
        """How the mean of a weighted sum of the `variables_in` varies with practice."""
        effects = [own @ weights * len(own) / self.count for own in self._deviations_by_practice]
        return spread_from(effects, self._moments.variance(weights) / self.count)

    def _measure(self, side: str, among: int = 1) -> Measurement:
        """A side's score, with both its intervals."""
        weights = self._score_weights(side)
        if self._discounts_luck:
            dice = self._moments.score(weights, len(self.record.levels), intervals.z_among(among))
        else:
            counts = self._by_level(self._rows.totals.levels)
            dice = intervals.score(self._worth(side), among, counts)
        return Measurement(dice, self._spread(weights), among)

    def _score(self, side: str, among: int = 1) -> Estimate:
        return self._measure(side, among).whole

    def _change_in(
        self, after: "Run", values: "Callable[[Run], NDArray[np.float64]]", among: int
    ) -> Measurement:
        """The change in some value of each game, from this run to another with the same seed."""
        first, second = values(self), values(after)
        shared = min(len(first), len(second))
        seats = sorted({*self._seats, *after._seats})
        spread = spread_of(second[:shared] - first[:shared], seats)
        return Measurement(intervals.overlapping(first, second, among), spread, among, least=-1.0)

    def _change_to(self, after: "Run", side: str, among: int = 1) -> Measurement:
        """The change in a side's score, from this run to another with the same seed."""
        return self._change_in(after, lambda run: run._scores(side), among)

    @property
    def levels(self) -> pd.DataFrame:
        """Each victory level's winner, count and share, with the share's 95% interval."""
        counts, rows = self._rows.totals.levels, {}
        for level, is_it in zip(self.record.levels, np.eye(len(self.record.levels)), strict=True):
            count = int(counts[level.name])
            share = self._spread(self._weights(is_it)).widen(intervals.share(count, self.count))
            rows[level.name] = (level.winner, count, *share)
        columns = ["winner", "count", "share", "low", "high"]
        return pd.DataFrame(rows.values(), pd.Index(rows, name="level"), columns)

    @property
    def score(self) -> pd.DataFrame:
        """Each side's chance of winning, with draws shared equally, and its 95% interval."""
        estimates = [self._score(side) for side in self.sides]
        return pd.DataFrame(estimates, pd.Index(self.sides, name="side"))

    @property
    def events(self) -> pd.DataFrame:
        """How often each rule was used in the mean game, by side and in total."""
        known = rule_set(self.record.ruleset).events
        names = [name for name in known if f"{self.sides[0]}.{name}" in self._rows.columns]
        means = {side: [self._rows.mean(f"{side}.{n}") for n in names] for side in self.sides}
        events = pd.DataFrame(means, pd.Index(names, name="event"))
        return events.assign(**{"all sides": events.sum(axis=1)})

    @property
    def losses(self) -> pd.DataFrame:
        """By side and type, the units that took part in the mean game, and were lost or captured.

        A unit that became another type counts as that.
        """
        rows = {}
        for side, kind in itertools.product(self.sides, self.record.units):
            fates = {fate: self._rows.mean(f"{side}.{fate}.{kind}") for fate in FATES}
            if fielded := sum(fates.values()):
                rows[side, kind] = fielded, fates["lost"] + fates["captured"]
        index = pd.MultiIndex.from_tuples(rows, names=["side", "unit"])
        return pd.DataFrame(rows.values(), index, ["fielded", "lost"])

    @property
    def turn_order(self) -> pd.DataFrame:
        """By place in the turn, from 1: the score of whichever side had it, and the 95% interval.

        It is empty unless a die picks the side that moves first.
        """
        estimates, sides = [], self.sides
        if openings := self._rows.totals.openings:
            counts = np.concatenate([self._by_level(openings[side]) for side in sides])
            for place in range(len(sides)):
                scores = [self._worth(side) for side in (*sides[place:], *sides[:place])]
                estimate = intervals.score(np.concatenate(scores), counts=counts)
                if self._seats:
                    first = self.games[[side + FIRST_MOVES for side in sides]].to_numpy()
                    values = np.array(scores)[first.argmax(axis=1), self._level_numbers()]
                    estimate = spread_of(values, self._seats).widen(estimate)
                estimates.append(estimate)
        return pd.DataFrame(
            estimates, pd.RangeIndex(1, len(estimates) + 1, name="place"), Estimate._fields
        )

    @property
    def draws(self) -> float:
        """The share of games that no side won."""
        drawn = [level.name for level in self.record.levels if level.winner is None]
        return sum(self._rows.totals.levels[name] for name in drawn) / self.count

    @property
    def options(self) -> dict[str, dict[str, float]]:
        """The share of games in which each side that has a choice of forces took each."""
        return {
            side: {name: self._rows.mean(f"{side}.option.{name}") for name in names}
            for side, names in self.record.options.items()
            if len(names) > 1
        }

    def _choices(self) -> list[str]:
        lines = []
        for side, shares in self.options.items():
            taken = ", ".join(f"{name} {share:.0%}" for name, share in shares.items())
            lines.append(f"The {side}'s option: {taken}.")
        return lines

    @property
    def verdict(self) -> str:
        side = str(self.score["value"].idxmax()) if self.leaders[2:] else self.sides[0]
        score = self._score(side)
        value, interval = wording.percent(score)
        standing = wording.standing(score, self.even)
        return f"The {side} scores {value} (95% interval {interval}), {standing}."

    @property
    def tables(self) -> dict[str, pd.DataFrame]:
        tables = {"levels": self.levels, "score": self.score, "events": self.events}
        return tables | {"losses": self.losses}

    def _ended(self, ending: str) -> int:
        return self._rows.totals.endings[ending]

    def to_dict(self) -> dict[str, Any]:
        """What `--json` prints."""
        figures, order = self.levels.drop(columns="winner").to_dict("records"), self.turn_order
        return {
            "scenario": self.label,
            "games": self.count,
            "seed": self.seed,
            "policies": self.policies,
            "levels": [
                level.model_dump() | row
                for level, row in zip(self.record.levels, figures, strict=True)
            ],
            "score": {side: self._measure(side).figures() for side in self.sides},
            **({"turn_order": order.to_dict("records")} if len(order) else {}),
            "turns": self._rows.mean("turns"),
            "capped": self._ended("capped"),
            "stalled": self._ended("stalled"),
            "events": self.events["all sides"].to_dict(),
            **({"options": self.options} if self.options else {}),
            "verdict": self.verdict,
            "notes": self.notes,
            "cpu_seconds": self.record.cpu_seconds,
        }

    def plot(self) -> "Figure":
        """The share of each victory level, with its interval."""
        from experiments.core.results.levels_chart import run_chart

        return run_chart(self)

    def _players(self) -> str:
        return ", ".join(f"{side} {name}" for side, name in self.policies.items())

    def _heading(self) -> str:
        return f"{self.label}: {self.count:,} games, seed {self.seed}; {self._players()}"

    def _length(self) -> str:
        turns, (low, high) = (
            self._rows.mean("turns"),
            map(self._rows.totals.length_at, (0.05, 0.95)),
        )
        unfinished = f"{self._ended('stalled'):,} stalled, {self._ended('capped'):,} capped"
        return f"Length: {turns:.1f} turns, 90% within {low}-{high}; {unfinished}."

    def _summary(self) -> str:
        rows = [["Victory level", "", "Games", "Share", "95% interval"]]
        for name, _, count, *share in self.levels.itertuples():
            bar = "#" * round(_BAR * share[0])
            rows.append([name, bar.ljust(_BAR), f"{count:,}", *wording.percent(Estimate(*share))])
        for side, *score in self.score.itertuples():
            rows.append([f"Score, {side}", "", "", *wording.percent(Estimate(*score))])
        for place, *score in self.turn_order.head(
            1 if len(self.sides) == 2 else MAX_SIDES
        ).itertuples():
            words = f"Score, moving {_PLACES[place - 1]}"
            rows.append([words, "", "", *wording.percent(Estimate(*score))])
        lines = [self._heading(), "", wording.table(rows, 2), self._length(), *self._choices()]
        if self._discounts_luck:
            lines.append(
                "The scores allow for good and bad dice, so they differ a little from the shares."
            )
        return "\n".join(lines)

    def __str__(self) -> str:
        losses = [
            [f"{side} {kind}", wording.amount(round(fielded, 1)), f"{lost:.1f}"]
            for (side, kind), fielded, lost in self.losses.itertuples()
        ]
        lost = wording.table([["Losses in the mean game", "Fielded", "Lost"], *losses])
        used = wording.means_table("In the mean game", self.events[self.sides])
        return self._printed(self._summary(), lost, used)

    def _repr_html_(self) -> str:
        tables = self.levels, self.score
        return wording.page(self._heading(), self.verdict, *tables, self._length(), self.notes)
