"""Resolves each side's table into hexes, goals and pieces."""

from dataclasses import dataclass

from simcore.errors import InputError, unknown
from simcore.files.buying import Purchase, buy
from simcore.files.maps import Map
from simcore.files.regions import Gazetteer, Hexes
from simcore.files.schema import Placement, Scenario, SideTable
from simcore.files.units import UnitType, bundled_units
from simcore.state.limits import GROUP


@dataclass(frozen=True)
class Piece:
    """One squad, vehicle, building or pack."""

    kind: str
    side: str
    stock: int
    name: str | None = None
    hex: int | None = None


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


def _stock(unit: UnitType) -> int:
    return {"building": unit.sp, "pack": unit.reloads}.get(unit.category, 0)


def stack_load(unit: UnitType) -> int:
    """In thirds of a stacking point."""
    return {"vehicle": GROUP, "infantry": 1}.get(unit.category, 0)


def _placed(name: str, side: str, spot: Placement, units: dict[str, UnitType], board: Map) -> Piece:
    key = f"sides.{side}.place.{name}"
    if spot.unit not in units:
        raise InputError(unknown("unit", spot.unit, units), f"{key}.unit")
    unit = units[spot.unit]
    if spot.sp is not None and unit.category != "building":
        raise InputError("only a building has SP", f"{key}.sp")
    try:
        at = board.grid.find(spot.hex)
    except InputError as error:
        raise InputError(error.cause, f"{key}.hex") from None
    if at not in board.open_to(unit.mode):
        raise InputError(f"a {spot.unit} cannot stand in {board.terrain[at]}", f"{key}.hex")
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


def place_named(scenario: Scenario, units: dict[str, UnitType], places: Gazetteer) -> list[Piece]:
    """The units that the scenario puts on the map. Their names become places."""
    pieces: list[Piece] = []
    for side, table in scenario.sides.items():
        for name, spot in table.place.items():
            piece, key = (
                _placed(name, side, spot, units, places.board),
                f"sides.{side}.place.{name}",
            )
            if name in scenario.sides:
                raise InputError(f"the name {name!r} is already taken by a side", key)
            places.name(name, Hexes([places.board.grid.find(spot.hex)]), key)
            pieces.append(piece)
            stack = [other for other in pieces if other.hex == piece.hex]
            if any(other.side != side for other in stack):
                raise InputError(f"hex {spot.hex} already holds another side's unit", f"{key}.hex")
            if sum(stack_load(units[p.kind]) for p in stack) > scenario.rules.stacking * GROUP:
                raise InputError(f"hex {spot.hex} would be overstacked", f"{key}.hex")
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
            valid = [p.name or "" for p in self.named if (p.side == side) == own]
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

    def read(self, name: str) -> Side:
        table, key, places = self.scenario.sides[name], f"sides.{name}", self.places
        purchase = buy(table, self.units, key)
        placed = [piece for piece in self.named if piece.side == name]
        if table.enter and table.setup:
            raise InputError("give `enter` or `setup`, not both", key)
        if not (table.enter or table.setup) and (purchase.counts or not placed):
            raise InputError("the side needs `enter` or `setup`, to say where it starts", key)
        if not purchase.counts and not placed:
            raise InputError("the side has no units: give it a `force`, `fill` or `place`", key)
        zone = places.read(table.setup, f"{key}.setup") if table.setup else None
        escape = places.read_edge(table.escape, f"{key}.escape") if table.escape else None
        # Units with the fewest legal hexes set up first, so that others cannot crowd them out.
        # Packs come last, to be put beside the squads that use them.
        room = {
            kind: len(places.board.open_to(self.units[kind].mode) & (zone or Hexes()))
            for kind in purchase.counts
        }
        bought = [
            Piece(kind, name, _stock(self.units[kind]))
            for kind in sorted(room, key=lambda kind: (not self.units[kind].fights, room[kind]))
            for _ in range(purchase.counts[kind])
        ]
        entries = tuple(places.read_edge(text, f"{key}.enter") for text in table.enter or [])
        goals = self._goals(name, table, escape)
        return Side(name, purchase, (*placed, *bought), zone, entries, escape, goals)
