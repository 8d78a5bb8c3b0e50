"""One run: its rows, the totals that follow from them, and its figures.

A batch's rows may not fit in memory, so all that sums them up reads them block by block.
"""

import functools
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from experiments.core.results import wording
from experiments.core.results.base import Result
from experiments.core.results.manifest import CaseRecord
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
from simcore.scenario.expressions.columns import is_luck

ENDINGS = ["finished", "stalled", "capped"]
WORDS = ("case", "level", "ending")  # every other column holds whole numbers

_FIRST_MOVES = ".first_moves"
_BLOCK = 100_000  # games


def _counts(column: "pd.Series[int] | pd.Series[str]") -> dict[object, int]:
    return dict(column.value_counts(sort=False).items())


def _variables(block: pd.DataFrame) -> NDArray[np.float64]:
    """For each game, a flag for each victory level and then its luck."""
    levels = block["level"].cat
    own_luck = block[[name for name in block.columns if is_luck(name)]].to_numpy(np.int64)
    return luck.variables_of(levels.codes.to_numpy(), len(levels.categories), own_luck)


@dataclass
class Totals:
    """Counts and sums over the games of a run."""

    levels: Counter[object] = field(default_factory=Counter)
    endings: Counter[object] = field(default_factory=Counter)
    lengths: Counter[object] = field(default_factory=Counter)  # games, by their turns
    sums: Counter[str] = field(default_factory=Counter)  # by column
    nonzero: Counter[str] = field(default_factory=Counter)  # games, by column
    # By the side that a die let move first, the games of each level.
    openings: dict[str, Counter[object]] = field(default_factory=dict)
    products: NDArray[np.float64] | float = 0.0  # of each two of the `_variables`

    def add(self, block: pd.DataFrame) -> None:
        """Count some more games."""
        variables = _variables(block)
        self.products = self.products + variables.T @ variables
        self.levels.update(_counts(block["level"]))
        self.endings.update(_counts(block["ending"]))
        self.lengths.update(_counts(block["turns"]))
        for name in block.columns.difference(list(WORDS)):
            column = block[name].to_numpy()
            self.sums[name] += int(column.sum(dtype=np.int64))
            self.nonzero[name] += int(np.count_nonzero(column))
            if name.endswith(_FIRST_MOVES) and name.count(".") == 1:
                own = self.openings.setdefault(name.removesuffix(_FIRST_MOVES), Counter())
                own.update(_counts(block["level"][column > 0]))

    def length_at(self, share: float) -> int:
        """The turns of the game that lies that far along, from the shortest to the longest."""
        turns: NDArray[np.int64] = np.sort(np.array(list(self.lengths), np.int64))
        so_far = np.cumsum([self.lengths[length] for length in turns.tolist()])
        return int(turns[so_far > round(share * (so_far[-1] - 1))][0])


class Games:
    """The rows of one run, held in memory."""

    def __init__(self, frame: pd.DataFrame) -> None:
        self.frame, self.count, self.columns = frame, len(frame), list(frame.columns)

    def blocks(self, columns: list[str]) -> Iterator[pd.DataFrame]:
        """Some columns of all the games, in blocks that fit in memory."""
        for first in range(0, self.count, _BLOCK):
            yield self.frame.iloc[first : first + _BLOCK][columns]

    def span(self, first: int, end: int) -> pd.DataFrame:
        """The games from `first` up to `end`."""
        return self.frame.iloc[first:end]

    @functools.cached_property
    def totals(self) -> Totals:
        """The counts and sums of all the games."""
        totals = Totals()
        for block in self.blocks(self.columns):
            totals.add(block)
        return totals

    def mean(self, column: str) -> float:
        """The mean of a column."""
        return self.totals.sums[column] / self.count

    def with_any(self, columns: Sequence[str]) -> int:
        """The games in which any of these counts is above 0. Some may not be columns."""
        known = [name for name in columns if name in self.columns]
        blocks = self.blocks(known) if known else ()
        return sum(int(block.to_numpy().any(axis=1).sum()) for block in blocks)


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
        """A batch's are read from its folder when they are first asked for."""
        return self._rows.frame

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
        """The weights of the `_variables` in a figure that the victory level alone decides."""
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
        return map(_variables, self._rows.blocks(["level", *filter(is_luck, self._rows.columns)]))

    @property
    def _seats(self) -> list[Seat]:
        """The sides whose networks come from several practices."""
        seats = self.record.policies.items()
        return seats_of({side: s.learned.practices if s.learned else 0 for side, s in seats})

    @functools.cached_property
    def _deviations_by_practice(self) -> list[NDArray[np.float64]]:
        """For each of `_seats`, by practice, the sums of the `_variables` less their means."""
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
        """How the mean of a weighted sum of the `_variables` varies with practice."""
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
                    first = self.games[[side + _FIRST_MOVES for side in sides]].to_numpy()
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
        return {"levels": self.levels, "score": self.score, "events": self.events}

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
        events = self.events[self.sides]
        rows = [[name, *(f"{mean:.2f}" for mean in means)] for name, *means in events.itertuples()]
        used = wording.table([["In the mean game", *self.sides], *rows])
        return "\n\n".join([self._summary(), used, *self._closing()])

    def _repr_html_(self) -> str:
        tables = self.levels, self.score
        return wording.page(self._heading(), self.verdict, *tables, self._length(), self.notes)
