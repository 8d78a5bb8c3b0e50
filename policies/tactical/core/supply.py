"""What packs and reloads are worth."""

from policies.features.objective import Posture
from policies.tactical.core.blackboard import notes_of
from policies.tactical.core.weights import weights_of
from policies.tactical.core.worth import worth_per_point
from simcore.constants.limits import NOBODY, NOWHERE
from simcore.jit import kernel
from simcore.ogre.rules.orders import order_task
from simcore.ogre.rules.packs import pick_up_fault, reload_fault
from simcore.ogre.rules.weapons import ranged_building_damage
from simcore.ogre.state.codes import Category, Verb
from simcore.ogre.state.faults import Fault
from simcore.ogre.state.game import Game
from simcore.ogre.state.setup import Setup
from simcore.ogre.state.sim_state import AgentState


@kernel
def pack_in(game: Game, side: int, at: int) -> int:
    other = game.first_here[at]
    while other != NOBODY:
        unit = game.units[other]
        if unit.category == Category.PACK and unit.side == side:
            return other
        other = unit.next_here
    return NOBODY


@kernel
def missile_cost(game: Game, mind: AgentState, at: int) -> float:
    """What firing a missile from a hex gives up: less, where it can be replaced."""
    notes = notes_of(mind)
    if notes.packs > 0 and at != NOWHERE and pack_in(game, mind.side, at) != NOBODY:
        return notes.missile_worth * weights_of(mind.weights).beside_pack
    return notes.missile_worth


@kernel
def objective_in_range(setup: Setup, mind: AgentState, at: int) -> bool:
    notes = notes_of(mind)
    if notes.objective.posture != Posture.ASSAULT:
        return False
    return setup.board.distance[notes.objective.hex][at] <= notes.missile_range


@kernel
def reload_gain(setup: Setup, game: Game, mind: AgentState, at: int) -> float:
    """For one launcher: the next shot at the objective if that is in range, or a missile kept."""
    notes, weights = notes_of(mind), weights_of(mind.weights)
    if notes.objective.posture == Posture.LEAVE or notes.foe_count == 0:
        return 0.0
    target, gain = notes.objective.unit, weights.reload * notes.missile_worth
    if objective_in_range(setup, mind, at) and game.units[target].category == Category.BUILDING:
        points = ranged_building_damage(setup, game, notes.missile_attack, notes.objective.hex)
        shot = weights.reload_in_range * points * worth_per_point(setup, game, mind, target)
        gain = max(gain, shot)
    return gain


@kernel
def finishing_gain(setup: Setup, game: Game, mind: AgentState, at: int, launchers: int) -> float:
    """The prize, if one more volley from a hex would level the building to be destroyed."""
    notes = notes_of(mind)
    if not objective_in_range(setup, mind, at):
        return 0.0
    target = game.units[notes.objective.unit]
    points = launchers * ranged_building_damage(
        setup, game, notes.missile_attack, notes.objective.hex
    )
    levels = target.category == Category.BUILDING and points >= target.stock
    return weights_of(mind.weights).prize if levels else 0.0


@kernel
def carrying_gain(setup: Setup, game: Game, mind: AgentState, pack: int) -> float:
    """What is lost by leaving a pack where it is: nothing, once it is where it will be used."""
    notes, unit = notes_of(mind), game.units[pack]
    posture = notes.objective.posture
    if posture == Posture.LEAVE or posture == Posture.GUARD:
        return 0.0
    if unit.hex != NOWHERE and objective_in_range(setup, mind, unit.hex):
        return 0.0
    usable = min(unit.stock, notes.launchers) / notes.packs
    return weights_of(mind.weights).carry * notes.missile_worth * usable


@kernel
def order_reload(setup: Setup, game: Game, mind: AgentState, counter: int, give: bool) -> int:
    """How many of a group could reload now. If `give`, also write the order for one of them."""
    able, squad = 0, counter
    while squad != NOBODY:
        pack = game.first_here[game.units[counter].hex]
        while pack != NOBODY and reload_fault(setup, game, squad, pack) != Fault.NONE:
            pack = game.units[pack].next_here
        if pack != NOBODY:
            able += 1
            if give:
                order_task(mind.order, Verb.RELOAD, squad, pack)
        squad = game.units[squad].next_squad
    return able


@kernel
def pack_to_pick_up(setup: Setup, game: Game, counter: int) -> int:
    pack = game.first_here[game.units[counter].hex]
    while pack != NOBODY and pick_up_fault(setup, game, counter, pack) != Fault.NONE:
        pack = game.units[pack].next_here
    return pack
