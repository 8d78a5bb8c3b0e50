"""What units and shots are worth, by their figures and never by their prices."""

from policies.dirtside.tactical.questions import Question, final_answer
from policies.dirtside.tactical.state import (
    DAMAGE_TABLES,
    Scratch,
    given_weights,
    scratch_of,
    weights_of,
)
from simcore.constants.limits import NOBODY, NOWHERE
from simcore.dirtside.rules.attacks import (
    CLOSED_ATTACKS,
    aim_area,
    aim_direct,
    has_part,
    is_disabled,
)
from simcore.dirtside.rules.ending import must_destroy
from simcore.dirtside.rules.odds import expected_damage
from simcore.dirtside.state.codes import PARTS, Category, Effect, Part
from simcore.dirtside.state.setup import Arm, Kind, Setup
from simcore.dirtside.state.sim_state import AgentState, Attack, Game, Unit
from simcore.jit import kernel
from simcore.jit.addresses import copy

_DISABLED_WORTH = 0.6  # of a sound unit's

# The target and the range against which firepower is measured.
_TREAD_SIGNATURE = 4
_TREAD_ARMOR = 6
_OGRE_DEFENCE = 10
_USUAL_RANGE = 48


@kernel
def _firepower(attack: Attack, kind: Kind, arm: Arm) -> float:
    """The treads that a weapon takes off an Ogre in a shot, at middle range in the open."""
    if arm.power == 0:
        return 0.0
    is_area = kind.category >= Category.ARTILLERY
    attack.control = 0 if is_area else arm.control
    attack.cover = 0
    attack.pds = 0
    attack.signature = _TREAD_SIGNATURE
    if arm.guided:
        attack.signature = attack.pds = _OGRE_DEFENCE
    attack.power = arm.power
    attack.impact = arm.impact
    attack.armor = _TREAD_ARMOR
    attack.effect = Effect.TREADS
    return expected_damage(attack) * (kind.attacks if is_area else 1)


@kernel
def _off_table_firepower(setup: Setup, game: Game, scratch: Scratch, side: int) -> float:
    total = 0.0
    for index in range(setup.sides[side].first_unit, setup.sides[side].end_unit):
        if game.units[index].category >= Category.ARTILLERY:
            total += scratch.firepower[game.units[index].kind][Part.GUN]
    return total


@kernel
def _set_worth(setup: Setup, game: Game, mind: AgentState, index: int) -> None:
    scratch, w = scratch_of(mind.scratch), weights_of(mind)
    unit, worth = game.units[index], scratch.worth[index]
    kind, firepower = setup.kinds[unit.kind], scratch.firepower[unit.kind]
    body, life = (w.body, w.life) if unit.side == mind.side else (w.scalp, w.prey)
    for part in range(Part.MISSILES):
        reach = 1.0 if unit.category > Category.OGRE else kind.arms[part].range / _USUAL_RANGE
        worth[part] = firepower[part] * (1 + reach) / 2 * (life if part == Part.GUN else w.guns)
    goal = w.goal if must_destroy(setup, 1 - unit.side, index) else 0.0
    worth[Part.GUN] += body + goal
    if kind.designates:
        share = w.observer if unit.side == mind.side else w.blinding
        worth[Part.GUN] += share * _off_table_firepower(setup, game, scratch, unit.side)
    worth[Part.MISSILES] = w.missile
    worth[Part.TREADS] = 1.0
    worth[Part.RACKS] = w.missile * kind.magazine / max(1, 2 * kind.arms[Part.RACKS].count)


@kernel
def plan(setup: Setup, game: Game, mind: AgentState, subject: int) -> int:
    """Work out, once for the game, each weapon's firepower and each unit's worth."""
    scratch = scratch_of(mind.scratch)
    for number in range(setup.kind_count):
        kind = setup.kinds[number]
        for part in range(PARTS):
            scratch.firepower[number][part] = _firepower(scratch.attack, kind, kind.arms[part])
    scratch.off_table_firepower = _off_table_firepower(setup, game, scratch, mind.side)
    copy(given_weights(mind.weights), scratch.weights)
    final_answer(setup, game, mind, Question.STYLE, NOBODY, NOBODY)
    for slot in range(DAMAGE_TABLES):
        scratch.damage_tables[slot].key = NOBODY
    for index in range(setup.unit_count):
        _set_worth(setup, game, mind, index)
        scratch.attackers_key[index] = 0
        scratch.stayed_for[index] = NOWHERE
    return NOBODY


@kernel
def worth_now(game: Game, scratch: Scratch, index: int, part: int) -> float:
    """What one of a unit's parts is worth as it now stands."""
    unit = game.units[index]
    if part == Part.RACKS and unit.magazine == 0:
        return 0.0
    return scratch.worth[index][part] * (_DISABLED_WORTH if is_disabled(game, unit) else 1.0)


@kernel
def whole_worth(game: Game, scratch: Scratch, index: int) -> float:
    """What a unit is worth with all its parts."""
    unit, total = game.units[index], 0.0
    if unit.category != Category.OGRE:
        return worth_now(game, scratch, index, Part.GUN)
    for part in range(Part.MAIN, Part.TREADS):
        total += unit.left[part] * worth_now(game, scratch, index, part)
    return total + unit.stock + scratch.worth[index][Part.GUN]


@kernel
def usual_part(unit: Unit) -> int:
    """The part at which fire at a unit is most often aimed."""
    if unit.category != Category.OGRE:
        return Part.GUN
    part = int(Part.TREADS)
    while part > Part.MAIN and not has_part(unit, part):
        part -= 1
    return part


@kernel
def shot_value(
    setup: Setup,
    game: Game,
    scratch: Scratch,
    arm: Arm,
    shift: int,
    index: int,
    part: int,
    cover: int,
) -> float:
    """The mean worth that one direct shot at a unit's part destroys."""
    aim_direct(scratch.attack, arm, shift, setup.kinds[game.units[index].kind], part, cover)
    return expected_damage(scratch.attack) * worth_now(game, scratch, index, part)


@kernel
def best_shot(
    setup: Setup, game: Game, scratch: Scratch, arm: Arm, shift: int, index: int, cover: int
) -> float:
    """The value of the best shot at a unit. The scratch gets its `part` and chance to `kill`."""
    unit, best = game.units[index], -1.0
    for part in range(PARTS if unit.category == Category.OGRE else 1):
        if has_part(unit, part):
            value = shot_value(setup, game, scratch, arm, shift, index, part, cover)
            if value > best:
                left = unit.stock if part == Part.TREADS else max(1, unit.left[part])
                best = value
                scratch.part = part
                scratch.kill = min(1.0, expected_damage(scratch.attack) / left)
    return best


@kernel
def _at_least_once(chance: float, times: int) -> float:
    never = 1.0
    for _ in range(times):
        never *= 1 - chance
    return 1 - never


@kernel
def area_value(
    setup: Setup, game: Game, scratch: Scratch, source: Kind, index: int, times: int
) -> float:
    """The value of so many area attacks on one unit. The scratch gets the `part` to aim at."""
    unit, best = game.units[index], -1.0
    for part in range(PARTS if unit.category == Category.OGRE else 1):
        if has_part(unit, part):
            aim_area(scratch.attack, source, setup.kinds[unit.kind], part)
            damage = expected_damage(scratch.attack)
            if part == Part.TREADS:
                damage = min(float(unit.stock), times * damage)
            else:
                damage = _at_least_once(damage, times)
            value = damage * worth_now(game, scratch, index, part)
            if value > best:
                best = value
                scratch.part = part
    return best


@kernel
def closed_attacks(source: Kind) -> int:
    """How many attacks a closed sheaf from this kind of unit makes."""
    return CLOSED_ATTACKS if source.category == Category.OGRE else source.attacks
