"""A side's `may_not`: its words, and the bans that a case gives nothing to act on."""

from collections.abc import Sequence

from simcore.ogre.scenario.case import OgreCase
from simcore.ogre.scenario.facts import kinds_of
from simcore.ogre.scenario.unit_types import UnitType
from simcore.scenario.schema import BanName
from simcore.scenario.sides import Side

_DEEDS = {"ram": "ram", "overrun": "start an overrun", "second-move": "make a second move"}


def ban_words(bans: Sequence[BanName]) -> str:
    """One or more bans as a phrase, such as "may not ram or start an overrun"."""
    *others, last = (_DEEDS[ban] for ban in bans)
    return f"may not {', '.join(others)} or {last}" if others else f"may not {last}"


def _can_ram(unit: UnitType, victim: UnitType, is_ramming: bool) -> bool:
    """Whether one type could ever ram another, under the ramming rules or else in an overrun."""
    is_heavy = unit.dice_on_ogre > 0
    by_category = {
        "building": unit.dice_on_building > 0,
        "ogre": is_heavy or unit.ram_treads > 0,
        "vehicle": (is_heavy or unit.rams_vehicles) and (is_ramming or unit.category == "ogre"),
        "infantry": is_heavy and is_ramming,
    }
    return unit.move > 0 and by_category.get(victim.category, False)


def _types_of(case: OgreCase, sides: Sequence[Side]) -> list[UnitType]:
    """The types that some sides have, or can come to have."""
    names = [piece.kind for side in sides for piece in side.pieces]
    names += [name for side in sides for name in kinds_of(side, case.units, case.scenario.rules)]
    return [case.units[name] for name in dict.fromkeys(names)]


def idle_bans(case: OgreCase, side: Side, tried: Sequence[UnitType]) -> list[BanName]:
    """A side's bans that forbid nothing it could do. A study may add `tried` to any side."""
    bans, teams = case.scenario.sides[side.name].may_not, case.scenario.teams
    if not bans:
        return []
    enemies = [other for other in case.sides if teams[other.name] != teams[side.name]]
    own = [*_types_of(case, [side]), *tried]
    victims = [*_types_of(case, enemies), *tried]
    is_ramming = case.scenario.rules.close_combat == "ram"
    can_arrive = any(unit.move for unit in own) or any(p.is_brought for p in side.detachments)
    matters = {
        "ram": any(_can_ram(unit, victim, is_ramming) for unit in own for victim in victims),
        "overrun": can_arrive and not is_ramming,
        "second-move": any(unit.second_move for unit in own),
    }
    return [ban for ban in bans if not matters[ban]]
