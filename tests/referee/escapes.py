"""Leaving the map: where and when a side may, and what each escape counts as."""

from tests.referee.units import ESCAPED, ESCAPED_EARLY


def ways_out(game, side):
    """The hexes that a side may leave by. A route can be left by either of its ends."""
    route = game.routes.get(side)
    return [route["entry"], *route["exit"]] if route else game.sides[side]["escape"]


def exits_of(game, side):
    """By name, the hexes and the first and last turn of each exit that scores."""
    far_end = game.routes[side]["exit"] if side in game.routes else []
    return {
        name: (terms["hexes"] or far_end, terms["first"], terms["last"])
        for name, terms in game.exits[side].items()
    }


def check_escape(game, side, at):
    game.require(at in ways_out(game, side), "may not escape from here", at)
    turns = game.sides[side]["escape_turns"]
    game.require(turns["first"] <= game.turn <= turns["last"], "may not escape in this turn")


def targets_of(game, side):
    """The units that a side must destroy."""
    return [game.units[goal["subject"]] for goal in game.goals[side] if goal["aim"] == "destroy"]


def leave(game, units, at):
    """Units escape from a hex; or from none, by climbing to high altitude."""
    side = units[0].side
    is_early = any(not target.gone for target in targets_of(game, side))
    fitting = [
        name
        for name, (hexes, first, last) in exits_of(game, side).items()
        if at in hexes and first <= game.turn <= last
    ]
    for unit in units:
        unit.exit = fitting[0] if fitting else None
        game.remove(unit, ESCAPED_EARLY if is_early else ESCAPED)
