"""Smoke rounds: who carries them, and when one is spent."""

from policies.orders.placing import order_at
from policies.tactical.core.appraising import appraise
from policies.tactical.core.blackboard import notes_of
from policies.tactical.core.survey import survey_all
from policies.tactical.core.weights import weights_of
from policies.tactical.core.worth import own_worth
from simcore.constants.limits import NOBODY, NOWHERE
from simcore.jit import kernel
from simcore.ogre.addons.smoke import can_take_round, round_fault
from simcore.ogre.rules.groups import is_fighter
from simcore.ogre.rules.hooks import uses
from simcore.ogre.rules.odds import defense_of
from simcore.ogre.rules.ogres import firepower
from simcore.ogre.state.codes import Disabled, Sight, Step, Verb
from simcore.ogre.state.faults import Fault
from simcore.ogre.state.game import Game
from simcore.ogre.state.hooks import AddOn
from simcore.ogre.state.setup import Setup
from simcore.ogre.state.sim_state import AgentState

_MOST_STAKE = 12.0  # no more of an Ogre than this is at risk in one turn


@kernel
def hand_out_round(setup: Setup, game: Game, mind: AgentState, subject: int) -> int:
    """To the dearest unit for the rounds that it has, of those that would stay in the smoke."""
    appraise(setup, game, mind)
    best, most = NOBODY, -1.0
    for index in range(game.sides[mind.side].first_unit, game.sides[mind.side].end_unit):
        unit = game.units[index]
        if can_take_round(setup, game, mind.side, index):
            kind = setup.kinds[unit.kind]
            use = notes_of(mind).worth[unit.kind] * (kind.second_move == 0 and kind.move > 0)
            best, most = (
                (index, use / (1 + unit.smoke)) if use / (1 + unit.smoke) > most else (best, most)
            )
    return best


@kernel
def _fire_hidden_from(setup: Setup, game: Game, mind: AgentState, at: int) -> int:
    """The attack that could reach a hex next turn, but not come next to it: smoke stops that."""
    notes, attack = notes_of(mind), 0
    for k in range(notes.foe_count):
        foe = game.units[notes.foes[k].unit]
        kind, hexes = setup.kinds[foe.kind], setup.board.distance[at][foe.hex]
        needs_sight = uses(setup, AddOn.SIGHT) or kind.sight != Sight.ANY
        is_in_reach = hexes <= kind.move + kind.range and foe.disabled == Disabled.NO
        attack += firepower(setup, foe) * (needs_sight and is_in_reach and hexes > kind.move + 1)
    return attack


@kernel
def _is_worth_hiding(setup: Setup, game: Game, mind: AgentState, at: int) -> bool:
    """Smoke blinds those inside it too, and a gun that cannot move out loses its next shots."""
    stake, defense, other = 0.0, 1, game.first_here[at]
    while other != NOBODY:
        unit = game.units[other]
        kind = setup.kinds[unit.kind]
        if unit.side == mind.side and is_fighter(unit):
            is_blinded = kind.move == 0 and kind.attack + kind.directs > 0
            worth = min(own_worth(setup, game, mind, other), _MOST_STAKE)
            stake += -worth if is_blinded else worth * (kind.second_move == 0 or unit.pace.stopped)
            defense = max(defense, defense_of(setup, game, unit.leader))
        other = unit.next_here
    attack = _fire_hidden_from(setup, game, mind, at)
    return stake * attack / (attack + 2 * defense) > weights_of(mind.weights).support.smoke


@kernel
def _order_round(setup: Setup, game: Game, mind: AgentState, at: int) -> bool:
    """From a unit in the hex, or from a howitzer that has had no target."""
    for index in range(game.sides[mind.side].first_unit, game.sides[mind.side].end_unit):
        if round_fault(setup, game, game.units[index], at) == Fault.NONE:
            return order_at(mind.order, Verb.FIRE_SMOKE, index, at)
    return False


@kernel
def order_screen(setup: Setup, game: Game, mind: AgentState) -> bool:
    """Once all have fired."""
    side, is_surveyed = game.sides[mind.side], False
    for index in range(side.first_unit, side.end_unit if game.step == Step.FIRE else 0):
        at = game.units[index].hex
        if at == NOWHERE or game.ground.smoke[at] > game.player_turn + 1:
            continue
        if game.first_here[at] == index and _order_round(setup, game, mind, at):
            if not is_surveyed:
                survey_all(setup, game, mind)
                is_surveyed = True
            if _is_worth_hiding(setup, game, mind, at):
                return True
    return False
