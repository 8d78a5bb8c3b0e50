"""What the encoders share: the numbers of a case's names, its regions and its programs."""

import numpy as np

from simcore.compiled import allocate, array
from simcore.errors import InputError
from simcore.files.expressions import Code
from simcore.files.regions import Hexes
from simcore.files.resolving import OgreCase
from simcore.state.limits import MAX_REGIONS, NOWHERE
from simcore.state.programs import Program
from simcore.state.setup import Setup


def encode_program(program: Program, code: Code, columns: list[str]) -> None:
    program.length = len(code)
    for k, (op, number, column) in enumerate(code):
        instruction = program.instructions[k]
        instruction.op, instruction.number = op, number
        instruction.fact = columns.index(column) if column else 0


class Tables:
    def __init__(self, case: OgreCase) -> None:
        self.case, self.setup = case, allocate(Setup)
        self.sides = [side.name for side in case.sides]
        self.kinds = list(case.units)
        self.named = [piece.name for piece in case.pieces]
        self.columns = list(case.columns)
        modes = list(case.board.chart.modes)
        self.modes = {unit.mode: modes.index(unit.mode) for unit in case.units.values()}
        self.regions: dict[Hexes, int] = {}

    def region(self, hexes: Hexes | None) -> int:
        """Its number. The travel tables must be filled first."""
        if not hexes:
            return NOWHERE
        if hexes not in self.regions:
            if len(self.regions) == MAX_REGIONS:
                cause = f"it has over {MAX_REGIONS} different zones, entries and exits"
                raise InputError(cause, "sides", self.case.label)
            region, members = self.setup.regions[len(self.regions)], sorted(hexes)
            self.regions[hexes], region.count = len(self.regions), len(members)
            array(region.hexes)[: len(members)] = members
            array(region.holds)[members] = True
            apart = array(self.setup.board.distance)[np.ix_(members, members)].astype(int)
            region.middle = members[(apart**2).sum(1).argmin()]
            for mode in self.modes.values():
                array(region.travel)[mode] = array(self.setup.modes[mode].travel)[members].min(0)
        return self.regions[hexes]

    def program(self, program: Program, code: Code) -> None:
        encode_program(program, code, self.columns)
