"""What `tournament`, `tune` and `audit` share: each is several runs of one case, on one seed."""

import abc
from typing import TYPE_CHECKING, Any

import pandas as pd
import pydantic

from experiments.results.manifest import FORMAT, CaseRecord
from experiments.results.run import Run
from simcore.rules import RULES_VERSION

if TYPE_CHECKING:
    from matplotlib.figure import Figure

# Each command's module and class.
STUDIES = {
    "tournament": ("tournament", "Tournament"),
    "tune": ("tuning", "Tuning"),
    "audit": ("audit", "Audit"),
}


class StudyManifest(pydantic.BaseModel):
    format: int = FORMAT
    command: str
    version: str
    rules_version: int = RULES_VERSION
    scenario: str
    seed: int
    games: int  # of each run
    notes: list[str]
    study: dict[str, Any]  # what the runs mean; each command has a model of it
    cases: list[CaseRecord]


class Study(abc.ABC):
    """`cases` holds a `Run` for each set of players. All figures come from their games."""

    def __init__(self, manifest: StudyManifest, cases: list[Run]) -> None:
        self.manifest, self.cases = manifest, cases
        self.label, self.seed, self.notes = manifest.scenario, manifest.seed, manifest.notes
        self.sides = cases[0].sides

    @property
    def games(self) -> pd.DataFrame:
        """The games of all the runs, with a `case` column."""
        tables = {run.label: run.games for run in self.cases}
        return pd.concat(tables, names=["case"]).reset_index("case").reset_index(drop=True)

    @property
    @abc.abstractmethod
    def verdict(self) -> str:
        """The finding, in plain words."""

    @abc.abstractmethod
    def _figures(self) -> dict[str, Any]: ...

    @abc.abstractmethod
    def plot(self) -> "Figure": ...

    def to_dict(self) -> dict[str, Any]:
        """What `--json` prints."""
        head = {"scenario": self.label, "games": self.manifest.games, "seed": self.seed}
        return head | self._figures() | {"verdict": self.verdict, "notes": self.notes}

    def __repr__(self) -> str:
        return str(self)
