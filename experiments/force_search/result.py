"""The result of searching a side's purchases."""

import functools
import math
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import pandas as pd
import pydantic

from experiments.core.arguments.purchases import side_of_buyer
from experiments.core.results import wording
from experiments.core.results.run import Run
from experiments.core.results.study import Study, StudyManifest
from experiments.core.statistics import intervals
from experiments.core.statistics.intervals import Estimate

if TYPE_CHECKING:
    from matplotlib.figure import Figure

GIVEN = "as given"

_GAIN = ["gain", "gain_low", "gain_high"]
_ANSWERED = ["answered", "answered_low", "answered_high"]
_MOST_NAMED = 4


class ForceEntry(pydantic.BaseModel):
    name: str  # the label of its run
    rank: int | None = None  # by its score in the fresh games
    only: str | None = None  # the kind that one of its budgets is spent on alone
    answered: str | None = None  # the label of its run against the best answer

    @property
    def title(self) -> str:
        roles = [self.rank and f"best {self.rank}", self.only and f"all {self.only}"]
        return " = ".join([GIVEN] * (self.name == GIVEN) + [role for role in roles if role])


def ranked(entries: Sequence[ForceEntry], scores: Sequence[float]) -> list[ForceEntry]:
    """The entries ranked afresh by their scores, down to the worst of those that had a rank.

    So no force has a better rank than one that scores more. The given force wins a tie.
    """
    order = sorted(
        range(len(entries)),
        key=lambda k: (-scores[k], entries[k].name != GIVEN, entries[k].rank or math.inf),
    )
    last = max((rank for rank, k in enumerate(order, 1) if entries[k].rank), default=1)
    ranks = dict(zip(order, range(1, last + 1), strict=False))
    return [entry.model_copy(update={"rank": ranks.get(k)}) for k, entry in enumerate(entries)]


def _few(names: list[str]) -> str:
    if names[_MOST_NAMED:]:
        names = [*names[: _MOST_NAMED - 1], f"{len(names) - _MOST_NAMED + 1} more"]
    return wording.listing(names)


class SearchRecord(pydantic.BaseModel):
    side: str
    rival: str | None
    entries: list[ForceEntry]  # the given force is first
    is_ranked_by_search: bool = False  # as in format 1, and not by the fresh games


class Purchases(Study):
    """Scores are those of `side`, in games that the search never saw. `buyer` is the side, or
    its detachment.

    `best` is the force that scores most, which may be the given one, as counts that `force` in a
    scenario takes. For a force that is drawn by lot they are means.
    """

    def __init__(self, manifest: StudyManifest, cases: list[Run]) -> None:
        super().__init__(manifest, cases)
        study, self._runs = SearchRecord.model_validate(manifest.study), {r.label: r for r in cases}
        self.buyer, self.rival, self.side = study.side, study.rival, side_of_buyer(study.side)
        self._is_ranked_by_search, self._given = study.is_ranked_by_search, study.entries[0]
        self._entries = sorted(study.entries, key=self._place)
        self._best = next((entry for entry in study.entries if entry.rank == 1), self._given)
        self.best = self._force(self._best)

    def _place(self, entry: ForceEntry) -> tuple[bool, float, float]:
        return entry.name != GIVEN, entry.rank or math.inf, -self._mean(entry.name)

    def _force(self, entry: ForceEntry) -> dict[str, float]:
        return self._runs[entry.name].record.bought_by(self.buyer)

    def _answered(self, entry: ForceEntry) -> str | None:
        """The label of a force's run against the rival's answer, or its given force if better."""
        if entry.answered is None or self.rival is None:
            return None
        before, after = (
            self._runs[label].record.bought_by(self.rival) for label in (entry.name, entry.answered)
        )
        is_better = before != after and self._mean(entry.answered) < self._mean(entry.name)
        return entry.answered if is_better or self._is_ranked_by_search else entry.name

    def _answer(self, entry: ForceEntry) -> dict[str, float] | None:
        if (label := self._answered(entry)) is None or self.rival is None:
            return None
        return self._runs[label].record.bought_by(self.rival)

    def _mean(self, label: str) -> float:
        return float(self._runs[label]._scores(self.side).mean())

    def _score(self, label: str) -> Estimate:
        """The scores of all the forces hold together, since the highest of them is picked out."""
        among = 1 if self._is_ranked_by_search else len(self._entries)
        return intervals.score(self._runs[label]._scores(self.side), among)

    def _gain(self, entry: ForceEntry, over: ForceEntry) -> Estimate:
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
                *(self._score(label) if (label := self._answered(entry)) else [math.nan] * 3),
                wording.force(answer) if (answer := self._answer(entry)) else None,
                len(self._runs[entry.name].games),
            )
            for entry in self._entries
        }
        columns = ["force", *Estimate._fields, *_GAIN, *_ANSWERED, "answer", "games"]
        return pd.DataFrame(rows.values(), pd.Index(rows, name="name"), columns)

    def _shares(self, entry: ForceEntry) -> dict[str, float]:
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
        labels = [self._best.name, GIVEN, *plain[:1], self._answered(self._best)]
        return [self._runs[label] for label in labels if label]

    def _by_label(self) -> dict[str, Run]:
        """A rank names its row's run, even where that is the given force or a one-type force."""
        ranks = {f"best {e.rank}": self._runs[e.name] for e in self._entries if e.rank}
        return self._runs | ranks

    def _on_best(self) -> str:
        best, (value, interval) = self._best, wording.percent(self._score(self._best.name))
        found = f"is {wording.force(self.best)}, which scores {value} (95% interval {interval})"
        gain, given = self._gain(best, self._given), self._score(GIVEN).value
        if best is self._given:
            return f"The best force found for the {self.buyer} is the given one: it {found}."
        clear = "against" if gain.low > 0 else "no clear gain on"
        return f"The best force found for the {self.buyer} {found}, {clear} {given:.1%} as given."

    def _on_others(self) -> str:
        """Names the other forces that may be as good as the best."""
        others = [entry for entry in self._entries if entry not in (self._best, self._given)]
        close = [entry.title for entry in others if self._gain(self._best, entry).low <= 0]
        return f"These games cannot tell it from {_few(close)}." if close else ""

    def _on_one_type(self) -> str:
        plain = [entry for entry in self._entries if entry.only and entry is not self._given]
        plain.sort(key=lambda entry: -self._score(entry.name).value)
        if not plain:
            return ""
        named = [f"all {e.only} ({self._score(e.name).value:.1%})" for e in plain]
        winners = [
            n for n, e in zip(named, plain, strict=True) if self._gain(e, self._given).low > 0
        ]
        beaten = all(self._gain(self._best, entry).low > 0 for entry in plain)
        mixing = " The best force beats every one of them." * beaten
        if winners:
            return f"One type alone can beat the given force: {_few(winners)}.{mixing}"
        return f"No one-type force clearly beats the given one; the highest is {named[0]}.{mixing}"

    def _on_answer(self) -> str:
        best, label = self._best, self._answered(self._best)
        if label is None or (answer := self._answer(best)) is None:
            return ""
        if label == best.name:
            return f"The {self.rival} found no better answer to the best force than its given one."
        value, interval = wording.percent(self._score(label))
        before, after = (self._runs[each]._scores(self.side) for each in (best.name, label))
        is_clear = intervals.overlapping(before, after, len(self._entries)).high < 0
        return (
            f"Against the {self.rival}'s best answer, {wording.force(answer)}, the best force "
            f"scores {value} ({interval}){'' if is_clear else ', which is no clear loss'}."
        )

    @property
    def verdict(self) -> str:
        parts = self._on_best(), self._on_others(), self._on_one_type(), self._on_answer()
        return " ".join(filter(None, parts))

    def _entry(self, entry: ForceEntry) -> dict[str, Any]:
        label = self._answered(entry)
        answer = label and {"force": self._answer(entry)} | self._score(label)._asdict()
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
        from experiments.force_search.chart import purchases_chart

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
            if (label := self._answered(entry)) and (answer := self._answer(entry)):
                figures = wording.percent(self._score(label))
                answers.append([entry.title, wording.force(answer), *figures])
        tables = [wording.table(rows, 2) for rows in (forces, answers) if rows[1:]]
        return "\n\n".join([self._heading(), *tables, *self._closing()])

    def _repr_html_(self) -> str:
        shown = self.forces[["force", "value", "low", "high", "answered", "answer"]]
        return wording.page(self._heading(), self.verdict, shown.dropna(axis=1), self.notes)
