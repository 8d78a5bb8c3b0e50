"""Encodes a unit type, turning its ratings into dice."""

from simcore.dirtside.scenario.schema import MODE_NAMES, PART_NAMES, DirtsideUnit, System
from simcore.dirtside.state.codes import Category, Part
from simcore.dirtside.state.setup import Arm, Kind
from simcore.jit import array

QUALITY_DICE = {"none": 4, "basic": 6, "enhanced": 8, "superior": 10}
TROOP_DICE = {"militia": 8, "line": 10, "powered": 12}


def sides_of(die: str | None) -> int:
    return int(die[1:]) if die else 0


def _encode_arm(arm: Arm, figures: DirtsideUnit | System, control: str, count: int) -> None:
    """The signature runs from d12 for size 1 down to d4 for size 5."""
    arm.count, arm.range, arm.control = count, figures.range, QUALITY_DICE[control]
    arm.power, arm.impact = sides_of(figures.power), sides_of(figures.impact)
    arm.signature, arm.armor = 14 - 2 * figures.size, sides_of(figures.armor)
    arm.support = figures.support


def _encode_arms(kind: Kind, unit: DirtsideUnit) -> None:
    gun = kind.arms[Part.GUN]
    _encode_arm(gun, unit, unit.fire_control, int(unit.power is not None))
    gun.guided = unit.guided
    if unit.category == "infantry":
        gun.armor, gun.support = TROOP_DICE[unit.troops], unit.support or unit.troops == "powered"
    for name in PART_NAMES if unit.category == "ogre" else ():
        count = 0 if name == "treads" else getattr(unit, name)
        _encode_arm(kind.arms[Part[name.upper()]], unit.parts[name], unit.fire_control, count)


def encode_kind(kind: Kind, unit: DirtsideUnit) -> None:
    kind.category, kind.mode = Category[unit.category.upper()], MODE_NAMES.index(unit.mode)
    kind.stock = unit.missions if unit.is_off_table else unit.treads
    kind.size, kind.magazine, kind.attacks = unit.size, unit.rack_missiles, unit.attacks
    kind.ecm, kind.pds = QUALITY_DICE[unit.ecm], QUALITY_DICE[unit.pds] * (unit.pds != "none")
    kind.zad, kind.stealth, kind.vp = unit.zad, unit.stealth, unit.vp
    kind.designates, kind.digs_in = unit.designates, unit.dug_in
    kind.hardened, kind.chemical = unit.hardened, unit.chemical
    array(kind.speed)[: unit.treads + 1] = list(map(unit.speed_with, range(unit.treads + 1)))
    _encode_arms(kind, unit)
