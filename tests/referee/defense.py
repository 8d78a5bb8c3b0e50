"""Defence strengths, with terrain and field works."""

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
    """Water doubles a marine's defence, but not under `undersea_fire`."""
    ground = game.board.ground(unit.hex)
    if not unit.is_squad or unit.carrier:
        return 1 if unit.altitude == "low" else ground.cover
    if unit.altitude == "roof":
        return 2
    wades = unit.kind.mode == "marine" and game.board.is_open_water(unit.hex) and not ground.frozen
    if wades and not game.rules["undersea_fire"]:
        return max(2, ground.infantry_cover)
    if ground.trench_cover and game.board.trenches[unit.hex] and _is_entrenched(game, unit):
        return ground.trench_cover
    return ground.infantry_cover


def _own_defense(game, unit):
    cover = _cover(game, unit)
    return unit.defense * cover or int(cover > 1)


def defense_of(game, unit):
    """Of a whole group, but of each squad on foot alone in an overrun."""
    members = [unit] if game.fight and not unit.is_ferried else unit.group
    if _is_exposed(game, unit):
        return sum(member.defense for member in members)
    return sum(_own_defense(game, member) for member in members) + _revetment(game, unit)


def spillover_defense(game, unit):
    """A defence of 0 counts as 1, but for a packed drone's."""
    return defense_of(game, unit) or int(unit.folded != PACKED)


def bare_defense(game, unit):
    return sum(member.defense for member in unit.group) or int(unit.folded != PACKED)


def part_defense(game, ogre, part):
    printed = ogre.kind.core_defense if part == "core" else ogre.kind.parts[part]["defense"]
    if _is_exposed(game, ogre):
        return printed
    return printed * _cover(game, ogre) + _revetment(game, ogre)


def tread_roll(game, ogre):
    return 6 if game.board.ground(ogre.hex).shelters_treads and not _is_exposed(game, ogre) else 5
