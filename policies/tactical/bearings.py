"""What draws and deters one counter, before any hex is scored."""

from policies.shared.intent import intent_of
from policies.shared.objective import Posture, is_on_a_run
from policies.tactical.notes import dial, notes_of, ogre_weights, stance_of
from policies.tactical.supply import carrying_gain
from policies.tactical.weights import AMBUSH, weights_of
from simcore.compiled import kernel
from simcore.rules.goals import FAR
from simcore.rules.groups import may_be_fighter
from simcore.rules.ogres import speed_of
from simcore.rules.stacks import load_of
from simcore.state.codes import Category, Step
from simcore.state.frame import Mind
from simcore.state.game import Game, Unit
from simcore.state.limits import NOBODY, NOWHERE
from simcore.state.setup import DIRECTIONS, TRAVEL_POINT, Setup

_SHYNESS = 0.001


@kernel
def _quarry(setup: Setup, game: Game, mind: Mind, start: int) -> int:
    """The enemy to close with: near, and for a guard also near what it guards."""
    notes, best, least = notes_of(mind), NOBODY, FAR
    for k in range(notes.foe_count):
        foe = notes.foes[k]
        distance = setup.board.distance[foe.hex]
        cost = distance[start] + (0 if may_be_fighter(game.units[foe.unit]) else 200)
        if notes.objective.posture == Posture.GUARD:
            cost += 2 * distance[notes.objective.hex]
        if cost < least:
            best, least = foe.unit, cost
    return best


@kernel
def _ahead_of(setup: Setup, ogre: Unit, goal: int, moves: float) -> int:
    """Where an Ogre will be after so many moves, if it drives straight at a goal."""
    at, travel = ogre.hex, setup.modes[setup.kinds[ogre.kind].mode].travel[goal]
    for step in range(int(moves * speed_of(setup, ogre) + 0.5) * (not ogre.stuck)):
        neighbour = setup.board.neighbour[at]
        for k in range(DIRECTIONS):  # of two equal ways it takes each in turn
            there = neighbour[k if step % 2 else DIRECTIONS - 1 - k]
            at = there if there != NOWHERE and travel[there] < travel[at] else at
    return at


@kernel
def _meeting_hex(setup: Setup, game: Game, mind: Mind, start: int) -> int:
    """A guard that makes for where an Ogre is now is soon left behind."""
    notes, quarry = notes_of(mind), _quarry(setup, game, mind, start)
    if quarry == NOBODY:
        return NOWHERE
    unit = game.units[quarry]
    if unit.category != Category.OGRE or notes.objective.posture != Posture.GUARD:
        return unit.hex
    return _ahead_of(setup, unit, notes.objective.hex, ogre_weights(mind).lead)


@kernel
def _steer_ogre(mind: Mind) -> None:
    """An Ogre has weights of its own, goes right up to its goal, and waits for nobody."""
    notes, weights = notes_of(mind), ogre_weights(mind)
    way, on_a_run = notes.bearing, is_on_a_run(notes.objective)
    pull = weights.pull if on_a_run else weights.chase if way.quarry == NOWHERE else weights.home
    way.pull, way.chase = pull / TRAVEL_POINT, weights.chase / TRAVEL_POINT
    way.stand_off, way.near_enough, way.cohesion = TRAVEL_POINT, 0, 0.0
    way.caution = notes.nerve * (weights.run_caution if on_a_run else weights.caution)
    way.shooting = weights.run_shooting if on_a_run else 1.0


@kernel
def _keep_away(setup: Setup, game: Game, mind: Mind, start: int) -> None:
    """A vehicle with no gun and no load has nothing to gain at the front."""
    way = notes_of(mind).bearing
    quarry = _quarry(setup, game, mind, start)
    way.quarry, way.stand_off = NOWHERE if quarry == NOBODY else game.units[quarry].hex, 0
    way.chase, way.pull, way.cohesion = -_SHYNESS * notes_of(mind).profile.worth, 0.0, 0.0


@kernel
def take_bearings(setup: Setup, game: Game, mind: Mind, start: int) -> None:
    """Work out, once for the profiled counter, all that does not depend on the hex."""
    notes, stance, weights = notes_of(mind), stance_of(mind), weights_of(mind.weights)
    own, way, posture = notes.profile, notes.bearing, notes.objective.posture
    unit = game.units[own.counter]
    kind, per_point = setup.kinds[unit.kind], own.worth / TRAVEL_POINT
    pull = per_point * (stance.foot_pull if own.on_foot else stance.armor_pull)
    way.quarry, way.chase, way.pull, way.cohesion = NOWHERE, 0.0, pull, 0.0
    if posture == Posture.GUARD or posture == Posture.HUNT:
        way.quarry, way.chase, way.pull = _meeting_hex(setup, game, mind, start), pull, 0.0
    if posture == Posture.GUARD and way.quarry != NOWHERE:
        way.pull = per_point * (stance.foot_home if own.on_foot else stance.armor_home)
    if posture == Posture.ASSAULT and unit.hex != NOWHERE:
        way.cohesion = own.worth * notes.nerve
        way.cohesion *= weights.cohesion if own.on_foot else weights.armor_cohesion
    way.stand_off = TRAVEL_POINT * (own.range + kind.move * (game.step == Step.SECOND_MOVE))
    shells = (posture == Posture.ASSAULT or posture == Posture.HOLD) and not own.on_foot
    way.near_enough = TRAVEL_POINT * (own.range - 1) if shells and own.range > 0 else 0
    way.caution = notes.nerve * own.worth
    way.caution *= stance.foot_caution if own.on_foot else stance.armor_caution
    if unit.cargo != NOBODY:
        way.caution = max(way.caution, notes.nerve * own.worth * weights.cargo_caution)
    if notes.stance == AMBUSH and kind.second_move > 0:
        way.caution *= ogre_weights(mind).hover_caution
    way.retreats = game.step == Step.MOVEMENT and kind.second_move > 0
    way.load = load_of(setup, game, own.counter)
    way.drop_cost = 0.0 if unit.pack == NOBODY else carrying_gain(setup, game, mind, unit.pack)
    if own.is_ogre:
        _steer_ogre(mind)
    elif kind.attack == 0 and unit.cargo == NOBODY and posture != Posture.LEAVE:
        _keep_away(setup, game, mind, start)
    haste = dial(weights.haste, intent_of(mind).haste)
    way.pull, way.chase = way.pull * haste, way.chase * haste
    way.cohesion *= dial(weights.huddle, intent_of(mind).huddle)
