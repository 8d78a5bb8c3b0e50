"""The orders of a movement step other than a move to a hex. Each says whether it gave one."""

from policies.tactical.core.blackboard import notes_of
from policies.tactical.core.duels import overrun_gain
from policies.tactical.core.strength import force_odds, has_arms
from policies.tactical.core.supply import (
    carrying_gain,
    finishing_gain,
    order_reload,
    pack_in,
    pack_to_pick_up,
    reload_gain,
)
from policies.tactical.core.weights import weights_of
from simcore.constants.limits import GROUP, NOBODY, NOWHERE
from simcore.jit import kernel
from simcore.ogre.rules.detachments import detachment_of
from simcore.ogre.rules.orders import add_unit, order_move, order_task
from simcore.ogre.rules.overrun import overrun_again_fault
from simcore.ogre.rules.reach import can_leave_from
from simcore.ogre.rules.stacks import enemy_holds
from simcore.ogre.state.codes import Category, Step, Verb
from simcore.ogre.state.faults import Fault
from simcore.ogre.state.game import Game
from simcore.ogre.state.setup import Setup
from simcore.ogre.state.sim_state import AgentState


@kernel
def order_supply(setup: Setup, game: Game, mind: AgentState, counter: int) -> bool:
    """Reload or pick up a pack, if staying to do so beats the best move."""
    notes, at = notes_of(mind), game.units[counter].hex
    if game.step != Step.MOVEMENT or at == NOWHERE or pack_in(game, mind.side, at) == NOBODY:
        return False
    staying = notes.standing[0]  # its own hex is the first in reach
    able = order_reload(setup, game, mind, counter, False)
    others_fire = notes.firing[0] * (1 - able / game.units[counter].squads)
    reloading = able * reload_gain(setup, game, mind, at) + others_fire if able > 0 else 0.0
    reloading += finishing_gain(setup, game, mind, at, able)
    pack = pack_to_pick_up(setup, game, counter)
    carrying = 0.0 if pack == NOBODY else carrying_gain(setup, game, mind, pack)
    if notes.foot_threat[at] == 0:
        carrying *= weights_of(mind.weights).pick_up
    if staying + max(reloading, carrying) <= notes.score or max(reloading, carrying) <= 0:
        return False
    if carrying > reloading:
        return order_task(mind.order, Verb.PICK_UP, counter, pack)
    notes.reloading = counter
    return order_reload(setup, game, mind, counter, True) > 0


@kernel
def order_exit(setup: Setup, game: Game, mind: AgentState, counter: int) -> bool:
    notes = notes_of(mind)
    reach, way_out = notes.reach, setup.regions[notes.objective.region]
    for k in range(reach.count):
        at = reach.hexes[k]
        if way_out.holds[at] and can_leave_from(setup, game, mind.side, reach, at):
            return order_move(mind.order, reach, counter, at, True)
    return False


@kernel
def order_storm(setup: Setup, game: Game, mind: AgentState, counter: int) -> bool:
    """Overrun again the building that the counter stands at."""
    at = game.units[counter].hex
    if at == NOWHERE or not enemy_holds(setup, game, mind.side, at):
        return False
    order_task(mind.order, Verb.OVERRUN_AGAIN, counter, NOBODY)
    if overrun_again_fault(setup, game, mind.order, notes_of(mind).pace) != Fault.NONE:
        return False
    return overrun_gain(setup, game, mind, at, 0, 0.0) > 0


@kernel
def order_merge(game: Game, mind: AgentState, counter: int) -> bool:
    """Join up with another depleted group in the hex that has yet to move."""
    unit = game.units[counter]
    if game.step != Step.MOVEMENT or unit.category != Category.INFANTRY or unit.hex == NOWHERE:
        return False
    other = game.first_here[unit.hex] if unit.squads < GROUP else NOBODY
    while other != NOBODY:
        group = game.units[other]
        fellow = other != counter and group.side == unit.side and group.category == unit.category
        fits = group.leader == other and group.squads + unit.squads <= GROUP
        if (
            fellow
            and fits
            and not notes_of(mind).done[other]
            and not group.moved
            and group.carrier == NOBODY
        ):
            order_task(mind.order, Verb.REGROUP, counter, NOBODY)
            for squad in (unit.next_squad, other, group.next_squad):
                if squad != NOBODY:
                    add_unit(mind.order, squad)
            return True
        other = group.next_here
    return False


@kernel
def holds_off(setup: Setup, game: Game, mind: AgentState, counter: int) -> bool:
    """Charges wait off the map while an escort that is a match for the enemy clears the road."""
    notes, weights = notes_of(mind), weights_of(mind.weights)
    can_wait = setup.pieces[counter].escorted and detachment_of(setup, counter).may_wait
    if not can_wait or game.units[notes.objective.charge].hex != NOWHERE:
        return False
    odds = force_odds(setup, game, mind)
    if notes.outlook.patience == 0 or odds >= weights.all_clear:
        return False
    return has_arms(setup, game, mind.side) and (odds >= weights.hold_back or notes.foe_count > 0)
