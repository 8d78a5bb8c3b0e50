"""Resolves each side's table into hexes, goals and pieces."""

from dataclasses import dataclass

from simcore.errors import InputError, unknown
from simcore.files.buying import Purchase, buy
from simcore.files.maps import Map
from simcore.files.regions import Gazetteer, Hexes
from simcore.files.schema import Placement, Scenario, SideTable
from simcore.files.terrain import TerrainType, terrain_chart
from simcore.files.unit_types import UnitType
from simcore.files.units import DUMMY, bundled_units
from simcore.state.limits import GROUP


@dataclass(frozen=True)
class Piece:
    """One squad, vehicle, Ogre, building or piece of equipment."""

    kind: str
    side: str
    stock: int
    name: str | None = None
    hex: int | None = None
    spare: bool = False  # a marker that is only there to cover a counter


@dataclass(frozen=True)
class Goal:
    aim: str
    subject: str
    hexes: Hexes | None = None  # for `hold` and `exit`


@dataclass(frozen=True)
class Side:
    name: str
    purchase: Purchase
    pieces: tuple[Piece, ...]
    zone: Hexes | None
    entries: tuple[Hexes, ...]
    escape: Hexes | None
    goals: tuple[Goal, ...]
    limits: tuple[tuple[Hexes, int], ...]  # the most attack strength set up in each
    camouflage: bool


def _stock(unit: UnitType) -> int:
    return {"building": unit.sp, "pack": unit.reloads, "ogre": unit.treads}.get(unit.category, 0)


def stack_load(unit: UnitType) -> int:
    """In thirds of a stacking point."""
    return {"vehicle": GROUP, "ogre": GROUP, "infantry": 1}.get(unit.category, 0)


def _can_dig(ground: TerrainType, trench: UnitType) -> bool:
    return ground.trench_cover > 0 and (ground.infantry_cover == 1 or not trench.deep)


def sites_for(unit: UnitType, board: Map) -> Hexes:
    """Where a unit can start."""
    if unit.works is None:
        return board.open_to(unit.mode)
    if unit.works == "road-mine":
        return board.linked
    grounds = [terrain_chart().terrain[name] for name in board.terrain]
    return Hexes(
        at
        for at, ground in enumerate(grounds)
        if ground.cost
        and not ground.water
        and (unit.works != "entrenchment" or _can_dig(ground, unit))
    )


def _placed(name: str, side: str, spot: Placement, units: dict[str, UnitType], board: Map) -> Piece:
    key = f"sides.{side}.place.{name}"
    if spot.unit not in units:
        raise InputError(unknown("unit", spot.unit, units), f"{key}.unit")
    unit = units[spot.unit]
    if spot.sp is not None and unit.category != "building":
        raise InputError("only a building has SP", f"{key}.sp")
    if spot.sp is not None and spot.sp <= unit.silent_at:
        raise InputError(f"the laser would start silent, as it is at {unit.silent_at}", f"{key}.sp")
    if spot.hex is None:
        return Piece(spot.unit, side, spot.sp or _stock(unit), name)
    if unit.is_carried_mine:
        raise InputError("its side gives it to a squad in secret, so it has no hex", f"{key}.hex")
    try:
        at = board.grid.find(spot.hex)
    except InputError as error:
        raise InputError(error.cause, f"{key}.hex") from None
    if at not in sites_for(unit, board):
        ground = "a hex with no road" if unit.works == "road-mine" else board.terrain[at]
        raise InputError(f"a {spot.unit} cannot stand in {ground}", f"{key}.hex")
    return Piece(spot.unit, side, spot.sp or _stock(unit), name, at)


def _check_sp_is_used(scenario: Scenario) -> None:
    bases = {change.based_on for change in scenario.units.values()}
    for kind, change in scenario.units.items():
        spots = {
            f"sides.{side}.place.{name}.sp": spot.sp
            for side, table in scenario.sides.items()
            for name, spot in table.place.items()
            if spot.unit == kind
        }
        changed = "sp" in change.model_fields_set and kind in bundled_units()
        if changed and spots and all(spots.values()) and kind not in bases:
            cause = f"it would have no effect: set {' and '.join(spots)} instead"
            raise InputError(cause, f"units.{kind}.sp")


def _check_stack(stack: list[Piece], units: dict[str, UnitType], stacking: int, key: str) -> None:
    works = [units[piece.kind].works for piece in stack]
    if len({piece.side for piece in stack}) > 1:
        raise InputError("the hex already holds another side's unit", key)
    if sum(stack_load(units[piece.kind]) for piece in stack) > stacking * GROUP:
        raise InputError("the hex would be overstacked", key)
    if "revetment" in works and works.count("revetment") + works.count("entrenchment") > 1:
        raise InputError("a hex with a revetment has no other, and no trench", key)


def place_named(scenario: Scenario, units: dict[str, UnitType], places: Gazetteer) -> list[Piece]:
    """The units that the scenario names. The name of one that it gives a hex becomes a place."""
    pieces: list[Piece] = []
    for side, table in scenario.sides.items():
        for name, spot in table.place.items():
            key = f"sides.{side}.place.{name}"
            piece = _placed(name, side, spot, units, places.board)
            if name in scenario.sides:
                raise InputError(f"the name {name!r} is already taken by a side", key)
            if name in [other.name for other in pieces]:
                raise InputError(f"the name {name!r} is already taken", key)
            pieces.append(piece)
            if piece.hex is not None:
                places.name(name, Hexes([piece.hex]), key)
                stack = [other for other in pieces if other.hex == piece.hex]
                _check_stack(stack, units, scenario.rules.stacking, f"{key}.hex")
    _check_sp_is_used(scenario)
    return pieces


@dataclass
class SideReader:
    scenario: Scenario
    units: dict[str, UnitType]
    places: Gazetteer
    named: list[Piece]

    def _goal(self, side: str, aim: str, subject: str, escape: Hexes | None, key: str) -> Goal:
        if aim == "hold":
            return Goal(aim, subject, self.places.read(subject, key))
        if aim == "exit":
            hexes = self.places.read_edge(subject, key)
            if not hexes <= (escape or Hexes()):
                raise InputError("the side's `escape` must include these hexes", key)
            return Goal(aim, subject, hexes)
        if aim == "kill":
            what, valid = "enemy side", [name for name in self.scenario.sides if name != side]
        else:
            own = aim == "guard"
            what = f"{'friendly' if own else 'enemy'} unit under `place`"
            counted = [piece for piece in self.named if self.units[piece.kind].is_counted]
            valid = [piece.name or "" for piece in counted if (piece.side == side) == own]
        if subject not in valid:
            raise InputError(unknown(what, subject, valid), key)
        return Goal(aim, subject)

    def _goals(self, name: str, table: SideTable, escape: Hexes | None) -> tuple[Goal, ...]:
        """A side with no goals sets out to kill its enemies."""
        goals = [
            self._goal(name, *goal.item, escape, f"sides.{name}.goals.{number}.{goal.item[0]}")
            for number, goal in enumerate(table.goals, 1)
        ]
        return tuple(goals or [Goal("kill", side) for side in self.scenario.sides if side != name])

    def _limits(self, table: SideTable, zone: Hexes | None, key: str) -> list[tuple[Hexes, int]]:
        limits = []
        for number, limit in enumerate(table.setup_limits, 1):
            where = f"{key}.setup_limits.{number}.region"
            hexes = self.places.read(limit.region, where)
            if not hexes & (zone or Hexes()):
                raise InputError("no hex of it is in the side's `setup` zone", where)
            limits.append((hexes, limit.attack))
        return limits

    def _bought(self, name: str, purchase: Purchase, zone: Hexes | None) -> list[Piece]:
        """Units with the fewest legal hexes set up first, so that others cannot crowd them out.

        Equipment comes last, to be put beside the units that use it.
        """
        room = {
            kind: len(sites_for(self.units[kind], self.places.board) & (zone or Hexes()))
            for kind in purchase.counts
        }
        return [
            Piece(kind, name, _stock(self.units[kind]))
            for kind in sorted(room, key=lambda kind: (not self.units[kind].fights, room[kind]))
            for _ in range(purchase.counts[kind])
        ]

    def _markers(self, table: SideTable, pieces: list[Piece], key: str) -> list[Piece]:
        """One for each unit that could be turned face down."""
        if table.camouflage and not table.setup:
            raise InputError("only a side with a `setup` zone can use it", f"{key}.camouflage")
        if not table.camouflage and any(piece.kind == DUMMY for piece in pieces):
            raise InputError("a side with dummies needs `camouflage = true`", key)
        hidden = [piece for piece in pieces if self.units[piece.kind].fights and not piece.name]
        return [Piece(DUMMY, piece.side, 0, spare=True) for piece in hidden if table.camouflage]

    def read(self, name: str) -> Side:
        table, key, places = self.scenario.sides[name], f"sides.{name}", self.places
        purchase = buy(table, self.units, key)
        if table.enter and table.setup:
            raise InputError("give `enter` or `setup`, not both", key)
        zone = places.read(table.setup, f"{key}.setup") if table.setup else None
        escape = places.read_edge(table.escape, f"{key}.escape") if table.escape else None
        pieces = [piece for piece in self.named if piece.side == name]
        pieces += self._bought(name, purchase, zone)
        if not (table.enter or table.setup) and (not pieces or any(p.hex is None for p in pieces)):
            raise InputError("the side needs `enter` or `setup`, to say where it starts", key)
        if not pieces:
            raise InputError("the side has no units: give it a `force`, `fill` or `place`", key)
        return Side(
            name=name,
            purchase=purchase,
            pieces=(*pieces, *self._markers(table, pieces, key)),
            zone=zone,
            entries=tuple(places.read_edge(text, f"{key}.enter") for text in table.enter or []),
            escape=escape,
            goals=self._goals(name, table, escape),
            limits=tuple(self._limits(table, zone, key)),
            camouflage=table.camouflage,
        )
