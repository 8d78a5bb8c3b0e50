"""How strong a unit or a force is, whatever it costs.

Strength is on the scale of victory points: a rifle squad is 2, a heavy tank about 6, and a
Mark III 100.
"""

from enum import auto
from typing import Annotated

import numpy as np

from simcore.constants.codes import Status
from simcore.constants.limits import MAX_KINDS, NOBODY
from simcore.jit import F64, Code, Row, kernel
from simcore.ogre.rules.detachments import detachment_of
from simcore.ogre.rules.groups import in_play, is_combat_unit, is_fighter
from simcore.ogre.rules.stacks import is_enemy
from simcore.ogre.rules.weapons import firepower, full_second_speed
from simcore.ogre.state.codes import Category
from simcore.ogre.state.game import Game, Unit
from simcore.ogre.state.kinds import Kind
from simcore.ogre.state.setup import Setup

# The strength of each kind of unit, by its `fighting_worth` or by any prices of the caller's.
KindValues = Annotated[Row[F64], MAX_KINDS]
_INFANTRY_BONUS = 2.4  # This allows for cover and overruns, and brings a rifle squad to 2.
_CRUISE_MISSILE = 72  # The formula turns this into 12.
_PER_TREAD = 1.2
_PER_ATTACK = 1.3
_LEAST_FORCE = 1.0
_IN_PLAY = (2 << Status.ON_MAP) - 1


class Branch(Code):
    """What a unit is for, judged by its figures."""

    FOOT = 0
    TANK = auto()
    HOVER = auto()  # It has a second move, or flies.
    GUN = auto()  # It shoots farther than it moves.
    FIXED = auto()


@kernel
def fighting_worth(kind: Kind) -> float:
    """A kind's strength by Henry Cobb's formula for vehicles, at one speed factor for all."""
    offence = kind.attack * (kind.range + 1.15 * (kind.move + kind.air.low))
    if kind.missile_repeats:
        offence = max(offence, kind.missile_attack * (kind.missile_range + 1.15 * kind.move))
    defence = 2 * kind.defense * (kind.range + 1.15 * (kind.second_move + kind.air.low))
    offence += kind.directs * kind.spots
    if kind.becomes != NOBODY:
        offence += _CRUISE_MISSILE
    return (offence + defence) / 6 * (_INFANTRY_BONUS if kind.category == Category.INFANTRY else 1)


@kernel
def _branch_with(kind: Kind, second_move: int) -> int:
    if kind.category == Category.INFANTRY:
        return Branch.FOOT
    if kind.air.low > 0:
        return Branch.HOVER
    if kind.move == 0 and kind.category != Category.MARKER:
        return Branch.FIXED
    if second_move > 0 and kind.category != Category.OGRE:
        return Branch.HOVER
    return Branch.GUN if kind.range > kind.move and kind.category != Category.OGRE else Branch.TANK


@kernel
def branch_of(kind: Kind) -> int:
    """A kind's `Branch`."""
    return _branch_with(kind, kind.second_move)


@kernel
def branch_in_play(setup: Setup, unit: Unit) -> int:
    """The `Branch` that a unit plays as. A GEV that may make no second move fights as a tank."""
    return _branch_with(setup.kinds[unit.kind], full_second_speed(setup, unit))


def _known_statuses(category: int, is_own: bool) -> int:
    """A bit for each `Status` in which a unit counts. A marker stands for a face-down enemy."""
    if category == Category.AIRCRAFT or is_own:
        return _IN_PLAY if category <= Category.OGRE or category == Category.AIRCRAFT else 0
    return _IN_PLAY & ~(1 << Status.HIDDEN) if category <= Category.MARKER else 0


_KNOWN = np.array(
    [[_known_statuses(category, is_own) for category in Category] for is_own in (False, True)]
)


@kernel
def is_known(side: int, unit: Unit) -> bool:
    """Whether a unit is a fighter in play that a side knows of."""
    return bool(_KNOWN[int(unit.side == side), unit.category] >> unit.status & 1)


@kernel
def ogre_strength(treads: int, attack: int) -> float:
    """The strength of an Ogre with so many treads and points of attack."""
    return _PER_TREAD * treads + _PER_ATTACK * attack


@kernel
def unit_strength(setup: Setup, values: KindValues, unit: Unit) -> float:
    """A unit's strength as it now is. A squad's missile adds 1."""
    if unit.category == Category.OGRE:
        return ogre_strength(unit.stock, firepower(setup, unit))
    return values[unit.kind] + unit.loaded


@kernel
def share_lost(setup: Setup, game: Game, side: int) -> float:
    """The share of the strength that a side has fielded that is now destroyed, from 0 to 1."""
    fielded = left = _LEAST_FORCE
    for index in range(game.sides[side].first_unit, game.sides[side].end_unit):
        unit = game.units[index]
        kind = setup.kinds[unit.kind]
        if not is_fighter(unit) or unit.status >= Status.USED_UP:
            continue
        whole = now = fighting_worth(kind)
        if unit.category == Category.OGRE:
            whole = ogre_strength(kind.treads, kind.attack)
            now = min(whole, ogre_strength(unit.stock, firepower(setup, unit)))
        fielded += whole
        left += 0.0 if unit.status >= Status.DESTROYED else now
    return 1 - left / fielded


@kernel
def has_arms(setup: Setup, game: Game, side: int) -> bool:
    """Whether a side has an armed unit in play."""
    for index in range(game.sides[side].first_unit, game.sides[side].end_unit):
        unit = game.units[index]
        is_armed = setup.kinds[unit.kind].attack > 0 or setup.kinds[unit.kind].becomes != NOBODY
        if is_armed and in_play(unit) and is_combat_unit(setup, unit):
            return True
    return False


@kernel
def _share_fielded(setup: Setup, game: Game, index: int) -> float:
    """The share of a unit that counts: none if escorted and unarmed; part in an open option."""
    unit = game.units[index]
    if setup.pieces[index].escorted and setup.kinds[unit.kind].attack == 0:
        return 0.0
    is_open = (
        detachment_of(setup, index).option != NOBODY and game.sides[unit.side].option == NOBODY
    )
    return 1 / setup.sides[unit.side].option_count if is_open else 1.0


@kernel
def force_odds(setup: Setup, game: Game, side: int, values: KindValues) -> float:
    """The strength of a side and its allies, divided by that of all its known enemies."""
    own = enemy = _LEAST_FORCE
    for other in range(setup.side_count):
        is_hostile = is_enemy(setup, side, other)
        total = enemy if is_hostile else own
        counts_all = setup.sides[other].option_count == 0 and not setup.sides[other].has_escorted
        for index in range(game.sides[other].first_unit, game.sides[other].end_unit):
            unit = game.units[index]
            if is_known(side, unit):
                share = 1.0 if counts_all else _share_fielded(setup, game, index)
                total += unit_strength(setup, values, unit) * share
        if is_hostile:
            enemy = total
        else:
            own = total
    return own / enemy
