"""How far a unit has to go, and where it can get to."""

from policies.features.hexes import nth_about
from simcore.constants.limits import NOWHERE
from simcore.core.board import DIRECTIONS, Distances
from simcore.jit import kernel
from simcore.ogre.state.game import Unit
from simcore.ogre.state.setup import Setup
from simcore.ogre.state.sim_state import AgentState


@kernel
def distance_after_move(setup: Setup, mode: int, points: int, start: int) -> Distances:
    """How far from each hex a move with so many points must end; 0 where it can arrive."""
    if points == 0:
        return setup.board.distance[start]
    return setup.move_tables[setup.modes[mode].move_table[points]].shortfall[start]


@kernel
def ahead_of(setup: Setup, mind: AgentState, unit: Unit, goal: int, hexes: int) -> int:
    """Where a unit will be after so many hexes, if it drives straight at a goal."""
    at, travel = unit.hex, setup.modes[setup.kinds[unit.kind].mode].travel[goal]
    for step in range(hexes):
        here = at
        for k in range(DIRECTIONS):  # of two equal ways it takes each in turn
            there = nth_about(setup, mind, here, k if step % 2 else DIRECTIONS - 1 - k)
            at = there if there != NOWHERE and travel[there] < travel[at] else at
        if at == here:
            break
    return at
