"""The result of playing each of one side's players against each of the other's."""

import functools
from typing import TYPE_CHECKING, Any

import pandas as pd
import pydantic

from experiments.core.results import wording
from experiments.core.results.run import Run
from experiments.core.results.study import Study, StudyManifest
from experiments.core.statistics.intervals import Estimate
from experiments.tournaments import equilibrium

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_LEAST_SHARE = 0.005


class TournamentRecord(pydantic.BaseModel):
    """What the manifest of `tournament` keeps under `study`."""

    policies: dict[str, list[str]]  # by side; the runs go along each row of the grid in turn


class Tournament(Study):
    """Each of one side's players against each of the other's, and the equilibrium.

    Attributes:
        sides: The two sides. Scores are those of the first, whose players are the rows.
        policies: The names of each side's players.
        cells: A row for each pairing: the score and its 95% interval.
    """

    from_games_alone = True

    def __init__(self, manifest: StudyManifest, cases: list[Run]) -> None:
        super().__init__(manifest, cases)
        self.policies = TournamentRecord.model_validate(manifest.study).policies
        self.sides = cases[0].leaders  # an ally plays as its leader does
        lists = [self.policies[side] for side in self.sides]
        scores = [run._score(self.sides[0]) for run in cases]
        self.cells = pd.DataFrame(scores, pd.MultiIndex.from_product(lists, names=self.sides))

    def _square(self, column: str) -> pd.DataFrame:
        rows, columns = (pd.Index(self.policies[side], name=side) for side in self.sides)
        return pd.DataFrame(self.cells[column].to_numpy().reshape(len(rows), -1), rows, columns)

    @property
    def grid(self) -> pd.DataFrame:
        """The scores of `cells`, with the first side's players down and the second's across."""
        return self._square("value")

    @functools.cached_property
    def _solved(self) -> equilibrium.Equilibrium:
        return equilibrium.solve(*(self._square(name).to_numpy() for name in Estimate._fields))

    @property
    def value(self) -> Estimate:
        """The score when each side plays its best mix, and its 95% interval."""
        return self._solved.value

    @property
    def mixes(self) -> pd.DataFrame:
        """A row for each side and player: its share of the mix, and its score against the other."""
        _, rows, columns = self._solved
        tables = [
            pd.DataFrame({"share": rows, "against_mix": self.grid @ columns}),
            pd.DataFrame({"share": columns, "against_mix": 1 - self.grid.T @ rows}),
        ]
        return pd.concat(tables, keys=self.sides, names=["side", "policy"])

    @property
    def tables(self) -> dict[str, pd.DataFrame]:
        return {"mixes": self.mixes, "cells": self.cells}

    def _mix(self, side: str) -> str:
        shares = self.mixes["share"].loc[side].sort_values(ascending=False, kind="stable")
        played = shares[shares >= _LEAST_SHARE]
        if len(played) == 1:
            return f"plays {played.index[0]}"
        return "mixes " + " and ".join(f"{name} ({share:.0%})" for name, share in played.items())

    def _as_good(self) -> list[str]:
        """The players outside each mix that may do as well against the other side's mix."""
        value, rows, columns = self._solved
        highs = self._square("high") @ columns, 1 - self._square("low").T @ rows
        needed = value.low, 1 - value.high
        return [
            f"the {side}'s {name}"
            for side, mix, high, least in zip(
                self.sides, (rows, columns), highs, needed, strict=True
            )
            for name in high.index[(mix < _LEAST_SHARE) & (high >= least)]
        ]

    @property
    def verdict(self) -> str:
        first, second = self.sides
        value, interval = wording.percent(self.value)
        scores = self.cells["value"]
        close = self._as_good()
        doubt = f" These games cannot rule out {wording.listing(close)}." if close else ""
        return (
            f"At the equilibrium the {first} scores {value} (95% interval {interval}): it "
            f"{self._mix(first)}, and the {second} {self._mix(second)}.{doubt} The pairings "
            f"range from {scores.min():.1%} to {scores.max():.1%}."
        )

    def _figures(self) -> dict[str, Any]:
        cells = [
            {"policies": dict(zip(self.sides, names, strict=True))}
            | run._measure(self.sides[0]).figures()
            for names, run in zip(self.cells.index, self.cases, strict=True)
        ]
        return {
            "side": self.sides[0],
            "policies": self.policies,
            "cells": cells,
            **self.value._asdict(),
            "mixes": self.mixes.reset_index().to_dict("records"),
        }

    def plot(self) -> "Figure":
        """The grid, with each side's mix along its edge."""
        from experiments.tournaments.chart import tournament_chart

        return tournament_chart(self)

    def _heading(self) -> str:
        return f"{self.label}: {self.manifest.games:,} games of each pairing, seed {self.seed}"

    def _grid_table(self) -> str:
        first, second = self.sides
        rows = [[f"{first} \\ {second}", *self.policies[second]]]
        for name in self.policies[first]:
            cells = self.cells.loc[name].itertuples(index=False)
            rows.append([name, *(f"{v:.1%} ({100 * a:.1f}-{100 * b:.1f})" for v, a, b in cells)])
        return f"The {first}'s score, with its 95% interval\n{wording.table(rows)}"

    def __str__(self) -> str:
        mixes = [["Equilibrium", "", "Share of the mix", "Own score against the other's mix"]]
        mixes += [
            [*who, f"{share:.0%}", f"{own:.1%}"] for who, share, own in self.mixes.itertuples()
        ]
        return self._printed(self._heading(), self._grid_table(), wording.table(mixes, 2))

    def _repr_html_(self) -> str:
        return wording.page(self._heading(), self.verdict, self.grid, self.mixes, self.notes)
