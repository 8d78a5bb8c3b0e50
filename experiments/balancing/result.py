"""The result of looking for the value of a key that makes a case even."""

from typing import TYPE_CHECKING, Any

import pandas as pd
import pydantic

from experiments.core.results import wording
from experiments.core.results.changes import key_words
from experiments.core.results.run import Run
from experiments.core.results.study import Study, StudyManifest
from experiments.core.statistics.intervals import Estimate
from experiments.curves.crossings import Crossing, crossings
from experiments.curves.curve import Curve, curve_table

if TYPE_CHECKING:
    from matplotlib.figure import Figure


class BalanceRecord(pydantic.BaseModel):
    """What the manifest of `balance` keeps under `study`."""

    side: str
    path: str
    curve: Curve
    values: list[int | float]  # of the runs
    legal: list[list[int | float]]  # those of them that are nearest each crossing
    crossings: list[Crossing] | None = None  # as they were saved


class Balance(Study):
    """The values of one key at which a side's score meets a target.

    Attributes:
        side, path, target: Whose score was followed, along which key, and the score sought.
        value: The first clear crossing, or else the first place where there may be one. None if
            the score is clear of the target throughout.
        low, high: The 95% interval of `value`.
        cases: A run of each legal force, on fresh games.
    """

    def __init__(self, manifest: StudyManifest, cases: list[Run]) -> None:
        super().__init__(manifest, cases)
        record = BalanceRecord.model_validate(manifest.study)
        self._record = record
        self.side = record.side
        self.path = record.path
        self._key = key_words(record.path)
        self.target = record.curve.target
        self._runs = dict(zip(record.values, cases, strict=True))
        self._crossings = crossings(record.curve) if record.crossings is None else record.crossings
        first = min(self._crossings, key=lambda crossing: not crossing.way, default=None)
        self.value = None if first is None else first.value
        self.low = None if first is None else first.low
        self.high = None if first is None else first.high

    @property
    def crossings(self) -> pd.DataFrame:
        """A row for each crossing, with its 95% interval. `way` is 1 up, -1 down, 0 if unclear."""
        return pd.DataFrame(self._crossings, columns=list(Crossing._fields))

    @property
    def curve(self) -> pd.DataFrame:
        """A row for each value: its games, the score, its 95% interval and the share of draws."""
        return curve_table(self._record.curve, self.path)

    def _score(self, value: float) -> Estimate:
        return self._runs[value]._score(self.side)

    @property
    def legal(self) -> pd.DataFrame:
        """A row for each legal value near a crossing: the score, the draws and the forces."""
        rows = [
            (*self._score(value), run.draws, *map(run.record.force_words, self.sides))
            for value, run in self._runs.items()
        ]
        columns = [*Estimate._fields, "draws", *(f"{side} force" for side in self.sides)]
        return pd.DataFrame(rows, pd.Index(self._runs, name=self.path), columns)

    @property
    def tables(self) -> dict[str, pd.DataFrame]:
        return {"legal": self.legal, "crossings": self.crossings, "curve": self.curve}

    @property
    def _aim(self) -> str:
        return "even" if self.target == self.even else f"{100 * self.target:.4g}%"

    def _choice(self, value: float, changing: list[str]) -> str:
        record = self._runs[value].record
        fielded = "; ".join(f"{side} {record.force_words(side)}" for side in changing)
        text = f"{self._score(value).value:.1%} at {value}"
        return f"{text} ({fielded})" if changing else text

    def _near(self, crossing: Crossing) -> list[int | float]:
        """The legal choices played for a crossing. One that is not clear may have none."""
        legal = self._record.legal
        tried = self._crossings
        if len(legal) < len(tried):
            tried = [other for other in tried if other.way]
        return dict(zip(tried, legal, strict=True)).get(crossing, [])

    def _choices(self, legal: list[int | float]) -> str:
        first, last = (self._runs[legal[end]].record.forces for end in (0, -1))
        changing = [side for side in self.sides if first[side] != last[side]]
        choices = wording.listing([self._choice(value, changing) for value in legal])
        return f"As legal choices, it scores {choices}."

    def _clear_sentence(self, crossing: Crossing) -> str:
        """A clear crossing in words. They say "crosses", as at a step no value gives the target."""
        value, low, high = wording.figures(*crossing[:3])
        found = f"crosses {self._aim} when {self._key} is {value} (95% interval {low} to {high})"
        draws = f", where {crossing.draws:.0%} of games are drawn" if crossing.draws else ""
        return f"The {self.side}'s score {found}{draws}. {self._choices(self._near(crossing))}"

    def _unclear_clause(self, unclear: list[Crossing]) -> str:
        spans = ["from {1} to {2}".format(*wording.figures(*crossing[:3])) for crossing in unclear]
        return f"cannot be told from {self._aim} for {self._key} {wording.listing(spans)}"

    @property
    def verdict(self) -> str:
        clear = [crossing for crossing in self._crossings if crossing.way]
        unclear = [crossing for crossing in self._crossings if not crossing.way]
        if clear:
            sentences = [self._clear_sentence(crossing) for crossing in clear]
            if len(clear) > 1:
                sentences.insert(0, f"The range holds {len(clear)} clear crossings.")
            if unclear:
                sentences.append(f"In these games it also {self._unclear_clause(unclear)}.")
            return " ".join(sentences)
        if unclear:
            drawn = max(crossing.draws for crossing in unclear)
            draws = f", where up to {drawn:.0%} of games are drawn" if drawn else ""
            return (
                f"These games show no clear crossing. The {self.side}'s score "
                f"{self._unclear_clause(unclear)}{draws}. {self._choices(self._record.values)}"
            )
        curve = self._record.curve
        nearest = min(self._runs, key=lambda value: abs(self._score(value).value - self.target))
        way = "above" if curve.gap(curve.values[0]) > 0 else "below"
        return (
            f"No value of {self._key} from {curve.values[0]:g} to {curve.values[-1]:g} will do: "
            f"the {self.side}'s score stays {way} {self._aim}. It comes nearest at {nearest:g}, "
            f"with {self._score(nearest).value:.1%}."
        )

    def _legal_figures(self, value: float) -> dict[str, Any]:
        run = self._runs[value]
        score = run._measure(self.side).figures()
        return {"value": value, "score": score, "draws": run.draws, "forces": run.record.forces}

    def _figures(self) -> dict[str, Any]:
        crossings = [
            crossing._asdict() | {"legal": list(map(self._legal_figures, self._near(crossing)))}
            for crossing in self._crossings
        ]
        curve = self.curve.rename(columns={"value": "score"}).rename_axis("value").reset_index()
        return {
            **{name: getattr(self, name) for name in ("value", "low", "high", "path", "side")},
            "target": self.target,
            "policies": self.cases[0].policies,
            "crossings": crossings,
            "curve": curve.to_dict("records"),
        }

    def plot(self) -> "Figure":
        """The score along the key, with each crossing and the legal choices."""
        from experiments.balancing.chart import balance_chart

        return balance_chart(self)

    def __str__(self) -> str:
        heads = ["Games", f"Score, {self.side}", "95% interval", "Draws"]
        curve = [[self.path, *heads]]
        for value, games, *score, draws in self.curve.itertuples():
            figures = wording.percent(Estimate(*score))
            curve.append([f"{value:.6g}", f"{games:,}", *figures, f"{draws:.1%}"])
        legal = [["Legal choice", *heads]]
        for value, run in self._runs.items():
            figures = wording.percent(self._score(value))
            legal.append([run.label, f"{len(run.games):,}", *figures, f"{run.draws:.1%}"])
        tables = wording.table(curve), wording.table(legal)
        return self._printed(self._heading(), *tables)

    def _repr_html_(self) -> str:
        return wording.page(self._heading(), self.verdict, self.legal, self.notes)
