"""Defence strengths, with terrain and field works."""

from tests.referee.charts import COVER, INFANTRY_COVER, TOWNS, TRENCH_COVER
from tests.referee.units import PACKED


def _is_exposed(game, unit):
    """Those who overrun have no cover."""
    return game.fight is not None and unit.side == game.side


def _neighbours(game, unit):
    """Its side's units in its hex, in the scenario's order, which decides who gets shelter."""
    return [other for other in game.forces[unit.side] if other.hex == unit.hex]


def _is_entrenched(game, squad):
    places = game.board.trenches[squad.hex]
    on_foot = (u for u in _neighbours(game, squad) if u.is_squad and not u.carrier)
    return squad in list(on_foot)[:places]


def _revetment(game, unit):
    room = game.board.revetments[unit.hex]
    for other in _neighbours(game, unit) if room else ():
        size = sum(member.kind.size for member in other.group)
        if other.is_fighter and other.is_counter and size <= room:
            if unit in other.group:
                return 1
            room -= size
    return 0


def _cover(game, unit):
    terrain = game.board.terrain[unit.hex]
    if not unit.is_squad or unit.carrier:
        return COVER.get(terrain, 1)
    if unit.kind.mode == "marine" and game.board.is_open_water(unit.hex):
        return 2
    if terrain in TRENCH_COVER and game.board.trenches[unit.hex] and _is_entrenched(game, unit):
        return TRENCH_COVER[terrain]
    return INFANTRY_COVER.get(terrain, 1)


def _own_defense(game, unit):
    cover = _cover(game, unit)
    return unit.defense * cover or int(cover > 1)


def defense_of(game, unit):
    """Of a whole group, but of each squad alone in an overrun."""
    if _is_exposed(game, unit):
        return unit.defense
    members = [unit] if game.fight else unit.group
    return sum(_own_defense(game, member) for member in members) + _revetment(game, unit)


def spillover_defense(game, unit):
    """A defence of 0 counts as 1, but for a packed drone's."""
    return defense_of(game, unit) or int(unit.folded != PACKED)


def part_defense(game, ogre, part):
    printed = ogre.kind.core_defense if part == "core" else ogre.kind.parts[part]["defense"]
    if _is_exposed(game, ogre):
        return printed
    return printed * _cover(game, ogre) + _revetment(game, ogre)


def tread_roll(game, ogre):
    return 6 if game.board.terrain[ogre.hex] in TOWNS and not _is_exposed(game, ogre) else 5
