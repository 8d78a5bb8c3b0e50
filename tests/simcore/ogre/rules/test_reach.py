"""The fast search for where a counter can go, against trying every path on the referee."""

import random

import pytest

from simcore.constants.limits import NOWHERE
from simcore.jit import allocate
from simcore.ogre.rules.paths import move_fault
from simcore.ogre.rules.reach import (
    can_leave_from,
    clear_reach,
    find_reach,
    points_left_at,
    trace_path,
)
from simcore.ogre.state.board import BY_BONUS, MAY_DISABLE, MAY_STICK, STOPPED, Reach
from simcore.ogre.state.codes import Step, StepRule, Verb
from simcore.ogre.state.faults import Fault
from simcore.scenario.maps.hexes import HexGrid
from tests.table import SCRIPTED, Table

SIZE = 6
UNITS = {
    "lorry": {"category": "vehicle", "mode": "wheeled", "defense": 0, "move": 4},
    "decoy": {"based_on": "infantry", "attack": 0},
}
GRID = HexGrid(tuple((c, r) for c in range(1, SIZE + 1) for r in range(1, SIZE + 1)), 0)


def around(at):
    return [other for other in GRID.neighbours(at) if other is not None]


def random_table(rng, kind, enters):
    """A crowded map. The mover `u` starts in the open, or off the map."""
    hexes = range(len(GRID.cells))
    symbols = rng.choices(rng.choice(["....Tfsrb~~O", "~~~~~.b"]), k=len(hexes))
    start, *others = rng.sample(hexes[1:], 5)
    for at in (0, start, *others):
        symbols[at] = "~" if kind == "gev" and symbols[at] == "~" else "."

    def route(at):
        line = [at]
        while len(line) < 8:
            ahead = [to for to in around(line[-1]) if symbols[to] != "O" and to not in line]
            if not ahead:
                break
            line.append(rng.choice(ahead))
        return [" ".join(map(GRID.label, line))] * (len(line) > 1)

    def hexsides(count, shores=False):
        sides = [(a, b) for a in hexes for b in around(a) if a < b]
        sides = [
            (a, b) for a, b in sides if not shores or (symbols[a] + symbols[b]).count("~") == 1
        ]
        chosen = rng.sample(sides, min(count, len(sides)))
        return [f"{GRID.label(a)}-{GRID.label(b)}" for a, b in chosen]

    board = {
        "roads": route(start) + route(0),
        "rails": route(rng.choice([start, 0])),
        "streams": hexsides(12),
        "ridges": hexsides(5),
        "ramps": hexsides(4, shores=True),
    }
    enemies = zip("wxyz", ["INF", "decoy", "SP", "PACK"], others, strict=True)
    side = {"enter": "west edge + north edge", "force": {kind: 1}} if enters else {}
    return Table(
        "" if enters else f"u:{kind}@{GRID.label(start)}",
        " ".join(f"{name}:{code}@{GRID.label(at)}" for name, code, at in enemies),
        grid="\n".join("".join(symbols[row::SIZE]) for row in range(SIZE)),
        board=board,
        sides={"red": side | {"escape": "any edge"}},
        units=UNITS,
        players=SCRIPTED,
    )


def merit(pace):
    if pace.hazard:
        return MAY_STICK if pace.hazard & StepRule.STICKS else MAY_DISABLE
    return STOPPED if pace.stopped else BY_BONUS if pace.points < 0 else pace.points


def is_legal(table, order, leaves=False):
    order.leaves = leaves
    return move_fault(table.setup, table.game, order, table.frame.pace) == Fault.NONE


def try_every_path(table, order):
    """The best way of arriving in each hex, and the hexes that the mover can leave the map by."""
    start, best, exits = table.game.units[0].hex, {}, set()
    order.steps = 0
    if is_legal(table, order, leaves=True):
        exits.add(start)

    def extend(path):
        here = path[-1] if path else start
        for there in range(len(GRID.cells)) if here == NOWHERE else around(here):
            if there == start or there in path:
                continue
            order.path[len(path)], order.steps = there, len(path) + 1
            if is_legal(table, order):
                best[there] = max(best.get(there, MAY_STICK), merit(table.frame.pace))
                if is_legal(table, order, leaves=True):
                    exits.add(there)
                extend([*path, there])

    extend([])
    return best, exits


def compare(table, reach, order):
    setup, game = table.setup, table.game
    best, exits = try_every_path(table, order)
    find_reach(setup, game, 0, reach)
    found = [reach.hexes[k] for k in range(reach.count)]
    assert len(found) == len(set(found))
    assert {at: points_left_at(reach, at) for at in found if at != game.units[0].hex} == best
    assert {at for at in found if can_leave_from(setup, game, 0, reach, at)} == exits
    for at, expected in best.items():
        trace_path(reach, at, order)
        assert is_legal(table, order)
        assert (order.path[order.steps - 1], merit(table.frame.pace)) == (at, expected)
    return best


@pytest.mark.parametrize("enters", [False, True], ids=["on the map", "entering"])
@pytest.mark.parametrize(
    "kind", ["infantry", "gev", "light-tank", "heavy-tank", "mobile-howitzer", "lorry"]
)
def test_the_flood_finds_every_legal_move_and_the_best_path_to_it(kind, enters):
    rng, reach, reached = random.Random(f"{kind} {enters}"), allocate(Reach), 0
    for _ in range(40):
        table = random_table(rng, kind, enters)
        order = table.order(Verb.MOVE, table.narrator.names[0])
        clear_reach(table.setup, reach)
        for step in (Step.MOVEMENT, Step.SECOND_MOVE):
            table.begin(step)
            # Move it a short way at a time, to search again with part of its move spent.
            while best := compare(table, reach, order):
                reached += len(best)
                free = sorted(at for at in best if not table.game.held[at])
                if not free:
                    break
                trace_path(reach, max(rng.choices(free, k=3), key=best.get), order)
                order.leaves = False
                table.apply_order(order)
    assert reached > 40
