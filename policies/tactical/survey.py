"""Looks over the enemy: who can be hit, and where their fire can fall next turn."""

import numpy as np

from policies.shared.intent import intent_of
from policies.shared.objective import Posture
from policies.tactical.notes import STAYS, THREAT_SCALE, dial, notes_of, ogre_weights, stance_of
from policies.tactical.weights import weights_of
from policies.tactical.worth import appraise, size_up
from simcore.compiled import kernel
from simcore.rules.fire import is_target
from simcore.rules.goals import FAR
from simcore.rules.ogres import speed_of, working
from simcore.rules.stacks import is_enemy
from simcore.rules.weapons import is_silenced
from simcore.state.codes import WEAPONS, Category, Disabled, Folded, Weapon
from simcore.state.frame import Mind
from simcore.state.game import Game, Unit
from simcore.state.limits import NOBODY, NOWHERE, HexMap
from simcore.state.setup import VECTOR, Board, Setup

_MOST_THREAT = 30_000
_LAST_STAND_HEXES = 10
_MISSILES_AT_INFANTRY = 0.3  # missiles are mostly saved for vehicles


@kernel
def farthest_shot(setup: Setup, mind: Mind, unit: Unit) -> int:
    """For a counter. Any group may have a squad with a missile or a longer gun."""
    if unit.category == Category.INFANTRY:
        return notes_of(mind).squad_range
    return setup.kinds[unit.kind].range


@kernel
def list_foes(setup: Setup, game: Game, mind: Mind) -> None:
    """Who and where they are, but not yet what they are worth."""
    notes = notes_of(mind)
    notes.foe_count = 0
    for side in range(setup.side_count):
        if is_enemy(setup, mind.side, side):
            for index in range(setup.sides[side].first_unit, setup.sides[side].end_unit):
                foe = notes.foes[notes.foe_count]
                foe.unit, foe.hex = index, game.units[index].hex
                notes.foe_count += is_target(game, index)


@kernel
def _measure(setup: Setup, mind: Mind, at: int) -> None:
    """Note how far a foe's hex is from the side's counters, and from all that they can reach."""
    notes, distance = notes_of(mind), setup.board.distance[at]
    foot_gap = armor_gap = 0 if notes.enters else FAR
    for k in range(notes.own_count):
        notes.own_distances[k] = hexes = distance[notes.own_hexes[k]]
        foot_gap = min(foot_gap, hexes - notes.foot_reach[k])
        armor_gap = min(armor_gap, hexes - notes.armor_reach[k])
    notes.foot_gap, notes.armor_gap = max(0, foot_gap), max(0, armor_gap)


@kernel
def list_targets(setup: Setup, game: Game, mind: Mind) -> None:
    """In the fire step, list and size up only the foes that may be in range."""
    notes, kept = notes_of(mind), 0
    notes.own_count, notes.enters = 0, False
    for index in range(setup.sides[mind.side].first_unit, setup.sides[mind.side].end_unit):
        unit = game.units[index]
        if unit.leader == index and unit.hex != NOWHERE:
            notes.own_hexes[notes.own_count], notes.foot_reach[notes.own_count] = unit.hex, STAYS
            notes.armor_reach[notes.own_count] = farthest_shot(setup, mind, unit)
            notes.own_count += 1
    list_foes(setup, game, mind)
    for k in range(notes.foe_count):
        _measure(setup, mind, notes.foes[k].hex)
        if notes.armor_gap == 0:
            size_up(setup, game, mind, notes.foes[k].unit, notes.foes[kept])
            kept += 1
    notes.foe_count = kept


@kernel
def survey_all(setup: Setup, game: Game, mind: Mind) -> None:
    """For a decision that the step's plan does not cover."""
    appraise(setup, game, mind)
    list_foes(setup, game, mind)


@kernel
def _paint(threat: HexMap, board: Board, center: int, radius: int, strength: float) -> None:
    """Add to the hexes within a radius, which all lie in one run of whole vectors."""
    # The mask and the cast tell the compiler that these fit in narrow vector lanes.
    amount, reach = min(int(strength * THREAT_SCALE), 2000) & 0x7FF, int(np.int16(radius))
    if amount > 0 and radius >= 0:
        span, distance = (radius + 1) * board.tallest, board.distance[center]
        first, last = max(0, center - span), min(board.padded - 1, center + span)
        for block in range(first // VECTOR, last // VECTOR + 1):
            for lane in range(VECTOR):
                at = block * VECTOR + lane
                threat[at] = min(threat[at], _MOST_THREAT) + (
                    amount if distance[at] <= reach else 0
                )


@kernel
def _threaten(
    setup: Setup, game: Game, mind: Mind, at: int, radius: int, foot: float, armor: float
) -> None:
    """Spread one enemy's fire over the hexes that it covers, less as it has more to choose from."""
    notes = notes_of(mind)
    on_foot, on_armor, exposed = notes.foot_gap <= radius, notes.armor_gap <= radius, 0
    if not (on_foot or on_armor):
        return
    for k in range(notes.own_count):
        exposed += notes.own_distances[k] <= radius
    notes.foot_threatened |= on_foot
    notes.armor_threatened |= on_armor
    share = 1 / (1 + stance_of(mind).sharing * exposed)
    if on_foot:
        _paint(notes.foot_threat, setup.board, at, radius, foot * share)
    if on_armor:
        _paint(notes.armor_threat, setup.board, at, radius, armor * share)
    if notes.retreat > 0 and notes.armor_gap <= radius - notes.retreat:
        _paint(notes.lasting_threat, setup.board, at, radius - notes.retreat, armor * share)


@kernel
def _threat_of_ogre(setup: Setup, game: Game, mind: Mind, ogre: Unit) -> None:
    weights, kind = ogre_weights(mind), setup.kinds[ogre.kind]
    move = 0 if ogre.stuck else speed_of(setup, ogre)
    for weapon in range(Weapon.MAIN, WEAPONS):
        arm = kind.arms[weapon]
        strength = working(ogre, weapon) * arm.attack * weights.threat
        strength *= weights.missile_threat if weapon >= Weapon.EXTERNAL else 1.0
        foot = strength * (_MISSILES_AT_INFANTRY if weapon >= Weapon.EXTERNAL else 1.0)
        armor = 0.0 if weapon == Weapon.ANTIPERSONNEL else strength
        if strength > 0:
            _threaten(setup, game, mind, ogre.hex, move + arm.range, foot, armor)
    if move > 0:
        _threaten(setup, game, mind, ogre.hex, move, weights.ram_threat / 2, weights.ram_threat)


@kernel
def _threat_of(setup: Setup, game: Game, mind: Mind, counter: int) -> None:
    unit = game.units[counter]
    kind = setup.kinds[unit.kind]
    if unit.category == Category.OGRE:
        _threat_of_ogre(setup, game, mind, unit)
        return
    if unit.disabled == Disabled.BY_FIRE and unit.recovers > game.player_turn + 1:
        return
    if unit.folded > Folded.UNFOLDING or is_silenced(kind, unit):
        return
    guns, missiles, missile_range, squad = 0, 0, 0, counter
    while squad != NOBODY:
        weapons = setup.kinds[game.units[squad].kind]
        guns += weapons.attack
        if game.units[squad].loaded:
            missiles += weapons.missile_attack
            missile_range = max(missile_range, weapons.missile_range)
        squad = game.units[squad].next_squad
    move = 0 if unit.stuck else kind.move
    move += move > 0 and game.ground.has_road[unit.hex]
    if guns > 0:
        _threaten(setup, game, mind, unit.hex, move + kind.range, guns, guns)
    if unit.category == Category.INFANTRY:
        _threaten(setup, game, mind, unit.hex, move, guns / 2, guns)  # an overrun, doubled
    if missiles > 0:
        strength = missiles * stance_of(mind).missile_threat
        foot = strength * _MISSILES_AT_INFANTRY
        _threaten(setup, game, mind, unit.hex, move + missile_range, foot, strength)


@kernel
def map_threats(setup: Setup, game: Game, mind: Mind) -> None:
    """Also sizes up each foe that some counter could get a shot at. Far ones cost little."""
    notes = notes_of(mind)
    notes.foot_threatened = notes.armor_threatened = False
    for at in range(setup.board.padded):
        notes.foot_threat[at] = notes.armor_threat[at] = notes.lasting_threat[at] = 0
    for k in range(notes.foe_count):
        foe = notes.foes[k]
        _measure(setup, mind, foe.hex)
        _threat_of(setup, game, mind, foe.unit)
        foe.is_near = min(notes.foot_gap, notes.armor_gap) <= notes.longest_range
        if foe.is_near:
            size_up(setup, game, mind, foe.unit, foe)


@kernel
def steel_nerves(setup: Setup, game: Game, mind: Mind) -> None:
    """Caution fades in a lull, in the middle third of the turns allowed, and in a last stand."""
    notes, weights = notes_of(mind), weights_of(mind.weights)
    quiet = max(0, game.turn - game.last_action - 1)
    late = max(0.0, 3 * game.turn / setup.rules.turn_limit - 1)
    notes.nerve = max(0.0, 1 - weights.impatience * quiet - late)
    notes.nerve *= dial(weights.caution, intent_of(mind).caution)
    if notes.objective.posture == Posture.GUARD and notes.objective.hex != NOWHERE:
        distance, nearest = setup.board.distance[notes.objective.hex], _LAST_STAND_HEXES
        for k in range(notes.foe_count):
            nearest = min(nearest, distance[notes.foes[k].hex])
        notes.nerve /= (
            1 + stance_of(mind).last_stand * (_LAST_STAND_HEXES - nearest) / _LAST_STAND_HEXES
        )
