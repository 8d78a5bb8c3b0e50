"""One call of a command: the options that commands share, its session, and its result folder."""

import contextlib
import functools
import inspect
import os
import re
import typing
from collections.abc import Callable, Mapping, Sequence
from typing import Any, ParamSpec, Self, TypedDict, TypeVar

import pydantic

from experiments.core.arguments import cases, open_budgets
from experiments.core.arguments.cases import CaseLike, Policies
from experiments.core.play.practising import PracticeOptions
from experiments.core.play.session import Scheduler, Session
from experiments.core.results.manifest import CaseRecord, Manifest
from experiments.core.results.notes import with_practice_note
from experiments.core.results.provenance import Provenance, provenance_of
from experiments.core.results.run import Run
from experiments.core.results.study import Study, StudyManifest, unfinished
from experiments.core.storage.saving import Destination
from experiments.forces.open_budgets import spend_open_budgets
from simcore.core.case import Case
from simcore.core.engine import Player
from simcore.scenario.files import inputs
from simcore.scenario.files.patches import Settings

P = ParamSpec("P")
R = TypeVar("R")


class GameOptions(TypedDict, total=False):
    """The options that say which games to play, and where."""

    seed: int | None
    threads: int | None
    scheduler: Scheduler
    set: Settings
    unset: Sequence[str]
    policy: Policies
    practice: int | None
    practice_seed: int | None
    progress: bool


class PlayOptions(GameOptions, total=False):
    """The options of a command that plays games and may save its result."""

    out: str | os.PathLike[str] | None
    overwrite: bool


DEFAULTS: PlayOptions = {
    "seed": None,
    "threads": None,
    "scheduler": None,
    "set": (),
    "unset": (),
    "policy": (),
    "practice": None,
    "practice_seed": None,
    "out": None,
    "overwrite": False,
    "progress": True,
}
_MEANINGS = {
    "seed": "The same seed gives the same games. It is 0 by default.",
    "threads": "How many threads play the games; by default one for each core.",
    "scheduler": "A Dask scheduler's address, or a `Client`, whose workers then play the games.",
    "set": 'New values for keys of the scenario, by path, as in {"units.gev.vp": 5}.',
    "unset": "Paths of keys to delete from the scenario, before `set` applies.",
    "policy": 'The player of each side, as in {"defender": "rush"}.',
    "progress": "Whether to show progress on standard error.",
    "practice": "How many games `learner` practises; 0 for none. By default, two minutes' worth.",
    "practice_seed": "The same seed gives the same practice. It is 0 by default.",
    "out": "A folder in which to save the result.",
    "overwrite": "Whether to replace another result in that folder.",
}


def with_options(command: Callable[P, R]) -> Callable[P, R]:
    """Spell out a command's `**options` in its signature and docstring, for `help()` and `?`.

    The docstring must end with its `Args:`. An option that it describes itself is left as it is.
    """
    signature = inspect.signature(command)
    *own, rest = signature.parameters.values()
    shared = typing.get_args(rest.annotation)[0].__annotations__
    defaults: dict[str, Any] = dict(DEFAULTS)
    spelt = [
        inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=defaults[name])
        for name in shared
    ]
    signature = signature.replace(parameters=[*own, *spelt])

    @functools.wraps(command)
    def checked(*arguments: P.args, **options: P.kwargs) -> R:
        for name in options.keys() - signature.parameters.keys():
            raise TypeError(f"{command.__name__}() got an unexpected keyword argument {name!r}")
        return open_budgets.calling(functools.partial(command, *arguments, **options))

    lines = [inspect.getdoc(command) or ""]
    described = re.findall(r"(?m)^    (\w+):", lines[0])
    common = [name for name in signature.parameters if name in _MEANINGS]
    lines += [f"    {name}: {_MEANINGS[name]}" for name in common if name not in described]
    checked.__doc__ = "\n".join(lines)
    checked.__dict__["__signature__"] = signature
    return checked


S = TypeVar("S", bound=Study)


class Request:
    """Within its `with` block, a copy is kept of each file that is read, and a claim is held."""

    def __init__(self, command: str, options: GameOptions) -> None:
        given: dict[str, Any] = {**DEFAULTS, **options}
        self.command, self._stack = command, contextlib.ExitStack()
        self.set, self.unset, self.policy = given["set"], given["unset"], given["policy"]
        self.out, self.overwrite = given["out"], given["overwrite"]
        seed = 0 if given["seed"] is None else given["seed"]
        practice = PracticeOptions(given["practice"], given["practice_seed"])
        executor = given["threads"], given["progress"], given["scheduler"]
        self.session = Session(seed, *executor, practice)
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

        If it holds the very games of the `wanted` manifest, it needs no `overwrite`. If a case
        leaves a budget to the players, they buy now, and the command starts again.
        """
        spend_open_budgets(self.session, only_if_known=True)
        self.destination = self._stack.enter_context(Destination(self.out, self.overwrite, wanted))
        spend_open_budgets(self.session)

    def provenance(self, *arguments: Any, **own: Any) -> Provenance:
        """The record of this call, from its arguments and the options that are its own."""
        shared = {"seed": self.session.seed, "unset": self.unset, "set": self.set}
        players = {"policy": self.policy, **self.session.practice.given()}
        return provenance_of(self.command, *arguments, **own, **shared, **players)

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
        records = [run.record for run in runs]
        notes = [*with_practice_note(notes, records), *unfinished(runs)]
        result = kind(self.manifest(asked, label, records, findings, notes, games), runs)
        result._files = asked.files
        return self.destination.keep(result, extra)
