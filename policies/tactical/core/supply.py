"""What packs and reloads are worth."""

from policies.features.objective import Posture
from policies.tactical.core.blackboard import objective_of, survey_of
from policies.tactical.core.unit_values import values_of, worth_per_point
from policies.tactical.core.weights import weights_of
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
    """One of a side's packs in a hex, or NOBODY."""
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
    values = values_of(mind)
    if values.packs > 0 and at != NOWHERE and pack_in(game, mind.side, at) != NOBODY:
        return values.missile * weights_of(mind.weights).beside_pack
    return values.missile


@kernel
def objective_in_range(setup: Setup, mind: AgentState, at: int) -> bool:
    """Whether a squad's missile could reach the unit to be destroyed from a hex."""
    objective = objective_of(mind)
    if objective.posture != Posture.ASSAULT:
        return False
    return setup.board.distance[objective.hex][at] <= values_of(mind).missile_range


@kernel
def reload_gain(setup: Setup, game: Game, mind: AgentState, at: int) -> float:
    """The gain from reloading one launcher: a shot at the objective, or else a missile kept."""
    weights = weights_of(mind.weights)
    objective = objective_of(mind)
    if objective.posture == Posture.LEAVE or survey_of(mind).foe_count == 0:
        return 0.0
    target = objective.unit
    values = values_of(mind)
    gain = weights.reload * values.missile
    if objective_in_range(setup, mind, at) and game.units[target].category == Category.BUILDING:
        points = ranged_building_damage(setup, game, values.missile_attack, objective.hex)
        shot = weights.reload_in_range * points * worth_per_point(setup, game, mind, target)
        gain = max(gain, shot)
    return gain


@kernel
def finishing_gain(setup: Setup, game: Game, mind: AgentState, at: int, launchers: int) -> float:
    """The prize, if one more volley from a hex would level the building to be destroyed."""
    if not objective_in_range(setup, mind, at):
        return 0.0
    objective = objective_of(mind)
    target = game.units[objective.unit]
    points = launchers * ranged_building_damage(
        setup, game, values_of(mind).missile_attack, objective.hex
    )
    levels = target.category == Category.BUILDING and points >= target.stock
    return weights_of(mind.weights).prize if levels else 0.0


@kernel
def carrying_gain(setup: Setup, game: Game, mind: AgentState, pack: int) -> float:
    """What is lost by leaving a pack where it is: nothing, once it is where it will be used."""
    unit = game.units[pack]
    posture = objective_of(mind).posture
    if posture == Posture.LEAVE or posture == Posture.GUARD:
        return 0.0
    if unit.hex != NOWHERE and objective_in_range(setup, mind, unit.hex):
        return 0.0
    values = values_of(mind)
    usable = min(unit.stock, values.launchers) / values.packs
    return weights_of(mind.weights).carry * values.missile * usable


@kernel
def order_reload(setup: Setup, game: Game, mind: AgentState, counter: int, give: bool) -> int:
    """How many of a group could reload now. If `give`, also write the order for one of them."""
    able = 0
    squad = counter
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
    """A pack in a group's hex that it may pick up, or NOBODY."""
    pack = game.first_here[game.units[counter].hex]
    while pack != NOBODY and pick_up_fault(setup, game, counter, pack) != Fault.NONE:
        pack = game.units[pack].next_here
    return pack
