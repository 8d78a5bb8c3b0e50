"""An Ogre's self-destruction, and the missiles of its launch tube."""

from policies.tactical.addons.missiles import OWN_LOSSES, blast_gain, choose_blast_hex, plot_flight
from policies.tactical.core.questions import Question, agrees_to
from policies.tactical.core.stance import strategy_of
from policies.tactical.core.targets import appraise_and_list_foes
from policies.tactical.core.unit_values import appraise, own_worth
from simcore.constants.limits import NOBODY, NOWHERE
from simcore.jit import kernel
from simcore.ogre.addons.cruise_missiles import can_detonate, tube_fault
from simcore.ogre.addons.self_destruct import ram_partner_in_blast
from simcore.ogre.rules.orders import order_task
from simcore.ogre.rules.paths import is_mobile
from simcore.ogre.state.codes import Category, Step, Verb, Weapon
from simcore.ogre.state.faults import Fault
from simcore.ogre.state.game import Game
from simcore.ogre.state.setup import Setup
from simcore.ogre.state.sim_state import AgentState

_CRIPPLE = 0.3  # the share of its worth that an Ogre with no treads can still hope to use


@kernel
def _worth_of_living(setup: Setup, game: Game, mind: AgentState, ogre: int) -> float:
    worth = own_worth(setup, game, mind, ogre)
    return worth if is_mobile(setup, game.units[ogre]) else _CRIPPLE * worth


@kernel
def _order_blast(setup: Setup, game: Game, mind: AgentState, only_if_held: bool) -> bool:
    for index in range(game.sides[mind.side].first_unit, game.sides[mind.side].end_unit):
        unit = game.units[index]
        if game.step != Step.FIRE or unit.category != Category.OGRE or unit.hex == NOWHERE:
            continue
        if not only_if_held or ram_partner_in_blast(setup, game, index) != NOBODY:
            appraise(setup, game, mind)
            gain = blast_gain(setup, game, mind, unit.hex, index)
            gains = gain > _worth_of_living(setup, game, mind, index)
            if gain > 0 and agrees_to(setup, game, mind, Question.SELF_DESTRUCT, index, gains):
                return order_task(mind.order, Verb.SELF_DESTRUCT, index, NOBODY)
    return False


@kernel
def order_early_self_destruct(setup: Setup, game: Game, mind: AgentState) -> bool:
    """Destroy an Ogre before it fires, since firing would lose it the unit that it has rammed."""
    return _order_blast(setup, game, mind, True)


@kernel
def order_self_destruct(setup: Setup, game: Game, mind: AgentState) -> bool:
    """Destroy an Ogre, if the blast takes more than the Ogre is still worth."""
    return _order_blast(setup, game, mind, False)


@kernel
def order_tube(setup: Setup, game: Game, mind: AgentState) -> bool:
    """Fire a launch tube. The missile then scores as a lost part, where VP are what counts."""
    for index in range(game.sides[mind.side].first_unit, game.sides[mind.side].end_unit):
        unit = game.units[index]
        if tube_fault(setup, game, unit) != Fault.NONE:
            continue
        appraise_and_list_foes(setup, game, mind)
        vp = setup.kinds[unit.kind].arms[Weapon.CRUISE].vp
        cost = 1.0 * vp if strategy_of(mind).by_vp else 0.0
        target = choose_blast_hex(setup, game, mind, index, is_mobile(setup, unit), cost)
        order_task(mind.order, Verb.FIRE_TUBE, index, NOBODY)
        if target != NOWHERE and plot_flight(setup, game, mind, unit.hex, target):
            return True
    return False


@kernel
def order_detonation(setup: Setup, game: Game, mind: AgentState) -> bool:
    """Set off a missile in its tube, if the blast takes more than the Ogre is still worth."""
    for index in range(game.sides[mind.side].first_unit, game.sides[mind.side].end_unit):
        unit = game.units[index]
        if can_detonate(game, unit):
            appraise(setup, game, mind)
            gain = blast_gain(setup, game, mind, unit.hex, NOBODY)
            # That gain has the Ogre's own loss in it.
            gain += OWN_LOSSES * own_worth(setup, game, mind, index)
            if gain > _worth_of_living(setup, game, mind, index):
                return order_task(mind.order, Verb.DETONATE, index, NOBODY)
    return False
