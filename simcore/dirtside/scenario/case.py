"""Checks a Dirtside scenario against its map and its units, and lists its games' columns."""

from collections import Counter
from dataclasses import dataclass
from typing import Any

from simcore.constants.codes import Fact
from simcore.constants.limits import MAX_KINDS
from simcore.core.case import Case, RuleSet
from simcore.dirtside.scenario.schema import (
    SIDE_KEYS,
    DirtsideScenario,
    DirtsideUnit,
    refuse_others,
)
from simcore.dirtside.scenario.units import TerrainMap, resolve_units
from simcore.dirtside.state.codes import EVENT_NAMES, Event
from simcore.dirtside.state.setup import MAX_UNITS
from simcore.messages.errors import InputError, under_key, unknown
from simcore.scenario.buying import buy
from simcore.scenario.expressions.columns import (
    FATES,
    Column,
    Vocabulary,
    game_columns,
    lot_columns,
    region_columns,
)
from simcore.scenario.expressions.compiler import compiler_for, first_side, level_programs
from simcore.scenario.maps.grid_map import Map
from simcore.scenario.maps.regions import Hexes, RegionReader
from simcore.scenario.schema import DIE_ROLL
from simcore.scenario.sides import (
    OWN,
    Detachment,
    Goal,
    Piece,
    Side,
    in_standard_order,
    mark_extras,
    most_of,
    playable,
)


def _events(scenario: DirtsideScenario, units: list[DirtsideUnit]) -> list[Event]:
    """The events that some switch or unit in play can bring about."""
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
    """The columns that count a side's units. What is off the table counts as waiting."""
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
    """The columns of a game's row, by name."""
    columns = game_columns()
    for name in (piece.name for side in sides for piece in side.pieces if piece.name):
        columns[f"{name}.destroyed"] = Column(Fact.DESTROYED, subject=name)
    for side in sides:
        own = _of_units(side, units) | lot_columns(side)
        own |= region_columns(side, scenario, {p.kind: units[p.kind] for p in side.pieces})
        for event in _events(scenario, list(units.values())):
            own[event.name.lower()] = Column(Fact.EVENT, side.name, event.name)
        columns |= {f"{side.name}.{name}": column for name, column in own.items()}
    return columns


@dataclass(frozen=True, kw_only=True)
class DirtsideCase(Case):
    """A case under the Dirtside rules."""

    scenario: DirtsideScenario
    units: dict[str, DirtsideUnit]
    terrain_map: TerrainMap


def zone_of(side: Side) -> Hexes:
    """The hexes in which a side sets up. A side that enters sets up on its edge."""
    return Hexes().union(side.zone or (), *side.entries)


class _Reader:
    def __init__(self, scenario: DirtsideScenario, board: Map) -> None:
        self.scenario = scenario
        self.units = resolve_units(scenario.units)
        self.terrain_map = TerrainMap.of(board, scenario.terrain)
        self.places = RegionReader(board)
        self.named: list[Piece] = []
        for side, table in scenario.sides.items():
            refuse_others(table, set(SIDE_KEYS), f"sides.{side}")
            for name in table.place:
                self.named.append(self._placed(side, name))
        self.places.name_regions(scenario.regions)

    def _hex_for(self, side: str, kind: str, label: str) -> int:
        unit = self.units[kind]
        at = self.places.board.grid.find(label)
        if unit.is_off_table:
            raise InputError(f"{kind} stays off the table, so it has no hex")
        if at not in self.terrain_map.open_to(unit.mode):
            raise InputError(f"a {kind} cannot stand in {self.places.board.terrain[at]}")
        there = [piece.side for piece in self.named if piece.hex == at]
        if set(there) - {side}:
            raise InputError("the hex already holds another side's unit")
        if len(there) >= self.scenario.rules.stacking:
            raise InputError("the hex would be overstacked")
        return at

    def _placed(self, side: str, name: str) -> Piece:
        spot = self.scenario.sides[side].place[name]
        key = f"sides.{side}.place.{name}"
        refuse_others(spot, {"unit", "hex"}, key)
        if spot.unit not in self.units:
            raise InputError(unknown("unit", spot.unit, self.units), f"{key}.unit")
        if name in (*self.scenario.sides, *(piece.name for piece in self.named)):
            raise InputError(f"the name {name!r} is already taken", key)
        if spot.hex is None:
            return Piece(spot.unit, side, 0, name)
        with under_key(f"{key}.hex"):
            at = self._hex_for(side, spot.unit, spot.hex)
        self.places.name(name, Hexes([at]), key)
        return Piece(spot.unit, side, 0, name, at)

    def _goals(self, side: str) -> tuple[Goal, ...]:
        """A side's goals. One with none sets out to kill its enemy."""
        enemy = next(name for name in self.scenario.sides if name != side)
        on_table = [piece for piece in self.named if not self.units[piece.kind].is_off_table]
        subjects: dict[str, tuple[str, list[str | None]]] = {
            "destroy": ("enemy unit under `place`", [p.name for p in on_table if p.side == enemy]),
            "guard": ("friendly unit under `place`", [p.name for p in on_table if p.side == side]),
            "kill": ("enemy side", [enemy]),
        }
        goals = []
        for number, goal in enumerate(self.scenario.sides[side].goals, 1):
            (aim, subject) = goal.item
            key = f"sides.{side}.goals.{number}"
            refuse_others(goal, set(subjects), key)
            if subject not in (valid := list(map(str, subjects[aim][1]))):
                raise InputError(unknown(subjects[aim][0], subject, valid), f"{key}.{aim}")
            goals.append(Goal(aim, subject))
        return tuple(goals or [Goal("kill", enemy)])

    def side(self, name: str) -> Side:
        table = self.scenario.sides[name]
        key = f"sides.{name}"
        places = self.places
        if table.enter and table.setup:
            raise InputError("give `enter` or `setup`, not both", key)
        if len(table.enter or ()) > 1:
            raise InputError("under the Dirtside rules it is one zone", f"{key}.enter")
        purchase = buy(table, self.units, key)
        forces = [Counter(draw.counts) + Counter(table.free) for draw in purchase.draws]
        named = [piece for piece in self.named if piece.side == name]
        own = in_standard_order(named, self.units, (s.goals for s in self.scenario.sides.values()))
        most = most_of(forces)
        bought = [Piece(kind, name, 0) for kind in self.units for _ in range(most[kind])]
        pieces, extras = mark_extras(own + bought, forces)
        if not pieces and not table.is_open:
            raise InputError("the side has no units: give it a `force`, `fill` or `place`", key)
        force = Detachment(
            name=OWN,
            side=name,
            table=table,
            purchase=purchase,
            pieces=pieces,
            extras=extras,
            zone=places.read(table.setup, f"{key}.setup") if table.setup else None,
            enter=tuple(table.enter or ()),
            entries=tuple(places.read_edge(text, f"{key}.enter") for text in table.enter or ()),
            follows_route=False,
        )
        return Side(name, (force,), pieces, self._goals(name))

    def _unplaced(self, side: Side) -> list[Piece]:
        return [p for p in side.pieces if p.hex is None and not self.units[p.kind].is_off_table]

    def check_room(self, force: Detachment, sides: list[Side]) -> None:
        """Refuse a force that might not fit in its zone.

        At worst, each enemy unit that shares the zone closes a hex of it.
        """
        side, enemy = sides if sides[0].name == force.side else sides[::-1]
        pieces = self._unplaced(side)
        key = f"sides.{side.name}"
        zone = zone_of(side)
        if pieces and not zone:
            raise InputError("the side needs `enter` or `setup`, to say where it starts", key)
        zone = zone.intersection(
            *map(self.terrain_map.open_to, {self.units[p.kind].mode for p in pieces})
        )
        zone -= {piece.hex for piece in self.named}
        closed = min(len(self._unplaced(enemy)), len(zone & zone_of(enemy)))
        if len(pieces) > (room := (len(zone) - closed) * self.scenario.rules.stacking):
            cause = f"the zone is too small: it is sure of room for {room} of its {len(pieces)} "
            cause += "units, in the hexes that are open to them all"
            raise InputError(cause, f"{key}.{'setup' if side.zone else 'enter'}")


def resolve_dirtside(
    rule_set: RuleSet[Any, Any, Any], label: str, scenario: DirtsideScenario, board: Map
) -> DirtsideCase:
    """Check a scenario against its map and its units, and return its case."""
    reader = _Reader(scenario, board)
    sides = [reader.side(name) for name in scenario.sides]
    pieces = [piece for side in sides for piece in side.pieces]
    fielded = {piece.kind: reader.units[piece.kind] for piece in pieces}
    for what, count, most in ("units", len(pieces), MAX_UNITS), ("types", len(fielded), MAX_KINDS):
        if count > most:
            raise InputError(f"too many {what}: {count:,}, and Dirtside holds {most}", "sides")
    sides = playable(sides, reader.check_room)
    columns = list_columns(scenario, sides, fielded)
    facts = Vocabulary({side.name: side for side in sides}, reader.units, columns, EVENT_NAMES)
    language = compiler_for(scenario, facts.functions(), rule_set.names(scenario))
    return DirtsideCase(
        rule_set=rule_set,
        label=label,
        scenario=scenario,
        board=board,
        terrain_map=reader.terrain_map,
        units=fielded,
        sides=sides,
        first=first_side(scenario),
        regions={name: reader.places.places[name] for name in scenario.regions},
        columns=columns,
        vocabulary=facts,
        levels=level_programs(scenario, language),
        end=language.condition(scenario.end, "end") if scenario.end else [],
        conditions={},
    )
