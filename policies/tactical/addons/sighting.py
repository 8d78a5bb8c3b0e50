"""Play under line of sight: who can fire at what, where to stand to see, and the rooftops."""

from policies.features.objective import is_leaving, place_of
from policies.tactical.addons.errands import destination, make_for
from policies.tactical.core.blackboard import notes_of
from policies.tactical.core.deploying import SAMPLES
from policies.tactical.core.prospects import profile_of
from policies.tactical.core.survey import survey_all
from policies.tactical.core.weights import weights_of
from simcore.constants.limits import MAX_SPAN, NOBODY, NOWHERE
from simcore.jit import kernel
from simcore.ogre.addons.line_of_sight import (
    can_see,
    climb_fault,
    director_of,
    is_in_view,
    target_height,
)
from simcore.ogre.rules.orders import order_task
from simcore.ogre.rules.weapons import high_ground_bonus
from simcore.ogre.state.board import STEP_METRES
from simcore.ogre.state.codes import Altitude, Category, Disabled, Step, Verb, View, Weapon
from simcore.ogre.state.faults import Fault
from simcore.ogre.state.game import Game, Unit
from simcore.ogre.state.setup import Setup
from simcore.ogre.state.sim_state import AgentState

_POST_PULL = 0.1  # share of its worth that a post pays for each MP
_ABOUT = 3  # the hexes from an objective that a post most wants to see


@kernel
def mark_the_blind(setup: Setup, game: Game, mind: AgentState, foe: int) -> None:
    """Before an attack is rated. With a post to direct it, nobody need see."""
    notes, target = notes_of(mind), game.units[foe]
    if game.fight.hex != NOWHERE:
        return
    notes.is_fussy, distance = True, setup.board.distance[target.hex]
    body, treads = target_height(setup, target, 0), target_height(setup, target, Weapon.TREADS)
    is_directed = director_of(setup, game, mind.side, target.hex, treads) != NOBODY
    for k in range(notes.shooter_count):
        shooter = notes.shooters[notes.ready[k]]
        unit = game.units[shooter.unit]
        shooter.vantage, shooter.blind = high_ground_bonus(setup, unit, target.hex), 0
        farthest = max(
            shooter.range * (shooter.gun > 0), shooter.missile_range * (shooter.missile > 0)
        )
        if is_directed or distance[shooter.hex] - shooter.vantage > farthest:
            continue
        if not can_see(setup, game, unit, target.hex, treads):
            shooter.blind = 2 | (body == treads or not can_see(setup, game, unit, target.hex, body))
        if shooter.blind & 1 and unit.category == Category.OGRE:
            shooter.vantage = -MAX_SPAN * 2


@kernel
def _looks_on(setup: Setup, game: Game, unit: Unit, at: int, there: int) -> bool:
    """Whether a unit in a hex would see the ground in another, as the map is printed."""
    if setup.board.distance[at][there] <= 1:
        return True
    is_smoky = game.ground.smoke[at] > 0 or game.ground.smoke[there] > 0
    view = View.FROM_MAST if unit.category == Category.OGRE else View.FROM_GROUND
    return setup.board.views[at][there] & view != 0 and not is_smoky


@kernel
def _is_watched(setup: Setup, game: Game, mind: AgentState, there: int) -> bool:
    """By a post, or by a friend that has made its move and has the hex in range."""
    notes = notes_of(mind)
    for index in range(game.sides[mind.side].first_unit, game.sides[mind.side].end_unit):
        unit = game.units[index]
        kind = setup.kinds[unit.kind]
        joins = (notes.done[index] or kind.move == 0) and not notes.profile.is_ogre
        farthest = max(kind.spots, kind.range * (joins and kind.attack > 0))
        if unit.hex != NOWHERE and index != notes.profile.counter and unit.disabled == Disabled.NO:
            if setup.board.distance[there][unit.hex] <= farthest:
                if unit.category == Category.AIRCRAFT or _looks_on(
                    setup, game, unit, unit.hex, there
                ):
                    return True
    return False


@kernel
def _discount_blind_fire(setup: Setup, game: Game, mind: AgentState, farthest: int) -> None:
    """Scale `firing` by how good the best foe in sight is, against the best in range."""
    notes, reach = notes_of(mind), notes_of(mind).reach
    unit, seen, best = game.units[notes.profile.counter], notes.launching, notes.spare_scores
    for k in range(reach.count):
        seen[k] = best[k] = 0.0
    for f in range(notes.foe_count):
        foe, distance = notes.foes[f], setup.board.distance[notes.foes[f].hex]
        if not foe.is_near or distance[reach.hexes[0]] > farthest + reach.pace.points + 1:
            continue
        prize, is_watched = (
            foe.kill * foe.fresh / max(1, foe.defense),
            _is_watched(setup, game, mind, foe.hex),
        )
        for k in range(reach.count):
            if distance[reach.hexes[k]] <= farthest:
                best[k] = max(best[k], prize)
                if is_watched or _looks_on(setup, game, unit, reach.hexes[k], foe.hex):
                    seen[k] = max(seen[k], prize)
    least = min(1.0, weights_of(mind.weights).support.blind_fire)
    for k in range(reach.count):
        notes.firing[k] *= max(least, seen[k] / best[k]) if best[k] > 0 else 1.0


@kernel
def _score_spotting(setup: Setup, game: Game, mind: AgentState, unit: Unit) -> None:
    notes, reach, kind = notes_of(mind), notes_of(mind).reach, setup.kinds[unit.kind]
    for k in range(reach.count):
        at, seen = reach.hexes[k], 0
        for f in range(notes.foe_count):
            there = notes.foes[f].hex
            if setup.board.distance[at][there] <= kind.spots:
                seen += _looks_on(setup, game, unit, at, there)
        notes.firing[k] += weights_of(mind.weights).support.spotting * min(seen, kind.directs)


@kernel
def score_views(setup: Setup, game: Game, mind: AgentState, subject: int) -> None:
    notes, reach = notes_of(mind), notes_of(mind).reach
    own, unit = notes.profile, game.units[notes.profile.counter]
    if game.step != Step.MOVEMENT:
        return
    farthest = max(own.range, own.missile_range)
    if farthest > 1 and (own.is_ogre or notes.prospect_count > 0):
        _discount_blind_fire(setup, game, mind, farthest)
    if setup.kinds[unit.kind].directs > 0:
        _score_spotting(setup, game, mind, unit)
    step = weights_of(mind.weights).support.high_ground * own.worth / STEP_METRES
    is_of_use = setup.rules.elevation and max(farthest, setup.kinds[unit.kind].spots) > 2
    for k in range(reach.count if is_of_use and not own.is_ogre else 0):
        notes.standing[k] += step * notes.outlook.patience * setup.board.elevation[reach.hexes[k]]


@kernel
def steer_post(setup: Setup, game: Game, mind: AgentState, start: int) -> None:
    """A post has no gun, but belongs near enough to see."""
    own = notes_of(mind).profile
    kind, place = setup.kinds[game.units[own.counter].kind], destination(setup, game, mind, start)
    if kind.directs > 0 and kind.attack == 0 and place != NOWHERE:
        if not is_leaving(setup, notes_of(mind).objective, own.counter):
            make_for(mind, place, kind.spots - 1, _POST_PULL * own.worth)


@kernel
def site_post(setup: Setup, game: Game, mind: AgentState, counter: int) -> None:
    """Where it sees the most ground about the objective, and toward the enemy."""
    notes, unit = notes_of(mind), game.units[counter]
    spots, place = setup.kinds[unit.kind].spots, place_of(setup, notes.objective)
    for k in range(SAMPLES if spots > 0 else 0):
        at, notes.standing[k] = notes.samples[k], 0.0
        for there in range(setup.board.hexes):
            is_ahead = notes.approach[there] < notes.approach[at]
            if setup.board.distance[at][there] <= spots and _looks_on(setup, game, unit, at, there):
                is_near_goal = place != NOWHERE and setup.board.distance[place][there] <= _ABOUT
                notes.standing[k] += is_ahead + _ABOUT * is_near_goal
        notes.standing[k] -= 0 if place == NOWHERE else _ABOUT * setup.board.distance[place][at]


@kernel
def _has_shot_from(
    setup: Setup, game: Game, mind: AgentState, at: int, eye: int, farthest: int
) -> bool:
    notes = notes_of(mind)
    for k in range(notes.foe_count):
        foe = game.units[notes.foes[k].unit]
        gains = eye - setup.board.elevation[foe.hex] >= 3 * STEP_METRES
        if (
            foe.category != Category.INFANTRY
            and setup.board.distance[at][foe.hex] <= farthest + gains
        ):
            if is_in_view(setup, game, at, eye, foe.hex, target_height(setup, foe, 0)):
                return True
    return False


@kernel
def order_climb(setup: Setup, game: Game, mind: AgentState) -> bool:
    """A roof costs cover, so a group is there only for a missile shot that it has no other way."""
    notes = notes_of(mind)
    for index in range(game.sides[mind.side].first_unit, game.sides[mind.side].end_unit):
        if climb_fault(setup, game, index, notes.pace) != Fault.NONE:
            continue
        survey_all(setup, game, mind)
        unit, farthest = game.units[index], profile_of(setup, game, mind, index).missile_range
        ground = setup.board.elevation[unit.hex]
        pays = farthest > 0 and not _has_shot_from(setup, game, mind, unit.hex, ground, farthest)
        roof = ground + setup.board.terrain_height[unit.hex]
        pays = pays and _has_shot_from(setup, game, mind, unit.hex, roof, farthest)
        if pays != (unit.altitude == Altitude.ROOF):
            return order_task(mind.order, Verb.CLIMB, index, NOBODY)
    return False
