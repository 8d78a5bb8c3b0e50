"""What the studies share: one case played by several sets of players, and making the result."""

import dataclasses
from collections.abc import Mapping, Sequence
from typing import Any, TypeVar

import numpy as np
import pydantic

from experiments.core.arguments.cases import MAX_SEED
from experiments.core.play.session import Scheduler, Session, Trial
from experiments.core.results.notes import case_notes
from experiments.core.results.provenance import Provenance
from experiments.core.results.run import Run
from experiments.core.results.study import Study, StudyManifest
from experiments.tuning.evaluator import Arena
from experiments.tuning.search import Found, search
from experiments.tuning.space import Space
from simcore.core.case import Case
from simcore.core.engine import Player
from simcore.messages.errors import IllegalOrderError, InputError, unknown
from simcore.scenario.files.names import matched

_UNFINISHED = 0.02  # of games; fewer are not worth a note

S = TypeVar("S", bound=Study)


def unfinished(runs: Sequence[Run]) -> list[str]:
    shares = {run.label: 1 - run._ended("finished") / run.count for run in runs}
    worst, share = max(shares.items(), key=lambda item: item[1])
    note = f"Up to {share:.0%} of games ({worst}) stalled or were capped, and count as they stood."
    return [note] * (share >= _UNFINISHED)


def side_of(case: Case, side: str | None, option: str = "--side") -> str:
    """The first side by default."""
    sides = list(case.scenario.sides)
    if side is not None and (side := matched(str(side), sides)) not in sides:
        raise InputError(unknown("side", str(side), sides), source=option)
    return sides[0] if side is None else side


def labelled(case: Case, label: str) -> Case:
    return dataclasses.replace(case, label=label)


@dataclasses.dataclass(frozen=True)
class Heading:
    """What a study was of, and how it was asked for."""

    scenario: str
    seed: int
    games: int
    recipe: Provenance

    def fields(self) -> dict[str, Any]:
        """Its part of a manifest."""
        own = {"scenario": self.scenario, "seed": self.seed, "games": self.games}
        return own | {"asked": self.recipe.asked, "steps": self.recipe.steps}


def conclude(
    kind: type[S], heading: Heading, runs: list[Run], study: pydantic.BaseModel, notes: list[str]
) -> S:
    for run in runs:
        run.record.games = None if len(run.games) == heading.games else len(run.games)
        run.record.seed = None if run.seed == heading.seed else run.seed
    manifest = StudyManifest(
        command=kind.command,
        **heading.fields(),
        notes=notes + unfinished(runs),
        study=study.model_dump(),
        cases=[run.record for run in runs],
    )
    result = kind(manifest, runs)
    result._files = heading.recipe.files
    return result


class CaseStudy(Session):
    """A study of one case."""

    def __init__(
        self, case: Case, seed: int, threads: int | None, progress: bool, scheduler: Scheduler
    ) -> None:
        super().__init__(seed, threads, progress, scheduler)
        self.case, self.sides = case, list(case.scenario.sides)

    def seat_of(self, side: str) -> int:
        return self.sides.index(side_of(self.case, str(side)))

    def seatings(self, seatings: Mapping[str, Sequence[Player]], games: int) -> list[Run]:
        """For each set of players, the very games that `run` would play."""
        trials = seatings.items()
        return self.runs(
            [Trial(labelled(self.case, label), seats, games) for label, seats in trials]
        )

    def search(self, players: Sequence[Player], side: str, space: Space, games: int) -> Found:
        """Its games have a seed of their own, so those of `seatings` are fresh."""
        rng = np.random.default_rng([self.seed, self.seat_of(side), 1])
        try:
            with self.working(f"Tuning {side}", games) as (crew, advance):
                seating, seed = crew.seat(self.case, players), int(rng.integers(MAX_SEED))
                arena = Arena(crew, seating, side, space, seed, advance)
                return search(arena, len(space.names), games, rng)
        except IllegalOrderError as error:
            aside = f"The {side} had weights that the search was trying, so a replay may differ."
            raise IllegalOrderError(f"{error}\n{aside}") from None

    def conclude(
        self,
        kind: type[S],
        runs: list[Run],
        study: pydantic.BaseModel,
        notes: list[str],
        how: Provenance,
    ) -> S:
        heading = Heading(self.case.label, self.seed, len(runs[0].games), how)
        return conclude(kind, heading, runs, study, case_notes(self.case) + notes)
