"""The result of `train`."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pandas as pd

from experiments.core.results import wording
from policies.bundled import learner_of
from policies.learner.trained import PRACTICES, Trained, with_training
from simcore.core.case import Case
from simcore.messages import shell

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_LAST_POINTS = 8  # of the curve, which are a fifth of it


class Training:
    """Players that have practised some cases.

    Attributes:
        player: What `policy` takes, for any of the sides.
        games: The games of all the practices together.
        curve: By practice and games played, each side's score in self-play.
        path: The file in which the players were saved, or None.
        save_error: Why they are not where they were to be saved, or None.
    """

    def __init__(self, cases: Sequence[Case], trained: Trained) -> None:
        self.labels = [case.label for case in cases]
        self.sides = list(cases[0].scenario.sides)
        self.player = with_training(learner_of(trained.ruleset), trained)
        self.games = trained.games
        self.path: Path | None = None
        self.save_error: str | None = None
        self._trained = trained
        columns = ["games", *trained.networks]
        curves = {
            number: pd.DataFrame(curve, columns=columns).astype({"games": int}).set_index("games")
            for number, curve in enumerate(trained.curves, 1)
        }
        self.curve = pd.concat(curves, names=["practice"])[self.sides]

    @property
    def scores(self) -> pd.DataFrame:
        """By practice, each side's score in self-play over the last fifth of its games."""
        return self.curve.groupby("practice").tail(_LAST_POINTS).groupby("practice").mean()

    @property
    def verdict(self) -> str:
        """How the practices ended, in words."""
        scores = self.scores[self.sides[0]]
        return (
            f"By the end of the {PRACTICES} practices, the {self.sides[0]} scored from "
            f"{scores.min():.0%} to {scores.max():.0%} in self-play."
        )

    def _heading(self) -> str:
        return f"{wording.listing(self.labels)}: {self.games:,} games of practice"

    def plot(self) -> "Figure":
        """The learning curve of each practice."""
        from experiments.training.chart import training_chart

        return training_chart(self)

    def to_dict(self) -> dict[str, Any]:
        """What `--json` prints."""
        return {
            "cases": self.labels,
            "games": self.games,
            "scores": self.scores.to_dict("records"),
            "file": None if self.path is None else str(self.path),
            "verdict": self.verdict,
        }

    def __str__(self) -> str:
        rows = [["Score at the end", *self.sides]]
        for number, *scores in self.scores.itertuples():
            rows.append([f"Practice {number}", *(f"{score:.0%}" for score in scores)])
        findings = [self.verdict]
        if self.path is not None:
            seats = [word for side in self.sides for word in ("--policy", f"{side}={self.path}")]
            findings.append(f"To seat these players, add: {shell.join(seats)}")
        return "\n\n".join(
            ["Verdict: " + "\n".join(findings), self._heading(), wording.table(rows)]
        )

    __repr__ = __str__
