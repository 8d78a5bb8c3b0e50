"""A side's counters and its *foes*, the enemy counters that can be attacked: who can hit whom."""

from typing import Annotated

from policies.features.travel import distance_after_move
from simcore.constants.limits import MAX_UNITS, NOWHERE, UnitList
from simcore.jit import F64, I16, I32, Bool, Record, Row, kernel, record
from simcore.jit.lanes import (
    LANES,
    bits,
    filled,
    first_bit,
    lanes_of,
    look_up,
    lowest,
    pad,
    put_lanes,
    smaller,
)
from simcore.ogre.rules.fire import is_target
from simcore.ogre.rules.goals import FAR
from simcore.ogre.rules.groups import is_counter
from simcore.ogre.rules.odds import defense_of
from simcore.ogre.rules.paths import read_pace
from simcore.ogre.rules.stacks import is_enemy
from simcore.ogre.rules.water import is_submerged
from simcore.ogre.rules.weapons import firepower, full_second_speed, longest_range
from simcore.ogre.state.codes import Category, Disabled, Step
from simcore.ogre.state.game import Game, Pace, Unit
from simcore.ogre.state.setup import Setup

_NO_REACH = -1000


@record
class Foe(Record):
    """An enemy counter, and what a hit on it would gain."""

    unit: I16
    hex: I16
    defense: I16  # with cover; 0 for a building or an Ogre
    foot_gap: I16  # the hexes from it to the nearest that the side's infantry can reach
    armor_gap: I16  # likewise for all other counters
    pressure: F64  # the points of attack that it can expect this turn
    is_near: Bool  # If no counter might get in range, nothing below is filled in, nor `defense`.
    is_building: Bool
    is_ogre: Bool
    submerged: Bool
    aloft: Bool
    unclaimed: F64  # the share of its value that no counter has yet moved to fire at
    # The rest are prices. They start at 0, and the caller fills them in.
    kill: F64  # the gain from an X; for a building, from each SP; for an Ogre, from each half fired
    hit: F64  # the gain from a D
    stackmates: F64  # how many more like it count as taking the spillover
    friendly_fire: F64  # what each half fired costs the side's own units in its hex


@record
class OwnCounter(Record):
    """One of the side's counters on the map."""

    mode: I16
    points: I16  # the MP that it may yet use in this step
    range: I16
    attack: I16  # 0 unless it may yet fire this turn
    can_move: Bool
    has_second_move: Bool
    has_shot: Bool  # whether it could move to within range of a foe


@record
class Survey(Record):
    """A side's counters and foes. Each list has an entry for each counter, and is in hexes."""

    own_count: I32
    foe_count: I32
    squad_range: I32  # of any gun or missile that a squad may have
    longest_range: I32  # of the counters that will move and then fire; -1 if there are none
    enters: Bool  # whether some counter is yet to come onto the map
    attack: I32  # the points of attack that may yet fire this turn
    attack_in_reach: I32  # the part of that which can reach a foe
    own_hexes: UnitList
    foot_reach: UnitList  # how far it may yet move, if it is infantry
    armor_reach: UnitList  # and if it is not
    strike_reach: UnitList  # how far away it could hit something, moving first if it may
    advance: UnitList  # how far it may come forward to fire, and stay there
    own_distances: UnitList  # how far it is from the foe last measured
    counters: Annotated[Row[OwnCounter], MAX_UNITS]
    foes: Annotated[Row[Foe], MAX_UNITS]


@kernel
def longest_shot(setup: Setup, survey: Survey, unit: Unit) -> int:
    """A counter's longest range. Any group may have a squad with a missile or a longer gun."""
    if unit.category == Category.INFANTRY:
        return survey.squad_range
    kind = setup.kinds[unit.kind]
    return longest_range(setup, unit) if kind.is_multi_weapon else kind.range


@kernel
def list_foes(setup: Setup, game: Game, side: int, survey: Survey) -> None:
    """List a side's foes, with only the `unit` and `hex` of each."""
    survey.foe_count = 0
    for seat in range(1, setup.side_count):
        other = (side + seat) % setup.side_count  # Ties then favour no place in the file.
        if is_enemy(setup, side, other):
            for index in range(game.sides[other].first_unit, game.sides[other].end_unit):
                foe = survey.foes[survey.foe_count]
                foe.unit = index
                foe.hex = game.units[index].hex
                survey.foe_count += is_target(game, index)


@kernel
def describe_foe(setup: Setup, game: Game, counter: int, foe: Foe) -> None:
    """Fill in what an enemy counter is and how well it is defended, and clear its prices."""
    unit = game.units[counter]
    foe.unit = counter
    foe.hex = unit.hex
    foe.unclaimed = 1.0
    foe.is_near = True
    foe.is_building = unit.category == Category.BUILDING
    foe.is_ogre = unit.category == Category.OGRE
    foe.submerged = is_submerged(setup, game, unit)
    foe.aloft = unit.category == Category.AIRCRAFT
    foe.defense = 0 if foe.is_building or foe.is_ogre else defense_of(setup, game, counter)
    foe.kill = foe.hit = foe.stackmates = foe.friendly_fire = 0.0


@kernel
def begin_survey(setup: Setup, survey: Survey) -> None:
    """Empty a survey, before `add_counter`."""
    survey.own_count = survey.squad_range = 0
    survey.longest_range = -1
    survey.enters = False
    for k in range(setup.kind_count):
        kind = setup.kinds[k]
        if kind.category == Category.INFANTRY:
            survey.squad_range = max(survey.squad_range, kind.range, kind.missile_range)


@kernel
def add_counter(setup: Setup, game: Game, unit: Unit, points: int, survey: Survey) -> None:
    """Add one of the side's counters in a movement step, with the MP that it may yet use."""
    kind = setup.kinds[unit.kind]
    will_fire = game.step == Step.MOVEMENT
    if points > 0 and will_fire:
        survey.longest_range = max(survey.longest_range, longest_shot(setup, survey, unit))
    if unit.hex == NOWHERE:
        survey.enters |= points > 0
        return
    second_move = full_second_speed(setup, unit)
    k = survey.own_count
    survey.own_count += 1
    survey.own_hexes[k] = unit.hex
    survey.foot_reach[k] = survey.armor_reach[k] = _NO_REACH
    if points > 0:  # A road may add one hex.
        reach = survey.foot_reach if unit.category == Category.INFANTRY else survey.armor_reach
        reach[k] = points + 1 + (second_move if will_fire else 0)
    own = survey.counters[k]
    own.mode = kind.mode
    own.points = points
    own.range = kind.range
    own.attack = kind.attack * unit.squads if will_fire and unit.disabled == Disabled.NO else 0
    if unit.category == Category.OGRE or kind.magazine > 0:
        own.range = longest_shot(setup, survey, unit)
        own.attack = firepower(setup, unit)
    own.can_move = kind.move > 0
    own.has_second_move = second_move > 0
    own.has_shot = False
    survey.strike_reach[k] = points + 1 + own.range if own.attack > 0 else _NO_REACH


@kernel
def _pad_lists(survey: Survey) -> None:
    pad(survey.own_hexes, survey.own_count, survey.own_hexes[0])
    pad(survey.foot_reach, survey.own_count, _NO_REACH)
    pad(survey.armor_reach, survey.own_count, _NO_REACH)
    pad(survey.strike_reach, survey.own_count, _NO_REACH)


@kernel
def measure_distances(setup: Setup, foe: Foe, survey: Survey) -> None:
    """Fill `own_distances` for a foe."""
    distance = setup.board.distance[foe.hex]
    for k in range(0, survey.own_count, LANES):
        put_lanes(survey.own_distances, k, look_up(distance, survey.own_hexes, k))


@kernel
def _measure_gaps(setup: Setup, foe: Foe, survey: Survey) -> None:
    """Fill a foe's gaps, and `own_distances` in the same pass."""
    distance = setup.board.distance[foe.hex]
    foot_gap = armor_gap = filled(0 if survey.enters else FAR)
    for k in range(0, survey.own_count, LANES):
        hexes = look_up(distance, survey.own_hexes, k)
        put_lanes(survey.own_distances, k, hexes)
        foot_gap = smaller(foot_gap, hexes - lanes_of(survey.foot_reach, k))
        armor_gap = smaller(armor_gap, hexes - lanes_of(survey.armor_reach, k))
    foe.foot_gap = max(0, lowest(foot_gap))
    foe.armor_gap = max(0, lowest(armor_gap))


@kernel
def _attack_on(setup: Setup, foe: Foe, survey: Survey) -> float:
    """The attack of all the counters that could move and fire at the foe last measured."""
    attack = 0
    for first in range(0, survey.own_count, LANES):
        near = bits(lanes_of(survey.own_distances, first) <= lanes_of(survey.strike_reach, first))
        while near != 0:
            k = first + first_bit(near)
            near &= near - 1
            own = survey.counters[k]
            gaps = distance_after_move(setup, own.mode, own.points, survey.own_hexes[k])
            in_range = gaps[foe.hex] <= own.range
            attack += own.attack * in_range
            own.has_shot |= in_range
    return attack


@kernel
def finish_survey(setup: Setup, game: Game, side: int, survey: Survey) -> None:
    """List the foes, describe those that are near, and share this turn's fire among them."""
    _pad_lists(survey)
    list_foes(setup, game, side, survey)
    total_pressure = 0.0
    for k in range(survey.foe_count):
        foe = survey.foes[k]
        _measure_gaps(setup, foe, survey)
        foe.is_near = min(foe.foot_gap, foe.armor_gap) <= survey.longest_range
        foe.pressure = 0.0
        if foe.is_near:
            describe_foe(setup, game, foe.unit, foe)
            foe.pressure = _attack_on(setup, foe, survey)
            total_pressure += foe.pressure
    survey.attack = survey.attack_in_reach = 0
    for k in range(survey.own_count):
        own = survey.counters[k]
        survey.attack += own.attack
        survey.attack_in_reach += own.attack if own.has_shot else 0
        survey.advance[k] = own.points if own.has_shot and not own.has_second_move else 0
    if survey.attack_in_reach > 0:
        for k in range(survey.foe_count):
            survey.foes[k].pressure *= survey.attack_in_reach / total_pressure


@kernel
def survey_side(setup: Setup, game: Game, side: int, pace: Pace, survey: Survey) -> None:
    """Survey the side that is moving, with every counter free to use the MP that it has left."""
    begin_survey(setup, survey)
    for index in range(game.sides[side].first_unit, game.sides[side].end_unit):
        if is_counter(game, index):
            read_pace(game, index, pace)
            add_counter(setup, game, game.units[index], 0 if pace.stopped else pace.points, survey)
    finish_survey(setup, game, side, survey)


@kernel
def _is_in_range(setup: Setup, survey: Survey, at: int) -> bool:
    for k in range(0, survey.own_count, LANES):
        hexes = look_up(setup.board.distance[at], survey.own_hexes, k)
        if bits(hexes <= lanes_of(survey.strike_reach, k)) != 0:
            return True
    return False


@kernel
def list_foes_in_range(setup: Setup, game: Game, side: int, survey: Survey) -> None:
    """In the fire step, list and describe only the foes that some counter may have in range."""
    begin_survey(setup, survey)
    for index in range(game.sides[side].first_unit, game.sides[side].end_unit):
        unit = game.units[index]
        if unit.leader == index and unit.hex != NOWHERE:
            farthest = longest_shot(setup, survey, unit) + setup.rules.elevation
            survey.own_hexes[survey.own_count] = unit.hex
            survey.strike_reach[survey.own_count] = farthest
            survey.own_count += 1
    _pad_lists(survey)
    list_foes(setup, game, side, survey)
    kept = 0
    for k in range(survey.foe_count):
        if _is_in_range(setup, survey, survey.foes[k].hex):
            describe_foe(setup, game, survey.foes[k].unit, survey.foes[kept])
            kept += 1
    survey.foe_count = kept


@kernel
def nearest_foe(setup: Setup, survey: Survey, at: int) -> int:
    """The hexes to the nearest listed foe, or FAR."""
    nearest = FAR
    for k in range(survey.foe_count):
        nearest = min(nearest, setup.board.distance[at][survey.foes[k].hex])
    return nearest


@kernel
def foes_in_reach(setup: Setup, game: Game, survey: Survey, at: int, may_move: bool) -> int:
    """How many armed foes have a hex in range, after a straight move if they `may_move`."""
    count = 0
    for k in range(survey.foe_count):
        foe = survey.foes[k]
        kind = setup.kinds[game.units[foe.unit].kind]
        farthest = kind.range + (kind.move if may_move else 0)
        count += kind.attack > 0 and setup.board.distance[at][foe.hex] <= farthest
    return count
