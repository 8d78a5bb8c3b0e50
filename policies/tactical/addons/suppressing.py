"""Suppression fire, by the guns that have found nothing to aim at."""

from policies.tactical.core.blackboard import notes_of
from policies.tactical.core.firing import list_shooters
from policies.tactical.core.survey import survey_all
from policies.tactical.core.targets import chance_of, size_up
from policies.tactical.core.worth import own_worth
from simcore.constants.limits import NOBODY, NOWHERE
from simcore.jit import kernel
from simcore.ogre.addons.suppression import suppression_weapon_fault
from simcore.ogre.rules.fire import is_target
from simcore.ogre.rules.odds import HALVES, bare_defense, odds_column
from simcore.ogre.rules.orders import add_shot, begin_order
from simcore.ogre.rules.shots import may_pool
from simcore.ogre.rules.stacks import is_enemy
from simcore.ogre.rules.water import is_submerged
from simcore.ogre.state.codes import Category, Result, Step, Verb, Weapon
from simcore.ogre.state.faults import Fault
from simcore.ogre.state.game import Game
from simcore.ogre.state.setup import Setup
from simcore.ogre.state.sim_state import AgentState


@kernel
def _gain_in(setup: Setup, game: Game, mind: AgentState, at: int, attack: int) -> float:
    """Only an X counts, and then as a D. Friends in the hex suffer alike."""
    notes, gain, other = notes_of(mind), 0.0, game.first_here[at]
    while other != NOBODY:
        unit = game.units[other]
        is_exposed = unit.category <= Category.VEHICLE or unit.category == Category.MARKER
        if is_exposed and is_target(game, other) and not is_submerged(setup, game, unit):
            chance = chance_of(
                odds_column(attack, bare_defense(setup, game, other)), Result.DESTROYED
            )
            if chance > 0 and is_enemy(setup, mind.side, unit.side):
                size_up(setup, game, mind, other, notes.sized)
                gain += chance * notes.sized.hit
            elif chance > 0:
                gain -= chance * own_worth(setup, game, mind, other)
        other = unit.next_here
    return gain


@kernel
def _order_volley(setup: Setup, game: Game, mind: AgentState, at: int) -> float:
    """Write the fewest guns that gain anything in a hex. Returns the gain for each point."""
    notes, order, attack = notes_of(mind), mind.order, 0
    begin_order(order, Verb.SUPPRESS, NOBODY)
    order.steps, order.path[0] = 1, at
    for k in range(notes.shooter_count):
        shooter = notes.shooters[k]
        weapon = shooter.weapons[Weapon.GUN]
        if shooter.gun == 0 or shooter.hex == at:
            continue
        if (
            suppression_weapon_fault(setup, game, game.units[shooter.unit], weapon, at)
            != Fault.NONE
        ):
            continue
        if order.count == 0 or may_pool(setup, game, order.units[0], shooter.unit, False):
            add_shot(order, shooter.unit, weapon)
            attack += shooter.gun // HALVES
            gain = _gain_in(setup, game, mind, at, attack)
            if gain != 0:
                return gain / attack
    return 0.0


@kernel
def order_suppression(setup: Setup, game: Game, mind: AgentState) -> bool:
    """It costs nothing but the fire of guns that would otherwise be idle. Missiles are kept."""
    if game.step != Step.FIRE:
        return False
    notes, best, most, last = notes_of(mind), NOWHERE, 0.0, NOWHERE
    survey_all(setup, game, mind)
    list_shooters(setup, game, mind)
    for k in range(notes.foe_count):
        at = notes.foes[k].hex
        gain = 0.0 if at == last else _order_volley(setup, game, mind, at)
        best, most, last = (at, gain, at) if gain > most else (best, most, at)
    return best != NOWHERE and _order_volley(setup, game, mind, best) > 0
