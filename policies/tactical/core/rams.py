"""What a ram is worth, under the ramming rules or at the end of an overrun round."""

from policies.orders.attacks import may_attack, order_legal_ram
from policies.tactical.core.blackboard import notes_of
from policies.tactical.core.parts import mines_met, part_worth
from policies.tactical.core.targets import expected_gain, size_up
from policies.tactical.core.worth import MEAN_DIE, own_worth, with_cargo
from simcore.constants.limits import NOBODY, NOWHERE
from simcore.jit import kernel
from simcore.ogre.rules.fire import is_enemy_target
from simcore.ogre.rules.odds import HALVES
from simcore.ogre.rules.ogres import firepower
from simcore.ogre.rules.orders import order_task
from simcore.ogre.rules.overrun import can_ram_in_round
from simcore.ogre.rules.ramming import (
    RAMS_TO_WRECK,
    can_crush,
    can_ram,
    is_heavy,
    is_helpless,
    ram_tread_cost,
)
from simcore.ogre.state.codes import Category, Verb, Weapon
from simcore.ogre.state.game import Game, Unit
from simcore.ogre.state.setup import Setup
from simcore.ogre.state.sim_state import AgentState

_HEAVY_RISK = 0.5  # the share of its worth that a 1-1 attack costs a superheavy
_ARRIVED = 0.25  # the share of their worth that treads keep once the Ogre has reached its goal
_DOOMED = 0.3  # the share of its worth that a vehicle keeps by not ramming an armed Ogre's hex


@kernel
def _harm(setup: Setup, game: Game, mind: AgentState, unit: Unit, index: int) -> float:
    victim, foe, kind = game.units[index], notes_of(mind).sized, setup.kinds[unit.kind]
    size_up(setup, game, mind, index, foe)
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
def _cost(setup: Setup, game: Game, mind: AgentState, rammer: int, victim: Unit) -> float:
    unit = game.units[rammer]
    kind = setup.kinds[unit.kind]
    mined = mines_met(setup, game, mind, unit, victim.hex) if setup.rules.ramming else 0.0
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
    harm = _harm(setup, game, mind, game.units[rammer], victim)
    cost = _cost(setup, game, mind, rammer, game.units[victim])
    arrived = (
        victim == notes_of(mind).objective.unit and game.units[rammer].category == Category.OGRE
    )
    return harm - (_ARRIVED * cost if arrived else cost)


@kernel
def best_ram(setup: Setup, game: Game, mind: AgentState, at: int, to_beat: float) -> float:
    """The gain from the deciding counter's best ram in a hex. If it wins, its victim is noted."""
    notes, best = notes_of(mind), to_beat
    counter, other = notes.profile.counter, game.first_here[at]
    unit = game.units[counter]
    while other != NOBODY:
        if is_enemy_target(setup, game, mind.side, other):
            if can_ram(setup, game, unit, game.units[other]):
                gain = ram_gain(setup, game, mind, counter, other)
                useless = at == unit.hex and gain <= 0
                if (
                    gain > best
                    and not useless
                    and order_legal_ram(setup, game, mind, notes.reach, counter, other)
                ):
                    best, notes.victim = gain, other
        other = game.units[other].next_here
    return best


@kernel
def order_round_ram(setup: Setup, game: Game, mind: AgentState) -> bool:
    fight, most = game.fight, 0.0
    for k in range(fight.count if fight.may_ram else 0):
        rammer = fight.fighters[k]
        unit = game.units[rammer]
        for v in range(
            fight.count if unit.side == mind.side and unit.category != Category.INFANTRY else 0
        ):
            victim = fight.fighters[v] if fight.building == NOBODY else fight.building
            if may_attack(setup, game, mind.side, victim) and can_ram_in_round(
                setup, game, unit, game.units[victim]
            ):
                gain = ram_gain(setup, game, mind, rammer, victim)
                if gain > most:
                    most = gain
                    order_task(mind.order, Verb.RAM, rammer, victim)
    return most > 0
