"""Turns held: one for each `hold` goal in whose region a side begins its turn."""


def _regions(game, side):
    return [goal["hexes"] for goal in game.goals[side] if goal["aim"] == "hold"]


def is_holder(game, unit):
    return unit.is_fighter and any(unit.hex in hexes for hexes in _regions(game, unit.side))


def regions_held(game, side):
    return sum(
        any(unit.is_fighter and unit.hex in hexes for unit in game.forces[side])
        for hexes in _regions(game, side)
    )


def held(game, event):
    unit = game.on_map(event["unit"])
    game.require(unit.side == game.side and is_holder(game, unit), "cannot hold ground", unit)
    game.agree(event, turns=game.tallies[game.side, "turns_held"])
    game.holdings += 1


def check_holdings(game):
    """As the recovery step ends."""
    due = regions_held(game, game.side)
    game.require(game.holdings >= due, "missing held")
    game.require(game.holdings <= due, "a turn held too many")
    game.holdings = 0
