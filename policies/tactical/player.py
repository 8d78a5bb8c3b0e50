"""`TACTICAL`: the core's decisions, with the order hooks and score hooks of each add-on."""

from policies.features.hexes import reset_reach
from policies.orders.bridges import order_fire_at_bridge
from policies.orders.mustering import casualty
from policies.tactical.addons.aircraft import order_flight
from policies.tactical.addons.airlift import order_passengers, site_aircraft
from policies.tactical.addons.artillery import order_dig_in, order_towing, pair_up, stay_with_gun
from policies.tactical.addons.bridges import score_bridge_shots, site_off_bridges
from policies.tactical.addons.destruction import order_demolition, order_suppression
from policies.tactical.addons.engineering import (
    choose_site,
    handle_mine,
    order_hand_over,
    order_work,
    plan_work,
)
from policies.tactical.addons.factories import assign_task, plan_war, score_factories
from policies.tactical.addons.landings import fleet_of, order_fleet
from policies.tactical.addons.lasers import score_lines_of_fire, site_laser
from policies.tactical.addons.missiles import (
    order_bombardment,
    order_launch,
    shoot_at_cruise_missile,
    shoot_at_ogre_missile,
)
from policies.tactical.addons.options import choose_option, choose_route
from policies.tactical.addons.production import choose_project, order_production
from policies.tactical.addons.repair import (
    order_rearming,
    rest_at_workshop,
    steer_to_supply,
    steer_to_workshop,
)
from policies.tactical.addons.self_destruct import (
    order_detonation,
    order_early_self_destruct,
    order_self_destruct,
    order_tube,
)
from policies.tactical.addons.sight import (
    mark_blind_shooters,
    order_climb,
    score_views,
    site_post,
    steer_post,
)
from policies.tactical.addons.smoke import hand_out_round, order_smoke, order_smoke_round
from policies.tactical.core.blackboard import reach_of
from policies.tactical.core.deployment import deploy
from policies.tactical.core.firing import fire, overrun_fire, plan_fire
from policies.tactical.core.move_order import queue_of
from policies.tactical.core.movement import move, plan_moves
from policies.tactical.core.mustering import muster_mounted
from policies.tactical.core.routes import choose_entry, routes_of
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
    """Get ready for a movement step or a fire step."""
    if game.step == Step.FIRE:
        plan_fire(setup, game, mind)
        return
    for index in range(game.sides[mind.side].first_unit, game.sides[mind.side].end_unit):
        queue_of(mind).done[index] = uses(setup, AddOn.LANDINGS) and fleet_of(mind).members[index]
    routes_of(mind).rally = NOWHERE
    reset_reach(setup, mind, reach_of(mind))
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
        AddOn.LASERS: {
            "choose": shoot_at_ogre_missile,
            "site": site_laser,
            "hexes": score_lines_of_fire,
        },
        AddOn.CRUISE_MISSILES: {"first": order_launch, "choose": shoot_at_cruise_missile},
        AddOn.DESTRUCTION: {"last": order_demolition},
        AddOn.SELF_DESTRUCT: {"first": order_early_self_destruct, "last": order_self_destruct},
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
            "aim": mark_blind_shooters,
        },
        AddOn.ROOFTOPS: {"last": order_climb},
        AddOn.LAUNCH_TUBES: {"first": order_tube, "last": order_detonation},
        AddOn.SMOKE_ROUNDS: {"choose": hand_out_round, "last": order_smoke_round},
        AddOn.SUPPRESSION: {"last": order_suppression},
        AddOn.FACTORIES: {
            "plan": plan_war,
            "bearings": assign_task,
            "hexes": score_factories,
            "last": order_production,
            "choose": choose_project,
        },
        AddOn.OGRE_REPAIR: {"bearings": steer_to_workshop, "hexes": rest_at_workshop},
        AddOn.DIG_IN: {"last": order_dig_in},
        AddOn.BRIDGES: {
            "site": site_off_bridges,
            "hexes": score_bridge_shots,
            "first": order_fire_at_bridge,
        },
    },
)
