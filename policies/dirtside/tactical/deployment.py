"""Where a Dirtside unit sets up."""

from policies.dirtside.tactical.moving import goal_hex
from policies.dirtside.tactical.questions import Question, final_answer
from policies.dirtside.tactical.reach import move_tables_of
from policies.dirtside.tactical.state import weights_of
from policies.dirtside.tactical.threats import has_area_fire
from simcore.constants.limits import NOWHERE
from simcore.core.dice import below
from simcore.dirtside.rules.attacks import inches_between
from simcore.dirtside.rules.turn import can_set_up_at
from simcore.dirtside.state.codes import Aim, Category
from simcore.dirtside.state.setup import Setup, land_of
from simcore.dirtside.state.sim_state import AgentState, Game, Unit
from simcore.jit import kernel

_TRIES = 8
_TRIES_FOR_A_BUILDING = 80
USUAL_EXPOSURE = 100  # hexes


@kernel
def random_set_up_hex(setup: Setup, game: Game, mind: AgentState, unit: Unit) -> int:
    """The first legal hex of the side's zone on from one picked by lot, or NOWHERE."""
    side = setup.sides[mind.side]
    start = below(mind.stream, side.zone_count)
    for k in range(side.zone_count):
        at = side.zone[(start + k) % side.zone_count]
        if can_set_up_at(setup, game, unit, at):
            return at
    return NOWHERE


@kernel
def enemy_start(setup: Setup, game: Game, side: int) -> int:
    """The middle of the enemy's zone, or else the hex of its first unit."""
    enemy = setup.sides[1 - side]
    if enemy.zone_count > 0:
        return enemy.zone[enemy.zone_count // 2]
    for index in range(enemy.first_unit, enemy.end_unit):
        if game.units[index].hex != NOWHERE:
            return game.units[index].hex
    return setup.sides[side].zone[0]


@kernel
def _set_up_score(
    setup: Setup, game: Game, mind: AgentState, unit: Unit, at: int, front: int
) -> float:
    """A hex's score, in inches. A building hides, a guard blocks the way, and others press on."""
    w, land = weights_of(mind), land_of(setup)
    exposure = land.exposure[at] / USUAL_EXPOSURE
    if unit.category == Category.BUILDING:
        return inches_between(setup, front, at) - w.hiding * exposure
    target = goal_hex(setup, game, mind.side, Aim.DESTROY, at)
    guarded = goal_hex(setup, game, mind.side, Aim.GUARD, at)
    if target != NOWHERE or guarded == NOWHERE:
        return -move_tables_of(setup, unit).cost_to[front if target == NOWHERE else target][at]
    whole = inches_between(setup, guarded, front)
    back = inches_between(setup, guarded, at)
    detour = back + inches_between(setup, front, at) - whole
    shelter = land.cover[at] / 2 + (exposure if setup.kinds[unit.kind].designates else -exposure)
    forward = min(1.0, w.picket if unit.category == Category.INFANTRY else w.forward)
    return w.shelter * shelter - detour - abs(back - forward * whole)


@kernel
def friends_near(setup: Setup, game: Game, unit: Unit, at: int) -> int:
    """How many friends one marker could catch along with a unit in a hex."""
    own, distance = setup.sides[unit.side], land_of(setup).board.distance[at]
    found = 0
    for index in range(own.first_unit, own.end_unit):
        there = game.units[index].hex
        if there != NOWHERE and distance[there] <= 2:
            found += 1
    return found


@kernel
def site_score(setup: Setup, game: Game, mind: AgentState, unit: Unit, at: int) -> float:
    """A hex's score for a unit to set up in, less any crowding that invites area fire."""
    score = _set_up_score(setup, game, mind, unit, at, enemy_start(setup, game, mind.side))
    if unit.category < Category.OGRE and has_area_fire(setup, game, 1 - mind.side):
        score -= weights_of(mind).spacing * friends_near(setup, game, unit, at)
    return score


@kernel
def deploy(setup: Setup, game: Game, mind: AgentState, subject: int) -> int:
    """The hex in which to set a unit up."""
    unit = game.units[subject]
    found, best = NOWHERE, -1e18
    for _ in range(_TRIES_FOR_A_BUILDING if unit.category == Category.BUILDING else _TRIES):
        at = random_set_up_hex(setup, game, mind, unit)
        if at == NOWHERE:
            return NOWHERE
        score = site_score(setup, game, mind, unit, at)
        if score > best:
            found, best = at, score
    return final_answer(setup, game, mind, Question.SITE, subject, found)
