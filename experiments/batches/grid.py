"""A study file, and the grid of cells that it describes."""

import contextlib
import itertools
import math
import os
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Annotated, Any

from pydantic import BeforeValidator, Field, WithJsonSchema

from experiments.batches.result import Cell
from experiments.core.arguments import cases
from experiments.core.arguments.cases import MAX_GAMES, MAX_SEED, check_trained_for
from experiments.core.arguments.vary import Family, read_key, shown
from experiments.core.replays.saved import trust_cure
from experiments.core.results.manifest import CaseRecord, describe_case
from experiments.core.results.notes import case_notes, player_notes
from policies.bundled import default_name
from policies.catalog import Origin, UntrustedError, find_named_in, find_player
from simcore.core.case import Case
from simcore.core.engine import Player
from simcore.messages.errors import InputError, unknown
from simcore.scenario.files import inputs
from simcore.scenario.files.names import Line, Ref, matched, slug
from simcore.scenario.files.patches import Changes, leaves, split_path
from simcore.scenario.files.reading import FORMAT, Document, Format, Table
from simcore.scenario.files.toml_text import inline_value

MAX_CELLS = 2000
STUDIES = Path(__file__).parent / "studies"

Text = Annotated[str, Field(min_length=1, max_length=500)]
Paths = Annotated[list[Text], Field(max_length=100)]
Players = Annotated[
    list[Text],
    Field(min_length=1, max_length=MAX_CELLS),
    BeforeValidator(lambda names: [names] if isinstance(names, str) else names),
    WithJsonSchema({"type": ["string", "array"], "items": {"type": "string"}}),
]


class CaseTable(Table):
    """A case with settings of its own."""

    case: Text
    label: Annotated[Line, Field(min_length=1, max_length=100)] | None = None
    set: dict[str, Any] = {}
    unset: Paths = []


def _as_table(case: Any) -> Any:
    return {"case": case} if isinstance(case, str) else case


class StudyFile(Table):
    """Every case is played at every value of each key, with every choice of players."""

    format: Format = FORMAT
    name: Annotated[Line, Field(min_length=1, max_length=100)] | None = None
    description: str = ""
    games: Annotated[int, Field(ge=1, le=MAX_GAMES)] = 10_000
    seed: Annotated[int, Field(ge=0, le=MAX_SEED)] = 0
    side: Ref | None = None
    cases: Annotated[
        list[Annotated[CaseTable, BeforeValidator(_as_table, str | CaseTable)]],
        Field(min_length=1, max_length=MAX_CELLS),
    ]
    set: dict[str, Any] = {}
    unset: Paths = []
    vary: dict[str, Any] = {}
    policies: dict[Ref, Players] = {}


def bundled_studies() -> dict[str, Path]:
    """The path of each bundled study, by its name."""
    return {path.stem: path for path in sorted(STUDIES.glob("*.toml"))}


def find_study(name: object) -> Document:
    """A file by its path, or else a bundled study by its name."""
    if not isinstance(name, str | os.PathLike):
        raise InputError(f"a study is a name or a path, not a {type(name).__name__}")
    text, known = os.path.expanduser(os.fspath(name)), bundled_studies()
    paths = [Path(path) for path in (text, f"{text}.toml") if inputs.is_file(path)]
    paths += [known[stem]] if (stem := matched(text, known)) in known else []
    if not paths:
        raise InputError(f"no such file, and {unknown('study', text, known)}")
    document = Document(paths[0])
    if "sides" in map(slug, document.tables):
        cause = f'this is a scenario; a study lists it, as in cases = ["{paths[0].name}"]'
        raise InputError(cause, source=text)
    return document


@dataclass(frozen=True)
class PlannedCell:
    """A cell that is ready to play. Its record stands in for its `Case`, which is large."""

    cell: Cell
    record: CaseRecord
    players: Sequence[Player]
    axes: dict[str, str]  # its place in the grid, in the words of its label


def _by_path(table: Mapping[str, Any]) -> dict[str, Any]:
    """A table's values by path. A path may be written as nested keys, or as one key in quotes."""
    found: dict[str, Any] = {}
    for keys, value in leaves(table):
        parts = split_path(keys[0]) + list(keys[1:])
        path = ".".join(
            key if re.fullmatch(r"[^.\"']+", key) else inline_value(key) for key in parts
        )
        if path in found:
            raise InputError("it is given twice; keep one", path)
        found[path] = value
    return found


@contextlib.contextmanager
def _in_a_studys_words() -> Iterator[None]:
    try:
        yield
    except InputError as error:
        if not error.source.startswith("--vary "):
            raise
        raise InputError(error.cause, error.source.replace("--vary ", "vary.")) from None


class _Roster:
    """Each side's players. A side that a case lacks does not multiply its cells."""

    def __init__(self, study: StudyFile, origin: Origin, policy: Any) -> None:
        self._origin, self._given = origin, cases.policy_lists(policy)
        self.lists: dict[str, Sequence[Any]] = {**study.policies, **self._given}
        self._found: dict[tuple[str, str], list[Player]] = {}

    def _find(self, side: str, spec: Any, ruleset: str) -> Player:
        if side in self._given or side not in self.lists:
            return find_player(spec, ruleset)
        try:
            return find_named_in(spec, replace(self._origin, ruleset=ruleset))
        except UntrustedError as error:
            raise InputError(trust_cure(error)) from None

    def refuse(self, side: str, cause: str) -> InputError:
        """An error that blames the side's list, in the study or on the command line."""
        if side in self._given:
            return InputError(cause, source=f"--policy {side}")
        return InputError(cause, f"policies.{side}")

    def of(self, side: str, ruleset: str) -> list[Player]:
        """A side's players under a rule set."""
        if (side, ruleset) not in self._found:
            try:
                specs = self.lists.get(side, [default_name()])
                found = [check_trained_for(side, self._find(side, s, ruleset)) for s in specs]
            except InputError as error:
                raise self.refuse(side, str(error)) from error.__cause__
            if len({player.name for player in found}) < len(found):
                raise self.refuse(side, "two of its players have one name")
            self._found[side, ruleset] = found
        return self._found[side, ruleset]


class Grid:
    """A study's cells. `extra` and `policy` are the user's own, and apply after the study's."""

    def __init__(
        self, document: Document, extra: Changes, policy: Any, trusted: tuple[Path, ...]
    ) -> None:
        self.study = study = document.validated(StudyFile)
        self._document, self._beside = document, document.path.parent
        within = (Path(os.path.realpath(document.path)),)
        self._roster = _Roster(study, Origin("", self._beside, within, trusted), policy)
        self._extra, self._shared = extra, dict[str, Any]()

    def _family(self, table: CaseTable) -> Family:
        case = cases.Case(table.case, set=_by_path(table.set), unset=table.unset, label=table.label)
        keys = [read_key(path, given) for path, given in _by_path(self.study.vary).items()]
        return Family(
            case, _by_path(self.study.set), self.study.unset, keys, self._beside, self._extra
        )

    def _side(self, case: Case) -> str:
        sides = list(case.scenario.sides)
        if (side := matched(self.study.side or sides[0], sides)) not in sides:
            raise InputError(f"in {case.label}: {unknown('side', side, sides)}", "side")
        return side

    def _seatings(self, case: Case) -> list[list[Player]]:
        return [self._roster.of(side, case.scenario.ruleset) for side in case.scenario.sides]

    def _check_size(self, families: list[Family], values: list[list[Any]]) -> None:
        """Refuse a vast grid at once, going by the first value of each key alone."""
        cells, sides, lists = math.prod(map(len, values)), dict[str, None](), self._roster.lists
        total = cells * len(families)
        for family in families if total <= MAX_CELLS else ():
            own = family.at(*(each[0] for each in values)).scenario.sides
            total += cells * (math.prod(len(lists.get(side, [None])) for side in own) - 1)
            sides |= dict.fromkeys(own)
            if total > MAX_CELLS:
                break
        if total > MAX_CELLS:
            cause = f"it has {total:,} cells or more, and a batch holds {MAX_CELLS:,}; split it"
            raise InputError(cause)
        for side in (side for side in lists if side not in sides):
            raise self._roster.refuse(side, unknown("side", side, sides))

    def _share(self, record: CaseRecord) -> None:
        """Let a record share its map and its players with the cells that have the same."""
        record.map = self._shared.setdefault(repr(record.map), record.map)
        for side, seat in record.policies.items():
            record.policies[side] = self._shared.setdefault(seat.model_dump_json(), seat)

    def _cells_of(self, family: Family, values: list[list[Any]]) -> Iterator[PlannedCell]:
        for point in itertools.product(*values):
            case, names = family.at(*point), family.short_names()
            words = dict(zip(names, map(shown, point), strict=True))
            side, notes, seatings = self._side(case), case_notes(case), self._seatings(case)
            varied = [side for side in case.scenario.sides if self._roster.lists.get(side, [])[1:]]
            for players in itertools.product(*seatings):
                seats = dict(zip(case.scenario.sides, players, strict=True))
                chosen = {side: seats[side].name for side in varied}
                parts = [f"{axis}={value}" for axis, value in (words | chosen).items()]
                names_case = len(self.study.cases) > 1 or not parts
                label = " ".join([case.label, *parts] if names_case else parts)
                record = describe_case(replace(case, label=label), list(players))
                record.notes = notes + player_notes(case, players)
                self._share(record)
                at = {key.path: value for key, value in zip(family.keys, point, strict=True)}
                cell = Cell(case=case.label, values=at, policies=chosen, side=side)
                yield PlannedCell(cell, record, players, {"": case.label} | words | chosen)

    def cells(self) -> list[PlannedCell]:
        """Every cell: by case, then by each key, then by each side's player, the last fastest."""
        with self._document.blamed(), _in_a_studys_words():
            families = list(map(self._family, self.study.cases))
            values = [key.values() for key in families[0].keys]
            self._check_size(families, values)
            cells: dict[str, PlannedCell] = {}
            for number, family in enumerate(families, 1):
                for planned in self._cells_of(family, values):
                    if cells.setdefault(planned.record.label, planned) is not planned:
                        cause = f"{family.label} is listed twice; delete one, or give it a `label`"
                        raise InputError(cause, f"cases.{number}")
            return list(cells.values())
