"""The result of a batch: a run for each cell of a study's grid."""

import functools
from typing import TYPE_CHECKING, Any

import pandas as pd
import pydantic

from experiments.core.results import wording
from experiments.core.results.comparison import Comparison
from experiments.core.results.run import Run
from experiments.core.results.study import Study, StudyManifest
from experiments.core.statistics.intervals import Estimate
from experiments.sweeps.result import as_row_label
from simcore.messages.errors import InputError, unknown

if TYPE_CHECKING:
    from matplotlib.figure import Figure

UNFINISHED = "The batch is unfinished"

_MOST_PRINTED = 200  # cells


class Cell(pydantic.BaseModel):
    """One point of the grid."""

    case: str
    values: dict[str, Any]  # of the keys that vary
    policies: dict[str, str]  # of the sides that have several
    side: str  # whose score is shown

    def place(self) -> dict[str, Any]:
        """On each axis."""
        values = {path: as_row_label(value) for path, value in self.values.items()}
        return {"case": self.case, **values, **{f"policy.{s}": n for s, n in self.policies.items()}}


class Layout(pydantic.BaseModel):
    """What a batch's manifest says of its grid."""

    description: str
    stamp: str  # each part of the games bears it
    cells: list[Cell]  # one for each of the manifest's cases
    finished_games: int = 0  # of each cell, when its chart and tables were last written


class Batch(Study):
    """The result of `batch`, with a `Run` for each cell of its grid in `cases`.

    `score`, `levels`, `events` and `cells` need little memory. `games` reads every row.
    """

    from_games_alone = True

    def __init__(self, manifest: StudyManifest, cases: list[Run]) -> None:
        super().__init__(manifest, cases)
        layout = Layout.model_validate(manifest.study)
        self._cells = [cell for _, cell in zip(cases, layout.cells, strict=True)]
        self.description = layout.description
        self.finished = not any(note.startswith(UNFINISHED) for note in self.notes)

    @functools.cached_property
    def _index(self) -> "pd.Index[Any]":
        places = [cell.place() for cell in self._cells]
        axes = list(dict.fromkeys(axis for place in places for axis in place))
        rows = [tuple(place.get(axis, "") for axis in axes) for place in places]
        index = pd.MultiIndex.from_tuples(rows, names=axes)
        return index if axes[1:] else index.get_level_values(0)

    def _pairs(self) -> list[tuple[Cell, Run]]:
        return list(zip(self._cells, self.cases, strict=True))

    @functools.cached_property
    def score(self) -> pd.DataFrame:
        """Each cell's score with its 95% interval, its share of draws, and its games."""
        rows = [(c.side, *run._score(c.side), run.draws, run.count) for c, run in self._pairs()]
        return pd.DataFrame(rows, self._index, ["side", *Estimate._fields, "draws", "games"])

    @property
    def levels(self) -> pd.DataFrame:
        """Each cell's share of each victory level."""
        return pd.DataFrame([run.levels["share"] for run in self.cases]).set_axis(self._index)

    @property
    def events(self) -> pd.DataFrame:
        """How often each rule was used in each cell's mean game, by all sides."""
        return pd.DataFrame([run.events["all sides"] for run in self.cases]).set_axis(self._index)

    @property
    def cells(self) -> pd.DataFrame:
        """Each cell's label, which is the `case` of its games."""
        return pd.DataFrame({"label": [run.label for run in self.cases]}, self._index)

    @property
    def tables(self) -> dict[str, pd.DataFrame]:
        return {name: getattr(self, name) for name in ("score", "levels", "events", "cells")}

    def compare(self, *labels: str) -> Comparison:
        """Some cells against the first of them, game by game, over the games that all have."""
        known = {run.label: run for run in self.cases}
        for label in (label for label in labels if label not in known):
            raise InputError(unknown("cell", str(label), known), source="compare")
        runs = [known[label] for label in dict.fromkeys(labels)]
        if len(runs) < 2 or len({frozenset(run.sides) for run in runs}) > 1:
            raise InputError("give two cells or more, with the same sides", source="compare")
        if len({run.count for run in runs}) > 1:
            shared = min(run.count for run in runs)
            runs = [Run(run.record, run.seed, run._rows.span(0, shared)) for run in runs]
        return Comparison(runs)

    def _ranked(self) -> list[int]:
        """The cells that are nearest to even, furthest below it and furthest above."""
        gaps = self.score["value"].to_numpy() - [run.even for run in self.cases]
        return [int(rank.argmin()) for rank in (abs(gaps), gaps, -gaps)]

    def _featured(self) -> list[Run]:
        return [self.cases[number] for number in self._ranked()]

    @property
    def scorer(self) -> str:
        sides = list(dict.fromkeys(cell.side for cell in self._cells))
        return "first side" if sides[1:] else sides[0]

    @property
    def verdict(self) -> str:
        if not self.cases[1:]:
            return self.cases[0].verdict
        (fair, least, most), scores = self._ranked(), self.score[list(Estimate._fields)].to_numpy()
        at = {k: f"{scores[k][0]:.1%} ({self.cases[k].label})" for k in (fair, least, most)}
        standing = wording.standing(Estimate(*scores[fair]), self.cases[fair].even)
        over = "Over" if self.finished else "So far, over"
        return (
            f"{over} {len(self.cases):,} cells the {self.scorer}'s score runs from {at[least]} to "
            f"{at[most]}. The nearest to even is {at[fair]}, {standing}."
        )

    def _figures(self) -> dict[str, Any]:
        cells = [cell.model_dump() | {"run": run.to_dict()} for cell, run in self._pairs()]
        return {"finished": self.finished, "cells": cells}

    def plot(self) -> "Figure":
        """Each cell's score: with its interval, or for a large grid as a heat map."""
        from experiments.batches.chart import batch_chart

        return batch_chart(self)

    def _heading(self) -> str:
        cells, games = wording.counted(len(self.cases), "cell"), self.manifest.games
        size = f"{cells} of {'' if self.finished else 'up to '}{games:,} games"
        fixed = dict.fromkeys(
            f"{side} {name}"
            for cell, run in self._pairs()
            for side, name in run.policies.items()
            if side not in cell.policies
        )
        players = f"; {', '.join(fixed)}" if fixed else ""
        return f"{self.label}: {size}, seed {self.seed}{players}"

    def __str__(self) -> str:
        rows = [[f"The {self.scorer}'s score", "Score", "95% interval", "Draws", "Turns"]]
        for cell, run in self._pairs()[:_MOST_PRINTED]:
            score, turns = wording.percent(run._score(cell.side)), run._rows.mean("turns")
            rows.append([run.label, *score, f"{run.draws:.0%}", f"{turns:.1f}"])
        more = len(self.cases) - _MOST_PRINTED
        table = wording.table(rows)
        if more > 0:
            table += f"\n...and {more:,} more in tables/score.csv"
        return self._printed(self._heading(), table)

    def _repr_html_(self) -> str:
        return wording.page(self._heading(), self.verdict, self.score, self.notes)
