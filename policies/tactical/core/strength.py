"""How strong a unit or a force is, whatever it costs."""

import numpy as np

from policies.tactical.core.blackboard import notes_of
from policies.tactical.core.weights import Branch
from simcore.constants.codes import Status
from simcore.constants.limits import NOBODY
from simcore.jit import kernel
from simcore.ogre.rules.detachments import detachment_of
from simcore.ogre.rules.groups import in_play, is_combat_unit
from simcore.ogre.rules.ogres import firepower
from simcore.ogre.rules.stacks import is_enemy
from simcore.ogre.state.codes import Category
from simcore.ogre.state.game import Game, Unit
from simcore.ogre.state.setup import Kind, Setup
from simcore.ogre.state.sim_state import AgentState

_INFANTRY_BONUS = 2.4  # for its cover and its overruns; it brings a rifle squad to 2
_CRUISE_MISSILE = 72  # in the terms of the formula; it comes to 12
_PER_TREAD, _PER_ATTACK = 1.2, 1.3  # these bring a Mark III to 100
_LEAST_FORCE = 1.0
_IN_PLAY = (2 << Status.ON_MAP) - 1


@kernel
def fighting_worth(kind: Kind) -> float:
    """Henry Cobb's formula for vehicles, at one speed factor for all."""
    offence = kind.attack * (kind.range + 1.15 * (kind.move + kind.air.low))
    defence = 2 * kind.defense * (kind.range + 1.15 * (kind.second_move + kind.air.low))
    offence += kind.directs * kind.spots
    offence += _CRUISE_MISSILE * (kind.becomes != NOBODY)
    return (offence + defence) / 6 * (_INFANTRY_BONUS if kind.category == Category.INFANTRY else 1)


@kernel
def branch_of(kind: Kind) -> int:
    if kind.category == Category.INFANTRY:
        return Branch.FOOT
    if kind.air.low > 0:
        return Branch.HOVER
    if kind.move == 0 and kind.category != Category.MARKER:
        return Branch.FIXED
    if kind.second_move > 0:
        return Branch.HOVER
    return Branch.GUN if kind.range > kind.move and kind.category != Category.OGRE else Branch.TANK


def _fates(category: int, is_own: bool) -> int:
    """A bit for each `Status` in which a unit counts. A marker stands for a face-down enemy."""
    if category == Category.AIRCRAFT or is_own:
        return _IN_PLAY * (category <= Category.OGRE or category == Category.AIRCRAFT)
    return (_IN_PLAY & ~(1 << Status.HIDDEN)) * (category <= Category.MARKER)


_KNOWN = np.array([[_fates(category, is_own) for category in Category] for is_own in (False, True)])


@kernel
def is_known(mind: AgentState, unit: Unit) -> bool:
    """A fighter that the side may reckon with."""
    return bool(_KNOWN[int(unit.side == mind.side), unit.category] >> unit.status & 1)


@kernel
def ogre_strength(treads: int, attack: int) -> float:
    return _PER_TREAD * treads + _PER_ATTACK * attack


@kernel
def strength_of(setup: Setup, mind: AgentState, unit: Unit) -> float:
    if unit.category == Category.OGRE:
        return ogre_strength(unit.stock, firepower(setup, unit))
    return notes_of(mind).worth[unit.kind] + unit.loaded


@kernel
def has_arms(setup: Setup, game: Game, side: int) -> bool:
    for index in range(game.sides[side].first_unit, game.sides[side].end_unit):
        unit = game.units[index]
        is_armed = setup.kinds[unit.kind].attack > 0 or setup.kinds[unit.kind].becomes != NOBODY
        if is_armed and in_play(unit) and is_combat_unit(setup, unit):
            return True
    return False


@kernel
def _share_fielded(setup: Setup, game: Game, index: int) -> float:
    """Escorted units count only for their guns, and options that are still open equally."""
    unit = game.units[index]
    if setup.pieces[index].escorted and setup.kinds[unit.kind].attack == 0:
        return 0.0
    is_open = (
        detachment_of(setup, index).option != NOBODY and game.sides[unit.side].option == NOBODY
    )
    return 1 / setup.sides[unit.side].option_count if is_open else 1.0


@kernel
def force_odds(setup: Setup, game: Game, mind: AgentState) -> float:
    """The strength of the side and its allies over that of all its enemies."""
    own, enemy = _LEAST_FORCE, _LEAST_FORCE
    for side in range(setup.side_count):
        is_hostile = is_enemy(setup, mind.side, side)
        total, is_plain = (
            enemy if is_hostile else own,
            setup.sides[side].option_count == 0 and not setup.sides[side].has_escorted,
        )
        for index in range(game.sides[side].first_unit, game.sides[side].end_unit):
            unit = game.units[index]
            if is_known(mind, unit):
                share = 1.0 if is_plain else _share_fielded(setup, game, index)
                total += strength_of(setup, mind, unit) * share
        own, enemy = (own, total) if is_hostile else (total, enemy)
    return own / enemy
