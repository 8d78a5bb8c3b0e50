"""One call of a command: its shared options, its session of play, and the folder that it holds."""

import contextlib
from collections.abc import Mapping, Sequence
from typing import Any, Self, TypeVar

import pydantic

from experiments.core.arguments import cases
from experiments.core.arguments.cases import CaseLike
from experiments.core.commands.options import DEFAULTS, GameOptions
from experiments.core.play.session import Session
from experiments.core.results.manifest import CaseRecord, Manifest
from experiments.core.results.provenance import Provenance, provenance_of
from experiments.core.results.run import Run
from experiments.core.results.study import Study, StudyManifest, unfinished
from experiments.core.storage.destination import Destination
from simcore.core.case import Case
from simcore.core.engine import Player
from simcore.scenario.files import inputs

S = TypeVar("S", bound=Study)


class Request:
    """Within its `with` block, a copy is kept of each file that is read, and a claim is held."""

    def __init__(self, command: str, options: GameOptions) -> None:
        given: dict[str, Any] = {**DEFAULTS, **options}
        self.command, self._stack = command, contextlib.ExitStack()
        self.set, self.unset, self.policy = given["set"], given["unset"], given["policy"]
        self.out, self.overwrite = given["out"], given["overwrite"]
        seed = 0 if given["seed"] is None else given["seed"]
        self.session = Session(seed, given["threads"], given["progress"], given["scheduler"])
        self.destination = Destination(None, False)

    def __enter__(self) -> Self:
        self._stack.enter_context(inputs.recording())
        return self

    def __exit__(self, *_: object) -> None:
        self._stack.close()

    def open_case(self, case: CaseLike) -> Case:
        """The case, with `set` and `unset` applied."""
        return cases.open_case(case, self.set, self.unset)

    def players_for(self, case: Case) -> list[Player]:
        """The player of each side, in the sides' order."""
        return cases.seat_players(case, self.policy)

    def claim(self, wanted: Manifest | None = None) -> None:
        """Take the `out` folder, once the input has been checked and before any play.

        If it holds the very games of the `wanted` manifest, it needs no `overwrite`.
        """
        self.destination = self._stack.enter_context(Destination(self.out, self.overwrite, wanted))

    def provenance(self, *arguments: Any, **own: Any) -> Provenance:
        """The record of this call, from its arguments and the options that are its own."""
        shared = {"seed": self.session.seed, "unset": self.unset, "set": self.set}
        return provenance_of(self.command, *arguments, **own, **shared, policy=self.policy)

    def manifest(
        self,
        asked: Provenance,
        label: str,
        records: list[CaseRecord],
        findings: pydantic.BaseModel,
        notes: list[str],
        games: int,
    ) -> StudyManifest:
        """The manifest of a study."""
        return StudyManifest(
            command=self.command,
            asked=asked.asked,
            steps=asked.steps,
            scenario=label,
            seed=self.session.seed,
            games=games,
            notes=notes,
            study=findings.model_dump(),
            cases=records,
        )

    def conclude(
        self,
        kind: type[S],
        asked: Provenance,
        label: str,
        runs: list[Run],
        findings: pydantic.BaseModel,
        notes: Sequence[str],
        games: int | None = None,
        extra: Mapping[str, bytes] = {},
    ) -> S:
        """Make the result of a study, and save it with any `extra` files.

        `games` is the number that it reports; by default, that of its first run.
        """
        games = games or runs[0].count
        for run in runs:
            run.record.games = None if run.count == games else run.count
            run.record.seed = None if run.seed == self.session.seed else run.seed
        records, notes = [run.record for run in runs], [*notes, *unfinished(runs)]
        result = kind(self.manifest(asked, label, records, findings, notes, games), runs)
        result._files = asked.files
        return self.destination.keep(result, extra)
