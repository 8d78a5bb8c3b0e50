"""The result of playing a case at many values of its keys."""

import itertools
import math
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
import pydantic

from experiments.core.results import wording
from experiments.core.results.changes import key_words, value_words
from experiments.core.results.run import Run
from experiments.core.results.study import Study, StudyManifest
from experiments.core.statistics.intervals import Estimate
from simcore.scenario.files.toml_text import inline_value

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_COLUMNS = (*Estimate._fields, "draws")


class SweepRecord(pydantic.BaseModel):
    """What the manifest of `sweep` keeps under `study`."""

    side: str
    keys: dict[str, list[Any]]  # the runs take every combination, the last key's changing fastest


def as_row_label(value: Any) -> Any:
    """A key's value as the label of a row, for which a list or a table must be text."""
    return inline_value(value) if isinstance(value, list | dict) else value


class Sweep(Study):
    """A case played at every combination of some keys' values.

    Attributes:
        side: The side whose scores are given.
        keys: Each key's values, by its path.
        score: A row for each combination: the score, its 95% interval and the share of draws.
        cases: A run for each combination, the last key's value changing fastest.
    """

    from_games_alone = True

    def __init__(self, manifest: StudyManifest, cases: list[Run]) -> None:
        super().__init__(manifest, cases)
        record = SweepRecord.model_validate(manifest.study)
        self.side = record.side
        self.keys = record.keys
        cells = list(
            itertools.product(*(map(as_row_label, values) for values in self.keys.values()))
        )
        index: pd.Index = pd.MultiIndex.from_tuples(cells, names=list(self.keys))
        rows = [(*run._score(self.side), run.draws) for run in cases]
        if index.nlevels == 1:
            index = index.get_level_values(0)
        self.score = pd.DataFrame(rows, index, list(_COLUMNS))

    @property
    def levels(self) -> pd.DataFrame:
        """A row for each combination, with the share of each victory level."""
        shares = pd.DataFrame([run.levels["share"] for run in self.cases]).fillna(0.0)
        return shares.set_axis(self.score.index)

    @property
    def forces(self) -> pd.DataFrame:
        """A row for each combination, with what each side fields."""
        rows = [{side: run.record.force_words(side) for side in run.sides} for run in self.cases]
        return pd.DataFrame(rows, self.score.index)

    @property
    def tables(self) -> dict[str, pd.DataFrame]:
        return {"score": self.score, "levels": self.levels, "forces": self.forces}

    def _cell(self, run: Run) -> str:
        """A run's values in words, as in "the defender's armor budget is 8"."""
        cell = list(itertools.product(*self.keys.values()))[self.cases.index(run)]
        pairs = zip(self.keys, cell, strict=True)
        return " and ".join(f"{key_words(path)} is {value_words(value)}" for path, value in pairs)

    def _spread(self, least: Run, most: Run) -> str:
        """The score's range in words. The test allows for the two being picked from all pairs."""
        pairs = math.comb(len(self.cases), 2)
        change = least._change_to(most, self.side, pairs).whole
        low, high = (f"{run._scores(self.side).mean():.1%}" for run in (least, most))
        if not change.excludes_zero:
            return f"The {self.side}'s score stays from {low} to {high}, as chance alone could."
        return (
            f"The {self.side}'s score runs from {low} when {self._cell(least)}, to {high} when "
            f"{self._cell(most)}."
        )

    def _featured(self) -> list[Run]:
        """The runs whose scores are the nearest to even, the lowest and the highest."""
        scores = self.score["value"].to_numpy()
        ranks = abs(scores - self.even), scores, -scores
        return [self.cases[int(np.argmin(rank))] for rank in ranks]

    @property
    def verdict(self) -> str:
        if not self.cases[1:]:
            return self.cases[0].verdict
        fairest, least, most = self._featured()
        even = self.even
        score = fairest._score(self.side)
        if all(run.games.equals(fairest.games) for run in self.cases):
            same = f"The values change nothing: every game is the same, and the {self.side} scores"
            return f"{same} {score.value:.1%}."
        aim = "even" if even == 1 / 2 else f"even ({even:.1%})"
        draws = ""
        if fairest.draws > 1 / 2:
            draws = f" But {fairest.draws:.0%} of those games are drawn."
        return (
            f"{self._spread(least, most)} The nearest to {aim} is when {self._cell(fairest)}, at "
            f"{score.value:.1%}, {wording.standing(score, even)}.{draws}"
        )

    def _figures(self) -> dict[str, Any]:
        values = [
            dict(zip(self.keys, c, strict=True)) for c in itertools.product(*self.keys.values())
        ]
        cells = [
            {
                "values": own,
                **score,
                **run._measure(self.side).figures(),
                "forces": run.record.forces,
            }
            for own, score, run in zip(
                values, self.score.to_dict("records"), self.cases, strict=True
            )
        ]
        cases = [run.to_dict() for run in self.cases]
        return {"side": self.side, "keys": self.keys, "cells": cells, "cases": cases}

    def plot(self) -> "Figure":
        """Stacked victory levels along one key, or heat maps of the score over several."""
        from experiments.sweeps.chart import sweep_chart

        return sweep_chart(self)

    def _heading(self) -> str:
        games = f"{self.manifest.games:,} games of each case"
        return f"{self.label}: {games}, seed {self.seed}; {self.cases[0]._players()}"

    def __str__(self) -> str:
        shares = self.levels if len(self.keys) == 1 else self.levels.iloc[:, :0]
        rows = [[f"The {self.side}'s score", "Score", "95% interval", *shares.columns]]
        for run, score, own in zip(
            self.cases, self.score.to_numpy(), shares.to_numpy(), strict=True
        ):
            figures = wording.percent(Estimate(*score[:3]))
            rows.append([run.label, *figures, *(f"{share:.0%}" for share in own)])
        return self._printed(self._heading(), wording.table(rows))

    def _repr_html_(self) -> str:
        return wording.page(self._heading(), self.verdict, self.score, self.notes)
