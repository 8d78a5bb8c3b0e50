"""What each add-on does at the points of the turn, and the verbs that it answers for."""

from collections.abc import Callable, Collection, Iterable

from simcore.addons import (
    aircraft,
    airlift,
    anti_ogre_mines,
    arrivals,
    bombardment,
    breakdowns,
    camouflage,
    columns,
    criticals,
    cruise,
    destruction,
    digging_in,
    disguise,
    engineering,
    factories,
    heavy_weapons,
    landings,
    lasers,
    launch_tubes,
    mines,
    obstacles,
    options,
    overhauls,
    production,
    rearming,
    rooftops,
    routes,
    secret_set_up,
    self_destruct,
    smoke,
    smoke_rounds,
    spotting,
    suppression,
    towing,
    works,
)
from simcore.addons.veil import veil
from simcore.compiled import link
from simcore.rules.joins import call_join
from simcore.state.codes import Verb
from simcore.state.frame import Frame, Order
from simcore.state.joins import AddOn, Joins, Point
from simcore.state.setup import Setup

Joiner = Callable[[Setup, Frame, Order, int], None]

_AT_POINTS: dict[AddOn, dict[Point, Joiner]] = {
    AddOn.FIELD_WORKS: {Point.SIDE_SET_UP: works.site_works},
    AddOn.MINES: {
        Point.NEW_GAME: mines.clear_mines,
        Point.BEFORE_MOVE: mines.halt_at_mines,
        Point.AFTER_MOVE: mines.try_mines,
    },
    AddOn.CAMOUFLAGE: {
        Point.NEW_GAME: camouflage.clear_covers,
        Point.SIDE_SET_UP: camouflage.turn_face_down,
        Point.TURN_START: camouflage.show_owner,
        Point.BEFORE_MOVE: camouflage.reveal_for_move,
        Point.BEFORE_ATTACK: camouflage.reveal_for_attack,
        Point.ACTS: camouflage.reveal_actor,
        Point.EXPOSE: camouflage.reveal_hex,
        Point.VEIL: camouflage.veil_counters,
        Point.TURN_END: camouflage.hide_again,
        Point.GAME_END: camouflage.show_all,
    },
    AddOn.LASERS: {
        Point.FIRE_START: lasers.charge_pulses,
        Point.BEFORE_ATTACK: lasers.stop_ogre_missiles,
    },
    AddOn.DESTRUCTION: {Point.AFTER_ATTACK: destruction.spill_on_terrain},
    AddOn.SELF_DESTRUCT: {
        Point.RAM: self_destruct.grapple,
        Point.AFTER_MOVE: self_destruct.let_go,
        Point.BEFORE_ATTACK: self_destruct.let_go,
    },
    AddOn.BREAKDOWNS: {
        Point.BEFORE_ATTACK: breakdowns.note_fire,
        Point.EXPOSE: breakdowns.note_blast,
        Point.ROUND_START: breakdowns.note_fire,
        Point.BEFORE_CRUSH: breakdowns.note_crush,
        Point.TURN_END: breakdowns.count_down,
    },
    AddOn.ANTI_OGRE_MINES: {
        Point.NEW_GAME: anti_ogre_mines.clear_bearers,
        Point.SIDE_SET_UP: anti_ogre_mines.issue_mines,
        Point.ROUND_START: anti_ogre_mines.plant_in_round,
        Point.BEFORE_CRUSH: anti_ogre_mines.plant_before_crush,
    },
    AddOn.CRITICAL_HITS: {Point.CORE_HIT: criticals.hit_core},
    AddOn.SMOKE: {Point.FIRE_START: smoke.clear_smoke},
    AddOn.BOMBARDMENT: {Point.TURN_START: bombardment.reload_battery},
    AddOn.OBSTACLES: {
        Point.TURN_START: obstacles.look_around,
        Point.BEFORE_MOVE: obstacles.look_ahead,
    },
    AddOn.OPTIONS: dict.fromkeys((Point.BEFORE_SET_UP, Point.TURN_START), options.pick_option),
    AddOn.ROUTES: {
        Point.BEFORE_SET_UP: routes.pick_route,
        Point.TURN_START: routes.show_route,
        Point.VEIL: routes.veil_route,
        Point.TURN_END: routes.hide_route,
    },
    AddOn.EXITS: {Point.BEFORE_MOVE: routes.mark_exit},
    AddOn.ARRIVALS: {Point.TURN_START: arrivals.call_up},
    AddOn.COLUMNS: {Point.TURN_START: columns.form_up, Point.BEFORE_MOVE: columns.file_on},
    AddOn.SECRET_SET_UP: {
        Point.AFTER_SET_UP: secret_set_up.write_down,
        Point.ALL_SET_UP: secret_set_up.take_places,
    },
    AddOn.DISGUISE: {
        Point.NEW_GAME: disguise.clear_disguises,
        Point.AFTER_SET_UP: disguise.put_on,
        Point.TURN_START: disguise.look,
        Point.AFTER_MOVE: disguise.look_along,
        Point.AFTER_ATTACK: disguise.look,
        Point.BEFORE_VEIL: disguise.look,
        Point.VEIL: disguise.veil_disguises,
    },
    AddOn.LANDINGS: {Point.TURN_END: landings.review_fleet},
    AddOn.HEAVY_WEAPONS: dict.fromkeys(
        (Point.MOVES_OVER, Point.AFTER_ATTACK, Point.ROUND_START), heavy_weapons.review_squads
    ),
    AddOn.REARMING: {Point.SIDE_SET_UP: rearming.take_stock},
    AddOn.AIRCRAFT: {
        Point.MOVES_OVER: aircraft.air_phases,
        Point.AIRCRAFT_HIT: aircraft.force_down,
        Point.LOSS: airlift.lose_passengers,
    },
    AddOn.TOWING: {Point.FIRE_START: towing.halt_towers},
    AddOn.SIGHT: {Point.BEFORE_ATTACK: spotting.direct_fire},
    AddOn.ROOFTOPS: {Point.AFTER_MOVE: rooftops.come_down},
    AddOn.LAUNCH_TUBES: {Point.TURN_END: launch_tubes.reload_tubes},
    AddOn.SMOKE_ROUNDS: {
        Point.SIDE_SET_UP: smoke_rounds.issue_rounds,
        Point.FIRE_START: smoke.clear_smoke,
    },
    AddOn.FACTORIES: {
        Point.TURN_START: production.deliver_all,
        Point.TURN_END: production.close_turn,
    },
    AddOn.OGRE_REPAIR: {
        Point.TURN_START: overhauls.end_rest,
        Point.BEFORE_ATTACK: overhauls.disturb_target,
        Point.EXPOSE: overhauls.disturb_hex,
        Point.ROUND_START: overhauls.disturb_fighters,
        Point.RAM: overhauls.disturb_rammed,
        Point.TURN_END: overhauls.begin_rest,
    },
}
_FOR_VERBS: dict[AddOn, dict[Verb, Joiner]] = {
    AddOn.ENGINEERING: {Verb.WORK: engineering.work},
    AddOn.CRUISE_MISSILES: {Verb.LAUNCH: cruise.launch},
    AddOn.DESTRUCTION: {Verb.DEMOLISH: destruction.demolish},
    AddOn.SELF_DESTRUCT: {Verb.SELF_DESTRUCT: self_destruct.self_destruct},
    AddOn.ANTI_OGRE_MINES: {Verb.HAND_OVER: anti_ogre_mines.hand_over},
    AddOn.SMOKE: {Verb.LAY_SMOKE: smoke.lay_smoke},
    AddOn.BOMBARDMENT: {Verb.BOMBARD: bombardment.bombard},
    AddOn.LANDINGS: {Verb.LAND: landings.land},
    AddOn.REARMING: {Verb.REARM: rearming.rearm},
    AddOn.AIRCRAFT: {Verb.EMBARK: airlift.embark, Verb.DISEMBARK: airlift.disembark},
    AddOn.TOWING: {Verb.TOW: towing.tow},
    AddOn.ROOFTOPS: {Verb.CLIMB: rooftops.climb},
    AddOn.LAUNCH_TUBES: {
        Verb.FIRE_TUBE: launch_tubes.fire_tube,
        Verb.DETONATE: launch_tubes.detonate,
    },
    AddOn.SMOKE_ROUNDS: {Verb.FIRE_SMOKE: smoke_rounds.fire_smoke},
    AddOn.SUPPRESSION: {Verb.SUPPRESS: suppression.suppress},
    AddOn.FACTORIES: {Verb.FOUND: factories.found, Verb.RESIGN: factories.resign},
    AddOn.DIG_IN: {Verb.DIG_IN: digging_in.dig_in},
}


def connect(joins: Joins, add_ons: Iterable[AddOn]) -> None:
    """Compile or load these add-ons, and write their addresses into a new frame."""
    for add_on in sorted(add_ons):
        for point, joiner in _AT_POINTS.get(add_on, {}).items():
            junction = joins.points[point]
            junction.addresses[junction.count] = link(call_join, joiner)
            junction.count += 1
        for verb, joiner in _FOR_VERBS.get(add_on, {}).items():
            joins.verbs[verb] = link(call_join, joiner)


def veil_for(add_ons: Collection[AddOn]) -> int:
    """The address for `Frame.veil`."""
    hides = any(Point.VEIL in _AT_POINTS.get(add_on, {}) for add_on in add_ons)
    return link(call_join, veil) if hides else 0
