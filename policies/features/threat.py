"""Threat: the enemy fire that can reach each hex next turn, less what other counters would draw.

A threat map is in points of attack, times `THREAT_SCALE`. It leaves out the foes that cannot reach
any hex that the side's counters can, so read it only for those hexes.
"""

import numpy as np

from policies.features.hexes import prefetch_around
from policies.features.survey import Foe, Survey, longest_shot, measure_distances
from policies.features.travel import distance_after_move, hex_after_driving
from simcore.constants.limits import NOBODY, NOWHERE, HexList, HexMap, UnitList
from simcore.core.board import VECTOR, Board, Distances
from simcore.jit import F64, I32, Bool, Record, kernel, record
from simcore.jit.lanes import (
    LANES,
    Flags,
    Wholes,
    bit_count,
    bits,
    first_bit,
    lanes_of,
    look_up,
    places,
)
from simcore.ogre.rules.paths import can_close_in, can_overrun
from simcore.ogre.rules.weapons import (
    firepower,
    has_gun_breakdown,
    is_silenced,
    is_stuck,
    longest_range,
    speed_of,
    working_weapons,
)
from simcore.ogre.state.codes import WEAPONS, Category, Disabled, Folded, Sight, Weapon
from simcore.ogre.state.game import Game, Unit
from simcore.ogre.state.setup import Setup
from simcore.ogre.state.sim_state import AgentState

THREAT_SCALE = 16
_MOST_THREAT = 30_000
_MISSILES_AT_INFANTRY = 0.3  # Missiles are mostly saved for vehicles.
_UNKNOWN = -1
_OUT_OF_REACH = 0x7FFF
_HALF_VECTOR = VECTOR // 2


@record
class ThreatModel(Record):
    """What the caller assumes about the enemy's fire.

    With `missile`, `ogre` and `ogre_missile` at 1 and the rest at 0, a hex's threat is the plain
    sum of the attacks that can reach it, but for missiles at infantry.
    """

    sharing: F64  # A foe's threat is divided by 1 + this for each other counter in its reach.
    joining: F64  # A counter that could advance into its reach counts as this share of one.
    suppression: F64  # A foe's threat is divided by 1 + this times the odds that it faces now.
    missile: F64  # multiplies the attack of a squad's missile
    ogre: F64  # multiplies an Ogre's attack, wherever it could go
    ogre_heading: F64  # and again from where it would be if it drove at what the side guards
    ogre_missile: F64  # multiplies both for its missiles
    ogre_ram: F64  # the points of attack that a ram counts as


@record
class _Source(Record):
    """The foe whose threat is being mapped."""

    hex: I32
    mode: I32
    points: I32
    move: I32  # the most hexes that those points can take it
    weight: F64
    can_reply: Bool  # whether it could reach a counter that is there, or comes forward to fire


@record
class Threats(Record):
    """The threat to infantry and to other counters. The caller fills `model`."""

    model: ThreatModel
    any_on_foot: Bool  # whether `on_foot` holds anything
    any_on_armor: Bool
    retreat_table: I32  # the move table that `after_retreat` is for
    retreat_span: I32  # No two hexes within such a move differ by more in number.
    source: _Source
    on_foot: HexMap
    on_armor: HexMap
    foot_before: HexMap  # the two as they were before a laser was added
    armor_before: HexMap
    after_retreat: HexMap  # the least threat that a second move from each hex ends in, once known
    near_foes: UnitList


@kernel
def _add_threat(
    threat: HexMap, board: Board, source: _Source, farthest: int, gaps: Distances, strength: float
) -> None:
    """Add to the hexes that a weapon can reach, which all lie in one run of whole vectors."""
    # The mask and the cast tell the compiler that these fit in narrow vector lanes.
    amount = min(int(strength * THREAT_SCALE), 2000) & 2047
    reach = int(np.int16(farthest))
    if amount > 0:
        span = (source.move + farthest + 1) * board.tallest
        first = max(0, source.hex - span)
        last = min(board.padded - 1, source.hex + span)
        for block in range(first // VECTOR, last // VECTOR + 1):
            for lane in range(VECTOR):
                at = block * VECTOR + lane
                threat[at] = min(threat[at], _MOST_THREAT) + (amount if gaps[at] <= reach else 0)


@kernel
def _share_of_fire(survey: Survey, radius: int, threats: Threats) -> float:
    """The share of a foe's fire that one counter takes, given the others within its reach."""
    model = threats.model
    exposed = 0
    joining = 0
    for k in range(0, survey.own_count, LANES):
        distances = lanes_of(survey.own_distances, k)
        is_listed = places(k) < survey.own_count
        exposed += bit_count(bits(is_listed & (distances <= radius)))
        joining += bit_count(bits(is_listed & (distances - lanes_of(survey.advance, k) <= radius)))
    others = (exposed + model.joining * (joining - exposed)) * (1 - 1 / max(1, survey.own_count))
    threats.source.can_reply |= joining > 0
    return 1 / (1 + model.sharing * others)


@kernel
def _add_weapon(
    setup: Setup,
    survey: Survey,
    foe: Foe,
    farthest: int,
    foot: float,
    armor: float,
    threats: Threats,
) -> None:
    """Add one weapon of the source, given its range and its strength on infantry and on armor."""
    source = threats.source
    radius = source.move + farthest + setup.board.distance[foe.hex][source.hex]
    hits_foot = foe.foot_gap <= radius
    hits_armor = foe.armor_gap <= radius and armor > 0
    if not hits_foot and not hits_armor:
        return
    share = source.weight * _share_of_fire(survey, radius, threats)
    gaps = distance_after_move(setup, source.mode, source.points, source.hex)
    if hits_foot:
        threats.any_on_foot = True
        _add_threat(threats.on_foot, setup.board, source, farthest, gaps, foot * share)
    if hits_armor:
        threats.any_on_armor = True
        _add_threat(threats.on_armor, setup.board, source, farthest, gaps, armor * share)


@kernel
def _set_source(setup: Setup, game: Game, unit: Unit, weight: float, source: _Source) -> None:
    kind = setup.kinds[unit.kind]
    source.hex = unit.hex
    source.mode = kind.mode
    source.weight = weight
    source.points = 0 if is_stuck(unit) else speed_of(setup, unit)
    has_road_bonus = source.points > 0 and (game.ground.has_road[unit.hex] or kind.is_hover)
    source.move = source.points + has_road_bonus


@kernel
def _add_battery(setup: Setup, survey: Survey, foe: Foe, ogre: Unit, threats: Threats) -> None:
    model = threats.model
    arms = setup.kinds[ogre.kind].arms
    if not has_gun_breakdown(ogre):
        for weapon in range(Weapon.MAIN, WEAPONS):
            strength = foot = working_weapons(ogre, weapon) * arms[weapon].attack * 1.0
            if weapon >= Weapon.EXTERNAL:
                strength *= model.ogre_missile
                foot = strength * _MISSILES_AT_INFANTRY
            armor = 0.0 if weapon == Weapon.ANTIPERSONNEL else strength
            if strength > 0:
                _add_weapon(setup, survey, foe, arms[weapon].range, foot, armor, threats)
    if threats.source.points > 0 and can_close_in(setup, ogre.side):
        _add_weapon(setup, survey, foe, 0, model.ogre_ram / 2, model.ogre_ram, threats)


@kernel
def _add_ogre(
    setup: Setup,
    game: Game,
    mind: AgentState,
    survey: Survey,
    foe: Foe,
    guarded: int,
    threats: Threats,
) -> float:
    """Add an Ogre's threat, and return its attack. It is likeliest to fire from along its way."""
    ogre = game.units[foe.unit]
    source = threats.source
    _set_source(setup, game, ogre, threats.model.ogre, source)
    _add_battery(setup, survey, foe, ogre, threats)
    if guarded != NOWHERE and source.points > 1:
        source.hex = hex_after_driving(setup, mind, ogre, guarded, source.points - 1)
        source.points = 1
        source.move = 2
        source.weight = threats.model.ogre_heading
        _add_battery(setup, survey, foe, ogre, threats)
    return 0 if has_gun_breakdown(ogre) else firepower(setup, ogre)


@kernel
def _add_counter(setup: Setup, game: Game, survey: Survey, foe: Foe, threats: Threats) -> float:
    """Add a foe's threat, less what this turn's fire may silence, and return its attack."""
    unit = game.units[foe.unit]
    model = threats.model
    kind = setup.kinds[unit.kind]
    if unit.disabled == Disabled.BY_FIRE and unit.recovers > game.player_turn + 1:
        return 0.0
    if unit.folded > Folded.UNFOLDING or is_silenced(kind, unit):
        return 0.0
    guns = missiles = missile_range = repeating = repeating_range = overrun_bonus = 0
    squad = foe.unit
    while squad != NOBODY:
        weapons = setup.kinds[game.units[squad].kind]
        guns += firepower(setup, game.units[squad])
        overrun_bonus += (weapons.overrun_attack or 2 * weapons.attack) - weapons.attack
        if weapons.missile_repeats:
            repeating += weapons.missile_attack
            repeating_range = max(repeating_range, weapons.missile_range)
        elif game.units[squad].loaded:
            missiles += weapons.missile_attack
            missile_range = max(missile_range, weapons.missile_range)
        squad = game.units[squad].next_squad
    odds = foe.pressure / max(1, foe.defense) if foe.pressure > 0 and not foe.is_building else 0.0
    _set_source(setup, game, unit, 1 / (1 + model.suppression * odds), threats.source)
    if guns > 0:
        farthest = longest_range(setup, unit) if kind.is_multi_weapon else kind.range
        _add_weapon(setup, survey, foe, farthest, guns, guns, threats)
    if unit.category == Category.INFANTRY and can_overrun(setup, unit.side):
        # Most infantry attacks at double strength in an overrun.
        _add_weapon(setup, survey, foe, 0, overrun_bonus / 2, overrun_bonus, threats)
    if repeating > 0:  # It is not saved for vehicles, as a missile is.
        _add_weapon(setup, survey, foe, repeating_range, repeating, repeating, threats)
    strength = missiles * model.missile
    if missiles > 0:
        foot = strength * _MISSILES_AT_INFANTRY
        _add_weapon(setup, survey, foe, missile_range, foot, strength, threats)
    return (max(guns, repeating) + strength) * threats.source.weight


@kernel
def _remove_where_hidden(setup: Setup, game: Game, laser: Unit, threats: Threats) -> None:
    """Take a laser's threat off the hexes in smoke, and a tower's off those in cover too."""
    is_tower = setup.kinds[laser.kind].sight == Sight.TOWER
    for at in range(setup.board.hexes):
        is_covered = is_tower and setup.terrains[game.ground.terrain[at]].screens
        if is_covered or game.ground.smoke[at] > game.player_turn:
            threats.on_foot[at] = threats.foot_before[at]
            threats.on_armor[at] = threats.armor_before[at]


@kernel
def _add_laser(setup: Setup, game: Game, survey: Survey, foe: Foe, threats: Threats) -> float:
    """Add the threat of a counter that needs a line of fire, and return its attack."""
    for at in range(setup.board.padded):
        threats.foot_before[at] = threats.on_foot[at]
        threats.armor_before[at] = threats.on_armor[at]
    attack = _add_counter(setup, game, survey, foe, threats)
    _remove_where_hidden(setup, game, game.units[foe.unit], threats)
    return attack


@kernel
def _list_near_foes(setup: Setup, game: Game, survey: Survey, out: UnitList) -> int:
    """List the numbers of the foes that may be near enough, and return how many there are."""
    count = 0
    for k in range(survey.foe_count):
        foe = survey.foes[k]
        unit = game.units[foe.unit]
        farthest = setup.kinds[unit.kind].move + 2 + longest_shot(setup, survey, unit)
        out[count] = k
        count += min(foe.foot_gap, foe.armor_gap) <= farthest
    for k in range(count):
        unit = game.units[survey.foes[out[k]].unit]
        kind = setup.kinds[unit.kind]
        prefetch_around(distance_after_move(setup, kind.mode, kind.move, unit.hex), unit.hex)
    return count


@kernel
def map_threats(
    setup: Setup, game: Game, mind: AgentState, survey: Survey, guarded: int, threats: Threats
) -> float:
    """Fill the threat maps, and return the points of attack that could answer the side's fire.

    `guarded` is the hex that enemy Ogres are making for, or NOWHERE.
    """
    threats.any_on_foot = threats.any_on_armor = False
    threats.retreat_table = NOBODY
    for at in range(setup.board.padded):
        threats.on_foot[at] = threats.on_armor[at] = 0
    reply = 0.0
    for k in range(_list_near_foes(setup, game, survey, threats.near_foes)):
        foe = survey.foes[threats.near_foes[k]]
        measure_distances(setup, foe, survey)
        threats.source.can_reply = False
        if game.units[foe.unit].category == Category.OGRE:
            attack = _add_ogre(setup, game, mind, survey, foe, guarded, threats)
        elif setup.kinds[game.units[foe.unit].kind].sight != Sight.ANY:
            attack = _add_laser(setup, game, survey, foe, threats)
        else:
            attack = _add_counter(setup, game, survey, foe, threats)
        if threats.source.can_reply:
            reply += attack
    return reply


@kernel
def set_retreat(setup: Setup, mode: int, points: int, threats: Threats) -> None:
    """Set the second move that `threat_after_retreat` is for. Like moves share its answers."""
    table = setup.modes[mode].move_table[points]
    if table != threats.retreat_table:
        for at in range(setup.board.padded):
            threats.after_retreat[at] = _UNKNOWN
    threats.retreat_table = table
    threats.retreat_span = (points + 2) * setup.board.tallest


@kernel
def _find_retreat(setup: Setup, start: int, threats: Threats) -> None:
    gaps = setup.move_tables[threats.retreat_table].shortfall[start]
    span = threats.retreat_span
    first = max(0, start - span)
    last = min(setup.board.padded - 1, start + span)
    least = np.int16(_MOST_THREAT)
    # The loop is of whole vectors and has no branch, so that the compiler can vectorise it.
    for at in range(first & -_HALF_VECTOR, (last | _HALF_VECTOR - 1) + 1):
        threat = np.int16(threats.on_armor[at] | _OUT_OF_REACH * (gaps[at] != 0))
        least = threat if threat < least else least
    threats.after_retreat[start] = int(least)


@kernel
def least_threat_after_retreat(setup: Setup, at: int, threats: Threats) -> int:
    """The least threat to armor that a second move from one hex can end in."""
    if threats.after_retreat[at] == _UNKNOWN:
        _find_retreat(setup, at, threats)
    return threats.after_retreat[at]


@kernel
def threat_after_retreat(
    setup: Setup, hexes: HexList, k: int, wanted: Flags, threats: Threats
) -> Wholes:
    """The least threat to armor that a second move can end in, from the `k`th hex listed on.

    Only the lanes that are `wanted` are worked out.
    """
    unknown = bits(wanted & (look_up(threats.after_retreat, hexes, k) == _UNKNOWN))
    while unknown != 0:
        _find_retreat(setup, hexes[k + first_bit(unknown)], threats)
        unknown &= unknown - 1
    return look_up(threats.after_retreat, hexes, k)
