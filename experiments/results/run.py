"""The result of playing one case."""

from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from experiments.results import intervals, wording
from experiments.results.base import Result
from experiments.results.intervals import Estimate
from experiments.results.manifest import CaseRecord
from simcore.rule_sets import rule_set
from simcore.state.limits import MAX_SIDES

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_PLACES = ("first", "second", "third", "fourth")
_BAR = 30  # characters for 100%


class Run(Result):
    """Games of one case. `games` has a row for each; the other tables sum them up."""

    def __init__(self, record: CaseRecord, seed: int, games: pd.DataFrame) -> None:
        self.record = record
        self.label, self.seed, self.games = record.label, seed, games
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

    def _scores(self, side: str) -> NDArray[np.float64]:
        """A side's score in each game: 1 for a win, and a share of a draw. Allies score alike."""
        winners = [level.winner for level in self.record.levels]
        worth = [self.even if name is None else name == self.teams[side] for name in winners]
        return np.array(worth, np.float64)[self.games["level"].cat.codes.to_numpy()]

    @property
    def levels(self) -> pd.DataFrame:
        """By victory level: winner, count, share, and the share's 95% interval."""
        counts, rows = self.games["level"].value_counts(), {}
        for level in self.record.levels:
            count = int(counts[level.name])
            rows[level.name] = (level.winner, count, *intervals.share(count, len(self.games)))
        columns = ["winner", "count", "share", "low", "high"]
        return pd.DataFrame(rows.values(), pd.Index(rows, name="level"), columns)

    @property
    def score(self) -> pd.DataFrame:
        """By side: its share of wins, with draws shared equally, and the 95% interval."""
        estimates = [intervals.score(self._scores(side)) for side in self.sides]
        return pd.DataFrame(estimates, pd.Index(self.sides, name="side"))

    @property
    def events(self) -> pd.DataFrame:
        """How often each rule was used in the mean game, by side and in total."""
        known = rule_set(self.record.ruleset).events
        names = [name for name in known if f"{self.sides[0]}.{name}" in self.games]
        means = {side: [self.games[f"{side}.{n}"].mean() for n in names] for side in self.sides}
        events = pd.DataFrame(means, pd.Index(names, name="event"))
        return events.assign(**{"all sides": events.sum(axis=1)})

    @property
    def turn_order(self) -> pd.DataFrame:
        """By place in the turn, from 1: the score of whichever side had it, and the 95% interval.

        It is empty unless a die picks the side that moves first.
        """
        estimates = []
        if f"{self.sides[0]}.first_moves" in self.games:
            first = self.games[[f"{side}.first_moves" for side in self.sides]].to_numpy().argmax(1)
            scores, games = (
                np.array([self._scores(side) for side in self.sides]),
                np.arange(len(first)),
            )
            places = ((first + place) % len(self.sides) for place in range(len(self.sides)))
            estimates = [intervals.score(scores[sides, games]) for sides in places]
        return pd.DataFrame(
            estimates, pd.RangeIndex(1, len(estimates) + 1, name="place"), Estimate._fields
        )

    @property
    def draws(self) -> float:
        """The share of games that no side won."""
        drawn = [level.name for level in self.record.levels if level.winner is None]
        return float(self.games["level"].isin(drawn).mean())

    @property
    def options(self) -> dict[str, dict[str, float]]:
        """For each side that has a choice of forces, the share of games in which it took each."""
        return {
            side: {name: float(self.games[f"{side}.option.{name}"].mean()) for name in names}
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
        score = intervals.score(self._scores(side))
        value, interval = wording.percent(score)
        standing = wording.standing(score, self.even)
        return f"The {side} scores {value} (95% interval {interval}), {standing}."

    @property
    def tables(self) -> dict[str, pd.DataFrame]:
        return {"levels": self.levels, "score": self.score, "events": self.events}

    def _ended(self, ending: str) -> int:
        return int((self.games["ending"] == ending).sum())

    def to_dict(self) -> dict[str, Any]:
        """What `--json` prints."""
        figures, order = self.levels.drop(columns="winner").to_dict("records"), self.turn_order
        return {
            "scenario": self.label,
            "games": len(self.games),
            "seed": self.seed,
            "policies": self.policies,
            "levels": [
                level.model_dump() | row
                for level, row in zip(self.record.levels, figures, strict=True)
            ],
            "score": self.score.to_dict("index"),
            **({"turn_order": order.to_dict("records")} if len(order) else {}),
            "turns": float(self.games["turns"].mean()),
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
        from experiments.charts.levels import run_chart

        return run_chart(self)

    def _players(self) -> str:
        return ", ".join(f"{side} {name}" for side, name in self.policies.items())

    def _heading(self) -> str:
        return f"{self.label}: {len(self.games):,} games, seed {self.seed}; {self._players()}"

    def _length(self) -> str:
        turns = self.games["turns"]
        low, high = turns.quantile([0.05, 0.95], interpolation="nearest")
        unfinished = f"{self._ended('stalled'):,} stalled, {self._ended('capped'):,} capped"
        return f"Length: {turns.mean():.1f} turns, 90% within {low}-{high}; {unfinished}."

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
        return "\n".join(lines)

    def __str__(self) -> str:
        events = self.events[self.sides]
        rows = [[name, *(f"{mean:.2f}" for mean in means)] for name, *means in events.itertuples()]
        used = wording.table([["In the mean game", *self.sides], *rows])
        return "\n\n".join([self._summary(), used, *self._closing()])

    def _repr_html_(self) -> str:
        tables = self.levels, self.score
        return wording.page(self._heading(), self.verdict, *tables, self._length(), self.notes)
