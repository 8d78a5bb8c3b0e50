"""Looks over the enemy: who they are, and who can be hit this turn."""

from policies.features.travel import distance_after_move
from policies.tactical.core.appraising import appraise
from policies.tactical.core.blackboard import STAYS, notes_of
from policies.tactical.core.sketches import Foe
from policies.tactical.core.targets import size_up
from simcore.constants.limits import NOWHERE
from simcore.jit import kernel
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
from simcore.ogre.rules.ogres import longest_range
from simcore.ogre.rules.stacks import is_enemy
from simcore.ogre.state.codes import Category
from simcore.ogre.state.game import Game, Unit
from simcore.ogre.state.setup import Setup
from simcore.ogre.state.sim_state import AgentState


@kernel
def farthest_shot(setup: Setup, mind: AgentState, unit: Unit) -> int:
    """For a counter. Any group may have a squad with a missile or a longer gun."""
    if unit.category == Category.INFANTRY:
        return notes_of(mind).squad_range
    kind = setup.kinds[unit.kind]
    return longest_range(setup, unit) if kind.is_multi_weapon else kind.range


@kernel
def list_foes(setup: Setup, game: Game, mind: AgentState) -> None:
    """Who and where they are, but not yet what they are worth."""
    notes = notes_of(mind)
    notes.foe_count = 0
    for seat in range(1, setup.side_count):
        side = (mind.side + seat) % setup.side_count  # so that ties favour no place in the file
        if is_enemy(setup, mind.side, side):
            for index in range(game.sides[side].first_unit, game.sides[side].end_unit):
                foe = notes.foes[notes.foe_count]
                foe.unit, foe.hex = index, game.units[index].hex
                notes.foe_count += is_target(game, index)


@kernel
def close_ranks(mind: AgentState) -> None:
    """Once the side's counters are listed, pad the lists."""
    notes, count = notes_of(mind), notes_of(mind).own_count
    pad(notes.own_hexes, count, notes.own_hexes[0])
    pad(notes.foot_reach, count, STAYS)
    pad(notes.armor_reach, count, STAYS)
    pad(notes.strike_reach, count, STAYS)


@kernel
def measure(setup: Setup, mind: AgentState, foe: Foe) -> None:
    """Note how far a foe is from the side's counters, and from all that they can reach."""
    notes, distance = notes_of(mind), setup.board.distance[foe.hex]
    foot_gap = armor_gap = filled(0 if notes.enters else FAR)
    for k in range(0, notes.own_count, LANES):
        hexes = look_up(distance, notes.own_hexes, k)
        put_lanes(notes.own_distances, k, hexes)
        foot_gap = smaller(foot_gap, hexes - lanes_of(notes.foot_reach, k))
        armor_gap = smaller(armor_gap, hexes - lanes_of(notes.armor_reach, k))
    foe.foot_gap, foe.armor_gap = max(0, lowest(foot_gap)), max(0, lowest(armor_gap))


@kernel
def note_distances(setup: Setup, mind: AgentState, foe: Foe) -> None:
    """As `measure` left them, for a foe that it has already seen."""
    notes = notes_of(mind)
    for k in range(0, notes.own_count, LANES):
        put_lanes(
            notes.own_distances, k, look_up(setup.board.distance[foe.hex], notes.own_hexes, k)
        )


@kernel
def list_targets(setup: Setup, game: Game, mind: AgentState) -> None:
    """In the fire step, list and size up only the foes that may be in range."""
    notes, kept = notes_of(mind), 0
    notes.own_count, notes.enters = 0, False
    for index in range(game.sides[mind.side].first_unit, game.sides[mind.side].end_unit):
        unit = game.units[index]
        if unit.leader == index and unit.hex != NOWHERE:
            notes.own_hexes[notes.own_count], notes.foot_reach[notes.own_count] = unit.hex, STAYS
            notes.armor_reach[notes.own_count] = (
                farthest_shot(setup, mind, unit) + setup.rules.elevation
            )
            notes.own_count += 1
    close_ranks(mind)
    list_foes(setup, game, mind)
    for k in range(notes.foe_count):
        measure(setup, mind, notes.foes[k])
        if notes.foes[k].armor_gap == 0:
            size_up(setup, game, mind, notes.foes[k].unit, notes.foes[kept])
            kept += 1
    notes.foe_count = kept


@kernel
def survey_all(setup: Setup, game: Game, mind: AgentState) -> None:
    """For a decision that the step's plan does not cover."""
    appraise(setup, game, mind)
    list_foes(setup, game, mind)


@kernel
def _take_pressure(setup: Setup, mind: AgentState, foe: Foe) -> float:
    """The attack of all the counters that could move and fire at the foe last measured."""
    notes, pressure = notes_of(mind), 0
    for first in range(0, notes.own_count, LANES):
        near = bits(lanes_of(notes.own_distances, first) <= lanes_of(notes.strike_reach, first))
        while near != 0:
            k, near = first + first_bit(near), near & (near - 1)
            striker = notes.strikers[k]
            short = distance_after_move(setup, striker.mode, striker.points, notes.own_hexes[k])
            bears = short[foe.hex] <= striker.range
            pressure, striker.has_shot = pressure + striker.attack * bears, striker.has_shot | bears
    return pressure


@kernel
def survey_strike(setup: Setup, game: Game, mind: AgentState) -> float:
    """Size up the foes that may be shot at, and share this turn's fire among them. Returns it."""
    notes, pressures, strike, whole = notes_of(mind), 0.0, 0, 0
    for k in range(notes.foe_count):
        foe = notes.foes[k]
        measure(setup, mind, foe)
        foe.is_near, foe.pressure = min(foe.foot_gap, foe.armor_gap) <= notes.longest_range, 0.0
        if foe.is_near:
            size_up(setup, game, mind, foe.unit, foe)
            foe.pressure = _take_pressure(setup, mind, foe)
            pressures += foe.pressure
    for k in range(notes.own_count):
        striker = notes.strikers[k]
        strike, whole = strike + striker.attack * striker.has_shot, whole + striker.attack
        notes.lunge[k] = striker.points * (striker.has_shot and not striker.withdraws)
    for k in range(notes.foe_count if strike > 0 else 0):
        notes.foes[k].pressure *= strike / pressures
    notes.outlook.together = 2 * strike / whole - 1 if strike > 0 else 0.0
    return strike
