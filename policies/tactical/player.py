"""Puts the decisions together."""

from policies.shared.hexes import open_reach
from policies.shared.mustering import casualty
from policies.tactical.counsel.choosing import choose_option, choose_route
from policies.tactical.counsel.engineers import choose_site, order_work
from policies.tactical.counsel.fleet import order_fleet
from policies.tactical.counsel.missiles import (
    order_bombardment,
    order_launch,
    order_self_destruct,
    shoot_at_cruise_missile,
    shoot_at_ogre_missile,
)
from policies.tactical.counsel.sappers import handle_mine, order_hand_over, order_smoke
from policies.tactical.counsel.wrecking import order_demolition
from policies.tactical.deploying import deploy
from policies.tactical.firing import fire, overrun_fire, plan_fire
from policies.tactical.lineup import plan_moves
from policies.tactical.moving import move
from policies.tactical.notes import notes_of
from policies.tactical.routes import choose_entry
from policies.tactical.transport import muster_mounted
from policies.tactical.weights import load_weights
from simcore.compiled import kernel
from simcore.engine import Player
from simcore.rules.joins import uses
from simcore.state.codes import Step
from simcore.state.frame import Mind
from simcore.state.game import Game
from simcore.state.joins import AddOn
from simcore.state.limits import NOWHERE
from simcore.state.setup import Setup


@kernel
def plan(setup: Setup, game: Game, mind: Mind) -> None:
    if game.step == Step.FIRE:
        plan_fire(setup, game, mind)
        return
    notes = notes_of(mind)
    for index in range(setup.sides[mind.side].first_unit, setup.sides[mind.side].end_unit):
        notes.done[index] = uses(setup, AddOn.LANDINGS) and notes.in_fleet[index]
    notes.rally = NOWHERE
    open_reach(setup, mind, notes.reach)
    plan_moves(setup, game, mind, game.step == Step.MOVEMENT)


TACTICAL = Player(
    "tactical",
    {
        "muster": muster_mounted,
        "deploy": deploy,
        "choose_entry": choose_entry,
        "plan": plan,
        "move": move,
        "fire": fire,
        "overrun_fire": overrun_fire,
        "casualty": casualty,
    },
    load_weights(),
    {
        AddOn.FIELD_WORKS: {"choose": choose_site},
        AddOn.ENGINEERING: {"first": order_work},
        AddOn.LASERS: {"choose": shoot_at_ogre_missile},
        AddOn.CRUISE_MISSILES: {"first": order_launch, "choose": shoot_at_cruise_missile},
        AddOn.DESTRUCTION: {"last": order_demolition},
        AddOn.SELF_DESTRUCT: {"last": order_self_destruct},
        AddOn.ANTI_OGRE_MINES: {"first": order_hand_over, "choose": handle_mine},
        AddOn.SMOKE: {"last": order_smoke},
        AddOn.BOMBARDMENT: {"first": order_bombardment},
        AddOn.OPTIONS: {"choose": choose_option},
        AddOn.ROUTES: {"choose": choose_route},
        AddOn.LANDINGS: {"first": order_fleet},
    },
)
