"""Resolves the parts of a side's force: what each holds, and where and when it takes the field."""

import dataclasses
import functools
import math
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from simcore.messages.errors import InputError, unknown
from simcore.ogre.scenario.anchors import anchor_named, read_anchor, sets_up_too_late
from simcore.ogre.scenario.placement import sites_for, stock_of
from simcore.ogre.scenario.schema import OgreScenario
from simcore.ogre.scenario.trigger_tables import TriggerTable
from simcore.ogre.scenario.triggers import brought_detachments
from simcore.ogre.scenario.unit_types import UnitType
from simcore.scenario.buying import buy
from simcore.scenario.maps.regions import Hexes, RegionReader
from simcore.scenario.schema import DIE_ROLL, DetachmentTable
from simcore.scenario.sides import (
    OWN,
    Anchor,
    Detachment,
    Piece,
    detachment_key,
    mark_extras,
    most_of,
)

_FOR_ENTRY = ("enter_chosen_by", "closes_entry", "column", "may_wait", "craft")
_FOR_SET_UP = ("keep_off", "stacks", "stack_with", "secret", "disguise")


def _idle_keys(found: Detachment) -> Iterator[tuple[str, str]]:
    """Each key that does nothing in a detachment that lists no units, with the cause.

    Its side's `enter` or `setup` may serve the other detachments.
    """
    if found.name != OWN:
        yield "force", "the detachment has no units: give it a `force`, `fill` or `free`"
    for key, field in DetachmentTable.model_fields.items():
        if key not in ("enter", "setup") and getattr(found.table, key) != field.default:
            yield key, "the side lists no units for it to apply to; each detachment has its own"


@dataclass
class DetachmentReader:
    """Resolves the detachments of one scenario."""

    scenario: OgreScenario
    units: dict[str, UnitType]
    places: RegionReader
    named: list[Piece]

    @functools.cached_property
    def bringers(self) -> dict[tuple[str, str], list[TriggerTable]]:
        """For the side and name of each detachment that is brought, the triggers that bring it."""
        return brought_detachments(self.scenario)

    def sites(self, kind: str) -> Hexes:
        """The hexes in which a kind of unit can start."""
        return sites_for(self.units[kind], self.places.board, self.scenario.rules.deep_trenches)

    def _anchor_sites(self, side: str, name: str, key: str, chain: tuple[str, ...]) -> Hexes:
        """The hexes in which a unit may set up, from which one of a side's zones is measured."""
        piece = next(piece for piece in self.named if piece.name == name)
        if piece.side != side:
            raise InputError(f"{name} has no `hex`, so only its own side can measure from it", key)
        if not self.units[piece.kind].is_counted:
            raise InputError(f"a zone cannot be measured from a {piece.kind} with no `hex`", key)
        own = self.scenario.sides[side]
        table = own.detachments.get(piece.detachment, own)
        text = table.setup if table.enter or table.setup else own.setup
        if text is None or name in chain:
            raise InputError(sets_up_too_late(name), key)
        where = detachment_key(side, piece.detachment if table.setup else OWN)
        zone = self._zone(side, text, f"{where}.setup", (*chain, name))[0]
        if not (sites := zone & self.sites(piece.kind)):
            raise InputError(f"the zone has no hex in which {name} can stand", f"{where}.setup")
        return sites

    def _zone(
        self, side: str, text: str, key: str, chain: tuple[str, ...] = ()
    ) -> tuple[Hexes, Anchor | None]:
        """All that may be in a set-up zone, and any unit with no hex that it is measured from.

        `chain` has the units whose own zones are being read.
        """
        unplaced = {piece.name or "" for piece in self.named if piece.hex is None}
        unplaced = {name for name in unplaced if not self.places.is_place(name)}
        if (name := anchor_named(text, unplaced, self.places, key)) is None:
            return self.places.read(text, key), None
        sites = self._anchor_sites(side, name, key, chain)
        anchor = read_anchor(text, name, sites, self.places, key)
        return Hexes().union(*anchor.zones.values()), anchor

    def _bought(
        self, side: str, name: str, counts: Mapping[str, int], zone: Hexes | None
    ) -> list[Piece]:
        """The unnamed pieces of a detachment, in the order in which they set up.

        Units with the fewest legal hexes come first, so that others cannot crowd them out.
        Equipment comes last, to be put beside the units that use it.
        """
        room = {
            kind: len(self.sites(kind) & (zone or Hexes())) for kind in self.units if kind in counts
        }
        return [
            Piece(kind, side, stock_of(self.units[kind]), detachment=name)
            for kind in sorted(room, key=lambda kind: (not self.units[kind].fights, room[kind]))
            for _ in range(counts[kind])
        ]

    def _needs_ride(self, piece: Piece, table: DetachmentTable) -> bool:
        """Whether a piece must take the field aboard a vehicle.

        Hover units, aircraft, marines and Ogres need no craft.
        """
        unit = self.units[piece.kind]
        if piece.hex is not None or not (table.craft or table.mounted):
            return False
        if unit.flies:
            return False
        if unit.category == "infantry":
            return table.mounted or unit.mode != "marine"
        return (
            bool(table.craft) and unit.category == "vehicle" and unit.mode not in ("hover", "boat")
        )

    def _craft(self, pieces: list[Piece], kind: str, key: str) -> list[Piece]:
        """The landing craft: one for each vehicle, and for each load of squads and packs.

        A squad that cannot group has a craft to itself.
        """
        crafts = [name for name, unit in self.units.items() if unit.ferries]
        if kind not in crafts:
            raise InputError(unknown("landing craft", kind, crafts), f"{key}.craft")
        craft = self.units[kind]
        alone = 0
        squads = 0
        for piece in pieces:
            unit = self.units[piece.kind]
            if piece.rides and (unit.size > craft.ferries or unit.drone):
                raise InputError(f"a {piece.kind} cannot land from a {kind}", f"{key}.craft")
            if piece.rides and (unit.category == "vehicle" or not unit.groups):
                alone += 1
            else:
                squads += unit.category == "pack" or (piece.rides and unit.category == "infantry")
        count = alone + math.ceil(squads / craft.carry)
        return [Piece(kind, p.side, 0, detachment=p.detachment) for p in pieces[:1] * count]

    def _pieces(
        self,
        side: str,
        name: str,
        table: DetachmentTable,
        forces: list[Counter[str]],
        zone: Hexes | None,
    ) -> tuple[tuple[Piece, ...], tuple[Counter[str], ...]]:
        """All that any of the forces needs, landing craft first; and the extras of each force."""
        named = [piece for piece in self.named if (piece.side, piece.detachment) == (side, name)]

        def listed(force: Counter[str]) -> list[Piece]:
            pieces = named + self._bought(side, name, force, zone)
            return [dataclasses.replace(p, rides=self._needs_ride(p, table)) for p in pieces]

        pieces = listed(most_of(forces))
        if table.craft:
            fleets = [
                self._craft(listed(force), table.craft, detachment_key(side, name))
                for force in forces
            ]
            pieces = max(fleets, key=len) + pieces
            forces = [
                force + Counter({table.craft: len(fleet)})
                for force, fleet in zip(forces, fleets, strict=True)
            ]
        return mark_extras(pieces, forces)

    def _faults(self, found: Detachment) -> Iterator[tuple[str, str]]:
        """Each key that the rest of the table makes wrong, with the cause."""
        table = found.table
        units = [self.units[p.kind] for p in found.pieces if p.hex is None]
        for key in ("arrives", "roll", "when", "option"):
            if found.is_brought and getattr(table, key):
                yield key, "a trigger brings this detachment, so its own `when` and `roll` decide"
        if not units:
            return
        for key in _FOR_SET_UP if found.entries else _FOR_ENTRY:
            if getattr(table, key):
                yield key, f"it needs `{'setup' if found.entries else 'enter'}`"
        for key in ("keep_off", "stacks"):
            if found.is_brought and found.zone is None and getattr(table, key):
                yield key, "it needs `setup`"
        if table.enter_chosen_by is not None:
            others = [*(side for side in self.scenario.sides if side != found.side), DIE_ROLL]
            if table.enter_chosen_by not in others:
                yield "enter_chosen_by", unknown("other side", table.enter_chosen_by, others)
            if len(found.entries) < 2 or found.follows_route:
                yield "enter_chosen_by", "`enter` must list zones to choose from"
        if table.closes_entry and found.follows_route:
            yield "closes_entry", "it cannot go with a `route`"
        may_come = ("pack", "building") if found.is_brought else ("pack",)
        if found.is_late or table.option:
            if not all(unit.fights or unit.category in may_come for unit in units):
                what = "works and dummies" if found.is_brought else "buildings, works and dummies"
                yield "force", f"{what} are there from the start, in every game"
        for key in ("stage", "secret", "disguise"):
            if found.is_late and getattr(table, key):
                yield key, "it is for units that are there from the start"
        if table.stack_with and (found.is_late or table.keep_off or table.stacks):
            yield "stack_with", "it cannot go with a later arrival, `keep_off` or `stacks`"
        if found.anchor and (found.is_late or table.stack_with):
            measured = f"a zone that is measured from {found.anchor.name}, which has no `hex`,"
            yield "setup", f"{measured} cannot go with a later arrival or `stack_with`"
        if table.stacks and any(unit.category in ("infantry", "pack", "works") for unit in units):
            yield "stacks", "it is for vehicles, Ogres and buildings"
        if table.stacks and table.stacks > self.scenario.rules.stacking:
            yield "stacks", f"a hex holds {self.scenario.rules.stacking}"
        # With a budget it is a rule for any squads that are bought.
        if table.mounted and not table.budget and not any(piece.rides for piece in found.pieces):
            yield "mounted", "there is no squad to ride"
        shapes = {(unit.category, unit.mode) for unit in units}
        if table.disguise and (len(shapes) != 1 or units[0].category not in ("building", "ogre")):
            yield "disguise", "it is for buildings alone, or Ogres alone; others use `camouflage`"

    def read(self, side: str, name: str) -> Detachment:
        """Resolve one detachment. Without `setup` or `enter`, it starts as its side does."""
        own = self.scenario.sides[side]
        key = detachment_key(side, name)
        places = self.places
        table = own if name == OWN else own.detachments[name]
        purchase = buy(table, self.units, key)
        bringers = self.bringers.get((side, name), [])
        is_in_rolled_hex = bool(bringers) and all(trigger.each for trigger in bringers)
        if is_in_rolled_hex and (table.enter or table.setup):
            cause = "it appears in the hexes of its trigger's `each`, so it has no use for this"
            raise InputError(cause, f"{key}.{'enter' if table.enter else 'setup'}")
        start = table if table.enter or table.setup or is_in_rolled_hex else own
        if table.enter and table.setup:
            raise InputError("give `enter` or `setup`, not both", key)
        zone, anchor = (
            self._zone(side, start.setup, f"{key}.setup") if start.setup else (None, None)
        )
        forces = [Counter(draw.counts) + Counter(table.free) for draw in purchase.draws]
        pieces, extras = self._pieces(side, name, table, forces, zone)
        has_start = start.enter or start.setup or is_in_rolled_hex
        if not has_start and any(piece.hex is None for piece in pieces):
            raise InputError("the side needs `enter` or `setup`, to say where it starts", key)
        found = Detachment(
            name=name,
            side=side,
            table=table,
            purchase=purchase,
            pieces=pieces,
            extras=extras,
            zone=zone,
            enter=tuple(start.enter or ()),
            entries=tuple(places.read_edge(text, f"{key}.enter") for text in start.enter or []),
            follows_route=bool(own.route) and start is own,
            is_brought=bool(bringers),
            anchor=anchor,
        )
        is_listed = found.lists_units or (found.is_brought and pieces)
        for field, cause in self._faults(found) if is_listed else _idle_keys(found):
            raise InputError(cause, f"{key}.{field}")
        return found
