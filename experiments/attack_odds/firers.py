"""Sets out the units of each attack, and has the engine check its order and count its strength."""

import dataclasses
import math
from collections import Counter, defaultdict
from dataclasses import dataclass

from experiments.attack_odds.parser import ANY_OGRE, HIGHEST_NUMBER, Term
from experiments.attack_odds.position import (
    FIRING_HEX,
    FIRING_SIDE,
    TARGET_HEX,
    Position,
    Shot,
    new_order,
    order_for,
)
from experiments.attack_odds.targets import Building, Target
from simcore.constants.limits import GROUP, NOBODY
from simcore.messages.errors import InputError
from simcore.ogre.rules.fire import fire_weapons, list_spillover_targets, spillover_halves
from simcore.ogre.rules.odds import HALVES
from simcore.ogre.rules.overrun import defends_overrun
from simcore.ogre.rules.shots import may_pool, range_fault, shot_fault, weapon_fault
from simcore.ogre.rules.water import is_submerged
from simcore.ogre.state.codes import WEAPONS, Category, Role, Verb, Water, Weapon
from simcore.ogre.state.faults import REASONS, Fault
from simcore.ogre.state.sim_state import Order


def _cannot_fire(term: Term, target: Target) -> str:
    position = target.position
    arm = term.kind.arms[term.part or Weapon.GUN]
    if position.options.overrun and (arm.attack or term.unit.overrun_attack):
        if arm.at_range_only:
            return f"{term.name} does not fire that in an overrun"
        if position.context.chart.terrain[position.terrain].water:
            return f"{term.name} cannot fire that from {position.terrain}"
    if arm.attack:
        has = min(arm.count, term.unit.rack_missiles) if term.part == Weapon.RACK else arm.count
        advice = "for several Ogres, leave out the name, as in 6xsecondary"
        return f"{term.name} can fire only {has} of those; {advice}"
    if term.unit.racks:
        return f"it has only missiles: write {term.name}.rack"
    return f"{term.name} has no attack"


def _cannot_harm(term: Term, target: Target) -> str:
    position = target.position
    unit = position.game.units[target.units[0]]
    if term.kind.arms[term.part or Weapon.GUN].cannot_hit >> unit.category & 1:
        return f"the `targets` of {term.name} leave out {position.name_of(target.units[0])}"
    if unit.category == Category.AIRCRAFT:
        rule = f'rules.anti_air = "{position.context.rules.anti_air}"'
        return f"under {rule}, {term.name} cannot fire that at an aircraft in flight"
    if term.part == Weapon.ANTIPERSONNEL:
        return "AP guns harm only infantry, and vehicles with a defence of 0"
    if is_submerged(position.setup, position.game, unit):
        return "only howitzers, Ogre missiles and marines' missiles reach a submerged unit"
    return REASONS[Fault.CANNOT_HARM]


def _cannot_pool(first: Term, term: Term, target: Target) -> str:
    in_turn = "put spaces between them, to fire in turn"
    if term.unit.laser == "pulse" and term.unit.guns > 1 and term.part is None:
        return f"each pulse is an attack of its own: write {term.name}.gun for one"
    if "pulse" in (first.unit.laser, term.unit.laser):
        return f"a pulse cannot pool; {in_turn}"
    if target.part == Weapon.TREADS:
        return f"attacks on treads cannot pool, but for up to {GROUP} squads in one hex; {in_turn}"
    for stealthy in (first, term):
        if stealthy.unit.stealth:
            return f"the weapons of {stealthy.name} pool only with each other"
    return REASONS[Fault.CANNOT_POOL]


def _refusal_cause(fault: Fault, fired: list[Term], target: Target) -> str:
    """The words for a shot that the engine has refused. Nothing here decides what is legal.

    `fired` has a term for each weapon of the attack, up to the one that was refused.
    """
    term = fired[-1]
    if fault == Fault.CANNOT_FIRE:
        return _cannot_fire(term, target)
    if fault == Fault.CANNOT_HARM:
        return _cannot_harm(term, target)
    if fault == Fault.CANNOT_POOL:
        return _cannot_pool(fired[0], term, target)
    if fault == Fault.NO_SIGHT and term.unit.laser == "tower":
        return f"a tower cannot hit what stands in {target.position.terrain}"
    return REASONS[fault]


@dataclass(frozen=True)
class Attack:
    """One legal attack."""

    text: str
    order: Order
    strength: int  # in halves; on a building, the SP that it does


def _as_unit(term: Term) -> Term:
    """The term as a firer. A bare number is a gun of strength 1, which aircraft take in full."""
    if term.number is None:
        return term
    if not 0 < term.number <= HIGHEST_NUMBER or (HALVES * term.number) % 1:
        raise InputError(f"a strength is from 0.5 to {HIGHEST_NUMBER}, in halves")
    gun = term.unit.model_copy(update={"attack": 1, "anti_air": "fighter"})
    return dataclasses.replace(term, name="a bare strength", unit=gun)


def _check_weapon_named(term: Term) -> None:
    if not term.unit.is_counted:
        raise InputError(f"{term.name} has no attack")
    if term.unit.category == "ogre" and term.part is None:
        raise InputError(f"name the weapon that fires, as in {term.name}.secondary")
    if term.part == Weapon.CRUISE:
        raise InputError("a cruise missile makes no attack on the combat table")
    if term.part is not None and term.part >= WEAPONS:
        raise InputError("treads and arms do not fire, and nor does the core")


class Firers:
    """The firing side. Each attack is made by fresh weapons, so attacks share its units."""

    def __init__(self, target: Target) -> None:
        self.target = target
        self.position: Position = target.position
        self._units: dict[str, list[int]] = defaultdict(list)

    def _join_overrun(self, index: int) -> None:
        position = self.position
        target = self.target.units[0]
        setup = position.setup
        game = position.game
        position.check_terrain(index)
        position.place(index, TARGET_HEX)
        # Either may have entered the hex, so each must be one that the other would fight.
        pairs = [(target, index)]
        if not isinstance(self.target, Building):
            pairs.append((index, target))
        game.units[target].role = Role.NONE
        for mover, other in pairs:
            if not defends_overrun(setup, game, order_for(Verb.MOVE, [mover]), game.units[other]):
                names = position.name_of(other), position.name_of(mover)
                raise InputError("{} takes no part in an overrun with {} here".format(*names))
        game.units[index].role = Role.ATTACKING
        game.units[target].role = Role.DEFENDING

    def _add(self, term: Term) -> int:
        position = self.position
        index = position.add(term, FIRING_SIDE)
        target = position.game.units[self.target.units[0]]
        is_undersea_marine = position.context.rules.undersea_fire and term.kind.water == Water.WADES
        if position.options.overrun:
            self._join_overrun(index)
        elif is_undersea_marine and is_submerged(position.setup, position.game, target):
            position.place(index, TARGET_HEX)
            position.notes.append("The marines are taken to be in the target's hex.")
        else:
            position.place(index, FIRING_HEX)
        return index

    def _shots(self, terms: list[Term]) -> list[tuple[Shot, Term]]:
        """Every weapon that the terms name. The guns of a named battery are all on one unit."""
        taken = Counter[str]()
        batteries: dict[str, int] = {}

        def another(term: Term) -> int:
            units = self._units[term.name]
            if taken[term.name] == len(units):
                units.append(self._add(term))
            taken[term.name] += 1
            return units[taken[term.name] - 1]

        shots: list[tuple[Shot, Term]] = []
        for term in terms:
            kind = term.kind
            weapon = term.part or Weapon.GUN
            if term.part is None or not kind.is_multi_weapon:
                guns = max(1, kind.arms[weapon].count)
                firers = [another(term) for _ in range(term.count)]
                units = [unit for unit in firers for _ in range(guns)]
            else:
                if term.unit is ANY_OGRE or term.name not in batteries:
                    batteries[term.name] = another(term)
                units = [batteries[term.name]] * term.count
            shots += [((unit, weapon), term) for unit in units]
        return shots

    def _fault(self, order: Order, shot: int) -> int:
        setup = self.position.setup
        game = self.position.game
        if not self.position.options.spillover:
            return shot_fault(setup, game, order, shot)
        # What it is aimed at is not given, so only the checks that hold for any target are made.
        unit = order.units[shot]
        weapon = order.weapons[shot]
        if shot > 0 and not may_pool(setup, game, order.units[0], unit, False):
            return Fault.CANNOT_POOL
        fault = weapon_fault(setup, game, order, shot)
        return fault or range_fault(setup, game, game.units[unit], weapon, TARGET_HEX)

    def _order(self, shots: list[Shot]) -> Order:
        target = NOBODY if self.position.options.spillover else self.target.units[0]
        return new_order(Verb.ATTACK, shots, target, self.target.part)

    def _strength(self, shots: list[Shot]) -> int:
        """The strength that the engine counts for these weapons, which are left unfired."""
        position = self.position
        order = self._order(shots)
        if position.options.spillover:
            return spillover_halves(position.setup, position.game, order)
        before = position.snapshot()
        strength = fire_weapons(position.setup, position.frame, order)
        position.restore(before)
        return strength

    def _check_spillover(self, order: Order) -> None:
        setup = self.position.setup
        frame = self.position.frame
        if spillover_halves(setup, frame.game, order) == 0:
            raise InputError("lasers cause no spillover")
        caught = [frame.scratch_list[k] for k in range(list_spillover_targets(setup, frame, order))]
        if self.target.units[0] not in caught:
            raise InputError(
                "spillover spares Ogres, buildings, aircraft in flight, what is submerged, "
                "and what none of the weapons can harm"
            )

    def attack(self, text: str, terms: list[Term]) -> Attack:
        """The attack that the terms make. Raises `InputError` if the engine refuses it."""
        for term in terms:
            _check_weapon_named(term)
        named = self._shots([_as_unit(term) for term in terms])
        shots = [shot for shot, _ in named]
        order = self._order(shots)
        for place in range(len(shots)):
            if fault := self._fault(order, place):
                fired = [term for _, term in named[: place + 1]]
                raise InputError(_refusal_cause(Fault(fault), fired, self.target))
        if self.position.options.spillover:
            self._check_spillover(order)
        strength = self._strength(shots)
        numbers = [(shot, term.number) for shot, term in named if term.number is not None]
        if numbers:
            # No unit has half a point of attack, so ask what one more point would add.
            point = self._strength([*shots, numbers[0][0]]) - strength
            strength += math.floor(point * sum(number - 1 for _, number in numbers))
        return Attack(text, order, strength)
