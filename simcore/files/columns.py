"""The columns of a game's row of facts, and the quantities that expressions build from them."""

from collections.abc import Callable
from dataclasses import dataclass

from simcore.errors import InputError, unknown
from simcore.files.pieces import Piece
from simcore.files.schema import RuleSwitches, Scenario
from simcore.files.sides import Side
from simcore.files.unit_types import UnitType
from simcore.files.units import damage_vp, firepower_of, successor_of
from simcore.state.codes import Fact, Status
from simcore.state.events import Event

# A quantity is a constant plus a weighted sum of columns; the constant's key is None.
Quantity = dict[str | None, float]

FATES = {
    "waiting": Status.WAITING,
    "on_map": Status.ON_MAP,
    "escaped": Status.ESCAPED,
    "escaped_early": Status.ESCAPED_EARLY,
    "lost": Status.DESTROYED,
    "captured": Status.CAPTURED,
}


@dataclass(frozen=True)
class Column:
    fact: Fact
    side: str | None = None
    subject: str | None = None
    status: int = Status.WAITING  # or the number of an exit


def kinds_of(side: Side, units: dict[str, UnitType], rules: RuleSwitches) -> list[str]:
    """The kinds that a side's units can be at the end."""
    kinds = [piece.kind for piece in side.pieces if units[piece.kind].is_counted]
    kinds = list(dict.fromkeys([*kinds, *side.builds]))
    for kind in kinds:
        later = units[kind].after_launch, successor_of(units[kind], rules)
        kinds += [name for name in later if name and name not in kinds]
    return kinds


def _side_columns(
    side: Side, units: dict[str, UnitType], rules: RuleSwitches, events: list[Event]
) -> dict[str, Column]:
    columns, kinds = {}, kinds_of(side, units, rules)
    fates = ["on_map", "lost"] + ["waiting"] * any(
        p.entries or p.table.is_late for p in side.detachments
    )
    fates += ["escaped", "escaped_early"] * bool(side.escape or any(units[k].flies for k in kinds))
    for fate in fates + ["captured"] * (Event.CAPTURES in events):
        for kind in kinds:
            columns[f"{fate}.{kind}"] = Column(Fact.UNITS, side.name, kind, FATES[fate])
    for number, name in enumerate(side.exits):
        columns |= {f"exited.{name}.{k}": Column(Fact.EXITED, side.name, k, number) for k in kinds}
    columns |= {f"option.{name}": Column(Fact.OPTION, side.name, name) for name in side.options}
    if side.builds:
        columns["factories"] = Column(Fact.FACTORIES, side.name)
    if any(units[kind].laser for kind in kinds):
        columns["lasers"] = Column(Fact.LASERS, side.name)
    if any(units[kind].category == "ogre" for kind in kinds):
        for fact in (Fact.TREADS, Fact.FIREPOWER, Fact.DAMAGE_VP):
            columns[f"ogres.{fact.name.lower()}"] = Column(fact, side.name)
    return columns


def list_columns(
    sides: list[Side], units: dict[str, UnitType], scenario: Scenario, events: list[Event]
) -> dict[str, Column]:
    regions = list(scenario.regions)
    columns = {
        fact.name.lower(): Column(fact) for fact in (Fact.TURNS, Fact.FULL_TURNS, Fact.ENDING)
    }
    named = [piece for side in sides for piece in side.pieces if piece.name]
    for piece in (piece for piece in named if units[piece.kind].is_counted):
        columns[f"{piece.name}.destroyed"] = Column(Fact.DESTROYED, subject=piece.name)
        if units[piece.kind].category in ("building", "ogre"):
            columns[f"{piece.name}.damage"] = Column(Fact.DAMAGE, subject=piece.name)
    for region in regions if Event.HEXES_DAMAGED in events else ():
        columns[f"damaged.{region}"] = Column(Fact.RUINED, subject=region)
    for side in sides:
        own = _side_columns(side, units, scenario.rules, events)
        own |= {f"inside.{region}": Column(Fact.INSIDE, side.name, region) for region in regions}
        own |= {event.name.lower(): Column(Fact.EVENT, side.name, event.name) for event in events}
        columns |= {f"{side.name}.{name}": column for name, column in own.items()}
    return columns


@dataclass(frozen=True)
class Function:
    """A function of expressions. Each parameter is what it names, and the names that will do."""

    parameters: list[tuple[str, list[str]]]
    build: Callable[..., Quantity]
    optional: int = 0  # how many of the last parameters may be left out
    is_condition: bool = False


@dataclass
class Vocabulary:
    sides: dict[str, Side]
    units: dict[str, UnitType]
    columns: dict[str, Column]
    rules: RuleSwitches

    def _total(self, side: str, fates: list[str], weigh: Callable[[str], float]) -> Quantity:
        return {
            f"{side}.{fate}.{kind}": weigh(kind)
            for fate in fates
            for kind in kinds_of(self.sides[side], self.units, self.rules)
            if f"{side}.{fate}.{kind}" in self.columns and weigh(kind)
        }

    def _counting(self, fates: list[str]) -> Function:
        def build(side: str, only: str | None = None) -> Quantity:
            return self._total(side, fates, lambda k: k == only if only else self.units[k].fights)

        return Function([("side", list(self.sides)), ("unit", list(self.units))], build, optional=1)

    def _weighing(self, fates: list[str], weigh: Callable[[UnitType], float]) -> Function:
        return Function(
            [("side", list(self.sides))],
            lambda side: self._total(side, fates, lambda kind: weigh(self.units[kind])),
        )

    def _ogres(self, side: str, fact: str, weight: float = 1) -> Quantity:
        column = f"{side}.ogres.{fact}"
        return {column: weight} if column in self.columns else {}

    def _vp(self, side: str, fates: list[str], times: int = 1) -> Quantity:
        return self._total(side, fates, lambda kind: times * self.units[kind].vp)

    def _lost_vp(self, side: str) -> Quantity:
        """A captured unit scores double, and a surviving Ogre the parts that it lost in play."""
        lost = self._vp(side, ["lost"]) | self._vp(side, ["captured"], 2)
        before = self._at_start(side, lambda piece, unit: -damage_vp(unit, piece.lost))
        return lost | self._ogres(side, "damage_vp") | before

    def _strength(self, side: str, fates: list[str]) -> Quantity:
        def guns(kind: str) -> int:
            unit = self.units[kind]
            return firepower_of(unit) * (unit.category in ("infantry", "vehicle"))

        return self._total(side, fates, guns) | self._ogres(side, "firepower")

    def _events(self, side: str, event: str) -> Quantity:
        if f"{side}.{event}" not in self.columns:
            raise InputError(
                f"{event} cannot happen here: no unit or switch in play brings it about"
            )
        return {f"{side}.{event}": 1}

    def _subjects(self, fact: Fact) -> list[str]:
        return sorted({c.subject or "" for c in self.columns.values() if c.fact == fact})

    def _at_start(self, side: str, weigh: Callable[[Piece, UnitType], float]) -> Quantity:
        """Of the units that take part: those of an option count if it was picked."""
        total: Quantity = {}
        for part in self.sides[side].detachments:
            for piece in (piece for piece in part.pieces if self.units[piece.kind].is_counted):
                is_optional = part.table.option and piece.hex is None
                column = f"{side}.option.{part.table.option}" if is_optional else None
                total[column] = total.get(column, 0) + weigh(piece, self.units[piece.kind])
        return {column: weight for column, weight in total.items() if weight}

    def _of_the_start(self) -> dict[str, Function]:
        side, unit = ("side", list(self.sides)), ("unit", list(self.units))

        def count(name: str, only: str | None = None) -> Quantity:
            return self._at_start(name, lambda p, kind: p.kind == only if only else kind.fights)

        def total(weigh: Callable[[Piece, UnitType], float]) -> Function:
            return Function([side], lambda name: self._at_start(name, weigh))

        return {
            "start_units": Function([side, unit], count, optional=1),
            "start_vp": total(lambda piece, kind: kind.vp - damage_vp(kind, piece.lost)),
            "start_strength": total(lambda p, kind: firepower_of(kind, p.lost) * kind.fights),
        }

    def _exited(self, side: str, name: str, only: str | None = None) -> Quantity:
        if name not in self.sides[side].exits:
            raise InputError(
                f"in exited(): {unknown(f'exit of {side}', name, self.sides[side].exits)}"
            )
        return self._counting([f"exited.{name}"]).build(side, only)

    def _chose(self, side: str, name: str) -> Quantity:
        if name not in self.sides[side].options:
            raise InputError(
                f"in chose(): {unknown(f'option of {side}', name, self.sides[side].options)}"
            )
        return {f"{side}.option.{name}": 1}

    def _of_mechanisms(self) -> dict[str, Function]:
        side, unit = ("side", list(self.sides)), ("unit", list(self.units))
        exits = [name for each in self.sides.values() for name in each.exits]
        armed = [name for name in self.sides if f"{name}.lasers" in self.columns]
        builders = [name for name, each in self.sides.items() if each.builds]
        return {
            "factories": Function(
                [("side that builds", builders)], lambda name: {f"{name}.factories": 1}
            ),
            "exited": Function([side, ("exit", exits), unit], self._exited, optional=1),
            "chose": Function(
                [side, ("option", self._subjects(Fact.OPTION))], self._chose, is_condition=True
            ),
            "lasers": Function([("side with lasers", armed)], lambda name: {f"{name}.lasers": 1}),
            "damaged": Function(
                [("region that fire can damage", self._subjects(Fact.RUINED))],
                lambda region: {f"damaged.{region}": 1},
            ),
        }

    def functions(self) -> dict[str, Function]:
        left = ["waiting", "on_map", "escaped"] + ["escaped_early"] * self.rules.early_escapes_count
        side = ("side", list(self.sides))
        return {
            **self._of_mechanisms(),
            **self._of_the_start(),
            "destroyed": Function(
                [("named unit", self._subjects(Fact.DESTROYED))],
                lambda name: {f"{name}.destroyed": 1},
                is_condition=True,
            ),
            "damage": Function(
                [("building or Ogre", self._subjects(Fact.DAMAGE))],
                lambda name: {f"{name}.damage": 1},
            ),
            "units": self._counting(left),
            "on_map": self._counting(["on_map"]),
            "waiting": self._counting(["waiting"]),
            "escaped": self._counting(["escaped", "escaped_early"]),
            "lost": self._counting(["lost", "captured"]),
            "squads": self._weighing(left, lambda unit: unit.category == "infantry"),
            "vp": Function([side], lambda s: self._vp(s, left) | self._ogres(s, "damage_vp", -1)),
            "lost_vp": Function([side], self._lost_vp),
            "strength": Function([side], lambda name: self._strength(name, left)),
            "treads": Function([side], lambda name: self._ogres(name, "treads")),
            "events": Function([side, ("event", [e.name.lower() for e in Event])], self._events),
            "inside": Function(
                [side, ("name under [regions]", self._subjects(Fact.INSIDE))],
                lambda name, region: {f"{name}.inside.{region}": 1},
            ),
        }
