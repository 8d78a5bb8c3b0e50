"""Shares a unit's guns among its targets."""

from policies.dirtside.state import Notes, notes_of
from policies.dirtside.values import best_shot, expected_damage
from policies.dirtside.weights import weights_of
from simcore.constants.limits import NOBODY, NOWHERE
from simcore.dirtside.rules.attacks import aim_anti_air, shift_for
from simcore.dirtside.rules.fire import may_react
from simcore.dirtside.rules.units import cover_of, inches_between, sees, unfired
from simcore.dirtside.state.codes import GUNS, Category, Part, Verb
from simcore.dirtside.state.frame import AgentState
from simcore.dirtside.state.game import Game, Unit
from simcore.dirtside.state.setup import Arm, Setup
from simcore.jit import kernel


@kernel
def _bounty(game: Game, notes: Notes, index: int) -> float:
    """The punch of the strikes that any shot at this observer would negate."""
    side, total = game.sides[game.units[index].side], 0.0
    for k in range(side.strike_count):
        if side.strikes[k].observer == index and not side.strikes[k].negated:
            total += notes.punch[game.units[side.strikes[k].source].kind][Part.GUN]
    return total


@kernel
def _list_targets(setup: Setup, game: Game, notes: Notes, unit: Unit, mover: int) -> None:
    targets, enemy = notes.targets, setup.sides[1 - unit.side]
    first, end = (enemy.first_unit, enemy.end_unit) if mover == NOBODY else (mover, mover + 1)
    targets.count = 0
    for index in range(first, end):
        at = game.units[index].hex
        if index == mover if at == NOWHERE else sees(setup, unit.hex, at):
            targets.units[targets.count], targets.fresh[targets.count] = index, 1.0
            targets.bounty[targets.count] = _bounty(game, notes, index)
            targets.count += 1


@kernel
def _rate_aloft(setup: Setup, game: Game, notes: Notes, arm: Arm, index: int) -> float:
    """A hit turns its strike back, and may bring it down."""
    kind = game.units[index].kind
    aim_anti_air(notes.attack, arm, setup.kinds[kind])
    notes.part, notes.kill = Part.GUN, expected_damage(notes.attack)
    return notes.kill * (notes.worth[index][Part.GUN] + notes.punch[kind][Part.GUN])


@kernel
def _rate(setup: Setup, game: Game, notes: Notes, unit: Unit, weapon: int, hasty: bool) -> None:
    """Each target's value to one type of gun; negative where it cannot fire."""
    targets, arm = notes.targets, setup.kinds[unit.kind].arms[weapon]
    for k in range(targets.count):
        index = targets.units[k]
        target, targets.value[k] = game.units[index], -1.0
        is_aloft = target.hex == NOWHERE
        inches = inches_between(setup, unit.hex, game.opportunity_hex if is_aloft else target.hex)
        if inches > arm.range or (is_aloft and weapon != Part.MAIN and weapon != Part.SECONDARY):
            continue
        if is_aloft:
            targets.value[k] = _rate_aloft(setup, game, notes, arm, index)
        else:
            shift, cover = shift_for(arm, inches, hasty), cover_of(setup, target)
            targets.value[k] = best_shot(setup, game, notes, arm, shift, index, cover)
        targets.parts[k], targets.kill[k] = notes.part, notes.kill


@kernel
def _assign(mind: AgentState, weapon: int, guns: int, bar: float) -> float:
    """One gun at a time, to the target with the most still to gain."""
    targets, order, total = notes_of(mind.scratch).targets, mind.order, 0.0
    for _ in range(guns):
        pick, best = NOBODY, bar
        for k in range(targets.count):
            gain = targets.value[k] * targets.fresh[k] + targets.bounty[k]
            if targets.value[k] >= 0 and gain > best:
                pick, best = k, gain
        if pick == NOBODY:
            break
        shot = order.shots[order.count]
        shot.weapon, shot.target, shot.part = weapon, targets.units[pick], targets.parts[pick]
        targets.fresh[pick] *= 1 - targets.kill[pick]
        targets.bounty[pick], total = 0.0, total + best
        order.count += 1
    return total


@kernel
def order_volley(
    setup: Setup, game: Game, mind: AgentState, index: int, mover: int, hasty: bool, thrift: float
) -> float:
    """Its value, or 0 for none. A gun fires only for more than `thrift` times its punch."""
    notes, unit, total = notes_of(mind.scratch), game.units[index], 0.0
    mind.order.verb, mind.order.unit, mind.order.count = Verb.FIRE, index, 0
    _list_targets(setup, game, notes, unit, mover)
    for weapon in range(GUNS - 1 if notes.targets.count > 0 else -1, -1, -1):
        if unfired(unit, weapon) > 0:
            _rate(setup, game, notes, unit, weapon, hasty)
            bar = thrift * notes.punch[unit.kind][weapon]
            total += _assign(mind, weapon, unfired(unit, weapon), bar)
    return total


@kernel
def thrift_of(game: Game, mind: AgentState, unit: Unit) -> float:
    """Only an Ogre can fire later, and only while the enemy has more to do in this turn."""
    has_later = unit.category == Category.OGRE and game.sides[1 - mind.side].ready > 0
    return weights_of(mind.weights).hold * has_later


@kernel
def _has_line(setup: Setup, unit: Unit, at: int) -> bool:
    """Whether it sees a hex, and has a gun ready that reaches it."""
    for gun in range(GUNS if sees(setup, at, unit.hex) else 0):
        reach = setup.kinds[unit.kind].arms[gun].range
        if unfired(unit, gun) > 0 and inches_between(setup, at, unit.hex) <= reach:
            return True
    return False


@kernel
def react(setup: Setup, game: Game, mind: AgentState, subject: int) -> int:
    w, own, at = weights_of(mind.weights), setup.sides[mind.side], game.units[subject].hex
    for index in range(own.first_unit, own.end_unit):
        unit = game.units[index]
        if may_react(game, unit) and (at == NOWHERE or _has_line(setup, unit, at)):
            thrift = w.react if unit.category == Category.OGRE else w.ambush
            if order_volley(setup, game, mind, index, subject, False, thrift) > 0:
                return 1
    return 0
