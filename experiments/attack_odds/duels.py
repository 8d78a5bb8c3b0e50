"""Reads attacks under Dirtside, and has the rules pick their dice."""

import re
from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple

from experiments.attack_odds.opposed import DESTROYED, Spread, Target, in_turn
from experiments.attack_odds.question import DICE, DuelSetting
from simcore.dirtside.encode.scenario import encode_kind
from simcore.dirtside.rules import attacks as rules
from simcore.dirtside.scenario.case import DirtsideCase
from simcore.dirtside.scenario.schema import DirtsideUnit
from simcore.dirtside.scenario.terrain import grounds_with
from simcore.dirtside.scenario.units import resolve_units
from simcore.dirtside.state.codes import Cover, Effect, Part
from simcore.dirtside.state.frame import Attack
from simcore.dirtside.state.setup import Kind
from simcore.jit import allocate
from simcore.messages.errors import InputError, unknown
from simcore.scenario.files.names import slug

_COUNTED = re.compile(r"(?:([1-9][0-9]?) *[x*\u00d7] *)?(.*)")
_GUNS = {"main": Part.MAIN, "secondary": Part.SECONDARY, "ap": Part.ANTIPERSONNEL}
_PARTS = _GUNS | {"missile": Part.MISSILES, "rack": Part.RACKS, "treads": Part.TREADS}
_WARHEADS = ("open", "closed", "fusion")
_SYNONYMS = {"antipersonnel": "ap", "missiles": "missile", "racks": "rack"}


class Contest(NamedTuple):
    """One attack, as it is read out."""

    number: int
    attack: str
    times: int
    to_hit: str
    hit_chance: float
    damage: str


@dataclass(frozen=True)
class Named:
    name: str
    unit: DirtsideUnit
    kind: Kind
    word: str  # after the dot


def _dice(*sides: int) -> str:
    return " ".join(f"d{n}" for n in sides if n)


class Duel:
    """Attacks on one target. `used` gathers the parts of the setting that had a say."""

    def __init__(self, case: DirtsideCase, target: str, setting: DuelSetting) -> None:
        self.case, self.setting, self.used = case, setting, set[str]()
        self.units, self.named = resolve_units(case.scenario.units), list[Named]()
        self.target = self._named(target.lower().strip())
        self.part = self._part(self.target) if self.target.unit.category == "ogre" else Part.GUN
        self.victim = Target(self.target.kind, self.part)

    def _named(self, text: str) -> Named:
        name, _, word = slug(text).partition(".")
        known = {unit.code.lower(): kind for kind, unit in self.units.items()}
        known |= {piece.name: piece.kind for piece in self.case.pieces if piece.name}
        if (name := name if name in self.units else known.get(name, name)) not in self.units:
            raise InputError(unknown("unit", name, self.units))
        if word and self.units[name].category != "ogre":
            raise InputError(f"only an Ogre has parts, so write {name} alone")
        encode_kind(kind := allocate(Kind), self.units[name])
        self.named.append(Named(name, self.units[name], kind, _SYNONYMS.get(word, word)))
        return self.named[-1]

    @staticmethod
    def _part(ogre: Named) -> Part:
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
        ground = grounds_with(self.case.scenario.terrain)[self.setting.terrain]
        self.used |= {"terrain", "dug_in"}
        return Cover.HARD if self.setting.dug_in else Cover[ground.cover.upper()]

    def _direct(self, attack: Attack, firer: Named, weapon: Part) -> None:
        arm, target, given = firer.kind.arms[weapon], self.target, self.setting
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
            self.used |= {"hasty"} if weapon == Part.GUN else set()
            shift = rules.shift_for(arm, inches, given.hasty and weapon == Part.GUN)
            rules.aim_direct(attack, arm, shift, target.kind, self.part, self._cover())
        attack.control *= not given.hit

    def _area(self, attack: Attack, firer: Named) -> int:
        """Gives the number of attacks, or 0 where nothing survives."""
        target, word, is_ogre = self.target, firer.word, firer.unit.category == "ogre"
        if is_ogre and not (firer.unit.missiles or firer.unit.racks):
            raise InputError(f"{firer.name} has no missiles")
        if target.unit.is_off_table and (word, target.unit.category) != ("closed", "artillery"):
            raise InputError("off the table, only a battery is hit, by an Ogre's closed sheaf")
        if word == "fusion":
            self.used |= {"inches", "dug_in"}
            inches = self.setting.inches or 0
            rules.aim_fusion(attack, inches, target.kind, self.part, self.setting.dug_in)
            return int(inches > rules.INNER_ZONE)
        rules.aim_area(attack, firer.kind, target.kind, self.part)
        if word == "open" and self.part != Part.GUN:
            attack.effect = Effect.NONE
        return 1 if word == "open" else rules.CLOSED_ATTACKS if is_ogre else firer.kind.attacks

    def _aim(self, attack: Attack, text: str) -> int:
        target = self.target
        if dice := DICE.fullmatch(text):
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

    def contest(self, number: int, text: str) -> tuple[Contest, list[Spread]]:
        """An attack such as `3xmedium-tank`, `mark-iii.main` or `d8/d6`, and what each does."""
        if "+" in text:
            raise InputError("Dirtside does not pool attacks: give them one by one")
        match, attack = _COUNTED.fullmatch(text.lower().strip()), allocate(Attack)
        assert match is not None
        if (times := self._aim(attack, match[2])) == 0:
            whole = {DESTROYED if self.most is None else self.most: Fraction(1)}
            return Contest(number, text, 1, "", 1.0, "the inner zone destroys all"), [whole]
        defence = _dice(attack.signature, attack.cover, attack.pds)
        aim = f"{_dice(attack.control)} to {defence}" * bool(attack.control)
        damage = f"{_dice(attack.power, attack.impact)} to {_dice(attack.armor)}"
        damage = "no effect" if attack.effect == Effect.NONE else damage
        count, spread = int(match[1] or 1), self.victim.spread_of(attack)
        # A sheaf is aimed at one system, so it destroys no more than one.
        spread = in_turn([spread] * times, 1 if attack.effect == Effect.SYSTEM else self.most)
        chance = float(self.victim.hit_chance(attack))
        return Contest(number, text, count * times, aim, chance, damage), [spread] * count
