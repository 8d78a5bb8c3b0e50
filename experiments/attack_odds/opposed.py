"""Exact chances for Dirtside's opposed dice, found by having its engine roll every face."""

import itertools
import math
from collections import defaultdict
from collections.abc import Callable, Iterable
from fractions import Fraction

from experiments.attack_odds.rolls import every_roll
from simcore.constants.limits import NOBODY
from simcore.dirtside.rules.damage import hits, resolve_attack
from simcore.dirtside.rules.opening import new_unit
from simcore.dirtside.state.codes import Category, Effect, Note, Part
from simcore.dirtside.state.frame import Attack, SimState
from simcore.dirtside.state.setup import Kind, Setup
from simcore.jit import allocate, raw

Spread = dict[int, Fraction]  # by harm: treads or systems lost, or a place in FATES

FATES = ("unharmed", "weapon jammed", "immobilized", "disabled", "destroyed")
DESTROYED = len(FATES) - 1


class Target:
    """One unit in a game of its own, against which the engine resolves attacks."""

    def __init__(self, kind: Kind, part: Part) -> None:
        self.kind = kind
        self.part = part
        self.frame = allocate(SimState)
        self.frame.log.on = True
        setup = allocate(Setup)
        setup.kinds[0] = kind
        new_unit(setup, self.frame.game.units[0], setup.pieces[0])
        self._game = raw(self.frame.game)
        self._start = self._game.copy()
        self._known: dict[tuple[object, bytes], Spread] = {}

    def _sides_rolled(self) -> list[int]:
        log = self.frame.log
        entries = (log.entries[k] for k in range(log.count))
        return [entry.part for entry in entries if entry.note == Note.DIE]

    def _spread(self, attack: Attack, action: Callable[[], int]) -> Spread:
        """The chance of each number that `action` can return for this attack."""

        def afresh() -> int:
            self.frame.log.count = 0
            self.frame.attack = attack
            return action()

        key = action, raw(attack).tobytes()
        if key not in self._known:
            spread: Spread = defaultdict(Fraction)
            for _, value in every_roll(self.frame.dice, afresh, lambda k: self._sides_rolled()[k]):
                spread[value] += Fraction(1, math.prod(self._sides_rolled()))
            self._known[key] = dict(spread)
        return self._known[key]

    def _roll_to_hit(self) -> int:
        return int(hits(self.frame))

    def _roll_damage(self) -> int:
        self._game[:] = self._start
        self.frame.attack.control = 0  # it has hit
        resolve_attack(self.frame, NOBODY, Part.GUN, 0, self.part)
        unit = self.frame.game.units[0]
        if self.part == Part.TREADS:
            return self.kind.stock - unit.stock
        if unit.category == Category.OGRE:
            return self.kind.arms[self.part].count - unit.left[self.part]
        fates = (True, unit.jams[Part.GUN], unit.immobilized, unit.disabled_until, not unit.alive)
        return max(harm for harm, is_so in enumerate(fates) if is_so)

    def hit_chance(self, attack: Attack) -> Fraction:
        return self._spread(attack, self._roll_to_hit).get(1, Fraction())

    def spread_of(self, attack: Attack) -> Spread:
        """The roll to hit and the roll for damage share no die, so each is counted on its own."""
        if attack.effect == Effect.NONE:
            return {0: Fraction(1)}
        hit, given_a_hit = self.hit_chance(attack), self._spread(attack, self._roll_damage)
        spread = {harm: hit * chance for harm, chance in given_a_hit.items()}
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
