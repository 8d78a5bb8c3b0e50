"""A resolved side: its pieces, detachments and goals, and the forces that its lots can give."""

import dataclasses
import functools
import math
import operator
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from simcore.constants.limits import MAX_DRAWS
from simcore.messages.errors import InputError
from simcore.scenario.buying import TOO_MANY_TIES, Purchase, mean_of
from simcore.scenario.maps.regions import Hexes
from simcore.scenario.schema import DetachmentTable, GoalTable, Turns
from simcore.scenario.units.cards import UnitCard

OWN = ""  # the name of the detachment that a side's own keys give

Exits = dict[str, tuple[Hexes | None, Turns]]  # a route's end has no hexes until it is picked


@dataclass(frozen=True)
class Span:
    """The bridge of the map that a piece stands for."""

    across: int | None  # the far bank of a stream bridge
    has_sp: bool


@dataclass(frozen=True)
class Piece:
    """One squad, vehicle, Ogre, building or piece of equipment."""

    kind: str
    side: str
    stock: int
    name: str | None = None
    hex: int | None = None
    spare: bool = False  # a marker that is only there to cover a counter
    blank: bool = False  # a record for what a factory builds, or a trigger brings again
    template: int | None = None  # the place in its side's list of the piece that it is a copy of
    detachment: str = OWN
    rides: bool = False  # it must take the field aboard a vehicle
    extra: int = 0  # above 0, it plays only if the lot gives that many extras of its kind
    lost: dict[str, int] = field(default_factory=dict)  # an Ogre's parts, before the game
    span: Span | None = None


def in_standard_order(
    named: list[Piece], units: Mapping[str, UnitCard], goals: Iterable[Sequence[GoalTable]]
) -> list[Piece]:
    """Named pieces in an order that `place` does not decide. `goals` has each side's.

    The first to set up has the best pick of hexes. So those that a goal names lead, by its
    priority, and the rest follow by type and by name.
    """
    kinds = list(units)
    aims = [(rank, goal.destroy or goal.guard) for own in goals for rank, goal in enumerate(own)]

    def place(piece: Piece) -> tuple[float, int, str]:
        priority = min((rank for rank, name in aims if name == piece.name), default=math.inf)
        return priority, kinds.index(piece.kind), piece.name or ""

    return sorted(named, key=place)


def most_of(forces: Sequence[Counter[str]]) -> Counter[str]:
    """The most of each unit that any of these forces has."""
    return functools.reduce(operator.or_, forces)


def mark_extras(
    pieces: Sequence[Piece], forces: Sequence[Counter[str]]
) -> tuple[tuple[Piece, ...], tuple[Counter[str], ...]]:
    """Number the pieces that only some of the forces have. Also gives each force's extras."""
    sure = functools.reduce(operator.and_, forces)
    seen = Counter[str]()
    marked = []
    for piece in pieces:
        seen[piece.kind] += not piece.name
        extra = 0 if piece.name else max(0, seen[piece.kind] - sure[piece.kind])
        marked.append(dataclasses.replace(piece, extra=extra) if extra else piece)
    return tuple(marked), tuple(force - sure for force in forces)


@dataclass(frozen=True)
class Anchor:
    """A friend from which a set-up zone is measured, and whose hex is not known before play."""

    name: str
    bands: tuple[tuple[int, Hexes], ...]  # by distance: the hexes that will do, up to so far off
    zones: dict[int, Hexes]  # the zone, for each hex in which the friend may stand


@dataclass(frozen=True)
class Detachment:
    """A part of a side's force: what it holds, and where it takes the field."""

    name: str
    side: str
    table: DetachmentTable
    purchase: Purchase
    pieces: tuple[Piece, ...]  # all that any draw fields
    extras: tuple[Counter[str], ...]  # for each draw of the purchase
    zone: Hexes | None
    enter: tuple[str, ...]  # each zone, as written
    entries: tuple[Hexes, ...]
    follows_route: bool
    is_brought: bool = False  # it takes part only as a trigger brings it
    anchor: Anchor | None = None  # with one, `zone` is every hex that might be in the zone

    @property
    def is_late(self) -> bool:
        """Whether it comes on by a trigger, or by its own `arrives`, `when` or `roll`."""
        return self.is_brought or self.table.is_late

    @property
    def key(self) -> str:
        """The path of the detachment's table in the scenario."""
        return detachment_key(self.side, self.name)

    @property
    def counts(self) -> dict[str, float]:
        """The mean number of each of its units that have no name."""
        sure = Counter(piece.kind for piece in self.pieces if not (piece.name or piece.extra))
        means = mean_of([sure + extras for extras in self.extras], self.purchase.chances)
        return {kind: means[kind] for kind in (*self.purchase.counts, *means)}

    def among(self, draws: Sequence[int]) -> "Detachment":
        """The detachment with only some of its draws."""
        extras = tuple(self.extras[number] for number in draws)
        most = most_of(extras)
        pieces = tuple(piece for piece in self.pieces if piece.extra <= most[piece.kind])
        purchase = self.purchase.among(draws)
        return dataclasses.replace(self, purchase=purchase, pieces=pieces, extras=extras)

    def as_drawn(self, draw: int) -> "Detachment":
        """The detachment as one draw fields it."""
        return self.among([draw])

    @property
    def lists_units(self) -> bool:
        """Whether the detachment lists units to set up or enter.

        A count or a budget of 0 may still leave it none.
        """
        table = self.table
        is_listed = bool(table.force or table.shares or table.free or table.is_open)
        return is_listed or any(piece.hex is None for piece in self.pieces)

    @property
    def place_in_order(self) -> tuple[int, bool]:
        """The key of the set-up order. In each stage, those that start on the map lead."""
        return self.table.stage, bool(self.entries) or self.is_late


def total_counts(parts: Iterable[Detachment]) -> dict[str, float]:
    """The mean force of several detachments together."""
    totals: dict[str, float] = {}
    for part in parts:
        for kind, count in part.counts.items():
            totals[kind] = totals.get(kind, 0) + count
    return totals


def detachment_key(side: str, name: str) -> str:
    """The path of a detachment's table in the scenario."""
    return f"sides.{side}" if name == OWN else f"sides.{side}.detachments.{name}"


@dataclass(frozen=True)
class Route:
    """One way across the map that a convoy may pick."""

    entry: int
    exit: Hexes
    words: str  # for the exit


@dataclass(frozen=True)
class Goal:
    """One thing that a side sets out to do."""

    aim: str
    subject: str
    hexes: Hexes | None = None  # for `hold`, `expand`, `exit` and an `escort` that has no route


@dataclass(frozen=True)
class Side:
    """One side of a case."""

    name: str
    detachments: tuple[Detachment, ...]  # its own first
    pieces: tuple[Piece, ...]
    goals: tuple[Goal, ...]
    options: tuple[str, ...] = ()
    routes: tuple[Route, ...] = ()
    escape: Hexes | None = None
    exits: Exits = field(default_factory=dict)
    limits: tuple[tuple[Hexes, int], ...] = ()  # the most attack strength set up in each
    camouflage: bool = False
    missile_entry: Hexes | None = None
    builds: tuple[str, ...] = ()

    @property
    def purchase(self) -> Purchase:
        """What the side's own budgets buy."""
        return self.detachments[0].purchase

    @property
    def counts(self) -> dict[str, float]:
        """The mean number of each of its units that have no name, under all options.

        What triggers bring is left out.
        """
        return total_counts(part for part in self.detachments if not part.is_brought)

    @property
    def zone(self) -> Hexes | None:
        """All the hexes in which any of the side's detachments sets up."""
        return Hexes().union(*(each.zone or () for each in self.detachments)) or None

    @property
    def entries(self) -> tuple[Hexes, ...]:
        """Each zone by which any of the side's detachments enters."""
        return tuple(dict.fromkeys(zone for each in self.detachments for zone in each.entries))

    def escorts(self, piece: Piece) -> bool:
        """Whether one of the side's goals is to escort this piece."""
        return any(g.aim == "escort" and g.subject in (piece.kind, piece.name) for g in self.goals)


def _with_part(side: "Side", part: "Detachment") -> "Side":
    if part.side != side.name:
        return side
    parts = tuple(part if each.name == part.name else each for each in side.detachments)
    markers = (piece for piece in side.pieces if piece.spare)
    pieces = (*(piece for each in parts for piece in each.pieces), *markers)
    return dataclasses.replace(side, detachments=parts, pieces=pieces)


def _replaced(sides: list["Side"], part: "Detachment") -> list["Side"]:
    return [_with_part(side, part) for side in sides]


def playable(
    sides: list["Side"], check: Callable[["Detachment", list["Side"]], None]
) -> list["Side"]:
    """The sides without the draws that could not take the field.

    `check` raises an error for such a detachment. It is shown each other one at its largest. If a
    detachment has no draw that passes, or has a `mix`, the error stands.
    """
    parts = [part for side in sides for part in side.detachments]
    if sum(len(part.extras) for part in parts) > MAX_DRAWS:
        raise InputError(TOO_MANY_TIES, "sides")
    draws = [[part.as_drawn(k) for k in range(len(part.extras))] for part in parts]
    largest = [max(own, key=lambda drawn: len(drawn.pieces)) for own in draws]
    others = functools.reduce(_replaced, largest, sides)
    for part, own in zip(parts, draws, strict=True):
        errors = {}
        for number, drawn in enumerate(own):
            try:
                check(drawn, _replaced(others, drawn))
            except InputError as error:
                errors[number] = error
        if len(errors) == len(own) or (errors and part.table.mix):
            raise next(iter(errors.values()))
        if errors:
            sides = _replaced(sides, part.among([k for k in range(len(own)) if k not in errors]))
    return sides
