"""Set-up: zones, limits, entry zones and who moves first."""

from tests.referee.position import FoulError


def first_move(game, event):
    share = 6 // len(game.sides)
    game.require(
        game.order.index(event["first"]) == (game.die(event) - 1) // share, "wrong first side"
    )


def set_up(game, event):
    at, units = game.hex(event["hex"]), [game.unit(name) for name in event["units"]]
    for unit in units:
        game.require(unit.hex is None, "sets up twice", unit)
        game.require(at in game.sides[unit.side]["setup"], "outside its set-up zone", unit)
        game.require(not game.enemies_met(unit, at), "sets up on an enemy", unit)
        if unit.is_fighter and not unit.carrier:
            game.require(game.board.can_stand(unit.kind.mode, at), "forbidden terrain", unit)
        game.put(unit, at)
    game.require(game.room(units[0].side, at) >= 0, "overstacked", at)


def entry_chosen(game, event):
    zones = game.sides[event["owner"]]["enter"]
    if event["owner"] in game.entries or event["choice"] not in range(len(zones)):
        raise FoulError("a side picks one of its entry zones, once")
    game.entries[event["owner"]] = zones[event["choice"]]


def finish(game):
    for name, side in game.sides.items():
        force = [unit for unit in game.forces[name] if unit.category != "marker"]
        if side["enter"]:
            game.require(name in game.entries, "picked no entry zone", name)
        else:
            absent = [unit for unit in force if not unit.hex]
            game.require(not absent, "never set up", *absent)
        for limit in side["setup_limits"]:
            strength = sum(unit.firepower for unit in force if _counts(unit, limit))
            game.require(strength <= limit["attack"], "over the set-up limit", strength)
    first = game.order.index(_first_side(game))
    game.order = game.order[first:] + game.order[:first]


def _counts(unit, limit):
    """A laser is a building, and not part of the force."""
    return unit.is_fighter and unit.hex in limit["hexes"]


def _first_side(game):
    return game.log[0]["first"] if game.first == "die roll" else game.first
