"""Encodes each side: its detachments, its ways on and off the map, and its goals."""

from collections import Counter

import numpy as np

from simcore.constants.codes import Fact
from simcore.constants.limits import MAX_REGIONS, NOBODY, NOWHERE
from simcore.core.encode import encode_draws, encode_program
from simcore.core.programs import Program
from simcore.jit import allocate, array
from simcore.messages.errors import InputError
from simcore.ogre.scenario.case import OgreCase
from simcore.ogre.scenario.facts import counts_kills
from simcore.ogre.scenario.unit_types import firepower_of
from simcore.ogre.state.codes import Aim
from simcore.ogre.state.setup import Detachment, Exit, Setup, SideSetup
from simcore.scenario import sides
from simcore.scenario.expressions.columns import is_clock
from simcore.scenario.expressions.compiler import Code
from simcore.scenario.maps.regions import Hexes
from simcore.scenario.schema import DIE_ROLL, Turns
from simcore.scenario.sides import Goal, Side


class Tables:
    """A `Setup` being filled, with the numbers that a case's names and regions have in it."""

    def __init__(self, case: OgreCase) -> None:
        self.case = case
        self.setup = allocate(Setup)
        self.sides = [side.name for side in case.sides]
        self.kinds = list(case.units)
        self.named = [piece.name for piece in case.pieces]
        self.columns = list(case.columns)
        modes = list(case.board.chart.modes)
        self.modes = {unit.mode: modes.index(unit.mode) for unit in case.units.values()}
        self.regions: dict[Hexes, int] = {}

    def _middle(self, members: list[int]) -> int:
        """The hex nearest to all the rest. A tie goes by the map, and not by the hexes' numbers."""
        board = self.setup.board
        distance = array(board.distance)[members, : board.hexes].astype(int)
        spread = (distance[:, members] ** 2).sum(1)
        tied = np.array(members)[spread == spread.min()]
        tables = [
            board.distance,
            *(self.setup.modes[k].travel for k in sorted(self.modes.values())),
        ]
        totals = [array(table)[tied, : board.hexes].sum(1) for table in tables]
        return int(tied[np.lexsort(totals[::-1])[0]])

    def region(self, hexes: Hexes | None) -> int:
        """The number of a region, which is added if it is new. Fill the travel tables first."""
        if not hexes:
            return NOWHERE
        if hexes not in self.regions:
            if len(self.regions) == MAX_REGIONS:
                cause = f"it has over {MAX_REGIONS} different zones, entries and exits"
                raise InputError(cause, "sides", self.case.label)
            region = self.setup.regions[len(self.regions)]
            members = sorted(hexes)
            self.regions[hexes] = len(self.regions)
            region.count = len(members)
            array(region.hexes)[: len(members)] = members
            cells = self.case.board.grid.cells
            array(region.from_east)[: len(members)] = sorted(members, key=lambda at: -cells[at][0])
            array(region.holds)[members] = True
            region.middle = self._middle(members)
            for mode in self.modes.values():
                array(region.travel)[mode] = array(self.setup.modes[mode].travel)[members].min(0)
        return self.regions[hexes]

    def program(self, program: Program, code: Code) -> None:
        """Compile an expression into a `Program`, over this case's columns."""
        encode_program(program, code, self.columns)


def _first_turn(source: sides.Detachment) -> int:
    return source.table.arrives or int(source.table.is_late)


def _encode_detachment(tables: Tables, part: Detachment, source: sides.Detachment) -> None:
    table = source.table
    side = tables.case.sides[tables.sides.index(source.side)]
    part.side = tables.sides.index(source.side)
    chooser = table.enter_chosen_by or source.side
    part.chooser = NOBODY if chooser == DIE_ROLL else tables.sides.index(chooser)
    part.closes_entry = table.closes_entry or 0
    part.zone = tables.region(source.zone)
    if source.anchor:
        part.anchor = tables.named.index(source.anchor.name)
        part.band_count = len(source.anchor.bands)
        for k, (farthest, hexes) in enumerate(source.anchor.bands):
            part.bands[k].farthest = farthest
            part.bands[k].region = tables.region(hexes)
    part.enters = bool(source.entries and source.pieces)
    if not source.follows_route:
        part.entry_count = len(source.entries)
        for k, entry in enumerate(source.entries):
            part.entries[k] = tables.region(entry)
    part.option = side.options.index(table.option) if table.option else NOBODY
    part.is_late = source.is_late
    part.is_brought = source.is_brought
    part.comes_again = any(
        (effect.side, effect.table.bring) == (source.side, source.name)
        for trigger in tables.case.triggers
        if trigger.table.repeat
        for effect in trigger.effects
    )
    part.keep_off = table.keep_off
    part.stacks = table.stacks or 0
    part.host_count = len(table.stack_with)
    for k, name in enumerate(table.stack_with):
        part.hosts[k] = tables.named.index(name)
    part.column = table.column
    part.may_wait = table.may_wait
    part.secret = table.secret
    if table.disguise:
        part.disguised = True
        part.seen_within = table.disguise.within
        part.seen_ashore = table.disguise.ashore


def _encode_detachments(tables: Tables) -> None:
    setup, sources = tables.setup, tables.case.detachments
    places = sorted({source.place_in_order for source in sources})
    setup.order_count = len(places)
    for number, source in enumerate(sources):
        _encode_detachment(tables, setup.detachments[number], source)
        setup.detachments[number].order = places.index(source.place_in_order)
    for number, first in enumerate(encode_draws(setup.draws, tables.case)):
        setup.detachments[number].first_draw = first
    for number, name in enumerate(tables.sides):
        side = setup.sides[number]
        own = [k for k, s in enumerate(sources) if s.side == name]
        side.first_detachment = own[0]
        side.end_detachment = own[-1] + 1
        setup.detachments[max(own, key=lambda k: (sources[k].place_in_order, k))].is_last = True


def _encode_exit(tables: Tables, way: Exit, hexes: Hexes | None, turns: Turns) -> None:
    way.region = tables.region(hexes)
    way.first = turns.first
    way.last = turns.last


def _encode_ways(tables: Tables, side: SideSetup, source: Side) -> None:
    table, region = tables.case.scenario.sides[source.name], tables.region
    side.zone = region(source.zone)
    side.ways_in = region(Hexes().union(*source.entries))
    side.entry_count = len(source.entries)
    side.exit_count = len(source.exits)
    _encode_exit(tables, side.escape, source.escape, table.escape_turns)
    for k, (hexes, turns) in enumerate(source.exits.values()):
        _encode_exit(tables, side.exits[k], hexes, turns)
    side.route_count = len(source.routes)
    for k, way in enumerate(source.routes):
        route = side.routes[k]
        ends = (r.exit for r in source.routes if r.entry == way.entry)
        route.entry = region(Hexes([way.entry]))
        route.exit = region(way.exit)
        route.escape = region(way.exit | {way.entry})
        route.far_side = region(Hexes().union(*ends))
    side.missile_entry = region(source.missile_entry)
    if missiles := table.cruise_missiles:
        side.missiles_a_turn = missiles.per_turn
        side.missile_stock = missiles.stock


def _goal_subject(tables: Tables, goal: Goal) -> int:
    if goal.aim in ("hold", "expand", "exit", "escort"):
        return tables.region(goal.hexes)
    return (tables.sides if goal.aim == "kill" else tables.named).index(goal.subject)


def _lead_unit(tables: Tables, side: Side) -> int:
    """The place in a side's list of a unit that moves as most of its strength does."""
    units = tables.case.units
    strength = Counter[str]()
    movers = [p for p in side.pieces if units[p.kind].fights and not (p.rides or p.blank)]
    for piece in movers:
        strength[units[piece.kind].mode] += 1 + firepower_of(units[piece.kind])
    lead = max(movers, key=lambda p: strength[units[p.kind].mode], default=side.pieces[0])
    return side.pieces.index(lead)


def _must_clear(tables: Tables, side: Side) -> bool:
    """Whether a side must do more than stand in a region to win by holding it.

    False if the scenario rewards a side for its turns in a region, or for merely being there.
    """
    case, teams = tables.case, tables.case.scenario.teams
    names = {step.column for code in (case.end, *case.levels) for step in code if step.column}
    if any(is_clock(name) and case.columns[name].side == side.name for name in names):
        return False
    columns = [case.columns[name] for name in names]
    inside = (Fact.INSIDE, Fact.OGRE_VP_INSIDE)
    counted = {teams[column.side or ""] for column in columns if column.fact in inside}
    return counted != {teams[side.name]}


def _encode_side(tables: Tables, side: SideSetup, source: Side) -> None:
    scenario, kinds = tables.case.scenario, [p.kind for p in source.pieces if not p.blank]
    units = [tables.case.units[kind] for kind in (*kinds, *source.builds)]
    side.first_blank = side.first_unit + len(kinds)
    side.first_built = side.first_blank + sum(p.template is not None for p in source.pieces)
    side.build_count = len(source.builds)
    array(side.builds)[: len(source.builds)] = list(map(tables.kinds.index, source.builds))
    teams = scenario.teams
    side.enemies = sum(
        1 << k for k, team in enumerate(teams.values()) if team != teams[source.name]
    )
    side.most_carried = max(unit.carry for unit in units)
    side.anti_ogre_mines = sum(unit.is_carried_mine for unit in units)
    side.lead_unit = side.first_unit + _lead_unit(tables, source)
    side.must_clear = _must_clear(tables, source)
    side.camouflaged = source.camouflage
    bans = scenario.sides[source.name].may_not
    side.may_ram = "ram" not in bans
    side.may_overrun = "overrun" not in bans
    side.may_second_move = "second-move" not in bans
    side.has_secret_turn = source.camouflage or bool(source.routes)
    side.option_count = len(source.options)
    side.option_turn = min(
        (_first_turn(d) for d in source.detachments if d.table.option), default=0
    )
    side.rolls_option = scenario.sides[source.name].roll_for_option
    side.limit_count = len(source.limits)
    side.goal_count = len(source.goals)
    for k, (hexes, attack) in enumerate(source.limits):
        side.limits[k].region = tables.region(hexes)
        side.limits[k].attack = attack
    for k, goal in enumerate(source.goals):
        side.goals[k].aim = Aim[goal.aim.upper()]
        side.goals[k].subject = _goal_subject(tables, goal)
    _encode_ways(tables, side, source)


def _encode_bridges(tables: Tables) -> None:
    setup = tables.setup
    for number, piece in enumerate(tables.case.pieces):
        if piece.span and piece.hex is not None:
            bridge = setup.bridges[setup.bridge_count]
            bridge.unit = number
            bridge.hex = piece.hex
            bridge.across = NOWHERE if piece.span.across is None else piece.span.across
            bridge.has_sp = piece.span.has_sp
            setup.bridge_count += 1


def encode_sides(tables: Tables) -> None:
    """Fill in every side and detachment."""
    setup = tables.setup
    case = tables.case
    first = 0
    setup.rules.counts_kills = counts_kills(case.scenario)
    setup.side_count = len(case.sides)
    setup.team_count = len(set(case.scenario.teams.values()))
    setup.first_side = NOBODY if case.first == DIE_ROLL else tables.sides.index(case.first)
    for number, source in enumerate(case.sides):
        side = setup.sides[number]
        side.first_unit = first
        side.end_unit = first + len(source.pieces)
        first = side.end_unit
        _encode_side(tables, side, source)
    _encode_detachments(tables)
    _encode_bridges(tables)
