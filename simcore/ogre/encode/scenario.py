"""Encodes the units, rules and expressions of a case."""

from collections import Counter

import numpy as np
from numpy.typing import NDArray

from simcore.constants.codes import Fact, Harm
from simcore.constants.limits import GROUP, MAX_TERRAINS, NOBODY, NOWHERE
from simcore.core.encode import encode_conditions, encode_facts, ranks_of
from simcore.core.programs import FactSpec
from simcore.jit import allocate, array
from simcore.ogre.encode.board import encode_board
from simcore.ogre.encode.move_tables import TravelSearch, fill_move_tables, fill_travel
from simcore.ogre.encode.sides import Tables, encode_sides
from simcore.ogre.encode.sight_tables import encode_sight, encode_towns
from simcore.ogre.encode.triggers import encode_triggers
from simcore.ogre.encode.units import PART_CODES, encode_kind
from simcore.ogre.rules.odds import ODDS
from simcore.ogre.scenario.case import OgreCase
from simcore.ogre.state.events import EVENT_NAMES
from simcore.ogre.state.hooks import AddOn
from simcore.ogre.state.setup import Setup
from simcore.scenario.expressions.compiler import reads_clock


class _Encoder(Tables):
    """Fills a `Setup`, one part at a time, in the order that `encode` gives."""

    def board(self) -> None:
        """Fill in the map, and the travel table of each mode in play."""
        encode_board(self.setup, self.case.board, self.case.changes_ground)
        for mode in self.modes.values():
            self.travel(mode)

    def travel(self, mode: int) -> None:
        """Fill one mode's travel table, which is worked out once for each map."""
        board = self.setup.board
        table = array(self.setup.modes[mode].travel)[: board.hexes, : board.hexes]

        def work_out() -> NDArray[np.int16]:
            fill_travel(board, self.setup.modes[mode], allocate(TravelSearch))
            return table.copy()

        table[:] = self.case.board.cached(f"travel for {mode}", work_out)

    def rules(self) -> None:
        """Fill in the rule switches."""
        rules, switches = self.setup.rules, self.case.scenario.rules
        rules.stack_load = switches.stacking * GROUP
        rules.turn_limit = switches.turn_limit
        rules.stall_turns = switches.stall_turns
        rules.random_casualties = switches.casualties == "random"
        rules.riders_stack = switches.riders_stack
        rules.infantry_stops_ogres = switches.infantry_stops_ogres
        rules.early_escapes_count = switches.early_escapes_count
        rules.building_cover = switches.building_cover
        rules.end_at_goal = switches.end_at_goal
        rules.infantry_overrun_damage = switches.infantry_overrun_damage
        rules.ramming = switches.close_combat == "ram"
        rules.capture_stuck = switches.capture_stuck
        rules.deep_trenches = switches.deep_trenches
        rules.undersea_fire = switches.undersea_fire
        rules.missiles_surface = switches.submerged_missiles == "any target"
        rules.total_blast = switches.self_destruct_blast == "total"
        rules.finish_turn = self.case.scenario.finish_turn
        rules.outright_kill = (
            ODDS.index(switches.critical_xx) if switches.critical_xx in ODDS else 0
        )
        if switches.deep_trenches:
            for number in range(MAX_TERRAINS):
                terrain = self.setup.terrains[number]
                if terrain.infantry_cover != 1:
                    terrain.trench_cover = 0
        rules.elevation = switches.elevation
        rules.build_tiers = switches.build_tiers
        rules.one_build = switches.builds_per == "army"
        rules.hover = list(self.case.board.chart.modes).index("hover")
        rules.add_ons = sum(1 << add_on for add_on in self.case.add_ons)

    def units(self) -> None:
        """Fill in each kind of unit."""
        setup, criticals = self.setup, self.case.scenario.rules.critical_hits
        setup.kind_count = len(self.kinds)
        setup.unit_count = len(self.named)
        for number, unit in enumerate(self.case.units.values()):
            encode_kind(setup.kinds[number], unit, self.kinds, self.case.scenario.rules)
            setup.kinds[number].core_defense = unit.core_defense if criticals else 0
            setup.rules.has_multi_weapon_units |= setup.kinds[number].is_multi_weapon
            setup.rules.has_packs |= unit.category == "pack"

    def pieces(self) -> None:
        """Fill in each unit that the scenario provides."""
        setup = self.setup
        next_slot = Counter[str]()
        parts = [(part.side, part.name) for part in self.case.detachments]
        for number, source in enumerate(self.case.pieces):
            piece = setup.pieces[number]
            piece.kind = self.kinds.index(source.kind)
            piece.side = self.sides.index(source.side)
            piece.hex = NOWHERE if source.hex is None else source.hex
            piece.stock = source.stock
            piece.named = source.name is not None
            piece.spare = source.spare
            piece.detachment = parts.index((source.side, source.detachment))
            piece.rides = source.rides
            piece.extra = source.extra
            first = sum(len(side.pieces) for side in self.case.sides[: piece.side])
            piece.template = number if source.template is None else first + source.template
            piece.escorted = self.case.sides[piece.side].escorts(source)
            setup.sides[piece.side].has_escorted |= piece.escorted
            for name, code in PART_CODES.items():
                piece.lost[code] = source.lost.get(name, 0)
            if self.case.units[source.kind].antipersonnel and not source.blank:
                piece.antipersonnel_slot = next_slot[source.side]
                next_slot[source.side] += 1

    def fact_subject(self, fact: Fact, side: int, name: str) -> int:
        """The number of the option, event, region, unit or kind that a fact names."""
        if fact == Fact.OPTION:
            return self.case.sides[side].options.index(name)
        if fact == Fact.COUNTER:
            return list(self.case.scenario.counters).index(name)
        if fact == Fact.FIRED:
            return [trigger.table.name for trigger in self.case.triggers].index(name)
        if fact == Fact.ROLLED:
            rows = [f"{t.table.name}.{row.heading}" for t in self.case.triggers for row in t.rows]
            return rows.index(name)
        if fact == Fact.LUCK:
            return Harm[name.upper()]
        if fact == Fact.EVENT:
            return EVENT_NAMES.index(name)
        if fact in (Fact.INSIDE, Fact.OGRE_VP_INSIDE, Fact.RUINED):
            return self.region(self.case.regions[name])
        return (self.named if fact in (Fact.DAMAGE, Fact.DESTROYED) else self.kinds).index(name)

    def counted_by(self, spec: FactSpec) -> tuple[int, int]:
        """The range of units that can count toward a fact. Only an add-on changes a kind."""
        side = self.setup.sides[spec.side]
        if spec.fact != Fact.UNITS or self.case.add_ons:
            return side.first_unit, side.end_unit
        own = range(side.first_unit, side.end_unit)
        alike = [k for k in own if self.setup.pieces[k].kind == spec.subject]
        return (alike[0], alike[-1] + 1) if alike else (0, 0)

    def scoring(self) -> None:
        """Fill in the facts, the end condition and the victory levels."""
        setup, case = self.setup, self.case
        setup.fact_count = len(self.columns)
        setup.level_count = len(case.levels) + 1
        encode_facts(setup.facts, case, self.fact_subject)
        for k in range(setup.fact_count):
            spec = setup.facts[k]
            spec.first_unit, spec.end_unit = self.counted_by(spec)
        encode_conditions(setup.end, setup.levels, case)
        for k, level in enumerate(case.scenario.victory):
            setup.winners[k] = NOBODY if level.winner is None else self.sides.index(level.winner)
        for number, side in enumerate(self.sides):
            array(setup.sides[number].ranks)[: setup.level_count] = ranks_of(case.scenario, side)
        setup.rules.levels_read_clock = any(map(reads_clock, case.levels))
        setup.rules.has_clock = any(
            map(reads_clock, [case.end, *case.levels, *case.conditions.values()])
        )


def encode(case: OgreCase) -> Setup:
    """A new `Setup` record for a case."""
    encoder = _Encoder(case)
    encoder.board()
    encoder.rules()
    encoder.units()
    encoder.pieces()
    fill_move_tables(encoder.setup)
    encode_towns(encoder.setup, case)
    if AddOn.SIGHT in case.add_ons:
        encode_sight(encoder.setup, case.board)
    encode_sides(encoder)
    encode_triggers(encoder)
    encoder.scoring()
    return encoder.setup
