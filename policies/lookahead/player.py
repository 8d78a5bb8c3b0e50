"""The `lookahead` player, which is `tactical` with a search before its set-up and each turn."""

import dataclasses

from policies.lookahead.determinize import sample_projects
from policies.lookahead.search import choose_plan
from policies.lookahead.state import clear_plan, rollout_state_of
from policies.lookahead.weights import load_weights, search_weights
from policies.tactical.player import TACTICAL
from simcore.constants.limits import NOWHERE
from simcore.jit import kernel
from simcore.ogre.rules.decisions import call_orders, call_plan
from simcore.ogre.rules.groups import is_counter
from simcore.ogre.rules.stacks import is_enemy
from simcore.ogre.state.codes import Step
from simcore.ogre.state.game import Game
from simcore.ogre.state.hooks import AddOn
from simcore.ogre.state.setup import Setup
from simcore.ogre.state.sim_state import AgentState


@kernel
def _has_begun_moving(setup: Setup, game: Game, side: int) -> bool:
    """Whether a unit has moved in this step, so that no rollout can start from here.

    A side is asked to plan again in mid-step if a unit can still enter.
    """
    for index in range(game.sides[side].first_unit, game.sides[side].end_unit):
        if game.units[index].pace.started:
            return True
    return False


@kernel
def _is_in_contact(setup: Setup, game: Game, side: int, hexes: float) -> bool:
    """Whether a counter has yet to enter, or has an enemy this near."""
    for index in range(game.sides[side].first_unit, game.sides[side].end_unit):
        if not is_counter(game, index):
            continue
        at = game.units[index].hex
        if at == NOWHERE:
            return True
        for other in range(setup.unit_count):
            enemy = game.units[other]
            if enemy.hex != NOWHERE and is_enemy(setup, side, enemy.side):
                if setup.board.distance[at][enemy.hex] <= hexes:
                    return True
    return False


@kernel
def plan(setup: Setup, game: Game, mind: AgentState) -> None:
    """Search at the start of a turn, and then plan the step as `tactical` does."""
    model = rollout_state_of(mind).minds[mind.side]
    if game.step == Step.MOVEMENT and not _has_begun_moving(setup, game, mind.side):
        if _is_in_contact(setup, game, mind.side, search_weights(mind).contact):
            choose_plan(setup, game, mind)
        else:
            clear_plan(mind)
    call_plan(model.decisions.plan, setup, game, mind)


@kernel
def muster(setup: Setup, game: Game, mind: AgentState) -> bool:
    """Muster as `tactical` does, and then search for the stream from which to draw the set-up.

    A side in several detachments sets up with no search.
    """
    if call_orders(rollout_state_of(mind).minds[mind.side].decisions.muster, setup, game, mind):
        return True
    side = setup.sides[mind.side]
    is_whole = side.end_detachment - side.first_detachment == 1
    if is_whole and side.entry_count != 1 and setup.detachments[game.mustering].arrives == 0:
        choose_plan(setup, game, mind)
    return False


LOOKAHEAD = dataclasses.replace(
    TACTICAL,
    name="lookahead",
    decisions={**TACTICAL.decisions, "muster": muster, "plan": plan},
    weights={**TACTICAL.weights, **load_weights()},
    hooks={
        **TACTICAL.hooks,
        AddOn.FACTORIES: {**TACTICAL.hooks[AddOn.FACTORIES], "guess": sample_projects},
    },
    replan=TACTICAL.decisions["plan"],
    model=TACTICAL,
)
