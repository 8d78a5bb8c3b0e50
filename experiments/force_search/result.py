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
from experiments.core.statistics.intervals import Estimate
from experiments.core.statistics.practices import Measurement, Spread

if TYPE_CHECKING:
    from matplotlib.figure import Figure

GIVEN = "as given"

_GAIN = ["gain", "gain_low", "gain_high"]
_ANSWERED = ["answered", "answered_low", "answered_high"]
_MOST_NAMED = 4


class ForceEntry(pydantic.BaseModel):
    """One force that a search confirmed, and the parts that it plays in the result."""

    name: str  # the label of its run
    rank: int | None = None  # by its score in the fresh games
    only: str | None = None  # the kind that one of its budgets is spent on alone
    answered: str | None = None  # the label of its run against the best answer

    @property
    def title(self) -> str:
        """All its roles, as in "best 2 = all gev"."""
        roles = [GIVEN] if self.name == GIVEN else []
        if self.rank:
            roles.append(f"best {self.rank}")
        if self.only:
            roles.append(f"all {self.only}")
        return " = ".join(roles)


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


def _short_listing(names: list[str]) -> str:
    if names[_MOST_NAMED:]:
        names = [*names[: _MOST_NAMED - 1], f"{len(names) - _MOST_NAMED + 1} more"]
    return wording.listing(names)


class SearchRecord(pydantic.BaseModel):
    """What the manifest of `search` keeps under `study`."""

    side: str
    rival: str | None
    entries: list[ForceEntry]  # the given force is first
    is_ranked_by_search: bool = False  # as in format 1, and not by the fresh games


class Purchases(Study):
    """A side's best forces, with their scores in games that the search never saw.

    Attributes:
        side: The side whose scores are given.
        buyer: That side, or the detachment of it that buys.
        rival: The opponent that chose an answer to each force, if any did.
        best: The force that scores most, which may be the given one, as counts that `force` in
            a scenario takes. For a force that is drawn by lot they are means.
    """

    def __init__(self, manifest: StudyManifest, cases: list[Run]) -> None:
        super().__init__(manifest, cases)
        study = SearchRecord.model_validate(manifest.study)
        self._runs = {r.label: r for r in cases}
        self.buyer = study.side
        self.rival = study.rival
        self.side = side_of_buyer(study.side)
        self._is_ranked_by_search = study.is_ranked_by_search
        self._given = study.entries[0]
        self._entries = sorted(study.entries, key=self._sort_key)
        self._best = next((entry for entry in study.entries if entry.rank == 1), self._given)
        self.best = self._force(self._best)

    def _sort_key(self, entry: ForceEntry) -> tuple[bool, float, float]:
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

    def _measure(self, label: str) -> Measurement:
        """A run's score. The intervals of all forces hold together, as the highest is picked."""
        among = 1 if self._is_ranked_by_search else len(self._entries)
        return self._runs[label]._measure(self.side, among)

    def _score(self, label: str) -> Estimate:
        return self._measure(label).whole

    def _change(self, entry: ForceEntry, over: ForceEntry) -> Measurement:
        """One force's gain over another. The intervals of all gains over one hold together."""
        if entry is over:
            return Measurement(Estimate(0.0, 0.0, 0.0), Spread())
        before, after = self._runs[over.name], self._runs[entry.name]
        return before._change_to(after, self.side, len(self._entries) - 1)

    def _gain(self, entry: ForceEntry, over: ForceEntry) -> Estimate:
        return self._change(entry, over).whole

    @functools.cached_property
    def forces(self) -> pd.DataFrame:
        """A row for each force: its score, its gain over the given one, and its answer."""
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
        """A row for each force, with each unit's share of the VP that it spends."""
        return pd.DataFrame(map(self._shares, self._entries), self.forces.index).fillna(0.0)

    @property
    def tables(self) -> dict[str, pd.DataFrame]:
        return {"forces": self.forces, "shares": self.shares}

    def _featured(self) -> list[Run]:
        one_type = [entry.name for entry in self._entries if entry.only]
        labels = [self._best.name, GIVEN, *one_type[:1], self._answered(self._best)]
        return [self._runs[label] for label in labels if label]

    def _by_label(self) -> dict[str, Run]:
        """The runs by label and by rank, even where a rank is the given or a one-type force's."""
        ranks = {f"best {e.rank}": self._runs[e.name] for e in self._entries if e.rank}
        return self._runs | ranks

    def _best_sentence(self) -> str:
        best = self._best
        (value, interval) = wording.percent(self._score(self._best.name))
        found = f"is {wording.force(self.best)}, which scores {value} (95% interval {interval})"
        gain = self._gain(best, self._given)
        given = self._score(GIVEN).value
        if best is self._given:
            return f"The best force found for the {self.buyer} is the given one: it {found}."
        clear = "against" if gain.low > 0 else "no clear gain on"
        return f"The best force found for the {self.buyer} {found}, {clear} {given:.1%} as given."

    def _ties_sentence(self) -> str:
        """A sentence that names the other forces that may be as good as the best."""
        others = [entry for entry in self._entries if entry not in (self._best, self._given)]
        close = [entry.title for entry in others if self._gain(self._best, entry).low <= 0]
        return f"These games cannot tell it from {_short_listing(close)}." if close else ""

    def _one_type_sentence(self) -> str:
        one_type = [entry for entry in self._entries if entry.only and entry is not self._given]
        one_type.sort(key=lambda entry: -self._score(entry.name).value)
        if not one_type:
            return ""
        named = [f"all {e.only} ({self._score(e.name).value:.1%})" for e in one_type]
        winners = [
            n for n, e in zip(named, one_type, strict=True) if self._gain(e, self._given).low > 0
        ]
        beaten = all(self._gain(self._best, entry).low > 0 for entry in one_type)
        mixing = " The best force beats every one of them." if beaten else ""
        if winners:
            return f"One type alone can beat the given force: {_short_listing(winners)}.{mixing}"
        return f"No one-type force clearly beats the given one; the highest is {named[0]}.{mixing}"

    def _answer_sentence(self) -> str:
        best = self._best
        label = self._answered(self._best)
        if label is None or (answer := self._answer(best)) is None:
            return ""
        if label == best.name:
            return f"The {self.rival} found no better answer to the best force than its given one."
        value, interval = wording.percent(self._score(label))
        change = self._runs[best.name]._change_to(self._runs[label], self.side, len(self._entries))
        is_clear = change.whole.high < 0
        return (
            f"Against the {self.rival}'s best answer, {wording.force(answer)}, the best force "
            f"scores {value} ({interval}){'' if is_clear else ', which is no clear loss'}."
        )

    @property
    def verdict(self) -> str:
        parts = (
            self._best_sentence(),
            self._ties_sentence(),
            self._one_type_sentence(),
            self._answer_sentence(),
        )
        return " ".join(filter(None, parts))

    def _entry_figures(self, entry: ForceEntry) -> dict[str, Any]:
        label = self._answered(entry)
        answer = None
        if label:
            answer = {"force": self._answer(entry), **self._measure(label).figures()}
        return {
            "name": entry.title,
            "rank": entry.rank,
            "only": entry.only,
            "force": self._force(entry),
            "shares": self._shares(entry),
            **self._measure(entry.name).figures(),
            "gain": self._change(entry, self._given).figures(),
            "answer": answer,
        }

    def _figures(self) -> dict[str, Any]:
        return {
            "side": self.side,
            "buyer": self.buyer,
            "rival": self.rival,
            "policies": self.cases[0].policies,
            "best": self.best,
            "forces": list(map(self._entry_figures, self._entries)),
        }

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
            figures = wording.percent(self._score(entry.name))
            if entry.name == GIVEN:
                figures += ["", ""]
            else:
                figures += wording.points(self._gain(entry, self._given))
            forces.append([entry.title, wording.force(self._force(entry)), *figures])
            if (label := self._answered(entry)) and (answer := self._answer(entry)):
                figures = wording.percent(self._score(label))
                answers.append([entry.title, wording.force(answer), *figures])
        tables = [wording.table(rows, 2) for rows in (forces, answers) if rows[1:]]
        return self._printed(self._heading(), *tables)

    def _repr_html_(self) -> str:
        shown = self.forces[["force", "value", "low", "high", "answered", "answer"]]
        return wording.page(self._heading(), self.verdict, shown.dropna(axis=1), self.notes)
