"""The moves that `Setup` holds ready, against the search that they stand in for."""

import pytest

from policies.features.travel import distance_after_move
from simcore.constants.limits import MAX_MOVE_TABLES
from simcore.jit import allocate, array
from simcore.ogre.rules.groups import is_counter
from simcore.ogre.rules.movement import start_movement
from simcore.ogre.rules.new_game import new_game
from simcore.ogre.rules.reach import clear_reach, find_reach, trace_path
from simcore.ogre.rules.turn import advance
from simcore.ogre.state.board import ORDERS, Reach
from simcore.ogre.state.codes import Step
from simcore.ogre.state.sim_state import Order
from tests.cases import CLASH, engine
from tests.table import Table


def ways(setup, game, counter, search_order):
    reach = allocate(Reach)
    clear_reach(setup, reach)
    reach.order = search_order
    find_reach(setup, game, counter, reach)
    order, found = allocate(Order), []
    for k in range(1, reach.count):
        trace_path(reach, reach.hexes[k], order)
        found.append((reach.left[k], order.path[: order.steps]))
    return found


@pytest.mark.parametrize("name", ["skirmish", "mark-iii-attack", CLASH])
def test_a_remembered_move_is_the_one_that_a_search_finds(name):
    played = engine(name, "tactical")
    setup, frame, compared = played.setup, played.new_frame(), 0
    game = frame.game
    new_game(setup, frame, 0, 0)
    while game.step != Step.OVER and game.turn < 8:
        if game.step in (Step.MOVEMENT, Step.SECOND_MOVE) and start_movement(setup, game):
            side = setup.sides[game.side]
            for counter in range(side.first_unit, side.end_unit):
                if is_counter(game, counter) and game.units[counter].hex >= 0:
                    remembered = ways(setup, game, counter, counter % ORDERS)
                    game.ground.changes = 1  # the map is the same, but it must now be searched
                    assert ways(setup, game, counter, counter % ORDERS) == remembered
                    game.ground.changes, compared = 0, compared + bool(remembered)
        advance(setup, frame)
    assert compared > 50


def shortfall(table, name):
    unit = table.unit(name)
    kind = table.setup.kinds[unit.kind]
    short = distance_after_move(table.setup, kind.mode, kind.move, unit.hex)
    return array(short)[: table.setup.board.hexes].tolist()


def test_a_move_falls_shorter_for_what_is_in_its_way():
    assert shortfall(Table("t:HVY@1", "x:SP@7", grid="......."), "t") == [0, 0, 0, 0, 1, 2, 3]
    assert shortfall(Table("t:HVY@1", "x:SP@7", grid="..O...."), "t") == [0, 0, 1, 2, 3, 4, 5]
    assert shortfall(Table("t:HWZ@1", "x:SP@7", grid="......."), "t") == [0, 1, 2, 3, 4, 5, 6]


def test_a_hazard_roll_is_not_counted_on():
    assert shortfall(Table("g:GEV@1", "x:SP@5", grid="..s.."), "g") == [0, 0, 1, 2, 3]


def test_more_speeds_than_there_is_room_for_still_play():
    bases = [(base, move) for base in ("gev", "heavy-tank") for move in range(1, 19)]
    units = {f"{base}-{move}": {"based_on": base, "move": move} for base, move in bases}
    assert len(units) > MAX_MOVE_TABLES
    red = {"enter": "west edge", "force": dict.fromkeys(units, 1)}
    table = Table("", "x:HVY@0909", sides={"red": red}, units=units)
    table.play_to(Step.OVER)
    assert table.state("x") == "destroyed"
