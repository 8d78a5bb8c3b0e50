"""The record of what was played: enough to read the games without the scenario's files."""

import json
from pathlib import Path, PureWindowsPath
from typing import Any, Literal

import pydantic

from experiments.core.arguments.purchases import altered, buyers_in
from experiments.core.results import wording
from experiments.core.results.engine_version import engine_version, product_version
from policies.custom.builder import OwnPlayer
from policies.learner.trained import MOST_PRACTICES, SUFFIX, Trained
from simcore.constants.codes import Fact
from simcore.core.case import Case
from simcore.core.engine import Player
from simcore.loading.cases import read_scenario, resolve
from simcore.messages import shell
from simcore.ogre.rules import RULES_VERSION
from simcore.scenario.files.reading import validate
from simcore.scenario.maps.grid_map import MapFile, build_map
from simcore.scenario.schema import BOARD_GAME
from simcore.scenario.sides import Side, total_counts

FORMAT = 2
Counts = dict[str, int | float]  # a mean, where a lot draws the force
_MOST_IN_FULL = 20  # cases
_REPEATED = ("policies", "map", "units", "scenario", "columns")


class OwnCode(pydantic.BaseModel):
    """A user's functions."""

    source: str  # a hash of them, and of the helpers and constants that they use
    file: str | None  # as `/folder/FILE.py:NAME`; None for a player that was given as an object
    python: bool

    @property
    def file_name(self) -> str:
        """The name of its file without the folders, from any system; "" if it has none."""
        return PureWindowsPath((self.file or "").rpartition(":")[0]).name


class LearnedRecord(pydantic.BaseModel):
    """The networks that a learner played with. A result folder keeps them as a file."""

    digest: str = pydantic.Field(pattern="^[0-9a-f]+$")
    games: int  # of practice
    practices: int = pydantic.Field(ge=1, le=MOST_PRACTICES)
    _data: bytes | None = None  # the file, unless the folder has lost it

    @property
    def file(self) -> str:
        """The file's name in a result folder."""
        return f"players/{self.digest}{SUFFIX}"


class PlayerRecord(pydantic.BaseModel):
    """A player as it played: its name, every weight, and any code of the user's."""

    name: str
    weights: dict[str, float]
    base: str | None = None  # the bundled player that it was made from, if it is not one itself
    code: OwnCode | None = None
    learned: LearnedRecord | None = None
    practice: str | None = None  # a hash of the practice that the command gave it


class Level(pydantic.BaseModel):
    """A victory level, and the side that wins with it."""

    name: str
    winner: str | None


class Traffic(pydantic.BaseModel):
    """The counts behind the heat maps: by side and hex, over the first so many games."""

    games: int = pydantic.Field(gt=0)
    entered: dict[str, dict[str, int]]
    lost: dict[str, dict[str, int]]


class SavedReplay(pydantic.BaseModel):
    """A replay's page in the result folder, and the sentence that introduces it."""

    file: str
    caption: str


class Step(pydantic.BaseModel):
    """One call of a command, as `reproduce` makes it again."""

    command: str
    cases: list[Any]
    options: dict[str, Any]
    files: dict[str, str]  # the name of each copy, by the path that the command asked for
    own_maps: dict[str, str] = {}  # the files that `OGRESIM_MAPS` gave for bundled maps


class CaseRecord(pydantic.BaseModel):
    """A case as it was played, with all that is needed to set it up again."""

    label: str
    engine: str  # the version of the engine that played it
    levels: list[Level]
    policies: dict[str, PlayerRecord]
    forces: dict[str, Counts]
    # By side and option, those of its `forces` that it fields only under that option.
    options: dict[str, dict[str, Counts]] = {}
    bought: dict[str, Counts] = {}  # by side or detachment, without what is free
    columns: list[str]
    scenario: dict[str, Any]  # after its variants and settings
    units: dict[str, dict[str, Any]]
    map: dict[str, Any]
    notes: list[str] = []
    cpu_seconds: float = 0.0
    games: int | None = None  # these two, where they are not the manifest's
    seed: int | None = None
    played_for: list[dict[str, Any]] | None = None  # the victory levels, if it has been rescored
    played_values: dict[str, Any] | None = None  # and the values that they used
    traffic: Traffic | None = None
    replays: dict[str, SavedReplay] = {}  # "typical", and perhaps "longest"

    @property
    def ruleset(self) -> str:
        return str(self.scenario.get("ruleset", BOARD_GAME))

    def inputs(self) -> dict[str, Any]:
        """All that decides its games, but for the seed."""
        seats = {
            # The networks that a practice gives follow from all the rest.
            side: {"name": True, "code": {"file"}} | ({"learned": True} if seat.practice else {})
            for side, seat in self.policies.items()
        }
        apart: Any = dict.fromkeys(["notes", "cpu_seconds", "traffic", "replays"], True)
        return self.model_dump(mode="json", exclude=apart | {"policies": seats})

    @property
    def learned(self) -> list[LearnedRecord]:
        """The networks of each seat that had any, in the sides' order."""
        return [seat.learned for seat in self.policies.values() if seat.learned]

    def bought_by(self, buyer: str) -> Counts:
        """The mean force that a side or a detachment bought."""
        return (self.bought or self.forces)[buyer]

    def force_words(self, side: str) -> str:
        """A side's force in words, with its options."""
        if len(options := self.options.get(side, {})) < 2:
            return wording.force(self.forces[side])
        always = {
            kind: rest
            for kind, count in self.forces[side].items()
            if (rest := round(count - sum(own.get(kind, 0) for own in options.values()), 9))
        }
        either = " or ".join(f"{name} ({wording.force(own)})" for name, own in options.items())
        return f"{wording.force(always)}, and {either}" if always else either


class BaseManifest(pydantic.BaseModel):
    """What every manifest holds."""

    format: int = FORMAT
    command: str
    version: str = pydantic.Field(default_factory=product_version)
    rules_version: int = RULES_VERSION
    asked: str = ""  # the command line that played it, or else the call in Python
    reproduce: str = ""  # the command line that plays it again, from within its folder
    seed: int
    games: int  # of each run that does not say otherwise
    steps: list[Step] = []
    files: dict[str, str | None] = {}  # the SHA-256 of each of its files; format 1 kept none
    cases: list[CaseRecord] = pydantic.Field(min_length=1)

    @pydantic.computed_field  # type: ignore[prop-decorator]
    @property
    def engine(self) -> str:
        """The version of the engine that played all its games."""
        return self.cases[0].engine

    def command_for(self, folder: Path) -> str:
        """The command line that gives it again, if it is saved in that folder."""
        if not self.steps:
            return self.asked
        seats = [seat for case in self.cases for seat in case.policies.values()]
        played = {seat.code.file_name for seat in seats if seat.code}
        copies = [name for step in self.steps for name in step.files.values()]
        code = [folder / name for name in dict.fromkeys(copies) if Path(name).name in played]
        words = [word for path in code for word in ("--trust", path)]
        if self.steps[0].command == "batch":
            words += ["--out", "again"]
        return shell.join(["ogresim", "reproduce", folder, *words])

    @pydantic.field_validator("cases", mode="before")
    @classmethod
    def _written_out(cls, cases: Any) -> Any:
        for case in cases if isinstance(cases, list) else ():
            for key in _REPEATED if isinstance(case, dict) else ():
                if type(case.get(key)) is int:
                    case[key] = cases[case[key]][key]
        return cases

    def as_json(self) -> bytes:
        """The manifest's file.

        Among many cases, a table that repeats is the number of the first case that has it.
        """
        if len(self.cases) <= _MOST_IN_FULL:
            return self.model_dump_json(indent=1).encode()
        firsts, cases = dict[str, int](), []
        for number, record in enumerate(self.cases):
            cases.append(case := record.model_dump(mode="json"))
            for key in _REPEATED:
                first = firsts.setdefault(key + json.dumps(case[key]), number)
                case[key] = case[key] if first == number else first
        return json.dumps(
            self.model_dump(mode="json", exclude={"cases"}) | {"cases": cases}
        ).encode()


class Manifest(BaseManifest):
    """The manifest of `run` or `compare`."""

    command: Literal["run", "compare"]
    precision: float | None = None
    most_games: int | None = None  # that `precision` might have played

    def inputs(self) -> dict[str, Any]:
        """All that decides the games."""
        found = {"asked", "reproduce", "steps", "files"}
        if self.precision is not None:
            found.add("games")
        cases = [case.inputs() for case in self.cases]
        return self.model_dump(exclude=found) | {"cases": cases}


def describe_player(player: Player) -> PlayerRecord:
    """The record of a player."""
    seat = PlayerRecord(name=player.name, weights=dict(player.weights), base=player.base)
    seat.practice = player.practice
    if isinstance(player, OwnPlayer) and player.source:
        seat.code = OwnCode(source=player.source, file=player.file, python=player.python)
    if isinstance(trained := player.learned, Trained):
        seat.learned = LearnedRecord(
            digest=trained.digest, games=trained.games, practices=trained.practices
        )
        seat.learned._data = trained.file
    return seat


def _by_option(side: Side) -> dict[str, Counts]:
    return {
        option: total_counts(part for part in side.detachments if part.table.option == option)
        for option in side.options
    }


def describe_case(case: Case, players: list[Player]) -> CaseRecord:
    """The record of a case and its players, before any play."""
    scenario = case.scenario
    tables = scenario.model_dump(exclude_none=True, exclude={"variants"})
    # Only the keys that such a table gives change the unit or terrain that it starts from.
    for key in ("units", "terrain"):
        changes = getattr(scenario, key).items()
        tables[key] = {name: change.model_dump(exclude_unset=True) for name, change in changes}
    return CaseRecord(
        label=case.label,
        engine=engine_version(),
        levels=[Level(name=level.name, winner=level.winner) for level in scenario.victory],
        policies={
            side.name: describe_player(player)
            for side, player in zip(case.sides, players, strict=True)
        },
        forces={side.name: side.counts for side in case.sides},
        options={side.name: _by_option(side) for side in case.sides if side.options},
        bought={name: part.purchase.counts for name, part in buyers_in(case).items()},
        columns=["game", "level", *case.columns],
        scenario=tables | {"first": case.first},
        units={name: case.rule_set.figures(unit) for name, unit in case.units.items()},
        map=case.board.file.model_dump(),
    )


def _as_bought(record: CaseRecord, case: Case) -> Case:
    """Format 1 drew no lots: each of its games had the one force that it records."""
    for buyer, part in buyers_in(case).items():
        if part.purchase.draws[1:]:
            force = {kind: int(count) for kind, count in record.bought_by(buyer).items()}
            case = altered(case, buyer, force=force)
    return case


def case_of(record: CaseRecord, **tables: Any) -> Case:
    """The case in a record, which needs no file. Any `tables` replace the scenario's own."""
    given = {key: table for key, table in tables.items() if table is not None}
    scenario = read_scenario(record.scenario | given)
    board = build_map(validate(MapFile, record.map), scenario.chart())
    case = resolve(record.label, scenario, board)
    lots = [name for name, column in case.columns.items() if column.fact == Fact.BY_LOT]
    return case if {*lots} <= {*record.columns} else _as_bought(record, case)
