"""Checks a target, and works out its defence where it stands."""

import dataclasses

from experiments.chances import table
from experiments.chances.situation import Situation
from experiments.chances.terms import Term
from experiments.chances.victims import (
    Building,
    Core,
    Flier,
    Group,
    Hardened,
    Pack,
    Parts,
    Treads,
    Vehicle,
    Victim,
)
from experiments.chances.volleys import is_submerged
from simcore.errors import InputError
from simcore.state.codes import Water, Weapon
from simcore.state.limits import GROUP

_STRONGEST = 999


def with_defense(term: Term) -> Term:
    """A bare number is a vehicle with that printed defence."""
    if term.number is None:
        return term
    if term.number % 1 or not 0 <= term.number <= _STRONGEST:
        raise InputError(f"a defence is a whole number from 0 to {_STRONGEST}")
    unit = term.unit.model_copy(update={"defense": int(term.number)})
    return dataclasses.replace(term, unit=unit)


def _covered(printed: int, cover: int) -> int:
    """A defence of 0 counts as 1 wherever there is cover."""
    return 1 if printed == 0 and cover > 1 else printed * cover


def _revetment(squads: list[Term], situation: Situation) -> int:
    """What field works add to the defence. They must have room for the whole target."""
    works, unit = situation.works, squads[0].unit
    if works is None:
        return 0
    if not unit.fights or (works.works == "entrenchment" and unit.category != "infantry"):
        raise InputError(f"that {works.works} does nothing for {squads[0].name}")
    size = sum(squad.unit.size if works.works == "revetment" else 1 for squad in squads)
    if size > works.holds:
        raise InputError(f"it takes room for {size}, and that {works.works} holds {works.holds}")
    return int(works.works == "revetment")


def _squad_cover(squad: Term, situation: Situation) -> int:
    ground, works = situation.ground, situation.works
    if ground.water and squad.kind.water == Water.WADES:
        return max(ground.infantry_cover, 1 if situation.rules.undersea_fire else 2)
    entrenched = works is not None and works.works == "entrenchment"
    return max(ground.infantry_cover, ground.trench_cover * entrenched)


def _squads(terms: list[Term]) -> list[Term]:
    squads = [term for term in terms for _ in range(term.count)]
    if any(term.unit.category != "infantry" or term.part is not None for term in terms):
        raise InputError("only squads form a group; any other attack has one target")
    if len(squads) > GROUP:
        raise InputError(f"a group has at most {GROUP} squads")
    return squads


def _group(terms: list[Term], situation: Situation) -> Group:
    squads = _squads(terms)
    if situation.overrun and squads[1:]:
        raise InputError("in an overrun each squad is a target of its own")
    each = tuple(_covered(s.unit.defense, _squad_cover(s, situation)) for s in squads)
    return Group(situation, len(squads), _revetment(squads, situation), squads=each)


def _ogre(term: Term, situation: Situation) -> Victim:
    if term.part is None:
        raise InputError(f"name a weapon or the treads, as in {term.name}.treads")
    if term.part == Weapon.CORE:
        if term.count > 1:
            raise InputError(f"{term.name} has only one core")
        defense = term.unit.core_defense * situation.ground.cover + _revetment([term], situation)
        return Core(situation, 1, defense, part=term.part)
    has = term.unit.treads if term.part == Weapon.TREADS else term.kind.arms[term.part].count
    if term.count > has:
        raise InputError(f"{term.name} has only {has} of those")
    bonus = _revetment([term], situation)
    if term.part == Weapon.TREADS:
        needs = table.tread_roll(situation.ground.shelters_treads)
        return Treads(situation, term.count if term.counted else has, needs, part=term.part)
    defense = term.kind.arms[term.part].defense * situation.ground.cover + bonus
    return Parts(situation, term.count, defense, part=term.part)


def _check_standing(term: Term, situation: Situation) -> None:
    unit = term.unit
    if not unit.is_counted:
        raise InputError(f"{term.name} cannot be attacked")
    if situation.ground.water and not (unit.fights and unit.mode in situation.ground.cost):
        raise InputError(f"{term.name} cannot be in water; on a bridge, use clear terrain")
    spared = unit.category in ("ogre", "building") or is_submerged(term, situation)
    if situation.spillover and spared:
        raise InputError("spillover spares Ogres, buildings and what is submerged")
    if situation.overrun and unit.category == "pack":
        raise InputError("a pack takes no part in an overrun")


def _flier(terms: list[Term], situation: Situation, disabled: bool) -> Flier:
    term, unit = terms[0], terms[0].unit
    if not unit.flies or terms[1:] or term.count > 1 or term.part is not None:
        raise InputError("--altitude is for one aircraft")
    if disabled:
        raise InputError("a disabled aircraft is on the ground")
    if situation.altitude == "nap" and not unit.fly_nap:
        raise InputError(f"{term.name} flies only at low altitude")
    cover = situation.ground.cover if situation.altitude == "nap" else 1
    return Flier(situation, 2, _covered(unit.defense, cover), ignores_d=unit.ignores_d)


def read_target(terms: list[Term], situation: Situation, disabled: bool) -> Victim:
    if situation.altitude:
        return _flier(terms, situation, disabled)
    term, unit = terms[0], terms[0].unit
    _check_standing(term, situation)
    if disabled and unit.category != "vehicle":
        raise InputError("--disabled is for vehicles alone")
    if term.part is not None and unit.category != "ogre":
        raise InputError(f"only an Ogre is attacked part by part; write {term.name}")
    if unit.category == "ogre" and not terms[1:]:
        return _ogre(term, situation)
    if unit.category == "infantry" or terms[1:] or term.count > 1:
        return _group(terms, situation)
    defense = _covered(unit.defense, situation.ground.cover) + _revetment(terms, situation)
    if unit.category == "building":
        return Building(situation, unit.sp)
    if unit.category == "pack":
        return Pack(situation, 1, defense)
    return (Hardened if unit.ignores_d else Vehicle)(situation, 2, defense, start=int(disabled))


def read_riders(terms: list[Term], carrier: Term, situation: Situation) -> Group:
    """They have their vehicle's cover."""
    if carrier.unit.seats:
        raise InputError("an aircraft's passengers share its fate, and take no roll of their own")
    if carrier.unit.ferries and (situation.overrun or terms[0].unit.category == "vehicle"):
        raise InputError("of a craft's cargo, odds covers only squads, and not in an overrun")
    squads = _squads(terms)
    if len(squads) > carrier.unit.carry:
        raise InputError(f"the target has room for {carrier.unit.carry}")
    if situation.overrun:
        raise InputError("riders get off before an overrun")
    each = tuple(_covered(squad.unit.defense, situation.ground.cover) for squad in squads)
    return Group(situation, len(squads), squads=each, noun="rider")
