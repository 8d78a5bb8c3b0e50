"""Encodes the units, sides, rules and expressions of a case."""

from collections import Counter

import numpy as np
from numpy.typing import NDArray

from simcore.compiled import allocate, array
from simcore.encode.board import encode_board
from simcore.encode.strides import fill_strides
from simcore.encode.travel import Search, fill_travel
from simcore.encode.units import encode_kind
from simcore.files.case import Case
from simcore.files.expressions import Code
from simcore.files.features import changes_ground
from simcore.files.regions import Hexes
from simcore.files.schema import DIE_ROLL
from simcore.files.sides import Goal
from simcore.files.terrain import terrain_chart
from simcore.log.entries import ODDS
from simcore.state.codes import Aim, Fact
from simcore.state.events import Event
from simcore.state.limits import GROUP, MAX_TERRAINS, NOBODY, NOWHERE
from simcore.state.setup import Program, Setup


def _heights(winners: list[str | None]) -> list[int]:
    """How great a win each level is, from 1 up; 0 for a draw.

    Levels run from one side's best to the other's. So a side's first win is its greatest, unless
    its wins together close the list.
    """
    heights = []
    for k, winner in enumerate(winners):
        closes = set(winners[winners.index(winner) :]) == {winner} != set(winners)
        heights.append((winners[: k + 1] if closes else winners[k:]).count(winner) * bool(winner))
    return heights


class _Encoder:
    def __init__(self, case: Case) -> None:
        self.case, self.setup = case, allocate(Setup)
        self.sides = [side.name for side in case.sides]
        self.kinds = list(case.units)
        self.named = [piece.name for piece in case.pieces]
        self.columns = list(case.columns)
        modes = list(terrain_chart().modes)
        self.modes = {unit.mode: modes.index(unit.mode) for unit in case.units.values()}
        self.regions: dict[Hexes, int] = {}

    def board(self) -> None:
        encode_board(self.setup, self.case.board, changes_ground(self.case.add_ons))
        for mode in self.modes.values():
            self.travel(mode)

    def travel(self, mode: int) -> None:
        board = self.setup.board
        table = array(self.setup.modes[mode].travel)[: board.hexes, : board.hexes]

        def work_out() -> NDArray[np.int16]:
            fill_travel(board, self.setup.modes[mode], allocate(Search))
            return table.copy()

        table[:] = self.case.board.once(f"travel for {mode}", work_out)

    def region(self, hexes: Hexes | None) -> int:
        if hexes is None:
            return NOWHERE
        if hexes not in self.regions:
            region, members = self.setup.regions[len(self.regions)], sorted(hexes)
            self.regions[hexes], region.count = len(self.regions), len(members)
            array(region.hexes)[: len(members)] = members
            array(region.holds)[members] = True
            apart = array(self.setup.board.distance)[np.ix_(members, members)].astype(int)
            region.middle = members[(apart**2).sum(1).argmin()]
            for mode in self.modes.values():
                array(region.travel)[mode] = array(self.setup.modes[mode].travel)[members].min(0)
        return self.regions[hexes]

    def rules(self) -> None:
        rules, switches = self.setup.rules, self.case.scenario.rules
        rules.stack_load = switches.stacking * GROUP
        rules.turn_limit, rules.stall_turns = switches.turn_limit, switches.stall_turns
        rules.random_casualties = switches.casualties == "random"
        rules.building_cover, rules.end_at_goal = switches.building_cover, switches.end_at_goal
        rules.infantry_overrun_damage = switches.infantry_overrun_damage
        rules.ramming, rules.capture_stuck = switches.close_combat == "ram", switches.capture_stuck
        rules.deep_trenches = switches.deep_trenches
        rules.outright_kill = (
            ODDS.index(switches.critical_xx) if switches.critical_xx in ODDS else 0
        )
        for number in range(MAX_TERRAINS if switches.deep_trenches else 0):
            terrain = self.setup.terrains[number]
            terrain.trench_cover *= terrain.infantry_cover == 1
        rules.add_ons = sum(1 << add_on for add_on in self.case.add_ons)

    def units(self) -> None:
        setup, criticals = self.setup, self.case.scenario.rules.critical_hits
        setup.kind_count, setup.unit_count = len(self.kinds), len(self.named)
        for number, unit in enumerate(self.case.units.values()):
            encode_kind(setup.kinds[number], unit, self.kinds)
            setup.kinds[number].core_defense = unit.core_defense * criticals
            setup.rules.has_batteries |= setup.kinds[number].has_battery
            setup.rules.has_packs |= unit.category == "pack"
        sprayers: Counter[str] = Counter()
        for number, source in enumerate(self.case.pieces):
            piece = setup.pieces[number]
            piece.kind, piece.side = self.kinds.index(source.kind), self.sides.index(source.side)
            piece.hex, piece.stock = NOWHERE if source.hex is None else source.hex, source.stock
            piece.named, piece.spare = source.name is not None, source.spare
            piece.sprayer = sprayers[source.side]
            sprayers[source.side] += self.case.units[source.kind].antipersonnel > 0

    def goal_subject(self, goal: Goal) -> int:
        if goal.hexes is not None:
            return self.region(goal.hexes)
        return (self.sides if goal.aim == "kill" else self.named).index(goal.subject)

    def forces(self) -> None:
        setup, first = self.setup, 0
        setup.side_count = len(self.sides)
        setup.first_side = (
            NOBODY if self.case.first == DIE_ROLL else self.sides.index(self.case.first)
        )
        for number, source in enumerate(self.case.sides):
            side = setup.sides[number]
            side.first_unit, side.end_unit = first, first + len(source.pieces)
            first = side.end_unit
            side.enemies = (1 << setup.side_count) - 1 - (1 << number)
            side.zone, side.escape = self.region(source.zone), self.region(source.escape)
            side.entry_count, side.goal_count = len(source.entries), len(source.goals)
            units = [self.case.units[piece.kind] for piece in source.pieces]
            side.most_carried = max(unit.carry for unit in units)
            side.anti_ogre_mines = sum(unit.is_carried_mine for unit in units)
            side.limit_count, side.camouflaged = len(source.limits), source.camouflage
            for k, (hexes, attack) in enumerate(source.limits):
                side.limits[k].region, side.limits[k].attack = self.region(hexes), attack
            for k, entry in enumerate(source.entries):
                side.entries[k] = self.region(entry)
            for k, goal in enumerate(source.goals):
                side.goals[k].aim = Aim[goal.aim.upper()]
                side.goals[k].subject = self.goal_subject(goal)

    def fact_subject(self, fact: Fact, name: str) -> int:
        if fact == Fact.EVENT:
            return Event[name]
        if fact == Fact.INSIDE:
            return self.region(self.case.regions[name])
        return (self.kinds if fact == Fact.UNITS else self.named).index(name)

    def program(self, program: Program, code: Code) -> None:
        program.length = len(code)
        for k, (op, number, column) in enumerate(code):
            instruction = program.instructions[k]
            instruction.op, instruction.number = op, number
            instruction.fact = self.columns.index(column) if column else 0

    def scoring(self) -> None:
        setup, case = self.setup, self.case
        setup.fact_count, setup.level_count = len(self.columns), len(case.levels) + 1
        for k, column in enumerate(case.columns.values()):
            spec = setup.facts[k]
            spec.fact, spec.status = column.fact, column.status
            spec.side = self.sides.index(column.side) if column.side else 0
            spec.subject = self.fact_subject(column.fact, column.subject) if column.subject else 0
        self.program(setup.end, case.end)
        for k, code in enumerate(case.levels):
            self.program(setup.levels[k], code)
        winners = [level.winner for level in case.scenario.victory]
        for k, (winner, height) in enumerate(zip(winners, _heights(winners), strict=True)):
            setup.winners[k] = NOBODY if winner is None else self.sides.index(winner)
            for side, name in enumerate(self.sides):
                setup.sides[side].ranks[k] = height if winner == name else -height


def encode(case: Case) -> Setup:
    encoder = _Encoder(case)
    encoder.board()
    encoder.rules()
    encoder.units()
    fill_strides(encoder.setup)
    encoder.forces()
    encoder.scoring()
    return encoder.setup
