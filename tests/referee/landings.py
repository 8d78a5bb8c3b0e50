"""Going ashore from a landing craft."""

from tests.referee import moving
from tests.referee.board import Step
from tests.referee.units import SENT_AWAY, mode_of


def landed(game, event):
    """The first hex of a move, at the terrain's own cost, from a craft that has not moved."""
    craft, units = game.on_map(event["craft"]), [game.unit(name) for name in event["units"]]
    at = game.hex(event["path"][0])
    game.require(craft.kind.ferries and not craft.moved, "lands from a craft that has moved", craft)
    ashore = game.board.distance(craft.hex, at) == 1 and not game.board.is_open_water(at)
    game.require(ashore and len(event["path"]) == 1, "must land on a shore next to it", at)
    for unit in units:
        if unit.is_fighter and game.require(unit.carrier is craft, "not aboard", unit):
            craft.cargo.remove(unit)
            unit.carrier = None
            game.alighted.add(unit)
            game.require(not unit.boarded, "gets off in the turn that it got on", unit)
    groups = moving.counters_of(game, units, event["start"])
    for group in groups:
        moving.check_free_to_move(game, group)
        entering = game.board.ground(at).entering.get(mode_of(group))
        if game.require(entering, "forbidden terrain", group[0], at):
            pace = moving.Pace(game, group)
            pace.take(Step(*entering), into_fight=False)
            pace.keep()
    moving.finish(game, units, groups, [at], leaves=False)


def craft_left(game, event):
    craft = game.on_map(event["unit"])
    game.require(craft.kind.ferries and not craft.cargo, "only an empty craft leaves", craft)
    game.remove(craft, SENT_AWAY)


def check_fleet(game):
    """As its side's turn ends."""
    for unit in game.forces[game.side]:
        game.require(not (unit.kind.ferries and unit.hex) or unit.cargo, "missing craft_left", unit)
