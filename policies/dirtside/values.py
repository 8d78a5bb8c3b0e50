"""What units and shots are worth, by their figures and never by their prices."""

import numpy as np

from policies.dirtside.state import CHARTS, Notes, notes_of
from policies.dirtside.weights import weights_of
from simcore.constants.limits import NOBODY, NOWHERE
from simcore.dirtside.rules.attacks import CLOSED_ATTACKS, aim_area, aim_direct
from simcore.dirtside.rules.ending import must_destroy
from simcore.dirtside.rules.units import has_part, is_disabled
from simcore.dirtside.state.codes import PARTS, Category, Effect, Part
from simcore.dirtside.state.frame import AgentState, Attack
from simcore.dirtside.state.game import Game, Unit
from simcore.dirtside.state.setup import Arm, Kind, Setup
from simcore.jit import kernel

_FACES, _SIDES = np.arange(13), 2 * np.arange(7)[:, None]
_AT_MOST = np.where(_SIDES > 0, (_FACES / np.maximum(_SIDES, 1)).clip(max=1), 1.0)
_SHOWS = np.diff(_AT_MOST, prepend=0)
_BELOW = _AT_MOST - _SHOWS

_HIT = np.einsum("af,bf,cf,df->abcd", _SHOWS, _BELOW, _BELOW, _BELOW).round(9)
_HIT[0] = 1
_HIGHER_OVER = 1 - _AT_MOST[:, None] * _AT_MOST
_EITHER = np.einsum("pif,af->pia", _HIGHER_OVER, _SHOWS)
_TIE = np.einsum("pif,af->pia", -np.diff(_HIGHER_OVER, prepend=1), _SHOWS)
_TIE_WORTH = 0.4  # of a kill
_HARM = np.zeros((len(Effect), 7, 7, 7))
_HARM[Effect.KILL], _HARM[Effect.VEHICLE] = _EITHER, _EITHER + _TIE_WORTH * _TIE
_HARM[Effect.SYSTEM] = np.einsum("pf,if,af->pia", 1 - _AT_MOST, 1 - _AT_MOST, _SHOWS)
_HARM[Effect.TREADS] = np.einsum("pif,af->pia", _HIGHER_OVER, _AT_MOST)
_HARM = _HARM.round(9)  # so that no machine's order of adding shows in a game


@kernel
def expected_damage(attack: Attack) -> float:
    """The treads that it takes on average, or else its chance of a kill."""
    hit = _HIT[attack.control >> 1, attack.signature >> 1, attack.cover >> 1, attack.pds >> 1]
    harm = _HARM[attack.effect, attack.power >> 1, attack.impact >> 1, attack.armor >> 1]
    return float(hit * harm)


_TREAD_SIGNATURE, _TREAD_ARMOR, _OGRE_DEFENCE = 4, 6, 10
_USUAL_RANGE = 48


@kernel
def _punch(attack: Attack, kind: Kind, arm: Arm) -> float:
    if arm.power == 0:
        return 0.0
    is_area = kind.category >= Category.ARTILLERY
    attack.control, attack.cover, attack.pds = arm.control * (not is_area), 0, 0
    attack.signature = _TREAD_SIGNATURE
    if arm.guided:
        attack.signature = attack.pds = _OGRE_DEFENCE
    attack.power, attack.impact = arm.power, arm.impact
    attack.armor, attack.effect = _TREAD_ARMOR, Effect.TREADS
    return expected_damage(attack) * (kind.attacks if is_area else 1)


@kernel
def _support(setup: Setup, game: Game, notes: Notes, side: int) -> float:
    total = 0.0
    for index in range(setup.sides[side].first_unit, setup.sides[side].end_unit):
        if game.units[index].category >= Category.ARTILLERY:
            total += notes.punch[game.units[index].kind][Part.GUN]
    return total


@kernel
def _appraise(setup: Setup, game: Game, mind: AgentState, index: int) -> None:
    notes, w = notes_of(mind.scratch), weights_of(mind.weights)
    unit, worth = game.units[index], notes.worth[index]
    kind, punch = setup.kinds[unit.kind], notes.punch[unit.kind]
    body, life = (w.body, w.life) if unit.side == mind.side else (w.scalp, w.prey)
    for part in range(Part.MISSILES):
        reach = 1.0 if unit.category > Category.OGRE else kind.arms[part].range / _USUAL_RANGE
        worth[part] = punch[part] * (1 + reach) / 2 * (life if part == Part.GUN else w.guns)
    worth[Part.GUN] += body + w.goal * must_destroy(setup, 1 - unit.side, index)
    if kind.designates:
        share = w.observer if unit.side == mind.side else w.blinding
        worth[Part.GUN] += share * _support(setup, game, notes, unit.side)
    worth[Part.MISSILES], worth[Part.TREADS] = w.missile, 1.0
    worth[Part.RACKS] = w.missile * kind.magazine / max(1, 2 * kind.arms[Part.RACKS].count)


@kernel
def plan(setup: Setup, game: Game, mind: AgentState, subject: int) -> int:
    notes = notes_of(mind.scratch)
    for number in range(setup.kind_count):
        kind = setup.kinds[number]
        for part in range(PARTS):
            notes.punch[number][part] = _punch(notes.attack, kind, kind.arms[part])
    notes.support = _support(setup, game, notes, mind.side)
    for slot in range(CHARTS):
        notes.charts[slot].key = NOBODY
    for index in range(setup.unit_count):
        _appraise(setup, game, mind, index)
        notes.counted[index], notes.settled[index] = 0, NOWHERE
    return NOBODY


@kernel
def worth_now(game: Game, notes: Notes, index: int, part: int) -> float:
    unit = game.units[index]
    if part == Part.RACKS and unit.magazine == 0:
        return 0.0
    return notes.worth[index][part] * (0.6 if is_disabled(game, unit) else 1.0)


@kernel
def whole_worth(game: Game, notes: Notes, index: int) -> float:
    unit, total = game.units[index], 0.0
    if unit.category != Category.OGRE:
        return worth_now(game, notes, index, Part.GUN)
    for part in range(Part.MAIN, Part.TREADS):
        total += unit.left[part] * worth_now(game, notes, index, part)
    return total + unit.stock + notes.worth[index][Part.GUN]


@kernel
def usual_part(unit: Unit) -> int:
    """What fire at a unit is most often aimed at."""
    if unit.category != Category.OGRE:
        return Part.GUN
    part = int(Part.TREADS)
    while part > Part.MAIN and not has_part(unit, part):
        part -= 1
    return part


@kernel
def shot_value(
    setup: Setup, game: Game, notes: Notes, arm: Arm, shift: int, index: int, part: int, cover: int
) -> float:
    aim_direct(notes.attack, arm, shift, setup.kinds[game.units[index].kind], part, cover)
    return expected_damage(notes.attack) * worth_now(game, notes, index, part)


@kernel
def best_shot(
    setup: Setup, game: Game, notes: Notes, arm: Arm, shift: int, index: int, cover: int
) -> float:
    """It leaves the `part` to aim at in the notes, and the chance that this `kill`s it."""
    unit, best = game.units[index], -1.0
    for part in range(PARTS if unit.category == Category.OGRE else 1):
        if has_part(unit, part):
            value = shot_value(setup, game, notes, arm, shift, index, part, cover)
            if value > best:
                left = unit.stock if part == Part.TREADS else max(1, unit.left[part])
                best, notes.part = value, part
                notes.kill = min(1.0, expected_damage(notes.attack) / left)
    return best


@kernel
def _at_least_once(chance: float, times: int) -> float:
    never = 1.0
    for _ in range(times):
        never *= 1 - chance
    return 1 - never


@kernel
def area_value(
    setup: Setup, game: Game, notes: Notes, source: Kind, index: int, times: int
) -> float:
    """Of so many attacks on one unit. It leaves the `part` to aim at in the notes."""
    unit, best = game.units[index], -1.0
    for part in range(PARTS if unit.category == Category.OGRE else 1):
        if has_part(unit, part):
            aim_area(notes.attack, source, setup.kinds[unit.kind], part)
            harm = expected_damage(notes.attack)
            if part == Part.TREADS:
                harm = min(float(unit.stock), times * harm)
            else:
                harm = _at_least_once(harm, times)
            if harm * worth_now(game, notes, index, part) > best:
                best, notes.part = harm * worth_now(game, notes, index, part), part
    return best


@kernel
def closed_attacks(source: Kind) -> int:
    return CLOSED_ATTACKS if source.category == Category.OGRE else source.attacks
