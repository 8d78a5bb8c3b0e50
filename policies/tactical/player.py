"""Puts the decisions together."""

from policies.shared.mustering import casualty, muster
from policies.tactical.deploying import deploy
from policies.tactical.firing import fire, overrun_fire, plan_fire
from policies.tactical.lineup import plan_moves
from policies.tactical.moving import move
from policies.tactical.notes import notes_of
from policies.tactical.routes import choose_entry
from policies.tactical.weights import load_weights
from simcore.compiled import kernel
from simcore.engine import Player
from simcore.rules.reach import clear_reach
from simcore.state.codes import Step
from simcore.state.frame import Mind
from simcore.state.game import Game
from simcore.state.limits import NOWHERE
from simcore.state.setup import Setup


@kernel
def plan(setup: Setup, game: Game, mind: Mind) -> None:
    if game.step == Step.FIRE:
        plan_fire(setup, game, mind)
        return
    notes = notes_of(mind)
    for index in range(setup.sides[mind.side].first_unit, setup.sides[mind.side].end_unit):
        notes.done[index] = False
    notes.rally = NOWHERE
    clear_reach(setup, notes.reach)
    plan_moves(setup, game, mind)


TACTICAL = Player(
    "tactical",
    {
        "muster": muster,
        "deploy": deploy,
        "choose_entry": choose_entry,
        "plan": plan,
        "move": move,
        "fire": fire,
        "overrun_fire": overrun_fire,
        "casualty": casualty,
    },
    load_weights(),
)
