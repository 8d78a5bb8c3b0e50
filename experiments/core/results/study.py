"""What the studies share: each is several runs, and a record of what they mean."""

import abc
from collections.abc import Sequence
from typing import Any

import pandas as pd

from experiments.core.results.base import Result
from experiments.core.results.manifest import BaseManifest
from experiments.core.results.run import Run

_UNFINISHED = 0.02  # of games; fewer are not worth a note
BATCH = "batch"

STUDIES = (
    *("tournament", "tune", "audit", "sweep", "balance", "price", BATCH, "search"),
    *("explain", "buy"),
)


def unfinished(runs: Sequence[Run]) -> list[str]:
    """A note on the run with the most games that stalled or were capped, if they are many."""
    shares = {run.label: 1 - run._ended("finished") / run.count for run in runs}
    worst, share = max(shares.items(), key=lambda item: item[1])
    if share < _UNFINISHED:
        return []
    return [
        f"Up to {share:.0%} of games ({worst}) stalled or were capped, and count as they stood."
    ]


class StudyManifest(BaseManifest):
    """The manifest of a study."""

    scenario: str
    notes: list[str]
    study: dict[str, Any]  # what the runs mean; each command has a model of it


class Study(Result):
    """The result of a command that plays several runs, and draws a finding from them."""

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
