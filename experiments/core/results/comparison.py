"""The result of playing several cases on the same seeds."""

import functools
import itertools
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from experiments.core.results import wording
from experiments.core.results.base import Result
from experiments.core.results.changes import change_words
from experiments.core.results.notes import merged
from experiments.core.results.run import Run
from experiments.core.statistics.intervals import Estimate
from experiments.core.statistics.practices import Measurement
from simcore.messages.errors import InputError

if TYPE_CHECKING:
    from matplotlib.figure import Figure


_WIDEST_HEADINGS = 70  # characters; beyond that, cases go by their order


def _ends_at(level: str, run: Run) -> NDArray[np.float64]:
    return np.asarray(run.games["level"] == level, float)


class Comparison(Result):
    """Several cases played on the same seeds, each compared with the first game by game.

    `cases` holds a `Run` for each case. `differences` and `level_differences` are the changes.
    """

    def __init__(self, cases: list[Run]) -> None:
        if len(engines := list(dict.fromkeys(run.record.engine for run in cases))) > 1:
            raise InputError(f"two engines played these runs: {engines[0]}, and {engines[1]}")
        self._cases = cases
        widened = "The intervals of the differences are widened so that all hold together."
        self.notes = merged({run.label: run.notes for run in cases})
        if self._among > 1:
            self.notes.append(widened)

    @property
    def cases(self) -> list[Run]:
        return self._cases

    @property
    def _among(self) -> int:
        """The number of differences that are judged at once. Two sides have one between them."""
        sides = len(self.cases[0].leaders)
        return (len(self.cases) - 1) * (sides if sides > 2 else 1)

    @property
    def games(self) -> pd.DataFrame:
        """The games of all the cases, with a `case` column."""
        return self._all_games()

    @property
    def levels(self) -> pd.DataFrame:
        """Each case's `levels`."""
        return pd.concat({run.label: run.levels for run in self.cases}, names=["case"])

    @property
    def score(self) -> pd.DataFrame:
        """Each case's `score`."""
        return pd.concat({run.label: run.score for run in self.cases}, names=["case"])

    def _change(self, run: Run, side: str) -> Measurement:
        return self.cases[0]._change_to(run, side, self._among)

    @functools.cached_property
    def differences(self) -> pd.DataFrame:
        """The change in each side's score in each case, with its 95% interval and a verdict."""
        first, rows = self.cases[0], []
        for run in self.cases[1:]:
            for side in first.sides:
                before, after = first._scores(side), run._scores(side)
                change = self._change(run, side).whole
                verdict = wording.verdict(side, before.mean(), after.mean(), change)
                rows.append((run.label, side, *change, verdict))
        columns = ["case", "side", *Estimate._fields, "verdict"]
        return pd.DataFrame(rows, columns=columns).set_index(["case", "side"])

    @functools.cached_property
    def level_differences(self) -> pd.DataFrame:
        """The change in the share of each level that the first case has too, with its interval."""
        first, rows = self.cases[0], []
        shared = [
            (run, name)
            for run in self.cases[1:]
            for name in first.levels.index.intersection(run.levels.index)
        ]
        for run, name in shared:
            change = first._change_in(run, functools.partial(_ends_at, name), len(shared))
            rows.append((run.label, name, *change.whole))
        columns = ["case", "level", *Estimate._fields]
        return pd.DataFrame(rows, columns=columns).set_index(["case", "level"])

    @property
    def verdict(self) -> str:
        return " ".join(self._verdicts())

    @property
    def tables(self) -> dict[str, pd.DataFrame]:
        return {
            "levels": self.levels,
            "score": self.score,
            "differences": self.differences,
            "level-differences": self.level_differences,
            "events": pd.concat({run.label: run.events for run in self.cases}, names=["case"]),
            "losses": pd.concat({run.label: run.losses for run in self.cases}, names=["case"]),
        }

    def _level_changes(self, label: str) -> dict[str, Estimate]:
        rows = self.level_differences.itertuples()
        return {level: Estimate(*change) for (case, level), *change in rows if case == label}

    def _verdicts(self) -> list[str]:
        """The verdict on each difference.

        With two sides one's gain is the other's loss, so only the first is reported.
        """
        first = self.cases[0]
        shown = first.leaders if first.leaders[2:] else first.sides[:1]
        sentences = []
        for run, side in itertools.product(self.cases[1:], shown):
            change = Estimate(*self.differences.loc[run.label].loc[side, list(Estimate._fields)])
            scores = first._scores(side).mean(), run._scores(side).mean()
            subject = change_words(first.record, run.record, is_labelled=len(self.cases) > 2)
            shifts = wording.shifts(self._level_changes(run.label), change.value)
            effect = wording.effect(side, *scores, change)
            sentences.append(f"{subject} {effect}." + shifts * (side == shown[-1]))
        return sentences

    def to_dict(self) -> dict[str, Any]:
        """What `--json` prints."""
        differences = self.differences.reset_index().to_dict("records")
        for row in differences:
            row.update(self._change(self._by_label()[row["case"]], row["side"]).figures().items())
            changes = self._level_changes(row["case"])
            row["levels"] = [{"name": name} | change._asdict() for name, change in changes.items()]
        cases = [run.to_dict() for run in self.cases]
        closing = {"verdict": self.verdict, "notes": self.notes}
        return {"cases": cases, "differences": differences, **closing}

    def plot(self) -> "Figure":
        """Each case's victory levels, and the differences with their intervals."""
        from experiments.core.results.levels_chart import comparison_chart

        return comparison_chart(self)

    def _change_table(self, label: str) -> str:
        rows = [[f"Change with {label}", "Points", "95% interval"]]
        rows += [[name, *wording.points(e)] for name, e in self._level_changes(label).items()]
        for (case, side), *change, _ in self.differences.itertuples():
            if case == label:
                rows.append([f"Score, {side}", *wording.points(Estimate(*change))])
        return wording.table(rows)

    def _side_by_side(self, title: str, means: "list[pd.Series[float]]") -> str:
        """A table with a column for each case. What cannot happen in one counts as 0."""
        heads = [run.label for run in self.cases]
        if sum(map(len, heads)) > _WIDEST_HEADINGS:
            heads = [f"case {number + 1}" for number in range(len(heads))]
        return wording.means_table(title, pd.concat(means, axis=1, keys=heads).fillna(0))

    def __str__(self) -> str:
        lost = [run.losses["lost"].set_axis(run.losses.index.map(" ".join)) for run in self.cases]
        return self._printed(
            *(run._summary() for run in self.cases),
            *(self._change_table(run.label) for run in self.cases[1:]),
            self._side_by_side("Losses in the mean game", lost),
            self._side_by_side("In the mean game", [run.events["all sides"] for run in self.cases]),
            verdict="\n".join(self._verdicts()),
        )

    def _repr_html_(self) -> str:
        shares = pd.DataFrame({run.label: run.levels["share"] for run in self.cases})
        return wording.page(self._verdicts(), shares, self.notes)
