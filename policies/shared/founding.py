"""Founding a factory wherever one can be."""

from policies.shared.aiming import order_at
from policies.shared.hexes import nth_about
from simcore.jit import kernel
from simcore.ogre.addons.factories import founding_fault
from simcore.ogre.rules.stacks import enemy_holds
from simcore.ogre.state.board import DIRECTIONS
from simcore.ogre.state.codes import Step, Verb
from simcore.ogre.state.faults import Fault
from simcore.ogre.state.frame import AgentState
from simcore.ogre.state.game import Game
from simcore.ogre.state.limits import NOBODY, NOWHERE
from simcore.ogre.state.setup import Setup


@kernel
def site_from(setup: Setup, game: Game, mind: AgentState, at: int, region: int) -> int:
    """A hex in or beside `at` where a factory could go, or NOWHERE. A road is best.

    It must be in the `region`, unless that is NOWHERE.
    """
    best = NOWHERE
    for k in range(-1, DIRECTIONS):
        there = nth_about(setup, mind, at, k)
        area = NOWHERE if there == NOWHERE else setup.board.area[there]
        if area == NOWHERE or game.areas[area].owner != NOBODY:
            continue
        is_allowed = region == NOWHERE or setup.regions[region].holds[there]
        is_better = best == NOWHERE or game.ground.has_road[there] > game.ground.has_road[best]
        if is_allowed and is_better and not enemy_holds(setup, game, mind.side, there):
            best = there
    return best


@kernel
def order_founding(setup: Setup, game: Game, mind: AgentState, region: int) -> bool:
    side = game.sides[mind.side]
    for index in range(side.first_unit, side.end_unit if game.step == Step.MOVEMENT else 0):
        unit = game.units[index]
        if setup.kinds[unit.kind].founds and unit.hex != NOWHERE:
            at = site_from(setup, game, mind, unit.hex, region)
            if founding_fault(setup, game, index, at) == Fault.NONE:
                return order_at(mind.order, Verb.FOUND, index, at)
    return False
