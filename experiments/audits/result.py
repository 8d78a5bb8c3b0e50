"""The result of asking how far one score can be trusted."""

from typing import TYPE_CHECKING, Any

import pandas as pd
import pydantic

from experiments.core.results import wording
from experiments.core.results.run import Run
from experiments.core.results.study import Study, StudyManifest
from experiments.core.statistics.intervals import Estimate

if TYPE_CHECKING:
    from matplotlib.figure import Figure

DICE = "dice"


class UncertaintySource(pydantic.BaseModel):
    """One source of doubt about a score, and the labels of the runs that try it."""

    source: str
    trials: list[str] = []
    about: str | None = "players"  # or "rulings" or "map"; None if it is another game, not a doubt
    aids: str | None = None  # a side that would turn down any of them that did it no good
    is_reply: bool = False


class AuditRecord(pydantic.BaseModel):
    """What the manifest of `audit` keeps under `study`."""

    side: str
    doubts: list[UncertaintySource]


class Audit(Study):
    """How far the dice, the players, the rulings and the map move one side's score.

    Attributes:
        side: The side whose scores are given.
        score: Its score in the case as given, with the 95% interval.
        trials: A row for each source of doubt and trial: the score and its change game by game,
            each with its interval, and whether the trial `counts` towards the range.
        cases: The run of the case as given, and then one for each trial.
    """

    from_games_alone = True

    def __init__(self, manifest: StudyManifest, cases: list[Run]) -> None:
        super().__init__(manifest, cases)
        study = AuditRecord.model_validate(manifest.study)
        runs = {run.label: run for run in cases}
        self.side = study.side
        self._about = {doubt.source: doubt.about for doubt in study.doubts}
        self._replies = [doubt.source for doubt in study.doubts if doubt.is_reply]
        self.score = cases[0]._score(self.side)
        rows = [self._trial(doubt, runs[label]) for doubt in study.doubts for label in doubt.trials]
        changes = ["change", "change_low", "change_high"]
        columns = ["source", "trial", *Estimate._fields, *changes, "counts"]
        self.trials = pd.DataFrame(rows, columns=columns).set_index(["source", "trial"])

    def _trial(self, doubt: UncertaintySource, run: Run) -> tuple[Any, ...]:
        given = self.cases[0]
        aids = doubt.aids
        counts = aids is None or bool(run._scores(aids).mean() > given._scores(aids).mean())
        change = given._change_to(run, self.side, len(self.cases) - 1).whole
        return (
            doubt.source,
            run.label,
            *run._score(self.side),
            *change,
            counts and bool(doubt.about),
        )

    def _counted(self) -> pd.DataFrame:
        return self.trials[self.trials["counts"].astype(bool)].reset_index()

    @property
    def doubts(self) -> pd.DataFrame:
        """A row for each source of doubt: the score's range, its largest move, and by what."""
        value, low, high = self.score
        rows = {DICE: (low, high, max(value - low, high - value), "95% interval")}
        counted = self._counted()
        for source in filter(self._about.get, self._about):
            own = counted[counted["source"] == source]
            scores = [value, *own["value"]]
            moves = zip(own["change"].abs(), own["trial"], strict=True)
            move, by = max(moves, default=(0.0, "it gained nothing"))
            if not move and not own.empty:
                by = "none matters"
            rows[source] = min(scores), max(scores), move, by
        columns = ["low", "high", "move", "by"]
        return pd.DataFrame(rows.values(), pd.Index(rows, name="source"), columns)

    @property
    def ranking(self) -> pd.DataFrame:
        """The players, the rulings and the map, as in `doubts`, with the largest move first."""
        doubts = self.doubts.drop(DICE).sort_values("move", ascending=False, kind="stable")
        about = pd.Index(doubts.index.map(self._about), name="doubt")
        ends = {"low": "min", "high": "max", "move": "first", "by": "first"}
        return doubts.groupby(about, sort=False).agg(ends)

    @property
    def replies(self) -> tuple[float, float] | None:
        """The lowest and the highest score that fresh replies leave; None if none was trained."""
        if not self._replies:
            return None
        ends = self.doubts.loc[self._replies]
        return float(ends["low"].min()), float(ends["high"].max())

    def _featured(self) -> list[Run]:
        """The case as given, and the trials that move it most: first one for each doubt."""
        counted = self._counted()
        runs = {run.label: run for run in self.cases}
        moving = counted.sort_values("change", key=abs, ascending=False, kind="stable")["trial"]
        labels = [*self.ranking["by"], *moving]
        return [self.cases[0], *(runs[label] for label in labels if label in runs)]

    def _standing(self) -> str:
        even = self.even
        counted = self._counted()
        lows = [self.score.low, *counted["low"]]
        highs = [self.score.high, *counted["high"]]
        if min(lows) > even or max(highs) < even:
            way = "above" if min(lows) > even else "below"
            return f"The {self.side} is {way} even in every trial that counts."
        if max(lows) > even > min(highs):
            return "That spans even, so these games cannot say who is favoured."
        return "An even game cannot be ruled out."

    def _causes(self) -> list[str]:
        """Each doubt that clearly moves the score, with its largest clear move, the largest first.

        The largest of many changes may be the dice alone, so its interval must exclude 0.
        """
        counted = self._counted()
        clear = counted[(counted["change_low"] > 0) | (counted["change_high"] < 0)]
        clear = clear.assign(doubt=clear["source"].map(self._about), move=clear["change"].abs())
        largest = clear.sort_values("move", ascending=False, kind="stable").drop_duplicates("doubt")
        return [
            f"the {doubt} ({move / wording.POINT:.1f} points, with {trial})"
            for doubt, move, trial in largest[["doubt", "move", "trial"]].itertuples(index=False)
        ]

    @property
    def verdict(self) -> str:
        value, interval = wording.percent(self.score)
        luck = "the dice and the chance in practice" if self.cases[0]._seats else "the dice alone"
        figure = f"The {self.side} scores {value}, and {luck} allow {interval}."
        if self.replies:
            figure += " Fresh replies leave it from {:.1%} to {:.1%}.".format(*self.replies)
        others = self.doubts.drop(DICE)
        if others.empty:
            return f"{figure} Nothing else could be tried, so the other doubts are unmeasured."
        move = others["move"].max()
        if move <= self.doubts["move"][DICE]:
            return f"{figure} No trial moved it further than that. {self._standing()}"
        span = f"The trials put it from {others['low'].min():.1%} to {others['high'].max():.1%}"
        if not (causes := self._causes()):
            return f"{figure} {span}, but none clearly moved it. {self._standing()}"
        return (
            f"{figure} {span}, so trust it no closer than {move / wording.POINT:.1f} points. "
            f"{self._standing()} The score is moved most by {', then '.join(causes)}."
        )

    @property
    def tables(self) -> dict[str, pd.DataFrame]:
        return {"ranking": self.ranking, "doubts": self.doubts, "trials": self.trials}

    def _figures(self) -> dict[str, Any]:
        trials = self.trials.reset_index()
        doubts = self.doubts.reset_index().to_dict("records")
        for doubt in doubts:
            own = trials[trials["source"] == doubt["source"]]
            doubt["trials"] = own.drop(columns="source").to_dict("records")
        aside = trials[trials["source"].map(self._about).isna()].drop(columns="source")
        return {
            "side": self.side,
            "policies": self.cases[0].policies,
            **self.cases[0]._measure(self.side).figures(),
            "replies": self.replies and dict(zip(("low", "high"), self.replies, strict=True)),
            "ranking": self.ranking.reset_index().to_dict("records"),
            "doubts": doubts,
            "other_rules": aside.to_dict("records"),
        }

    def plot(self) -> "Figure":
        """The range of the score for each source of doubt."""
        from experiments.audits.chart import audit_chart

        return audit_chart(self)

    def _heading(self) -> str:
        games = f"{self.manifest.games:,} games of each trial"
        return f"{self.label}: {games}, seed {self.seed}; {self.cases[0]._players()}"

    def __str__(self) -> str:
        trials = [[f"The {self.side}'s score", "Score", "95% interval", "Change", "95% interval"]]
        trials.append([self.cases[0].label, *wording.percent(self.score), "", ""])
        for (source, label), *figures, counts in self.trials.itertuples():
            reason = "no gain, so not counted" if self._about[source] else "another game"
            if not counts:
                label += f" ({reason})"
            score = Estimate(*figures[:3])
            change = Estimate(*figures[3:])
            trials.append([label, *wording.percent(score), *wording.points(change)])
        doubts = [["Source of doubt", "", "Range", "Largest move"]]
        for source, low, high, move, by in self.doubts.itertuples():
            figures = [f"{low:.1%} to {high:.1%}", f"{move / wording.POINT:.1f}"]
            doubts.append([source, "" if by == source else by, *figures])
        tables = wording.table(trials), wording.table(doubts, 2)
        return self._printed(self._heading(), *tables)

    def _repr_html_(self) -> str:
        return wording.page(self._heading(), self.verdict, self.doubts, self.notes)
