"""The units, terrain and rule switches that an attack is worked out under."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from experiments.core.arguments.cases import changes_of
from simcore.core.rule_sets import rule_set
from simcore.messages.errors import InputError
from simcore.scenario.changes import Changes, Settings
from simcore.scenario.drafting import Draft
from simcore.scenario.names import Names
from simcore.scenario.patches import Patched, nested
from simcore.scenario.reading import Table, validate
from simcore.scenario.resolving import OgreCase
from simcore.scenario.schema import BOARD_GAME, Name, UnitName
from simcore.scenario.spelling import Speller
from simcore.scenario.switches import RuleSwitches
from simcore.scenario.terrain import TerrainFile, TerrainType, chart_with
from simcore.scenario.unit_types import UnitType
from simcore.scenario.units import known_units


class _Tables(Table):
    """What `--set` can change when there is no scenario."""

    units: dict[UnitName, UnitType] = {}
    terrain: dict[Name, TerrainType] = {}
    rules: RuleSwitches = RuleSwitches()


@dataclass(frozen=True)
class Armory:
    units: dict[str, UnitType]
    chart: TerrainFile
    rules: RuleSwitches
    notes: list[str]
    placed: dict[str, UnitType] = field(default_factory=dict)  # a scenario's named units
    is_of_case: bool = False


def armory_of(opened: OgreCase) -> Armory:
    units, placed = known_units(opened.scenario), {}
    for piece in opened.pieces:
        if piece.name:
            unit = units[piece.kind]
            own = {"sp": piece.stock} if unit.category == "building" else {}
            placed[piece.name] = unit.model_copy(update=own)
    notes = [f"Units and rules are those of {opened.label}."]
    notes += [f"Changed by {option}." for option in opened.changes]
    return Armory(units, opened.board.chart, opened.scenario.rules, notes, placed, is_of_case=True)


def _names_after(changes: Changes) -> Names:
    """The bundled units, and those that the settings define, by a scenario's own rule."""
    draft, plain = Draft(rule_set(BOARD_GAME), []), Patched({}, Speller(_Tables))
    patches = [plain.spelt(nested(path, value), f"--set {path}") for path, value in changes.pairs()]
    draft.learn(*patches)
    return draft.patched.speller.names


def bundled_armory(settings: Settings, unset: Sequence[str]) -> Armory:
    changes = changes_of(settings, unset)
    if changes.unset:
        raise InputError("it needs --case", source="--unset")
    patched = Patched({}, Speller(_Tables, _names_after(changes)))
    try:
        for path, value in changes.pairs():
            patched.set(path, value, f"--set {path}")
        tables = validate(_Tables, patched.tables)
        units, chart = known_units(tables), chart_with(tables.terrain, tables.rules.thick_ice)
    except InputError as error:
        raise patched.blame(error, "odds") from None
    notes = [f"Changed by {option}." for option in changes.words()]
    return Armory(units, chart, tables.rules, notes)
