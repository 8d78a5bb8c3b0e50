"""The units, terrain and rule switches that an attack is worked out under."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from experiments.core.arguments.cases import changes_of
from simcore.loading.cases import rule_set
from simcore.loading.patches import ScenarioPatcher
from simcore.messages.errors import InputError
from simcore.ogre.features import RuleSwitches
from simcore.ogre.scenario.case import OgreCase
from simcore.ogre.scenario.unit_types import UnitType
from simcore.ogre.scenario.units import known_units
from simcore.scenario.files.names import Names
from simcore.scenario.files.normalize import Normalizer
from simcore.scenario.files.patches import Changes, PatchedTables, Settings, nested
from simcore.scenario.files.reading import Table, validate
from simcore.scenario.maps.terrain import TerrainFile, TerrainType, chart_with
from simcore.scenario.schema import BOARD_GAME, Name, UnitName


class _Tables(Table):
    """What `--set` can change when there is no scenario."""

    units: dict[UnitName, UnitType] = {}
    terrain: dict[Name, TerrainType] = {}
    rules: RuleSwitches = RuleSwitches()


@dataclass(frozen=True)
class AttackContext:
    """The units, terrain and rule switches of a case, or the bundled ones."""

    units: dict[str, UnitType]
    chart: TerrainFile
    rules: RuleSwitches
    notes: list[str]
    placed: dict[str, UnitType] = field(default_factory=dict)  # a scenario's named units
    is_of_case: bool = False


def context_of(case: OgreCase) -> AttackContext:
    """The context of a case, in which its placed units may also be named."""
    units = known_units(case.scenario)
    placed = {}
    for piece in case.pieces:
        if piece.name:
            unit = units[piece.kind]
            own = {"sp": piece.stock} if unit.category == "building" else {}
            placed[piece.name] = unit.model_copy(update=own)
    notes = [f"Units and rules are those of {case.label}."]
    notes += [f"Changed by {option}." for option in case.changes]
    rules = case.scenario.rules
    return AttackContext(units, case.board.chart, rules, notes, placed, is_of_case=True)


def _names_after(changes: Changes) -> Names:
    """The names of the bundled units and of those that the settings define."""
    patcher = ScenarioPatcher(rule_set(BOARD_GAME), [])
    plain = PatchedTables({}, Normalizer(_Tables))
    patches = [
        plain.normalized(nested(path, value), f"--set {path}") for path, value in changes.pairs()
    ]
    patcher.learn(*patches)
    return patcher.patched.normalizer.names


def bundled_context(settings: Settings, unset: Sequence[str]) -> AttackContext:
    """The bundled units and terrain, with the changes of `--set`."""
    changes = changes_of(settings, unset)
    if changes.unset:
        raise InputError("it needs --case", source="--unset")
    patched = PatchedTables({}, Normalizer(_Tables, _names_after(changes)))
    try:
        for path, value in changes.pairs():
            patched.set(path, value, f"--set {path}")
        tables = validate(_Tables, patched.tables)
        units = known_units(tables)
        chart = chart_with(tables.terrain, tables.rules.thick_ice)
    except InputError as error:
        raise patched.blame(error, "odds") from None
    notes = [f"Changed by {option}." for option in changes.words()]
    return AttackContext(units, chart, tables.rules, notes)
