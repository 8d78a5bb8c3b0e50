"""The weapons of one attack: whether they may fire together, and what they bring to bear."""

from collections import Counter
from dataclasses import dataclass

from experiments.chances.situation import Situation
from experiments.chances.terms import ANY_OGRE, Term
from simcore.errors import InputError
from simcore.rules.odds import HALVES
from simcore.state.codes import Water, Weapon
from simcore.state.limits import GROUP

_STRONGEST = 999


@dataclass(frozen=True)
class Volley:
    text: str
    halves: int  # its strength in halves; on a building, the SP that it does
    stealth: int  # taken off the die


def _weapon(term: Term) -> Weapon:
    return term.part or Weapon.GUN


def _printed(term: Term) -> float:
    """The strength of one weapon, or of all the guns of a unit that is named whole."""
    if term.number is not None:
        return term.number
    return term.unit.attack if term.part is None else term.kind.arms[term.part].attack


def _check_armed(term: Term, situation: Situation) -> None:
    unit = term.unit
    if term.number is not None:
        if not 0 < term.number <= _STRONGEST or (HALVES * term.number) % 1:
            raise InputError(f"a strength is from 0.5 to {_STRONGEST}, in halves")
    elif unit.category == "ogre" and term.part is None:
        raise InputError(f"name the weapon that fires, as in {term.name}.secondary")
    elif unit.racks and not (unit.attack or term.part or situation.overrun):
        raise InputError(f"it has only missiles: write {term.name}.rack")
    elif term.part in (Weapon.TREADS, Weapon.ARM, Weapon.CORE):
        raise InputError("treads and arms do not fire, and nor does the core")
    elif term.part == Weapon.CRUISE:
        raise InputError("a cruise missile makes no attack on the combat table")
    elif situation.overrun and term.kind.arms[_weapon(term)].at_range_only:
        raise InputError(f"{term.name} does not fire that in an overrun")
    elif unit.laser == "pulse" and situation.overrun:
        raise InputError("a pulse laser does not fire in an overrun")
    elif unit.laser == "pulse" and unit.guns > 1 and term.part is None:
        raise InputError(f"each pulse is an attack of its own: write {term.name}.gun for one")
    elif unit.category == "marker" or not (
        _printed(term) or (situation.overrun and unit.overrun_attack)
    ):
        raise InputError(f"{term.name} has no attack")


def _check_supply(terms: list[Term]) -> None:
    """Within one attack, a unit whose weapons are named is one unit."""
    named: Counter[tuple[str, Weapon | None]] = Counter()
    for term in terms:
        if term.part is None or not term.kind.has_battery or term.unit is ANY_OGRE:
            continue
        named[term.name, term.part] += term.count
        has = term.kind.arms[term.part].count
        has = min(has, term.unit.rack_missiles) if term.part == Weapon.RACK else has
        if named[term.name, term.part] > has:
            advice = "for several Ogres, leave out the name, as in 6xsecondary"
            raise InputError(f"{term.name} can fire only {has} of those; {advice}")


def _check_pooling(terms: list[Term], at_treads: bool) -> None:
    for term in terms:
        if term.unit.stealth and any(other.name != term.name for other in terms):
            raise InputError(f"the weapons of {term.name} pool only with each other")
    count = sum(term.count for term in terms)
    if count > 1 and any(term.unit.laser == "pulse" for term in terms):
        raise InputError("a pulse cannot pool; put spaces between them, to fire in turn")
    squads = all(term.unit.category == "infantry" for term in terms) and count <= GROUP
    one_tank = all(t.part == Weapon.GUN and t.name == terms[0].name for t in terms)
    if at_treads and count > 1 and not squads and not (one_tank and terms[0].unit.guns > 1):
        cause = f"attacks on treads cannot pool, but for up to {GROUP} squads in one hex"
        raise InputError(f"{cause}; put spaces between them, to fire in turn")


def _check_harm(terms: list[Term], target: Term, situation: Situation) -> None:
    unit, sprays = target.unit, [term.part == Weapon.ANTIPERSONNEL for term in terms]
    soft = unit.category == "infantry" or (unit.category == "vehicle" and unit.defense == 0)
    if not soft and (all(sprays) if situation.spillover else any(sprays)):
        raise InputError("AP guns harm only infantry, and vehicles with a defence of 0")
    spared = [t for t in terms if t.kind.arms[_weapon(t)].spares >> target.kind.category & 1]
    if spared and (spared == terms or not situation.spillover):
        raise InputError(f"the `targets` of {spared[0].name} leave out {target.name}")
    if situation.spillover and any(term.unit.laser for term in terms):
        raise InputError("lasers cause no spillover")
    if situation.ground.screens and not situation.overrun:
        if any(term.unit.laser == "tower" for term in terms):
            raise InputError("a tower cannot hit what stands in forest, swamp, town or rubble")


def is_beside(term: Term, target: Term, situation: Situation) -> bool:
    """Under `undersea_fire` marines fire on what is submerged, from its own hex."""
    is_marine = term.number is None and term.kind.water == Water.WADES
    return situation.rules.undersea_fire and is_marine and is_submerged(target, situation)


def _under_water(term: Term) -> float:
    share = term.kind.arms[_weapon(term)].underwater
    if not share:
        cause = "only howitzers, Ogre missiles and marines' missiles reach a submerged unit"
        raise InputError(cause)
    return share * _printed(term)


def _aloft(term: Term, situation: Situation) -> float:
    """A bare number is the strength as it counts."""
    if term.number is not None:
        return HALVES * term.number
    if not (share := term.kind_under(situation.rules).arms[_weapon(term)].aloft):
        rule = f'rules.anti_air = "{situation.rules.anti_air}"'
        raise InputError(f"under {rule}, {term.name} cannot fire that at an aircraft in flight")
    return share * _printed(term)


def _in_overrun(term: Term) -> float:
    weapon, unit = _weapon(term), term.unit
    if weapon == Weapon.GUN and unit.overrun_attack:
        return HALVES * unit.overrun_attack
    is_rifles = unit.category == "infantry" and weapon == Weapon.GUN
    doubles = is_rifles or unit.category == "ogre" or weapon == Weapon.ANTIPERSONNEL
    return HALVES * _printed(term) * (1 + doubles)


def _on_building(term: Term, situation: Situation) -> float:
    attack, rules = _printed(term), situation.rules
    if not situation.overrun:
        return attack * (1 if rules.building_cover and situation.ground.shelters_buildings else 2)
    if term.part == Weapon.MISSILE:
        return 2 * attack
    if term.unit.category == "infantry":
        return rules.infantry_overrun_damage * attack
    return 4 * max(attack, term.unit.overrun_attack)


def _halves(term: Term, target: Term, situation: Situation) -> float:
    if target.unit.category == "building":
        return _on_building(term, situation)
    if situation.altitude:
        return _aloft(term, situation)
    if situation.spillover:
        return _printed(term)
    if is_submerged(target, situation):
        return HALVES * _printed(term) if is_beside(term, target, situation) else _under_water(term)
    return _in_overrun(term) if situation.overrun else HALVES * _printed(term)


def is_submerged(target: Term, situation: Situation) -> bool:
    return situation.ground.water and target.kind.water == Water.SINKS


def has_sappers(terms: list[Term], target: Term) -> bool:
    return target.unit.category == "building" and any(term.unit.engineers for term in terms)


def read_volley(text: str, terms: list[Term], target: Term, situation: Situation) -> Volley:
    """Raises `InputError` for an attack that the rules forbid."""
    for term in terms:
        _check_armed(term, situation)
    _check_supply(terms)
    _check_pooling(terms, target.part == Weapon.TREADS)
    _check_harm(terms, target, situation)
    halves = int(sum(term.count * _halves(term, target, situation) for term in terms))
    seen = situation.overrun and all(term.unit.category == "infantry" for term in terms)
    stealth = 0 if seen else target.unit.stealth
    return Volley(text, halves * (1 + has_sappers(terms, target)), stealth)
