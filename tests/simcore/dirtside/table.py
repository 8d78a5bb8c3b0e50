"""A small Dirtside table, on which a test scripts the orders and the dice.

The map is 52 hexes by 5, so along row 03 the inches between two units are twice the columns.
"""

import ctypes
import functools

from policies.catalog import find_player
from simcore.constants.limits import NOBODY
from simcore.dirtside.log.reader import LogReader
from simcore.dirtside.rule_set import DirtsideEngine
from simcore.dirtside.rules.decisions import PASS
from simcore.dirtside.rules.turn import advance, new_game
from simcore.dirtside.scenario.schema import DirtsideScenario
from simcore.dirtside.state.codes import Event, Part, Sheaf, Verb
from simcore.dirtside.state.setup import Setup
from simcore.dirtside.state.sim_state import AgentState, Game
from simcore.jit.kernels import callback_address
from simcore.loading.cases import read_scenario, resolve
from simcore.scenario.files.normalize import Normalizer
from simcore.scenario.files.patches import PatchedTables
from simcore.scenario.maps.grid_map import MapFile, build_map

SIDES = ("attacker", "defender")
TACTICAL = find_player("tactical", "dirtside")
_script = {}


def _scripted(name):
    parameters = [Setup, Game, AgentState, ctypes.c_int64]
    return callback_address(
        lambda setup, game, mind, subject: _script[name](mind, subject), parameters
    )


_ADDRESSES = {name: _scripted(name) for name in ("choose", "act", "react")}


@functools.cache
def _board(terrain, roads):
    marks = {at: symbol for symbol, hexes in terrain for at in hexes.split()}
    rows = ["".join(marks.get(f"{c:02}{r:02}", ".") for c in range(1, 53)) for r in range(1, 6)]
    return build_map(
        MapFile(name="strip", lower_columns="even", grid="\n".join(rows), roads=list(roads))
    )


def row(first, last):
    """The hexes of row 03 from one column to another."""
    way = 1 if last >= first else -1
    return " ".join(f"{column:02}03" for column in range(first, last + way, way))


def move(path):
    def fill(table, order):
        hexes = list(map(table.hex, path.split()))
        order.verb, order.count, order.path[: len(hexes)] = Verb.MOVE, len(hexes), hexes

    return fill


def fire(*shots, by=None):
    """Each is "WEAPON TARGET" or "WEAPON TARGET.PART"."""

    def fill(table, order):
        order.verb, order.count, order.unit = Verb.FIRE, len(shots), table.index(by)
        for shot, text in zip(order.shots, shots, strict=False):
            weapon, target = text.split()
            shot.weapon, (shot.target, shot.part) = Part[weapon.upper()], table.aim(target)

    return fill


def _mark(table, order, markers, at):
    """A star marks a real one."""
    words = markers.split()
    order.count, (order.target, order.part) = len(words), table.aim(at)
    order.markers[: len(words)] = [table.hex(word.strip("*")) for word in words]
    order.real = sum(1 << k for k, word in enumerate(words) if "*" in word)


def launch(sheaf, markers, at=None, weapon="missiles", counter_battery=False):
    def fill(table, order):
        order.verb, order.sheaf, order.weapon = (
            Verb.LAUNCH,
            Sheaf[sheaf.upper()],
            Part[weapon.upper()],
        )
        order.counter_battery = counter_battery
        _mark(table, order, markers, at)

    return fill


def call(marker, observer, at=None, counter_battery=False):
    def fill(table, order):
        order.verb, order.sheaf, order.observer = Verb.CALL, Sheaf.CLOSED, table.index(observer)
        order.counter_battery = counter_battery
        _mark(table, order, f"{marker}*", at)

    return fill


class Table:
    """Each side is a dict of names to "UNIT HEX", or to "UNIT" for one off the table."""

    def __init__(self, attacker, defender, terrain=None, roads=(), set=None, player=TACTICAL):
        def placed(units):
            spots = {
                n: dict(zip(("unit", "hex"), s.split(), strict=False)) for n, s in units.items()
            }
            return {"place": spots}

        sides = dict(zip(SIDES, map(placed, (attacker, defender)), strict=True))
        tables = {"ruleset": "dirtside", "name": "Test", "map": "strip", "sides": sides}
        patched = PatchedTables(
            tables | {"victory": [{"name": "any"}]}, Normalizer(DirtsideScenario)
        )
        for path, value in (set or {}).items():
            patched.set(path, value, "test")
        board = _board(tuple((terrain or {}).items()), tuple(roads))
        self.case = resolve("test", read_scenario(patched.tables), board)
        self.engine = DirtsideEngine(self.case, [player] * 2)
        self.frame, self.reader = self.engine.new_frame(), LogReader(self.case)
        self.game, self.frame.log.on = self.frame.game, True
        new_game(self.engine.setup, self.frame, 0, 0)
        self._own = [{n: getattr(m.decisions, n) for n in _ADDRESSES} for m in self.frame.minds]
        self._advance()

    def hex(self, label):
        return self.case.board.grid.find(label)

    def index(self, name):
        return NOBODY if name is None else self.reader.names.index(name)

    def aim(self, text):
        name, _, part = (text or "").partition(".")
        return self.index(name or None), Part[part.upper() or "GUN"]

    def __getitem__(self, name):
        return self.game.units[self.index(name)]

    def where(self, name):
        return self.case.board.grid.label(self[name].hex)

    def count(self, event, side="attacker"):
        return self.game.sides[SIDES.index(side)].events[Event[event.upper()]]

    def _advance(self):
        self.frame.log.count = 0
        with self.engine.refereeing(self.frame):
            advance(self.engine.setup, self.frame)
        return self.reader.go(self.frame)

    def _seat(self, side, scripted):
        for name, address in (_ADDRESSES if scripted else self._own[side]).items():
            setattr(self.frame.minds[side].decisions, name, address)

    def go(self, who, *orders, dice=(), reactions=(), enemy_thinks=False):
        """One go of a unit, or a pass by a side. It must use exactly these dice, unless None.

        `reactions` are the enemy's answers at each chance that it gets; None declines one.
        """
        is_pass, waiting = who in SIDES, {"act": list(orders), "react": list(reactions)}
        side = self.game.side = SIDES.index(who) if is_pass else self[who].side

        def answer(name, mind, subject):
            order = waiting[name].pop(0) if waiting[name] else None
            return order is not None and (order(self, mind.order) or 1)

        _script.update({name: functools.partial(answer, name) for name in waiting})
        _script["choose"] = lambda mind, subject: PASS if is_pass else self.index(who)
        self._seat(side, scripted=True)
        self._seat(1 - side, scripted=not enemy_thinks)
        forced = self.frame.dice
        forced.forced_used, forced.forced_count = 0, len(dice or ())
        forced.forced[: forced.forced_count], before = list(dice or ()), forced.stream.counter
        log = self._advance()
        if dice is not None:
            assert (forced.forced_used, forced.stream.counter) == (len(dice), before), log
        return log

    def think(self, side):
        """One go of the side's own player, with no fire in reply."""
        self.game.side, self.frame.dice.forced_count = SIDES.index(side), 0
        _script["react"] = lambda mind, subject: 0
        self._seat(self.game.side, scripted=False)
        self._seat(1 - self.game.side, scripted=True)
        return self._advance()

    def next_turn(self):
        for index in range(len(self.case.pieces)):
            self.game.units[index].activated = True
        return self.go("defender")


def only(log, name):
    return [event for event in log if event["event"] == name]


def dice_of(event):
    return {role: die["sides"] for role, die in event["dice"].items()}
