"""Where engineers lay smoke, who carries the smoke rounds, and when one is spent."""

from policies.features.survey import list_foes
from policies.orders.placing import order_at
from policies.tactical.core.blackboard import survey_of
from policies.tactical.core.firing import fire_step_of
from policies.tactical.core.targets import appraise_and_list_foes
from policies.tactical.core.unit_values import appraise, own_worth, values_of
from policies.tactical.core.weights import weights_of
from simcore.constants.limits import NOBODY, NOWHERE
from simcore.jit import kernel
from simcore.ogre.addons.smoke import can_take_round, round_fault, smoke_fault
from simcore.ogre.rules.groups import is_fighter
from simcore.ogre.rules.hooks import uses
from simcore.ogre.rules.odds import defense_of
from simcore.ogre.rules.orders import order_task
from simcore.ogre.rules.sight import sees
from simcore.ogre.rules.weapons import firepower, full_second_speed, is_silenced
from simcore.ogre.state.codes import Disabled, Sight, Step, Verb
from simcore.ogre.state.faults import Fault
from simcore.ogre.state.game import Game
from simcore.ogre.state.hooks import AddOn
from simcore.ogre.state.setup import Setup
from simcore.ogre.state.sim_state import AgentState

_MOST_STAKE = 12.0  # No more of an Ogre's worth than this is at risk in one turn.


@kernel
def _is_under_lasers(setup: Setup, game: Game, mind: AgentState, at: int) -> bool:
    """Whether one of the enemy's working lasers could fire into a hex."""
    survey = survey_of(mind)
    for k in range(survey.foe_count):
        unit = game.units[survey.foes[k].unit]
        kind = setup.kinds[unit.kind]
        if kind.sight != Sight.ANY and not is_silenced(kind, unit):
            if setup.board.distance[at][unit.hex] <= kind.range and sees(setup, game, unit, at):
                return True
    return False


@kernel
def order_smoke(setup: Setup, game: Game, mind: AgentState) -> bool:
    """Lay smoke with engineers that found nothing to shoot at, if a laser could hit them."""
    if game.step != Step.FIRE:
        return False
    list_foes(setup, game, mind.side, survey_of(mind))
    step = fire_step_of(mind)
    for index in range(step.next_to_smoke, game.sides[mind.side].end_unit):
        unit = game.units[index]
        if smoke_fault(setup, game, unit) == Fault.NONE:
            if _is_under_lasers(setup, game, mind, unit.hex):
                step.next_to_smoke = index + 1
                return order_task(mind.order, Verb.LAY_SMOKE, index, NOBODY)
    return False


@kernel
def hand_out_round(setup: Setup, game: Game, mind: AgentState, subject: int) -> int:
    """Give a round to the dearest unit for the rounds that it has, of those that stay in smoke."""
    appraise(setup, game, mind)
    best = NOBODY
    most = -1.0
    for index in range(game.sides[mind.side].first_unit, game.sides[mind.side].end_unit):
        unit = game.units[index]
        if can_take_round(setup, game, mind.side, index):
            kind = setup.kinds[unit.kind]
            stays = full_second_speed(setup, unit) == 0 and kind.move > 0
            use = values_of(mind).kinds[unit.kind] / (1 + unit.smoke) if stays else 0.0
            if use > most:
                best = index
                most = use
    return best


@kernel
def _fire_hidden_from(setup: Setup, game: Game, mind: AgentState, at: int) -> int:
    """The attack that could reach a hex next turn, but not come next to it: smoke stops that."""
    attack = 0
    survey = survey_of(mind)
    for k in range(survey.foe_count):
        foe = game.units[survey.foes[k].unit]
        kind = setup.kinds[foe.kind]
        hexes = setup.board.distance[at][foe.hex]
        needs_sight = uses(setup, AddOn.SIGHT) or kind.sight != Sight.ANY
        is_in_reach = hexes <= kind.move + kind.range and foe.disabled == Disabled.NO
        if needs_sight and is_in_reach and hexes > kind.move + 1:
            attack += firepower(setup, foe)
    return attack


@kernel
def _is_worth_hiding(setup: Setup, game: Game, mind: AgentState, at: int) -> bool:
    """Whether smoke on a hex would pay. It blinds a gun inside it that cannot move out."""
    stake = 0.0
    defense = 1
    other = game.first_here[at]
    while other != NOBODY:
        unit = game.units[other]
        kind = setup.kinds[unit.kind]
        if unit.side == mind.side and is_fighter(unit):
            is_blinded = kind.move == 0 and kind.attack + kind.directs > 0
            worth = min(own_worth(setup, game, mind, other), _MOST_STAKE)
            if is_blinded:
                stake -= worth
            elif full_second_speed(setup, unit) == 0 or unit.pace.stopped:
                stake += worth
            defense = max(defense, defense_of(setup, game, unit.leader))
        other = unit.next_here
    attack = _fire_hidden_from(setup, game, mind, at)
    return stake * attack / (attack + 2 * defense) > weights_of(mind.weights).support.smoke


@kernel
def _order_round(setup: Setup, game: Game, mind: AgentState, at: int) -> bool:
    """Fire smoke at a hex, from a unit in it or from a howitzer that has had no target."""
    for index in range(game.sides[mind.side].first_unit, game.sides[mind.side].end_unit):
        if round_fault(setup, game, game.units[index], at) == Fault.NONE:
            return order_at(mind.order, Verb.FIRE_SMOKE, index, at)
    return False


@kernel
def order_smoke_round(setup: Setup, game: Game, mind: AgentState) -> bool:
    """Once all have fired, put smoke on a hex where it would save enough."""
    side = game.sides[mind.side]
    is_surveyed = False
    if game.step != Step.FIRE:
        return False
    for index in range(side.first_unit, side.end_unit):
        at = game.units[index].hex
        if at == NOWHERE or game.ground.smoke[at] > game.player_turn + 1:
            continue
        if game.first_here[at] == index and _order_round(setup, game, mind, at):
            if not is_surveyed:
                appraise_and_list_foes(setup, game, mind)
                is_surveyed = True
            if _is_worth_hiding(setup, game, mind, at):
                return True
    return False
