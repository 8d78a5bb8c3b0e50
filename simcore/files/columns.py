"""The columns of a game's row of facts, and the quantities that expressions build from them."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass

from simcore.files.sides import Side
from simcore.files.units import UnitType
from simcore.state.codes import Event, Fact, Status

# A quantity is a constant plus a weighted sum of columns; the constant's key is None.
Quantity = dict[str | None, float]

FATES = {
    "waiting": Status.WAITING,
    "on_map": Status.ON_MAP,
    "escaped": Status.ESCAPED,
    "escaped_early": Status.ESCAPED_EARLY,
    "lost": Status.DESTROYED,
}


@dataclass(frozen=True)
class Column:
    fact: Fact
    side: str | None = None
    subject: str | None = None
    status: Status = Status.WAITING


def kinds_of(side: Side) -> Counter[str]:
    return Counter(piece.kind for piece in side.pieces)


def list_columns(
    sides: list[Side], units: dict[str, UnitType], regions: list[str]
) -> dict[str, Column]:
    columns = {
        fact.name.lower(): Column(fact) for fact in (Fact.TURNS, Fact.FULL_TURNS, Fact.ENDING)
    }
    for piece in (piece for side in sides for piece in side.pieces if piece.name):
        columns[f"{piece.name}.destroyed"] = Column(Fact.DESTROYED, subject=piece.name)
        if units[piece.kind].category == "building":
            columns[f"{piece.name}.damage"] = Column(Fact.DAMAGE, subject=piece.name)
    for side in sides:
        fates = ["on_map", "lost"] + ["waiting"] * bool(side.entries)
        for fate in fates + ["escaped", "escaped_early"] * bool(side.escape):
            for kind in kinds_of(side):
                column = Column(Fact.UNITS, side.name, kind, FATES[fate])
                columns[f"{side.name}.{fate}.{kind}"] = column
        for region in regions:
            columns[f"{side.name}.inside.{region}"] = Column(Fact.INSIDE, side.name, region)
        for event in Event:
            columns[f"{side.name}.{event.name.lower()}"] = Column(Fact.EVENT, side.name, event.name)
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
    early_escapes_count: bool

    def _total(self, side: str, fates: list[str], weigh: Callable[[str], float]) -> Quantity:
        return {
            f"{side}.{fate}.{kind}": weigh(kind)
            for fate in fates
            for kind in kinds_of(self.sides[side])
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

    def _subjects(self, fact: Fact) -> list[str]:
        return sorted({c.subject or "" for c in self.columns.values() if c.fact == fact})

    def _start_vp(self, side: str) -> Quantity:
        return {None: sum(self.units[piece.kind].vp for piece in self.sides[side].pieces)}

    def functions(self) -> dict[str, Function]:
        left = ["waiting", "on_map", "escaped"] + ["escaped_early"] * self.early_escapes_count
        side = ("side", list(self.sides))
        return {
            "destroyed": Function(
                [("named unit", self._subjects(Fact.DESTROYED))],
                lambda name: {f"{name}.destroyed": 1},
                is_condition=True,
            ),
            "damage": Function(
                [("building", self._subjects(Fact.DAMAGE))], lambda name: {f"{name}.damage": 1}
            ),
            "units": self._counting(left),
            "on_map": self._counting(["on_map"]),
            "escaped": self._counting(["escaped", "escaped_early"]),
            "lost": self._counting(["lost"]),
            "squads": self._weighing(left, lambda unit: unit.category == "infantry"),
            "vp": self._weighing(left, lambda unit: unit.vp),
            "lost_vp": self._weighing(["lost"], lambda unit: unit.vp),
            "start_vp": Function([side], self._start_vp),
            "inside": Function(
                [side, ("name under [regions]", self._subjects(Fact.INSIDE))],
                lambda name, region: {f"{name}.inside.{region}": 1},
            ),
        }
