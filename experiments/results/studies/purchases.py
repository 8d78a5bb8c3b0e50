"""The result of searching a side's purchases."""

import functools
import math
from typing import TYPE_CHECKING, Any

import pandas as pd
import pydantic

from experiments.buying.buyers import side_of_buyer
from experiments.results import wording
from experiments.results.run import Run
from experiments.results.statistics import intervals
from experiments.results.statistics.intervals import Estimate
from experiments.results.studies.study import Study, StudyManifest

if TYPE_CHECKING:
    from matplotlib.figure import Figure

GIVEN = "as given"

_GAIN = ["gain", "gain_low", "gain_high"]
_ANSWERED = ["answered", "answered_low", "answered_high"]
_MOST_NAMED = 4


class Entry(pydantic.BaseModel):
    name: str  # the label of its run
    rank: int | None = None  # in the search, before it was confirmed
    only: str | None = None  # the kind that one of its budgets is spent on alone
    answered: str | None = None  # the label of its run against the best answer

    @property
    def title(self) -> str:
        roles = [self.name, self.rank and f"best {self.rank}", self.only and f"all {self.only}"]
        return " = ".join(dict.fromkeys(role for role in roles if role))


class Shopping(pydantic.BaseModel):
    side: str
    rival: str | None
    entries: list[Entry]  # the given force is first


class Purchases(Study):
    """Scores are those of `side`, in games that the search never saw. `buyer` is the side, or
    its detachment.

    `best` is the force that the search put first, as counts that `force` in a scenario takes.
    """

    def __init__(self, manifest: StudyManifest, cases: list[Run]) -> None:
        super().__init__(manifest, cases)
        study, self._runs = Shopping.model_validate(manifest.study), {r.label: r for r in cases}
        self.buyer, self.rival, self._given = study.side, study.rival, study.entries[0]
        self.side = side_of_buyer(self.buyer)
        self._best = next((entry for entry in study.entries if entry.rank == 1), self._given)
        self._entries = sorted(study.entries, key=self._place)
        self.best = self._force(self._best)

    def _place(self, entry: Entry) -> tuple[bool, float, float]:
        return entry.name != GIVEN, entry.rank or math.inf, -self._score(entry.name).value

    def _force(self, entry: Entry) -> dict[str, int]:
        return self._runs[entry.name].record.bought_by(self.buyer)

    def _answer(self, entry: Entry) -> dict[str, int] | None:
        if entry.answered is None or self.rival is None:
            return None
        return self._runs[entry.answered].record.bought_by(self.rival)

    def _score(self, label: str) -> Estimate:
        return intervals.score(self._runs[label]._scores(self.side))

    def _gain(self, entry: Entry, over: Entry) -> Estimate:
        """All the gains over one force hold together."""
        before, after = (self._runs[each.name]._scores(self.side) for each in (over, entry))
        gain = intervals.overlapping(before, after, len(self._entries) - 1)
        return Estimate(0.0, 0.0, 0.0) if entry is over else gain

    @functools.cached_property
    def forces(self) -> pd.DataFrame:
        """By force: its score, its gain over the given force, and its score once answered."""
        rows = {
            entry.title: (
                wording.force(self._force(entry)),
                *self._score(entry.name),
                *self._gain(entry, self._given),
                *(self._score(entry.answered) if entry.answered else [math.nan] * 3),
                wording.force(answer) if (answer := self._answer(entry)) else None,
                len(self._runs[entry.name].games),
            )
            for entry in self._entries
        }
        columns = ["force", *Estimate._fields, *_GAIN, *_ANSWERED, "answer", "games"]
        return pd.DataFrame(rows.values(), pd.Index(rows, name="name"), columns)

    def _shares(self, entry: Entry) -> dict[str, float]:
        units = self._runs[entry.name].record.units
        spent = {kind: n * units[kind].get("vp", 0) for kind, n in self._force(entry).items()}
        return {kind: vp / sum(spent.values()) for kind, vp in spent.items() if vp}

    @property
    def shares(self) -> pd.DataFrame:
        """By force and unit: its share of the VP that the force spends."""
        return pd.DataFrame(map(self._shares, self._entries), self.forces.index).fillna(0.0)

    @property
    def tables(self) -> dict[str, pd.DataFrame]:
        return {"forces": self.forces, "shares": self.shares}

    def _featured(self) -> list[Run]:
        plain = [entry.name for entry in self._entries if entry.only]
        labels = [self._best.name, GIVEN, *plain[:1], self._best.answered]
        return [self._runs[label] for label in labels if label]

    def _on_best(self) -> str:
        best, (value, interval) = self._best, wording.percent(self._score(self._best.name))
        found = f"is {wording.force(self.best)}, which scores {value} (95% interval {interval})"
        gain, given = self._gain(best, self._given), self._score(GIVEN).value
        if best is self._given:
            return f"The best force found for the {self.buyer} is the given one: it {found}."
        clear = "against" if gain.low > 0 else "no clear gain on"
        clear = "clearly worse than" if gain.high < 0 else clear
        return f"The best force found for the {self.buyer} {found}, {clear} {given:.1%} as given."

    def _on_one_type(self) -> str:
        plain = [entry for entry in self._entries if entry.only and entry is not self._given]
        plain.sort(key=lambda entry: -self._score(entry.name).value)
        if not plain:
            return ""
        named = [f"all {e.only} ({self._score(e.name).value:.1%})" for e in plain]
        winners = [
            n for n, e in zip(named, plain, strict=True) if self._gain(e, self._given).low > 0
        ]
        if winners[_MOST_NAMED:]:
            winners[_MOST_NAMED - 1 :] = [f"{len(winners) - _MOST_NAMED + 1} more"]
        beaten = all(self._gain(self._best, entry).low > 0 for entry in plain)
        mixing = " The best force beats every one of them." * beaten
        if self._gain(plain[0], self._best).low > 0:
            mixing = f" The search was too short, since all {plain[0].only} beats its best force."
        if winners:
            return f"One type alone can beat the given force: {wording.listing(winners)}.{mixing}"
        return f"No one-type force clearly beats the given one; the best is {named[0]}.{mixing}"

    def _on_answer(self) -> str:
        if self._best.answered is None or (answer := self._answer(self._best)) is None:
            return ""
        value, interval = wording.percent(self._score(self._best.answered))
        return (
            f"Against the {self.rival}'s best answer, {wording.force(answer)}, "
            f"the best force scores {value} ({interval})."
        )

    @property
    def verdict(self) -> str:
        return " ".join(filter(None, [self._on_best(), self._on_one_type(), self._on_answer()]))

    def _entry(self, entry: Entry) -> dict[str, Any]:
        answer = (
            entry.answered
            and {"force": self._answer(entry)} | self._score(entry.answered)._asdict()
        )
        return (
            {"name": entry.title, "rank": entry.rank, "only": entry.only}
            | {"force": self._force(entry), "shares": self._shares(entry)}
            | self._score(entry.name)._asdict()
            | {"gain": self._gain(entry, self._given)._asdict(), "answer": answer}
        )

    def _figures(self) -> dict[str, Any]:
        head = {
            "side": self.side,
            "buyer": self.buyer,
            "rival": self.rival,
            "policies": self.cases[0].policies,
        }
        return head | {"best": self.best, "forces": list(map(self._entry, self._entries))}

    def plot(self) -> "Figure":
        """Each force's score, against the opponent as given and against its best answer."""
        from experiments.charts.purchases import purchases_chart

        return purchases_chart(self)

    def __str__(self) -> str:
        forces = [
            [f"The {self.buyer}'s force", "", "Score", "95% interval", "Gain", "95% interval"]
        ]
        answers = [["Against", f"the {self.rival} buys", f"Score, {self.side}", "95% interval"]]
        for entry in self._entries:
            gain = wording.points(self._gain(entry, self._given))
            figures = wording.percent(self._score(entry.name)) + [
                t * (entry.name != GIVEN) for t in gain
            ]
            forces.append([entry.title, wording.force(self._force(entry)), *figures])
            if entry.answered and (answer := self._answer(entry)):
                figures = wording.percent(self._score(entry.answered))
                answers.append([entry.title, wording.force(answer), *figures])
        tables = [wording.table(rows, 2) for rows in (forces, answers) if rows[1:]]
        return "\n\n".join([self._heading(), *tables, *self._closing()])

    def _repr_html_(self) -> str:
        shown = self.forces[["force", "value", "low", "high", "answered", "answer"]]
        return wording.page(self._heading(), self.verdict, shown.dropna(axis=1), self.notes)
