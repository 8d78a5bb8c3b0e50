"""The columns of a Dirtside game's row."""

from simcore.constants.codes import Fact
from simcore.dirtside.scenario.schema import DirtsideScenario, DirtsideUnit
from simcore.dirtside.state.codes import Event
from simcore.scenario.expressions.columns import FATES, Column, lot_columns
from simcore.scenario.schema import DIE_ROLL
from simcore.scenario.sides import Side


def _events(scenario: DirtsideScenario, units: list[DirtsideUnit]) -> list[Event]:
    """Without those that no switch or unit in play can bring about."""
    flies = any(unit.category == "aircraft" for unit in units)
    air = (Event.AIR_STRIKES, Event.ZAD_ROLLS, Event.ANTI_AIR_ATTACKS, Event.AIRCRAFT_TURNED_BACK)
    can_happen = dict.fromkeys(air, flies) | {
        Event.FIRE_MISSIONS: any(unit.category == "artillery" for unit in units),
        Event.STRIKES_NEGATED: any(unit.is_off_table for unit in units),
        Event.CHEMICAL_STRIKES: any(unit.chemical for unit in units),
        Event.GUIDED_SHOTS: any(unit.guided for unit in units),
        Event.SHIFTED_ATTACKS: any(unit.stealth for unit in units),
        Event.FUSION_MISSILES: scenario.rules.fusion,
        Event.FIRST_MOVES: scenario.first == DIE_ROLL,
    }
    return [event for event in Event if can_happen.get(event, True)]


def _of_units(side: Side, units: dict[str, DirtsideUnit]) -> dict[str, Column]:
    """What is off the table counts as waiting."""
    kinds = list(dict.fromkeys(piece.kind for piece in side.pieces))
    fates = [("waiting" if units[kind].is_off_table else "on_map", kind) for kind in kinds]
    columns = {
        f"{fate}.{kind}": Column(Fact.UNITS, side.name, kind, FATES[fate])
        for fate, kind in (*fates, *(("lost", kind) for kind in kinds))
    }
    if any(units[kind].category == "ogre" for kind in kinds):
        for fact in (Fact.TREADS, Fact.DAMAGE_VP):
            columns[f"ogres.{fact.name.lower()}"] = Column(fact, side.name)
    return columns


def list_columns(
    scenario: DirtsideScenario, sides: list[Side], units: dict[str, DirtsideUnit]
) -> dict[str, Column]:
    columns = {f.name.lower(): Column(f) for f in (Fact.TURNS, Fact.FULL_TURNS, Fact.ENDING)}
    for name in (piece.name for side in sides for piece in side.pieces if piece.name):
        columns[f"{name}.destroyed"] = Column(Fact.DESTROYED, subject=name)
    for side in sides:
        own = _of_units(side, units) | lot_columns(side)
        own |= {f"inside.{name}": Column(Fact.INSIDE, side.name, name) for name in scenario.regions}
        for event in _events(scenario, list(units.values())):
            own[event.name.lower()] = Column(Fact.EVENT, side.name, event.name)
        columns |= {f"{side.name}.{name}": column for name, column in own.items()}
    return columns
