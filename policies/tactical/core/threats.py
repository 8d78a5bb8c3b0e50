"""Maps where the enemy's fire can fall next turn, and how much of it any one counter would take."""

import numpy as np

from policies.features.hexes import fetch_about
from policies.features.objective import Posture
from policies.features.travel import ahead_of, distance_after_move
from policies.tactical.core.blackboard import THREAT_SCALE, notes_of, stance_of, versus_of
from policies.tactical.core.sketches import Arc, Foe
from policies.tactical.core.survey import farthest_shot, note_distances
from simcore.constants.limits import NOBODY, HexMap
from simcore.core.board import VECTOR, Board, Distances
from simcore.jit import kernel
from simcore.jit.lanes import (
    LANES,
    bit_count,
    bits,
    lanes_of,
    places,
)
from simcore.ogre.rules.ogres import (
    firepower,
    has_gun_breakdown,
    is_stuck,
    longest_range,
    speed_of,
    working_weapons,
)
from simcore.ogre.rules.weapons import is_silenced
from simcore.ogre.state.codes import WEAPONS, Category, Disabled, Folded, Weapon
from simcore.ogre.state.game import Game, Unit
from simcore.ogre.state.setup import Setup
from simcore.ogre.state.sim_state import AgentState

MOST_THREAT = 30_000
_MISSILES_AT_INFANTRY = 0.3  # missiles are mostly saved for vehicles


@kernel
def _paint(threat: HexMap, board: Board, arc: Arc, short: Distances, strength: float) -> None:
    """Add to the hexes within an arc, which all lie in one run of whole vectors."""
    # The mask and the cast tell the compiler that these fit in narrow vector lanes.
    amount, reach = min(int(strength * THREAT_SCALE), 2000) & 0x7FF, int(np.int16(arc.range))
    if amount > 0:
        span = (arc.radius + 1) * board.tallest
        first, last = max(0, arc.hex - span), min(board.padded - 1, arc.hex + span)
        for block in range(first // VECTOR, last // VECTOR + 1):
            for lane in range(VECTOR):
                at = block * VECTOR + lane
                threat[at] = min(threat[at], MOST_THREAT) + (amount if short[at] <= reach else 0)


@kernel
def _share_of_fire(mind: AgentState, radius: int) -> float:
    """An enemy's fire is spread over the other counters within its reach, or soon to be."""
    notes, stance, exposed, joining = notes_of(mind), stance_of(mind), 0, 0
    for k in range(0, notes.own_count, LANES):
        distances, is_listed = lanes_of(notes.own_distances, k), places(k) < notes.own_count
        exposed += bit_count(bits(is_listed & (distances <= radius)))
        joining += bit_count(bits(is_listed & (distances - lanes_of(notes.lunge, k) <= radius)))
    others = (exposed + stance.joining * (joining - exposed)) * (1 - 1 / max(1, notes.own_count))
    notes.arc.answers |= joining > 0
    return 1 / (1 + stance.sharing * others)


@kernel
def _threaten(
    setup: Setup, mind: AgentState, foe: Foe, farthest: int, foot: float, armor: float
) -> None:
    """Paint one weapon of the enemy in the notes' `arc`."""
    notes, arc = notes_of(mind), notes_of(mind).arc
    arc.range, arc.radius = farthest, arc.move + farthest
    radius = arc.radius + setup.board.distance[foe.hex][arc.hex]
    on_foot, on_armor = foe.foot_gap <= radius, foe.armor_gap <= radius and armor > 0
    if on_foot or on_armor:
        share = arc.weight * _share_of_fire(mind, radius)
        short = distance_after_move(setup, arc.mode, arc.points, arc.hex)
        notes.foot_threatened |= on_foot
        notes.armor_threatened |= on_armor
        if on_foot:
            _paint(notes.foot_threat, setup.board, arc, short, foot * share)
        if on_armor:
            _paint(notes.armor_threat, setup.board, arc, short, armor * share)


@kernel
def _open_arc(setup: Setup, game: Game, mind: AgentState, unit: Unit, weight: float) -> Arc:
    arc, kind = notes_of(mind).arc, setup.kinds[unit.kind]
    arc.hex, arc.mode, arc.weight = unit.hex, kind.mode, weight
    arc.points = 0 if is_stuck(unit) else speed_of(setup, unit)
    arc.move = arc.points + (arc.points > 0 and (game.ground.has_road[unit.hex] or kind.is_hover))
    return arc


@kernel
def _threaten_with_battery(setup: Setup, mind: AgentState, foe: Foe, ogre: Unit) -> None:
    versus, arms = versus_of(mind), setup.kinds[ogre.kind].arms
    for weapon in range(Weapon.MAIN, 0 if has_gun_breakdown(ogre) else WEAPONS):
        strength = working_weapons(ogre, weapon) * arms[weapon].attack * 1.0
        strength *= versus.missile_threat if weapon >= Weapon.EXTERNAL else 1.0
        foot = strength * (_MISSILES_AT_INFANTRY if weapon >= Weapon.EXTERNAL else 1.0)
        armor = 0.0 if weapon == Weapon.ANTIPERSONNEL else strength
        if strength > 0:
            _threaten(setup, mind, foe, arms[weapon].range, foot, armor)
    if notes_of(mind).arc.points > 0:
        _threaten(setup, mind, foe, 0, versus.ram_threat / 2, versus.ram_threat)


@kernel
def _threat_of_ogre(setup: Setup, game: Game, mind: AgentState, foe: Foe) -> float:
    """One that is on a run is likelier to fire from farther along its way."""
    ogre, versus, objective = game.units[foe.unit], versus_of(mind), notes_of(mind).objective
    arc = _open_arc(setup, game, mind, ogre, versus.threat)
    _threaten_with_battery(setup, mind, foe, ogre)
    if objective.posture == Posture.GUARD and arc.points > 1:
        arc.hex = ahead_of(setup, mind, ogre, objective.hex, arc.points - 1)
        arc.points, arc.move, arc.weight = 1, 2, versus.heading
        _threaten_with_battery(setup, mind, foe, ogre)
    return 0 if has_gun_breakdown(ogre) else firepower(setup, ogre)


@kernel
def _threat_of(setup: Setup, game: Game, mind: AgentState, foe: Foe) -> float:
    """Paint a foe's threat, less what this turn's fire may silence, and return its attack."""
    unit, stance = game.units[foe.unit], stance_of(mind)
    kind = setup.kinds[unit.kind]
    if unit.disabled == Disabled.BY_FIRE and unit.recovers > game.player_turn + 1:
        return 0.0
    if unit.folded > Folded.UNFOLDING or is_silenced(kind, unit):
        return 0.0
    guns, missiles, missile_range, squad = 0, 0, 0, foe.unit
    while squad != NOBODY:
        weapons = setup.kinds[game.units[squad].kind]
        guns += firepower(setup, game.units[squad])
        if game.units[squad].loaded:
            missiles += weapons.missile_attack
            missile_range = max(missile_range, weapons.missile_range)
        squad = game.units[squad].next_squad
    odds = foe.pressure / max(1, foe.defense) if foe.pressure > 0 and not foe.is_building else 0.0
    arc = _open_arc(setup, game, mind, unit, 1 / (1 + stance.suppression * odds))
    if guns > 0:
        farthest = longest_range(setup, unit) if kind.is_multi_weapon else kind.range
        _threaten(setup, mind, foe, farthest, guns, guns)
    if unit.category == Category.INFANTRY and not setup.rules.ramming:
        _threaten(setup, mind, foe, 0, guns / 2, guns)  # an overrun, doubled
    strength = missiles * stance.missile_threat
    if missiles > 0:
        _threaten(setup, mind, foe, missile_range, strength * _MISSILES_AT_INFANTRY, strength)
    return (guns + strength) * arc.weight


@kernel
def _list_threats(setup: Setup, game: Game, mind: AgentState) -> int:
    """Put the numbers of the foes that may be near enough in `pool`, and count them."""
    notes, count = notes_of(mind), 0
    for k in range(notes.foe_count):
        foe, unit = notes.foes[k], game.units[notes.foes[k].unit]
        kind, notes.pool[count] = setup.kinds[unit.kind], k
        count += min(foe.foot_gap, foe.armor_gap) <= kind.move + 2 + farthest_shot(
            setup, mind, unit
        )
    for k in range(count):
        unit = game.units[notes.foes[notes.pool[k]].unit]
        kind = setup.kinds[unit.kind]
        fetch_about(distance_after_move(setup, kind.mode, kind.move, unit.hex), unit.hex)
    return count


@kernel
def map_threats(setup: Setup, game: Game, mind: AgentState) -> float:
    """After `survey_strike`. Returns the attack that could answer the side's fire."""
    notes, reply = notes_of(mind), 0.0
    notes.foot_threatened, notes.armor_threatened, notes.refuge_for = False, False, NOBODY
    for at in range(setup.board.padded):
        notes.foot_threat[at] = notes.armor_threat[at] = 0
    for k in range(_list_threats(setup, game, mind)):
        foe = notes.foes[notes.pool[k]]
        note_distances(setup, mind, foe)
        notes.arc.answers = False
        if game.units[foe.unit].category == Category.OGRE:
            attack = _threat_of_ogre(setup, game, mind, foe)
        else:
            attack = _threat_of(setup, game, mind, foe)
        reply += attack * notes.arc.answers
    return reply
