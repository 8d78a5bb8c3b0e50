"""What each add-on does at the points of the turn, and the verbs that it answers for."""

from collections.abc import Callable, Collection, Iterable

from simcore.addons import (
    anti_ogre_mines,
    breakdowns,
    camouflage,
    criticals,
    cruise,
    destruction,
    engineering,
    lasers,
    mines,
    smoke,
    works,
)
from simcore.addons.blasts import self_destruct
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
        Point.EXPOSE: camouflage.reveal_hex,
        Point.TURN_END: camouflage.hide_again,
        Point.GAME_END: camouflage.show_all,
    },
    AddOn.LASERS: {Point.BEFORE_ATTACK: lasers.stop_ogre_missiles},
    AddOn.DESTRUCTION: {Point.AFTER_ATTACK: destruction.spill_on_terrain},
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
}
_FOR_VERBS: dict[AddOn, dict[Verb, Joiner]] = {
    AddOn.ENGINEERING: {Verb.WORK: engineering.work},
    AddOn.CRUISE_MISSILES: {Verb.LAUNCH: cruise.launch},
    AddOn.DESTRUCTION: {Verb.DEMOLISH: destruction.demolish},
    AddOn.SELF_DESTRUCT: {Verb.SELF_DESTRUCT: self_destruct},
    AddOn.ANTI_OGRE_MINES: {Verb.HAND_OVER: anti_ogre_mines.hand_over},
    AddOn.SMOKE: {Verb.LAY_SMOKE: smoke.lay_smoke},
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
    return link(call_join, camouflage.veil) if AddOn.CAMOUFLAGE in add_ons else 0
