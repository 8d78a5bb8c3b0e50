"""What the studies share: each is several runs, and a record of what they mean."""

import abc
from typing import Any, ClassVar

import pandas as pd

from experiments.core.results.base import Result
from experiments.core.results.manifest import BaseManifest
from experiments.core.results.run import Run

BATCH = "batch"

STUDIES = ("tournament", "tune", "audit", "sweep", "balance", "price", BATCH, "search")


class StudyManifest(BaseManifest):
    scenario: str
    notes: list[str]
    study: dict[str, Any]  # what the runs mean; each command has a model of it


class Study(Result):
    command: ClassVar[str]  # that gives it
    manifest: StudyManifest
    from_games_alone = False  # no figure of it comes from games that it did not keep

    def __init__(self, manifest: StudyManifest, cases: list[Run]) -> None:
        self.manifest, self._cases = manifest, cases
        self.label, self.seed, self.notes = manifest.scenario, manifest.seed, manifest.notes
        self.sides, self.even = cases[0].sides, cases[0].even

    @property
    def cases(self) -> list[Run]:
        return self._cases

    @property
    def games(self) -> pd.DataFrame:
        """The games of all the runs, with a `case` column."""
        return self._all_games()

    def _heading(self) -> str:
        """A study whose runs differ in size counts all its games."""
        count = f"{self.manifest.games:,} games in all"
        players = "; ".join(dict.fromkeys(run._players() for run in self.cases))
        return f"{self.label}: {count}, seed {self.seed}; {players}"

    @abc.abstractmethod
    def _figures(self) -> dict[str, Any]: ...

    def to_dict(self) -> dict[str, Any]:
        head = {"scenario": self.label, "games": self.manifest.games, "seed": self.seed}
        return head | self._figures() | {"verdict": self.verdict, "notes": self.notes}
