"""Who carries an anti-Ogre mine and when it is planted, and where smoke is laid."""

from policies.features.hexes import jitter
from policies.tactical.core.appraising import appraise
from policies.tactical.core.blackboard import notes_of
from policies.tactical.core.parts import best_yield, mine_harm
from policies.tactical.core.survey import list_foes
from simcore.constants.limits import NOBODY, NOWHERE
from simcore.jit import kernel
from simcore.ogre.addons.anti_ogre_mines import can_take_mine, hand_over_fault
from simcore.ogre.addons.smoke import smoke_fault
from simcore.ogre.rules.orders import order_task
from simcore.ogre.rules.sight import sees
from simcore.ogre.rules.weapons import is_silenced, overrun_halves
from simcore.ogre.state.codes import Sight, Step, Verb, Weapon
from simcore.ogre.state.faults import Fault
from simcore.ogre.state.game import Game
from simcore.ogre.state.setup import Setup
from simcore.ogre.state.sim_state import AgentState


@kernel
def _fitness(setup: Setup, game: Game, mind: AgentState, squad: int, giver: int) -> int:
    """A mine is best alone in its group, with a rifle squad, which goes nearest to an Ogre."""
    unit, fitness = game.units[squad], 0
    other = unit.leader
    while other != NOBODY:
        fitness -= 4 * (mind.mine_carriers[other] and other != giver)
        other = game.units[other].next_squad
    kind = setup.kinds[unit.kind]
    return fitness - 2 * (kind.missile_attack > 0) - (kind.engineers > 0)


@kernel
def _pick_bearer(setup: Setup, game: Game, mind: AgentState) -> int:
    """Among equals it is left to chance, so that the enemy cannot tell."""
    best, most = NOBODY, 0.0
    for squad in range(game.sides[mind.side].first_unit, game.sides[mind.side].end_unit):
        if can_take_mine(setup, game, mind.mine_carriers, mind.side, squad):
            score = _fitness(setup, game, mind, squad, NOBODY) + jitter(mind) / 2
            if best == NOBODY or score > most:
                best, most = squad, score
    return best


@kernel
def handle_mine(setup: Setup, game: Game, mind: AgentState, subject: int) -> int:
    """At set-up, the bearer. In play, whether the mine does more than the squad's shot would."""
    if game.step == Step.SET_UP:
        return _pick_bearer(setup, game, mind)
    appraise(setup, game, mind)
    squad, ogre = game.units[subject], game.fight.intruder
    halves = max(
        overrun_halves(setup, squad, Weapon.GUN), overrun_halves(setup, squad, Weapon.MISSILE)
    )
    shot = 0.0 if setup.rules.ramming else halves * best_yield(setup, game, mind, ogre)
    return mine_harm(setup, mind, game.units[ogre]) > shot


@kernel
def order_hand_over(setup: Setup, game: Game, mind: AgentState) -> bool:
    for giver in range(game.sides[mind.side].first_unit, game.sides[mind.side].end_unit):
        at = game.units[giver].hex
        taker = game.first_here[at] if mind.mine_carriers[giver] and at != NOWHERE else NOBODY
        while taker != NOBODY:
            order_task(mind.order, Verb.HAND_OVER, giver, taker)
            if hand_over_fault(setup, game, mind.mine_carriers, mind.order) == Fault.NONE:
                now = _fitness(setup, game, mind, giver, giver)
                if _fitness(setup, game, mind, taker, giver) > now:
                    return True
            taker = game.units[taker].next_here
    return False


@kernel
def _lasers_on(setup: Setup, game: Game, mind: AgentState, at: int) -> int:
    """The enemy's working lasers that could fire into a hex."""
    notes, lasers = notes_of(mind), 0
    for k in range(notes.foe_count):
        unit = game.units[notes.foes[k].unit]
        kind = setup.kinds[unit.kind]
        if kind.sight != Sight.ANY and not is_silenced(kind, unit):
            in_range = setup.board.distance[at][unit.hex] <= kind.range
            lasers += in_range and sees(setup, game, unit, at)
    return lasers


@kernel
def order_smoke(setup: Setup, game: Game, mind: AgentState) -> bool:
    """By engineers that found nothing to shoot at, wherever a laser could hit them."""
    for index in range(game.sides[mind.side].first_unit, game.sides[mind.side].end_unit):
        unit = game.units[index]
        if smoke_fault(setup, game, unit) == Fault.NONE:
            list_foes(setup, game, mind)
            if _lasers_on(setup, game, mind, unit.hex) > 0:
                return order_task(mind.order, Verb.LAY_SMOKE, index, NOBODY)
    return False
