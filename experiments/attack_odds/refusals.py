"""Words the cause of a shot that the engine has refused. Nothing here decides what is legal."""

from experiments.attack_odds.terms import Term
from experiments.attack_odds.victims import Victim
from simcore.constants.limits import GROUP
from simcore.ogre.rules.water import is_submerged
from simcore.ogre.state.codes import Category, Weapon
from simcore.ogre.state.faults import REASONS, Fault


def _cannot_fire(term: Term, target: Victim) -> str:
    position, arm = target.position, term.kind.arms[term.part or Weapon.GUN]
    if position.setting.overrun and (arm.attack or term.unit.overrun_attack):
        if arm.at_range_only:
            return f"{term.name} does not fire that in an overrun"
        if position.armory.chart.terrain[position.terrain].water:
            return f"{term.name} cannot fire that from {position.terrain}"
    if arm.attack:
        has = min(arm.count, term.unit.rack_missiles) if term.part == Weapon.RACK else arm.count
        advice = "for several Ogres, leave out the name, as in 6xsecondary"
        return f"{term.name} can fire only {has} of those; {advice}"
    if term.unit.racks:
        return f"it has only missiles: write {term.name}.rack"
    return f"{term.name} has no attack"


def _cannot_harm(term: Term, target: Victim) -> str:
    position = target.position
    unit = position.game.units[target.units[0]]
    if term.kind.arms[term.part or Weapon.GUN].cannot_hit >> unit.category & 1:
        return f"the `targets` of {term.name} leave out {position.name_of(target.units[0])}"
    if unit.category == Category.AIRCRAFT:
        rule = f'rules.anti_air = "{position.armory.rules.anti_air}"'
        return f"under {rule}, {term.name} cannot fire that at an aircraft in flight"
    if term.part == Weapon.ANTIPERSONNEL:
        return "AP guns harm only infantry, and vehicles with a defence of 0"
    if is_submerged(position.setup, position.game, unit):
        return "only howitzers, Ogre missiles and marines' missiles reach a submerged unit"
    return REASONS[Fault.CANNOT_HARM]


def _cannot_pool(first: Term, term: Term, target: Victim) -> str:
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


def cause_of(fault: Fault, fired: list[Term], target: Victim) -> str:
    """`fired` has a term for each weapon of the attack, up to the one that was refused."""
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
