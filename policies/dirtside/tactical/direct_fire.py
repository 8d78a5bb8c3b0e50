"""Direct fire: shares a unit's guns among its targets."""

from policies.dirtside.tactical.questions import Question, final_answer
from policies.dirtside.tactical.state import Scratch, Targets, scratch_of, weights_of
from policies.dirtside.tactical.values import best_shot
from simcore.constants.limits import NOBODY, NOWHERE
from simcore.dirtside.rules.attacks import (
    aim_anti_air,
    cover_of,
    inches_between,
    sees,
    shift_for,
    unfired,
)
from simcore.dirtside.rules.fire import may_react
from simcore.dirtside.rules.odds import expected_damage
from simcore.dirtside.state.codes import GUNS, Category, Part, Verb
from simcore.dirtside.state.setup import Arm, Setup
from simcore.dirtside.state.sim_state import AgentState, Game, Unit
from simcore.jit import kernel


@kernel
def _negation_value(game: Game, scratch: Scratch, index: int) -> float:
    """The firepower of the strikes that any shot at this observer would negate."""
    side, total = game.sides[game.units[index].side], 0.0
    for k in range(side.strike_count):
        if side.strikes[k].observer == index and not side.strikes[k].negated:
            total += scratch.firepower[game.units[side.strikes[k].source].kind][Part.GUN]
    return total


@kernel
def list_targets(
    setup: Setup, game: Game, mind: AgentState, firer: int, mover: int, hasty: bool
) -> None:
    """List the enemies that a unit sees.

    In opportunity fire the only target is the `mover`, which is otherwise NOBODY.
    """
    scratch, unit = scratch_of(mind.scratch), game.units[firer]
    targets, enemy = scratch.targets, setup.sides[1 - unit.side]
    targets.mover = mover
    targets.hasty = hasty
    first, end = (enemy.first_unit, enemy.end_unit) if mover == NOBODY else (mover, mover + 1)
    targets.count = 0
    for index in range(first, end):
        at = game.units[index].hex
        # A unit with no hex is a target only while it is the aircraft in flight.
        is_visible = index == mover if at == NOWHERE else sees(setup, unit.hex, at)
        if is_visible:
            targets.units[targets.count] = index
            targets.remaining[targets.count] = 1.0
            targets.negation[targets.count] = _negation_value(game, scratch, index)
            targets.count += 1


@kernel
def _anti_air_value(setup: Setup, game: Game, scratch: Scratch, arm: Arm, index: int) -> float:
    """The value of a shot at an aircraft. A hit turns its strike back, and may bring it down."""
    kind = game.units[index].kind
    aim_anti_air(scratch.attack, arm, setup.kinds[kind])
    scratch.part = Part.GUN
    scratch.kill = expected_damage(scratch.attack)
    return scratch.kill * (scratch.worth[index][Part.GUN] + scratch.firepower[kind][Part.GUN])


@kernel
def _rate_targets(setup: Setup, game: Game, scratch: Scratch, unit: Unit, weapon: int) -> None:
    """Set each target's `value` to one type of gun. It is negative where the gun cannot fire."""
    targets, arm = scratch.targets, setup.kinds[unit.kind].arms[weapon]
    targets.weapon = weapon
    for k in range(targets.count):
        index = targets.units[k]
        target = game.units[index]
        targets.value[k] = -1.0
        is_flying = target.hex == NOWHERE
        inches = inches_between(setup, unit.hex, game.opportunity_hex if is_flying else target.hex)
        if inches > arm.range or (is_flying and weapon != Part.MAIN and weapon != Part.SECONDARY):
            continue
        if is_flying:
            targets.value[k] = _anti_air_value(setup, game, scratch, arm, index)
        else:
            shift, cover = shift_for(arm, inches, targets.hasty), cover_of(setup, target)
            targets.value[k] = best_shot(setup, game, scratch, arm, shift, index, cover)
        targets.parts[k] = scratch.part
        targets.kill[k] = scratch.kill


@kernel
def gain_from(targets: Targets, k: int) -> float:
    """What one more shot at a listed target would gain, or 0 if the gun cannot fire at it."""
    if targets.value[k] < 0:
        return 0.0
    return targets.value[k] * targets.remaining[k] + targets.negation[k]


@kernel
def _assign_guns(setup: Setup, game: Game, mind: AgentState, index: int, is_final: bool) -> float:
    """Give one gun at a time to the target with the most still to gain, and return the sum."""
    scratch, order = scratch_of(mind.scratch), mind.order
    targets = scratch.targets
    total = 0.0
    for _ in range(unfired(game.units[index], targets.weapon)):
        pick, best = NOBODY, scratch.least_gain
        for k in range(targets.count):
            if gain_from(targets, k) > best:
                pick, best = k, gain_from(targets, k)
        if is_final:
            pick = final_answer(setup, game, mind, Question.TARGET, index, pick)
        if pick == NOBODY:
            break
        shot = order.shots[order.count]
        shot.weapon = targets.weapon
        shot.target = targets.units[pick]
        shot.part = targets.parts[pick]
        total += gain_from(targets, pick)
        targets.remaining[pick] *= 1 - targets.kill[pick]
        targets.negation[pick] = 0.0
        order.count += 1
    return total


@kernel
def order_volley(
    setup: Setup, game: Game, mind: AgentState, index: int, threshold: float, is_final: bool
) -> float:
    """Write a unit's direct fire at the listed targets, and return its value.

    A gun fires only for more than `threshold` times its firepower. A volley that is only being
    weighed is not `is_final`, and nobody is asked to overrule it.
    """
    scratch, unit = scratch_of(mind.scratch), game.units[index]
    mind.order.verb = Verb.FIRE
    mind.order.unit = index
    mind.order.count = 0
    if scratch.targets.count == 0:
        return 0.0
    total = 0.0
    for weapon in range(GUNS - 1, -1, -1):
        if unfired(unit, weapon) > 0:
            _rate_targets(setup, game, scratch, unit, weapon)
            scratch.least_gain = threshold * scratch.firepower[unit.kind][weapon]
            total += _assign_guns(setup, game, mind, index, is_final)
    return total


@kernel
def hold_threshold(game: Game, mind: AgentState, unit: Unit) -> float:
    """The share of its firepower that a shot must be worth, or else the gun waits.

    Only an Ogre can fire later, and only while the enemy has more to do in this turn.
    """
    has_later = unit.category == Category.OGRE and game.sides[1 - mind.side].ready > 0
    return weights_of(mind).hold if has_later else 0.0


@kernel
def _has_line(setup: Setup, unit: Unit, at: int) -> bool:
    """Whether a unit sees a hex, and has a gun ready that reaches it."""
    if not sees(setup, at, unit.hex):
        return False
    for gun in range(GUNS):
        reach = setup.kinds[unit.kind].arms[gun].range
        if unfired(unit, gun) > 0 and inches_between(setup, at, unit.hex) <= reach:
            return True
    return False


@kernel
def react(setup: Setup, game: Game, mind: AgentState, subject: int) -> int:
    """Order opportunity fire at a moving enemy, from the first unit with a shot worth taking."""
    w, own, at = weights_of(mind), setup.sides[mind.side], game.units[subject].hex
    for index in range(own.first_unit, own.end_unit):
        unit = game.units[index]
        if may_react(game, unit) and (at == NOWHERE or _has_line(setup, unit, at)):
            threshold = w.react if unit.category == Category.OGRE else w.ambush
            list_targets(setup, game, mind, index, subject, False)
            order_volley(setup, game, mind, index, threshold, True)
            if mind.order.count > 0:
                return 1
    return 0
