"""What an overrun is worth to the side, and a ram, under either rule."""

from policies.features.fire_potential import MEAN_DIE, expected_gain
from policies.features.objective import is_on_a_run
from policies.features.overrun_value import list_attackers, list_defenders, overrun_value
from policies.orders.attacks import may_attack
from policies.tactical.core.blackboard import WORST, blackboard_of, objective_of, situation_of
from policies.tactical.core.modifiers import attitude_of
from policies.tactical.core.ogre_values import expected_mine_loss, part_worth
from policies.tactical.core.questions import Question, agrees_to
from policies.tactical.core.stance import dial, intent_of, stance_weights
from policies.tactical.core.targets import assess_foe
from policies.tactical.core.unit_values import enemy_worth, own_worth, with_cargo, worth_per_point
from policies.tactical.core.weights import weights_of
from simcore.constants.limits import NOBODY, NOWHERE
from simcore.jit import kernel
from simcore.ogre.rules.odds import HALVES
from simcore.ogre.rules.orders import order_task
from simcore.ogre.rules.overrun import can_ram_in_round, overrun_again_fault
from simcore.ogre.rules.ramming import (
    RAMS_TO_WRECK,
    can_crush,
    is_heavy,
    is_helpless,
    ram_tread_cost,
)
from simcore.ogre.rules.stacks import enemy_building, enemy_holds
from simcore.ogre.rules.weapons import firepower
from simcore.ogre.state.codes import Category, Verb, Weapon
from simcore.ogre.state.faults import Fault
from simcore.ogre.state.game import Game, Unit
from simcore.ogre.state.setup import Setup
from simcore.ogre.state.sim_state import AgentState

_HEAVY_RISK = 0.5  # the share of its worth that a 1-1 attack costs a superheavy
_ARRIVED = 0.25  # the share of their worth that treads keep once the Ogre has reached its goal
_DESPERATE = 0.02  # the share of its losses that an Ogre counts, once waiting has failed
_DOOMED = 0.3  # the share of its worth that a vehicle keeps by not ramming an armed Ogre's hex


@kernel
def _ogre_caution(mind: AgentState) -> float:
    """What an Ogre's losses count for. On a run that it loses by waiting, it forces its way."""
    is_desperate = attitude_of(mind).patience == 0 and situation_of(mind).rank_by_waiting < 0
    return _DESPERATE if is_desperate and is_on_a_run(objective_of(mind)) else 1.0


@kernel
def overrun_gain(
    setup: Setup, game: Game, mind: AgentState, at: int, repeats: int, to_beat: float
) -> float:
    """The gain if the counters named in the mind's order overrun a hex together.

    `repeats` is how many more times they could then overrun a building there.
    """
    overrun = blackboard_of(mind).overrun
    ours = overrun.attackers
    theirs = overrun.defenders
    leader = game.units[mind.order.units[0]]
    list_attackers(setup, game, mind.order, at, overrun)
    for k in range(ours.count):
        ours.worth += own_worth(setup, game, mind, ours.units[k])
    if mind.order.count == 1:  # A larger party is only ever tried after its first counter alone.
        list_defenders(setup, game, leader, at, overrun)
        for k in range(theirs.count):
            theirs.worth += enemy_worth(setup, game, mind, theirs.units[k])
    building = enemy_building(setup, game, mind.side, at)
    prize = 0.0
    if building != NOBODY and ours.halves > 0:
        points = min((1 + repeats) * overrun.building_damage, game.units[building].stock)
        prize = points * worth_per_point(setup, game, mind, building) / ours.count
    caution = 1 + (stance_weights(mind).overrun_caution - 1) * attitude_of(mind).patience
    caution *= dial(weights_of(mind.weights).caution, intent_of(mind).caution) ** 0.5
    loss = (_ogre_caution(mind) if ours.ogres > 0 else caution) * ours.worth / ours.count
    mined = expected_mine_loss(setup, game, mind, leader, at) if ours.ogres else 0.0
    return overrun_value(overrun, loss, prize, to_beat + mined) - mined


@kernel
def order_overrun_again(setup: Setup, game: Game, mind: AgentState, counter: int) -> bool:
    """Overrun again the building that a counter stands at, if that gains anything."""
    at = game.units[counter].hex
    if at == NOWHERE or not enemy_holds(setup, game, mind.side, at):
        return False
    order_task(mind.order, Verb.OVERRUN_AGAIN, counter, NOBODY)
    if overrun_again_fault(setup, game, mind.order, blackboard_of(mind).pace) != Fault.NONE:
        return False
    gains = overrun_gain(setup, game, mind, at, 0, 0.0) > 0
    return agrees_to(setup, game, mind, Question.OVERRUN_AGAIN, counter, gains)


@kernel
def _ram_harm(setup: Setup, game: Game, mind: AgentState, unit: Unit, index: int) -> float:
    """The worth that a ram is expected to take from its victim."""
    victim = game.units[index]
    foe = blackboard_of(mind).unlisted_foe
    kind = setup.kinds[unit.kind]
    assess_foe(setup, game, mind, index, foe)
    if foe.is_ogre:
        treads = min(victim.stock, MEAN_DIE * kind.ram.dice + kind.ram.treads)
        return treads * part_worth(setup, mind, victim, Weapon.TREADS)
    if foe.is_building:
        return foe.kill * min(victim.stock, MEAN_DIE * kind.ram.building_dice)
    if victim.category == Category.INFANTRY:
        return foe.hit if can_crush(setup, game, unit, victim.hex) else 0.0
    if not is_heavy(kind):
        return expected_gain(foe, 2 * HALVES * kind.attack)
    if is_helpless(setup, victim):
        return foe.kill
    return (foe.kill + foe.hit) / (3 if is_heavy(setup.kinds[victim.kind]) else 2)


@kernel
def _ram_cost(setup: Setup, game: Game, mind: AgentState, rammer: int, victim: Unit) -> float:
    """The worth that a ram is expected to cost the rammer."""
    unit = game.units[rammer]
    kind = setup.kinds[unit.kind]
    mined = expected_mine_loss(setup, game, mind, unit, victim.hex) if setup.rules.ramming else 0.0
    if victim.category == Category.INFANTRY:
        return mined
    if unit.category == Category.OGRE:
        return mined + ram_tread_cost(setup, unit, victim) * part_worth(
            setup, mind, unit, Weapon.TREADS
        )
    worth = with_cargo(setup, game, mind, unit, own_worth(setup, game, mind, rammer))
    if is_heavy(kind):
        return _HEAVY_RISK * worth
    if victim.category == Category.BUILDING and not kind.is_hover:
        return worth * (1 + unit.wear) / RAMS_TO_WRECK
    in_danger = game.fight.hex != NOWHERE and firepower(setup, victim) > 0
    return _DOOMED * worth if in_danger else worth


@kernel
def ram_gain(setup: Setup, game: Game, mind: AgentState, rammer: int, victim: int) -> float:
    """The expected gain from one ram."""
    harm = _ram_harm(setup, game, mind, game.units[rammer], victim)
    cost = _ram_cost(setup, game, mind, rammer, game.units[victim])
    is_ogre = game.units[rammer].category == Category.OGRE
    arrived = is_ogre and victim == objective_of(mind).unit
    return harm - (_ARRIVED * cost if arrived else cost)


@kernel
def order_round_ram(setup: Setup, game: Game, mind: AgentState) -> bool:
    """Write the best ram at the end of a round of an overrun, if any gains anything."""
    fight = game.fight
    most = WORST
    if not fight.may_ram:
        return False
    for k in range(fight.count):
        rammer = fight.fighters[k]
        unit = game.units[rammer]
        if unit.side != mind.side or unit.category == Category.INFANTRY:
            continue
        for v in range(fight.count):
            victim = fight.fighters[v] if fight.building == NOBODY else fight.building
            if not may_attack(setup, game, mind.side, victim):
                continue
            if can_ram_in_round(setup, game, unit, game.units[victim]):
                gain = ram_gain(setup, game, mind, rammer, victim)
                if gain > most:
                    most = gain
                    order_task(mind.order, Verb.RAM, rammer, victim)
    if most == WORST:
        return False
    return agrees_to(setup, game, mind, Question.RAM, mind.order.units[0], most > 0)
