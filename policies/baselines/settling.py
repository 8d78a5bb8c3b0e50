"""What `rush` does with factories: the nearest free area, and its list of quick units in turn."""

from policies.shared.founding import order_founding
from policies.shared.hexes import can_stop, open_reach
from simcore.jit import kernel, overlay
from simcore.ogre.addons.production import may_order
from simcore.ogre.rules.groups import is_counter
from simcore.ogre.rules.orders import order_move
from simcore.ogre.rules.reach import flood
from simcore.ogre.rules.stacks import enemy_holds
from simcore.ogre.state.codes import Step
from simcore.ogre.state.frame import AgentState
from simcore.ogre.state.game import Game
from simcore.ogre.state.limits import NOBODY, NOWHERE
from simcore.ogre.state.reach import Reach
from simcore.ogre.state.setup import Setup

_reach_of = overlay(Reach)


@kernel
def _nearest_free(setup: Setup, game: Game, start: int) -> int:
    best, distance = NOWHERE, setup.board.distance[start]
    for area in range(setup.board.area_count):
        at = setup.board.area_middle[area]
        if game.areas[area].owner == NOBODY and (best == NOWHERE or distance[at] < distance[best]):
            best = at
    return best


@kernel
def _order_trek(setup: Setup, game: Game, mind: AgentState, founder: int) -> bool:
    reach, unit = _reach_of(mind.scratch), game.units[founder]
    open_reach(setup, mind, reach)
    flood(setup, game, founder, reach)
    goal = NOWHERE if reach.count == 0 else _nearest_free(setup, game, reach.hexes[0])
    travel, best = setup.modes[setup.kinds[unit.kind].mode].travel[max(0, goal)], unit.hex
    for k in range(0 if goal == NOWHERE else reach.count):
        at = reach.hexes[k]
        is_free = can_stop(setup, game, founder, at) and not enemy_holds(setup, game, mind.side, at)
        best = at if is_free and (best == NOWHERE or travel[at] < travel[best]) else best
    return best != unit.hex and order_move(mind.order, reach, founder, best, False)


@kernel
def order_settling(setup: Setup, game: Game, mind: AgentState) -> bool:
    side = game.sides[mind.side]
    for index in range(side.first_unit, side.end_unit if game.step == Step.MOVEMENT else 0):
        is_founder = setup.kinds[game.units[index].kind].founds and is_counter(game, index)
        if is_founder and not game.units[index].moved and _order_trek(setup, game, mind, index):
            return True
    return order_founding(setup, game, mind, NOWHERE)


@kernel
def next_project(setup: Setup, game: Game, mind: AgentState, area: int) -> int:
    own, best = setup.sides[mind.side], NOBODY
    for k in range(own.build_count):
        kind = own.builds[(game.turn + area + k) % own.build_count]
        is_quicker = (
            best == NOBODY or setup.kinds[kind].recipe.turns < setup.kinds[best].recipe.turns
        )
        best = kind if is_quicker and may_order(setup, game, mind.side, kind) else best
    return best
