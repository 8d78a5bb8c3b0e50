"""What the encoders share: the numbers of a case's names, its regions and its programs."""

import numpy as np

from simcore.constants.limits import MAX_REGIONS, NOWHERE
from simcore.core.encode import encode_program
from simcore.core.programs import Program
from simcore.jit import allocate, array
from simcore.messages.errors import InputError
from simcore.ogre.scenario.case import OgreCase
from simcore.ogre.state.setup import Setup
from simcore.scenario.expressions.compiler import Code
from simcore.scenario.maps.regions import Hexes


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
            cells = self.case.board.grid.cells
            array(region.from_east)[: len(members)] = sorted(members, key=lambda at: -cells[at][0])
            array(region.holds)[members] = True
            region.middle = self._middle(members)
            for mode in self.modes.values():
                array(region.travel)[mode] = array(self.setup.modes[mode].travel)[members].min(0)
        return self.regions[hexes]

    def program(self, program: Program, code: Code) -> None:
        encode_program(program, code, self.columns)
