"""The result of fitting one side's weights."""

import math
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
import pydantic

from experiments.core.results import wording
from experiments.core.results.run import Run
from experiments.core.results.study import Study, StudyManifest
from experiments.core.statistics import intervals
from experiments.core.statistics.intervals import Estimate
from simcore.core.engine import Player
from simcore.messages import shell

if TYPE_CHECKING:
    from matplotlib.figure import Figure

UNSPOILED = "unspoiled"
BEFORE = "before"
AFTER = "after"
MOST_SHOWN = 12


class TuningRecord(pydantic.BaseModel):
    """What the manifest of `tune` keeps under `study`."""

    side: str
    games: int
    spoil: float | None
    tried: int  # weights
    live: list[str]  # those of them that changed some game
    history: list[tuple[int, float]]
    path: str | None


class Tuning(Study):
    """One side's fitted weights, and its scores in games that the search never saw.

    Attributes:
        side: The side that was tuned.
        gain: Its score after less its score before, game by game, with the 95% interval.
        path: The weights file, if one was saved.
        player: The tuned player, for `policy=`. A loaded result has none.
    """

    player: Player | None = None

    def __init__(self, manifest: StudyManifest, cases: list[Run]) -> None:
        super().__init__(manifest, cases)
        self._record = TuningRecord.model_validate(manifest.study)
        self.side = self._record.side
        self.path = self._record.path
        self._scores = {run.label: run._scores(self.side) for run in cases}
        self.gain = intervals.paired(self._scores[BEFORE], self._scores[AFTER])

    @property
    def score(self) -> pd.DataFrame:
        """The score and its 95% interval: before, after, and unspoiled if it was spoiled."""
        estimates = list(map(intervals.score, self._scores.values()))
        return pd.DataFrame(estimates, pd.Index(self._scores, name="weights"))

    @property
    def regained(self) -> Estimate | None:
        """The share of what spoiling lost that tuning won back, if spoiling clearly lost any."""
        if UNSPOILED not in self._scores:
            return None
        unspoiled, before, after = (self._scores[label] for label in (UNSPOILED, BEFORE, AFTER))
        if (lost := intervals.paired(before, unspoiled)).low <= 0:
            return None
        share = self.gain.value / lost.value
        spread = float(np.std(after - before - share * (unspoiled - before)))
        half = intervals.Z * spread / math.sqrt(len(before)) / lost.value
        return Estimate(share, share - half, share + half)

    @property
    def weights(self) -> pd.DataFrame:
        """The weights that were fitted, those that moved most first. From 0 there is no factor."""
        values = {run.label: run.record.policies[self.side].weights for run in self.cases}
        table = pd.DataFrame(values).loc[self._record.live].rename_axis("weight")
        table["factor"] = table[AFTER] / table[BEFORE].where(table[BEFORE] > 0)
        low = table[[BEFORE, AFTER]].min(axis=1)
        high = table[[BEFORE, AFTER]].max(axis=1)
        return table.iloc[np.argsort((low / high).fillna(1).to_numpy(), kind="stable")]

    @property
    def history(self) -> pd.DataFrame:
        """A row for each generation: the games so far, and the mean score of its candidates."""
        table = pd.DataFrame(self._record.history, columns=["games", "score"])
        return table.rename_axis("generation")

    @property
    def tables(self) -> dict[str, pd.DataFrame]:
        return {"score": self.score, "weights": self.weights, "history": self.history}

    def _finding(self) -> str:
        if not self._record.live:
            return f"No weight changed any game that was tried, so the {self.side} is as it was."
        before, after = (f"{self._scores[label].mean():.1%}" for label in (BEFORE, AFTER))
        gain, interval = wording.points(self.gain)
        figures = f"{gain} points, 95% interval {interval}"
        change = f"the {self.side}'s score from {before} to {after} ({figures})"
        if self.gain.low > 0:
            return f"Tuning raises {change}."
        if self.gain.high < 0:
            return f"Tuning lowers {change}. Keep the old weights, or search for longer."
        return f"The gain is not significant: tuning takes {change}."

    @property
    def verdict(self) -> str:
        if UNSPOILED not in self._scores:
            return self._finding()
        control = f"{self._finding()} Unspoiled it scores {self._scores[UNSPOILED].mean():.1%}"
        if self.regained is None:
            return f"{control}, so spoiling cost nothing that these games can show."
        share, low, high = self.regained
        return f"{control}, so it regained {share:.0%} of the loss ({low:.0%} to {high:.0%})."

    def _figures(self) -> dict[str, Any]:
        weights = self.weights.drop(columns="factor").reset_index()
        return {
            "side": self.side,
            "policies": self.cases[0].policies,
            "search_games": self._record.games,
            "spoil": self._record.spoil,
            "score": self.score.to_dict("index"),
            "gain": self.gain._asdict(),
            "significant": self.gain.low > 0,
            "regained": self.regained and self.regained._asdict(),
            "weights": weights.to_dict("records"),
            "path": self.path,
        }

    def plot(self) -> "Figure":
        """The course of the search, the confirmed scores, and the weights that moved most."""
        from experiments.tuning.chart import tuning_chart

        return tuning_chart(self)

    def _heading(self) -> str:
        return f"{self.label}: tuning the {self.side}, seed {self.seed}; {self.cases[0]._players()}"

    def _method(self) -> str:
        record = self._record
        spoiled = f", spoiled with sigma {record.spoil:g}," if record.spoil else ""
        return (
            f"The search played {record.games:,} games. Of {record.tried:,} weights{spoiled} it "
            f"fitted the {len(record.live):,} that changed a game."
        )

    def _usage(self) -> list[str]:
        """Advice on the saved weights, which recommends them only if they beat the given ones."""
        if self.path is None:
            return []
        given = self._scores.get(UNSPOILED, self._scores[BEFORE])
        if intervals.paired(given, self._scores[AFTER]).low <= 0:
            return [f"Keep the given weights: those saved in {self.path} are not clearly better."]
        option = shell.quote(f"{self.side}={self.cases[-1].policies[self.side]}")
        return [f"Play these weights with --policy {option}"]

    def __str__(self) -> str:
        scores = [[f"In {self.manifest.games:,} fresh games", "Score", "95% interval"]]
        scores += [[name, *wording.percent(Estimate(*s))] for name, *s in self.score.itertuples()]
        scores.append(["Gain, in points", *wording.points(self.gain)])
        moved = self.weights.head(MOST_SHOWN)
        weights = [["Moved most", *map(str.capitalize, moved.columns)]]
        for name, *values, factor in moved.itertuples():
            times = "" if math.isnan(factor) else f"{factor:.3g}"
            weights.append([name, *(f"{value:.4g}" for value in values), times])
        parts = [f"{self._heading()}\n{self._method()}", wording.table(scores)]
        if len(moved):
            parts.append(wording.table(weights))
        parts.append(wording.bullets("Notes", self.notes))
        parts.append(wording.bullets("Verdict", [self.verdict, *self._usage()]))
        return "\n\n".join(parts)

    def _repr_html_(self) -> str:
        tables = self.score, self._method(), self.weights.head(MOST_SHOWN)
        return wording.page(self._heading(), self.verdict, *tables, self.notes + self._usage())
