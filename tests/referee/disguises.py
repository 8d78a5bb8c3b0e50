"""When a disguised building or Ogre is identified."""


def _is_watched(game, unit):
    """From within its distance; in its own hex, by marines or by any enemy that meets it."""
    reach = unit.part.disguise["within"]
    for other in game.units.values() if reach else game.stacks[unit.hex]:
        if other.hex and other.is_fighter and other.team != unit.team:
            if reach and game.board.distance(other.hex, unit.hex) <= reach:
                return True
            if other.hex == unit.hex and (other.kind.mode == "marine" or game.meets(other, unit)):
                return True
    return False


def _is_in_view(game, unit):
    ashore = unit.part.disguise["ashore"] and not game.is_submerged(unit)
    return unit.given_away or ashore or _is_watched(game, unit)


def look(game):
    """In each hex of a move."""
    for unit in game.disguised:
        unit.given_away = bool(unit.hex and _is_in_view(game, unit))


def identified(game, event):
    """A try at a missile is logged after the identification that it causes."""
    unit = game.units[event["unit"]]
    game.agree(event, kind=unit.kind.name)
    if not game.require(unit in game.disguised, "is not disguised", unit):
        return
    game.disguised.remove(unit)
    fires = game.upcoming().get("unit") == unit.name and game.upcoming()["event"] == "interception"
    cause = fires or unit.gone or (unit.is_ogre and not unit.speed) or _is_in_view(game, unit)
    game.require(cause, "identified without cause", unit)


def check_identified(game):
    """As a recovery or movement step ends."""
    for unit in game.disguised:
        game.require(not (unit.hex and _is_in_view(game, unit)), "missing identified", unit)
