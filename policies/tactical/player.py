"""Puts the decisions together."""

from policies.features.hexes import reset_reach
from policies.orders.mustering import casualty
from policies.tactical.addons.choosing import choose_option, choose_route
from policies.tactical.addons.engineers import choose_site, order_work, plan_work
from policies.tactical.addons.fleet import order_fleet
from policies.tactical.addons.industry import choose_project, order_industry
from policies.tactical.addons.last_resorts import (
    order_death_grip,
    order_detonation,
    order_self_destruct,
    order_tube,
)
from policies.tactical.addons.missiles import (
    order_bombardment,
    order_launch,
    shoot_at_cruise_missile,
    shoot_at_ogre_missile,
)
from policies.tactical.addons.passengers import order_passengers, site_aircraft
from policies.tactical.addons.piloting import order_flight
from policies.tactical.addons.resupply import order_rearming, steer_to_supply
from policies.tactical.addons.sappers import handle_mine, order_hand_over, order_smoke
from policies.tactical.addons.screening import hand_out_round, order_screen
from policies.tactical.addons.sighting import (
    mark_the_blind,
    order_climb,
    score_views,
    site_post,
    steer_post,
)
from policies.tactical.addons.suppressing import order_suppression
from policies.tactical.addons.towing import order_towing, pair_up, stay_with_gun
from policies.tactical.addons.war_map import plan_war
from policies.tactical.addons.war_tasks import assign_task, score_factories
from policies.tactical.addons.workshops import order_dig_in, rest_at_workshop, steer_to_workshop
from policies.tactical.addons.wrecking import order_demolition
from policies.tactical.core.blackboard import notes_of
from policies.tactical.core.deploying import deploy
from policies.tactical.core.firing import fire, overrun_fire, plan_fire
from policies.tactical.core.lineup import plan_moves
from policies.tactical.core.moving import move
from policies.tactical.core.routes import choose_entry
from policies.tactical.core.transport import muster_mounted
from policies.tactical.core.weights import load_weights
from simcore.constants.limits import NOWHERE
from simcore.core.engine import Player
from simcore.jit import compile_together, kernel
from simcore.ogre.rules.hooks import uses
from simcore.ogre.state.codes import Step
from simcore.ogre.state.game import Game
from simcore.ogre.state.hooks import AddOn
from simcore.ogre.state.setup import Setup
from simcore.ogre.state.sim_state import AgentState


@kernel
def plan(setup: Setup, game: Game, mind: AgentState) -> None:
    if game.step == Step.FIRE:
        plan_fire(setup, game, mind)
        return
    notes = notes_of(mind)
    for index in range(game.sides[mind.side].first_unit, game.sides[mind.side].end_unit):
        notes.done[index] = uses(setup, AddOn.LANDINGS) and notes.in_fleet[index]
    notes.rally = NOWHERE
    reset_reach(setup, mind, notes.reach)
    plan_moves(setup, game, mind, game.step == Step.MOVEMENT)


compile_together(plan, move, fire, overrun_fire, deploy, choose_entry)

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
        AddOn.ENGINEERING: {"plan": plan_work, "first": order_work},
        AddOn.LASERS: {"choose": shoot_at_ogre_missile},
        AddOn.CRUISE_MISSILES: {"first": order_launch, "choose": shoot_at_cruise_missile},
        AddOn.DESTRUCTION: {"last": order_demolition},
        AddOn.SELF_DESTRUCT: {"first": order_death_grip, "last": order_self_destruct},
        AddOn.ANTI_OGRE_MINES: {"first": order_hand_over, "choose": handle_mine},
        AddOn.SMOKE: {"last": order_smoke},
        AddOn.BOMBARDMENT: {"first": order_bombardment},
        AddOn.OPTIONS: {"choose": choose_option},
        AddOn.ROUTES: {"choose": choose_route},
        AddOn.LANDINGS: {"first": order_fleet},
        AddOn.REARMING: {"first": order_rearming, "bearings": steer_to_supply},
        AddOn.AIRCRAFT: {"site": site_aircraft, "first": order_passengers, "fly": order_flight},
        AddOn.TOWING: {"site": pair_up, "first": order_towing, "hexes": stay_with_gun},
        AddOn.SIGHT: {
            "site": site_post,
            "bearings": steer_post,
            "hexes": score_views,
            "aim": mark_the_blind,
        },
        AddOn.ROOFTOPS: {"last": order_climb},
        AddOn.LAUNCH_TUBES: {"first": order_tube, "last": order_detonation},
        AddOn.SMOKE_ROUNDS: {"choose": hand_out_round, "last": order_screen},
        AddOn.SUPPRESSION: {"last": order_suppression},
        AddOn.FACTORIES: {
            "plan": plan_war,
            "bearings": assign_task,
            "hexes": score_factories,
            "last": order_industry,
            "choose": choose_project,
        },
        AddOn.OGRE_REPAIR: {"bearings": steer_to_workshop, "hexes": rest_at_workshop},
        AddOn.DIG_IN: {"last": order_dig_in},
    },
)
