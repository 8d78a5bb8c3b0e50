"""The result of asking why a case comes out as it does."""

import functools
import textwrap
from typing import TYPE_CHECKING, Any

import pandas as pd

from experiments.core.results import wording
from experiments.core.results.run import Run
from experiments.core.results.study import Study, StudyManifest
from experiments.explanations.answer import Answer
from experiments.explanations.reading import Findings
from simcore.messages.errors import InputError, unknown

if TYPE_CHECKING:
    from experiments.core.charts.style import Chart

_WIDTH = 100


class Explanation(Study):
    """The answers to a designer's questions about one case.

    Attributes:
        side: The side whose losses and chances are explained.
        answers: The sentences of each answer, by its name: "reasons", "harm", "closeness",
            "bands", "set-ups", and "bans" if any were asked for.
        charts: The charts, by name. Each answer's first has its name.
        decided_turn: The turn in which the median game is decided.
        victory: The proposed levels, as `set={"victory": ...}` takes them; empty with no `spread`.
        cases: The run that is explained, and then any with the proposed bands or with a ban.
    """

    def __init__(self, manifest: StudyManifest, cases: list[Run]) -> None:
        super().__init__(manifest, cases)
        self._findings = findings = Findings.model_validate(manifest.study)
        self.side = findings.reasons.side
        self.answers = {name: own.sentences() for name, own in findings.answers().items()}
        self.decided_turn = findings.closeness.decided_turn
        self.victory = findings.bands.victory()

    @property
    def tables(self) -> dict[str, pd.DataFrame]:
        answers = self._findings.answers().values()
        return {name: table for answer in answers for name, table in answer.tables().items()}

    @property
    def kills(self) -> pd.DataFrame:
        """A row for each killer and victim, with the units killed in the mean game."""
        return self.tables["kills"]

    @property
    def harm(self) -> pd.DataFrame:
        """A row for each side and type, with the harm that it does and takes for its price."""
        return self.tables["harm"]

    @property
    def verdict(self) -> str:
        asked = self.answers.get("bans", [])
        if self.victory:
            asked = [self.answers["bands"][0], *asked]
        reason = self._findings.reasons.main_reason() or self.answers["harm"][0]
        usual = [reason, self.answers["closeness"][0]]
        return " ".join([self.cases[0].verdict, *(asked or usual)])

    def _figures(self) -> dict[str, Any]:
        findings, run = self._findings, self.cases[0]
        own = {"side", "examples", "by_turn", "calibration"}
        closeness = findings.closeness.model_dump(exclude=own)
        rows = findings.model_dump()
        return {
            "policies": run.policies,
            "side": self.side,
            "score": {side: run._measure(side).figures() for side in run.sides},
            "kills": rows["harm"]["kills"],
            "harm": rows["harm"]["types"],
            "contrasts": rows["reasons"]["contrasts"],
            "choices": rows["reasons"]["choices"],
            **closeness,
            "chances": rows["closeness"]["by_turn"],
            "calibration": rows["closeness"]["calibration"],
            "measures": rows["bands"]["measures"],
            "proposed_bands": rows["bands"]["proposal"],
            "set_ups": rows["set_ups"]["hexes"],
            "bans": rows["bans"]["costs"] if findings.bans else [],
            "answers": self.answers,
        }

    @functools.cached_property
    def charts(self) -> "dict[str, Chart]":
        from experiments.explanations.charts import charts_of

        by_answer = charts_of(self._findings, self.cases[0])
        return {name: chart for own in by_answer.values() for name, chart in own.items()}

    def plot(self, name: str = "closeness") -> "Chart":
        """One of the `charts`; by default the chance of winning, turn by turn."""
        if name not in self.charts:
            raise InputError(unknown("chart", str(name), self.charts))
        return self.charts[name]

    def _more_charts(self) -> "dict[str, Chart]":
        return self.charts

    def _main_run(self) -> Run:
        return self.cases[0]

    def _heading(self) -> str:
        return self.cases[0]._heading()

    def __str__(self) -> str:
        answers = map(_in_text, self._findings.answers().values())
        return self._printed(self._heading(), *answers)

    def _repr_html_(self) -> str:
        parts: list[str | list[str] | pd.DataFrame] = [self._heading(), self.verdict]
        for answer in self._findings.answers().values():
            parts += [answer.question, answer.sentences()]
        return wording.page(*parts, "Notes", self.notes)


def _in_text(answer: Answer) -> str:
    words = textwrap.fill(" ".join(answer.sentences()), _WIDTH, break_on_hyphens=False)
    tables = [wording.table([t.heads, *t.rows], t.labels) for t in answer.worded_tables() if t.rows]
    return "\n\n".join([f"{answer.question}\n{'-' * len(answer.question)}\n{words}", *tables])
