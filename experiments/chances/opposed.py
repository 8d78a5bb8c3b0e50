"""Exact chances for Dirtside's opposed dice, by counting every roll."""

import functools
import itertools
from collections import Counter
from collections.abc import Iterable
from fractions import Fraction

from simcore.dirtside.rules.damage import FIRER_JAMS, LAST_DISABLED, LAST_IMMOBILIZED
from simcore.dirtside.state.codes import Effect
from simcore.dirtside.state.frame import Attack

Spread = dict[int, Fraction]  # by harm: treads or systems lost, or a place in FATES

FATES = ("unharmed", "weapon jammed", "immobilized", "disabled", "destroyed")
DESTROYED = len(FATES) - 1
_TIES = {
    0: FIRER_JAMS,
    1: 10 - LAST_IMMOBILIZED,
    2: LAST_IMMOBILIZED - LAST_DISABLED,
    3: LAST_DISABLED - FIRER_JAMS,
}


def _faces(sides: int) -> range:
    return range(1, sides + 1)


def hit_chance(attack: Attack) -> Fraction:
    if attack.control == 0:
        return Fraction(1)
    against = [sides for sides in (attack.signature, attack.cover, attack.pds) if sides]
    wins = [
        functools.reduce(lambda p, n: p * Fraction(min(face - 1, n), n), against, Fraction(1))
        for face in _faces(attack.control)
    ]
    return sum(wins, Fraction()) / attack.control


def _given_a_hit(attack: Attack) -> Spread:
    """Counted in tenths, for the d10 that settles a tie."""
    tenths, counted = Counter[int](), min if attack.effect == Effect.SYSTEM else max
    dice = (attack.power, attack.impact, attack.armor)
    for power, impact, armor in itertools.product(*map(_faces, dice)):
        margin = counted(power, impact) - armor
        if margin == 0 and attack.effect == Effect.VEHICLE:
            tenths.update(_TIES)
        elif margin <= 0 or attack.effect == Effect.NONE:
            tenths[0] += 10
        else:
            harms = {Effect.TREADS: margin, Effect.SYSTEM: 1}
            tenths[harms.get(Effect(attack.effect), DESTROYED)] += 10
    return {harm: Fraction(count, tenths.total()) for harm, count in tenths.items()}


def spread_of(attack: Attack) -> Spread:
    hit = hit_chance(attack)
    spread = {harm: hit * chance for harm, chance in _given_a_hit(attack).items()}
    return spread | {0: spread.get(0, Fraction()) + 1 - hit}


def in_turn(spreads: Iterable[Spread], most: int | None) -> Spread:
    """Losses add up to `most`. With None, the worst fate counts."""
    total: Spread = {0: Fraction(1)}
    for spread in spreads:
        after: Spread = {}
        for (before, p), (harm, q) in itertools.product(total.items(), spread.items()):
            state = max(before, harm) if most is None else min(most, before + harm)
            after[state] = after.get(state, Fraction()) + p * q
        total = after
    return {harm: chance for harm, chance in sorted(total.items()) if chance}
