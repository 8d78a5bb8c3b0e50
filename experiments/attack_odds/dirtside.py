"""Answers `odds` under Dirtside, by having its engine roll every face of the opposed dice."""

import itertools
import math
import re
from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple

from experiments.attack_odds.query import (
    DICE_PAIR,
    DirtsideOptions,
    Query,
    bad_option,
    refuse_options,
)
from experiments.attack_odds.result import DirtsideOdds
from experiments.attack_odds.rolls import every_roll
from experiments.core.arguments.cases import whole_number
from experiments.core.results.notes import unit_notes
from simcore.constants.limits import NOBODY
from simcore.dirtside.encode.scenario import encode_kind
from simcore.dirtside.rule_set import RECONSTRUCTED
from simcore.dirtside.rules import attacks as rules
from simcore.dirtside.rules.damage import hits, resolve_attack
from simcore.dirtside.rules.turn import new_unit
from simcore.dirtside.scenario.case import DirtsideCase
from simcore.dirtside.scenario.schema import DirtsideUnit
from simcore.dirtside.scenario.units import grounds_with, resolve_units
from simcore.dirtside.state.codes import Category, Cover, Effect, Note, Part
from simcore.dirtside.state.setup import Kind, Setup
from simcore.dirtside.state.sim_state import Attack, SimState
from simcore.jit import allocate, raw
from simcore.messages.errors import InputError, blaming, unknown
from simcore.scenario.files.names import slug

Distribution = dict[int, Fraction]  # by harm: treads or systems lost, or a place in FATES

FATES = ("unharmed", "weapon jammed", "immobilized", "disabled", "destroyed")
DESTROYED = len(FATES) - 1


class DirtsideTarget:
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
        self._known: dict[tuple[object, bytes], Distribution] = {}

    def _sides_rolled(self) -> list[int]:
        log = self.frame.log
        entries = (log.entries[k] for k in range(log.count))
        return [entry.part for entry in entries if entry.note == Note.DIE]

    def _distribution(self, attack: Attack, action: Callable[[], int]) -> Distribution:
        """The chance of each number that `action` can return for this attack."""

        def from_start() -> int:
            self.frame.log.count = 0
            self.frame.attack = attack
            return action()

        key = action, raw(attack).tobytes()
        if key not in self._known:
            distribution: Distribution = defaultdict(Fraction)
            for _, value in every_roll(
                self.frame.dice, from_start, lambda k: self._sides_rolled()[k]
            ):
                distribution[value] += Fraction(1, math.prod(self._sides_rolled()))
            self._known[key] = dict(distribution)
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
        """The chance that the attack wins its roll to hit."""
        return self._distribution(attack, self._roll_to_hit).get(1, Fraction())

    def distribution_of(self, attack: Attack) -> Distribution:
        """The chance of each harm from one attack.

        The roll to hit and the roll for damage share no die, so each is counted on its own.
        """
        if attack.effect == Effect.NONE:
            return {0: Fraction(1)}
        hit = self.hit_chance(attack)
        given_a_hit = self._distribution(attack, self._roll_damage)
        distribution = {harm: hit * chance for harm, chance in given_a_hit.items()}
        return distribution | {0: distribution.get(0, Fraction()) + 1 - hit}


def in_turn(distributions: Iterable[Distribution], most: int | None) -> Distribution:
    """The distribution after several attacks.

    Losses add up to `most`. If that is None, the worst fate counts.
    """
    total: Distribution = {0: Fraction(1)}
    for distribution in distributions:
        after: Distribution = {}
        for (before, p), (harm, q) in itertools.product(total.items(), distribution.items()):
            state = max(before, harm) if most is None else min(most, before + harm)
            after[state] = after.get(state, Fraction()) + p * q
        total = after
    return {harm: chance for harm, chance in sorted(total.items()) if chance}


_COUNTED = re.compile(r"(?:([1-9][0-9]?) *[x*\u00d7] *)?(.*)")
_GUNS = {"main": Part.MAIN, "secondary": Part.SECONDARY, "ap": Part.ANTIPERSONNEL}
_PARTS = _GUNS | {"missile": Part.MISSILES, "rack": Part.RACKS, "treads": Part.TREADS}
_WARHEADS = ("open", "closed", "fusion")
_SYNONYMS = {"antipersonnel": "ap", "missiles": "missile", "racks": "rack"}


class OpposedRoll(NamedTuple):
    """One attack's dice, as a row of the result."""

    number: int
    attack: str
    times: int
    to_hit: str
    hit_chance: float
    damage: str


@dataclass(frozen=True)
class NamedUnit:
    """A unit that an attack or the target names."""

    name: str
    unit: DirtsideUnit
    kind: Kind
    word: str  # what follows the dot, as in mark-iii.main


def _dice(*sides: int) -> str:
    return " ".join(f"d{n}" for n in sides if n)


class DirtsideAttacks:
    """Parses attacks on one target, and has the rules pick their dice.

    `used` gathers the names of the options that affected some attack.
    """

    def __init__(self, case: DirtsideCase, target: str, options: DirtsideOptions) -> None:
        self.case = case
        self.options = options
        self.used = set[str]()
        self.units = resolve_units(case.scenario.units)
        self.named = list[NamedUnit]()
        self.target = self._named(target.lower().strip())
        self.part = self._part(self.target) if self.target.unit.category == "ogre" else Part.GUN
        self._resolver = DirtsideTarget(self.target.kind, self.part)

    def _named(self, text: str) -> NamedUnit:
        name, _, word = slug(text).partition(".")
        known = {unit.code.lower(): kind for kind, unit in self.units.items()}
        known |= {piece.name: piece.kind for piece in self.case.pieces if piece.name}
        if name not in self.units:
            name = known.get(name, name)
        if name not in self.units:
            raise InputError(unknown("unit", name, self.units))
        if word and self.units[name].category != "ogre":
            raise InputError(f"only an Ogre has parts, so write {name} alone")
        kind = allocate(Kind)
        encode_kind(kind, self.units[name])
        self.named.append(NamedUnit(name, self.units[name], kind, _SYNONYMS.get(word, word)))
        return self.named[-1]

    @staticmethod
    def _part(ogre: NamedUnit) -> Part:
        has = [w for w, part in _PARTS.items() if part == Part.TREADS or ogre.kind.arms[part].count]
        if ogre.word not in has:
            raise InputError(f"name a part, as in {ogre.name}.treads; it has {', '.join(has)}")
        return _PARTS[ogre.word]

    @property
    def most(self) -> int | None:
        """The treads or systems that there are to lose; None for any unit but an Ogre."""
        if self.part == Part.GUN:
            return None
        kind = self.target.kind
        return kind.stock if self.part == Part.TREADS else kind.arms[self.part].count

    def _cover(self) -> int:
        ground = grounds_with(self.case.scenario.terrain)[self.options.terrain]
        self.used |= {"terrain", "dug_in"}
        return Cover.HARD if self.options.dug_in else Cover[ground.cover.upper()]

    def _direct(self, attack: Attack, firer: NamedUnit, weapon: Part) -> None:
        arm = firer.kind.arms[weapon]
        target = self.target
        given = self.options
        inches = arm.range // 2 if given.inches is None else given.inches
        if not arm.count:
            raise InputError(f"{firer.name} has no such weapon")
        if inches > arm.range:
            raise InputError(f"its range is {arm.range} inches, not {inches}")
        self.used |= {"inches", "hit"}
        if target.unit.category == "aircraft" and weapon in (Part.MAIN, Part.SECONDARY):
            rules.aim_anti_air(attack, arm, target.kind)
        elif target.unit.is_off_table:
            raise InputError(f"it cannot fire at {target.name}, which is off the table")
        else:
            if weapon == Part.GUN:
                self.used.add("hasty")
            shift = rules.shift_for(arm, inches, given.hasty and weapon == Part.GUN)
            rules.aim_direct(attack, arm, shift, target.kind, self.part, self._cover())
        if given.hit:
            attack.control = 0

    def _area(self, attack: Attack, firer: NamedUnit) -> int:
        """Aim an area attack, and return how many rolls it makes: 0 where nothing survives."""
        target = self.target
        word = firer.word
        is_ogre = firer.unit.category == "ogre"
        if is_ogre and not (firer.unit.missiles or firer.unit.racks):
            raise InputError(f"{firer.name} has no missiles")
        if target.unit.is_off_table and (word, target.unit.category) != ("closed", "artillery"):
            raise InputError("off the table, only a battery is hit, by an Ogre's closed sheaf")
        if word == "fusion":
            self.used |= {"inches", "dug_in"}
            inches = self.options.inches or 0
            rules.aim_fusion(attack, inches, target.kind, self.part, self.options.dug_in)
            return int(inches > rules.INNER_ZONE)
        rules.aim_area(attack, firer.kind, target.kind, self.part)
        if word == "open" and self.part != Part.GUN:
            attack.effect = Effect.NONE
        if word == "open":
            return 1
        return rules.CLOSED_ATTACKS if is_ogre else firer.kind.attacks

    def _aim(self, attack: Attack, text: str) -> int:
        """Fill in the attack that the text names, and return its rolls as `_area` does."""
        target = self.target
        if dice := DICE_PAIR.fullmatch(text):
            self.used.add("hit")
            rules.aim_automatic_hit(attack, int(dice[1]), int(dice[2]), target.kind, self.part)
            return 1
        firer = self._named(text)
        if firer.unit.is_off_table or firer.word in _WARHEADS:
            return self._area(attack, firer)
        if firer.word == "ram":
            if target.unit.category == "infantry" or target.unit.is_off_table:
                raise InputError(f"{target.name} cannot be rammed")
            if self.part not in (Part.GUN, Part.TREADS):
                raise InputError("a ram on an Ogre is at its treads")
            rules.aim_automatic_hit(attack, rules.RAM_DIE, rules.RAM_DIE, target.kind, self.part)
        elif firer.unit.category == "ogre" and firer.word not in _GUNS:
            words = ", ".join([*_GUNS, *_WARHEADS, "ram"])
            raise InputError(f"name a weapon, as in {firer.name}.main: one of {words}")
        else:
            self._direct(attack, firer, _GUNS.get(firer.word, Part.GUN))
        return 1

    def parse(self, number: int, text: str) -> tuple[OpposedRoll, list[Distribution]]:
        """The row for an attack such as `3xmedium-tank` or `d8/d6`, and each firer's harm."""
        if "+" in text:
            raise InputError("Dirtside does not pool attacks: give them one by one")
        match = _COUNTED.fullmatch(text.lower().strip())
        attack = allocate(Attack)
        assert match is not None
        if (times := self._aim(attack, match[2])) == 0:
            whole = {DESTROYED if self.most is None else self.most: Fraction(1)}
            return OpposedRoll(number, text, 1, "", 1.0, "the inner zone destroys all"), [whole]
        defence = _dice(attack.signature, attack.cover, attack.pds)
        aim = f"{_dice(attack.control)} to {defence}" if attack.control else ""
        if attack.effect == Effect.NONE:
            damage = "no effect"
        else:
            damage = f"{_dice(attack.power, attack.impact)} to {_dice(attack.armor)}"
        count = int(match[1] or 1)
        distribution = self._resolver.distribution_of(attack)
        # A sheaf is aimed at one system, so it destroys no more than one.
        distribution = in_turn(
            [distribution] * times, 1 if attack.effect == Effect.SYSTEM else self.most
        )
        chance = float(self._resolver.hit_chance(attack))
        return OpposedRoll(number, text, count * times, aim, chance, damage), [distribution] * count


_MOST_ATTACKS = 300


def _check_options(options: DirtsideOptions, case: DirtsideCase) -> None:
    if options.terrain not in (known := case.board.chart.terrain):
        raise InputError(unknown("terrain", str(options.terrain), known), source="--terrain")
    if options.inches is not None:
        whole_number("--inches", options.inches, 0, 1000)


def _check_used(parser: DirtsideAttacks) -> None:
    """Refuse an option that affected none of the attacks, once they have all been read."""
    for name, usual in DirtsideOptions()._asdict().items():
        if getattr(parser.options, name) != usual and name not in parser.used:
            raise bad_option(name, "it changes none of these attacks")
    if parser.options.dug_in and parser.target.unit.category not in ("infantry", "vehicle"):
        raise InputError(f"{parser.target.name} cannot dig in", source="--dug-in")


def _read_attacks(
    parser: DirtsideAttacks, attacks: list[str]
) -> tuple[list[OpposedRoll], list[Distribution]]:
    """A row for each attack as it was written, and a distribution for each unit that fires."""
    rolls = []
    distributions = []
    for number, text in enumerate(attacks, 1):
        with blaming(text):
            roll, own = parser.parse(number, text)
        rolls.append(roll)
        distributions += own
    _check_used(parser)
    if len(distributions) > _MOST_ATTACKS:
        cause = f"give at most {_MOST_ATTACKS} attacks, not {len(distributions):,}"
        raise InputError(cause, source="odds")
    return rolls, distributions


def _notes(parser: DirtsideAttacks, rolls: list[OpposedRoll]) -> list[str]:
    notes = [RECONSTRUCTED, *(f"Changed by {option}." for option in parser.case.changes)]
    notes += unit_notes({unit.name: unit.unit for unit in parser.named})
    if parser.options.inches is None and any(roll.to_hit for roll in rolls):
        notes.append("Each shot is at half its range; --inches gives another.")
    return notes


def odds_in(case: DirtsideCase, query: Query) -> DirtsideOdds:
    """The odds under a Dirtside case's units and rules."""
    refuse_options(query.board_game, "it does not apply under the Dirtside rules")
    _check_options(query.dirtside, case)
    with blaming(f"--target {query.target}"):
        parser = DirtsideAttacks(case, query.target, query.dirtside)
    rolls, distributions = _read_attacks(parser, query.attacks)
    distribution = in_turn(distributions, parser.most)
    lost = "treads lost" if parser.part == Part.TREADS else "lost"
    mean = sum((harm * chance for harm, chance in distribution.items()), Fraction())
    return DirtsideOdds(
        fired=query.attacks,
        target=query.target,
        setting=query.dirtside._asdict(),
        lookups=rolls,
        chances={
            FATES[n] if parser.most is None else f"{n} {lost}": p for n, p in distribution.items()
        },
        means={lost: mean} if (parser.most or 0) > 1 else {},
        notes=_notes(parser, rolls),
    )
