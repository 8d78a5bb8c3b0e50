"""A position set out by hand, through the real loader, for tests of the rules and the players.

    table = Table("tank:HVY@1", "a+b+c:INF@3", grid="..T..", players=SCRIPTED)
    table.begin(Step.FIRE)
    table.dice(6)
    table.attack("tank", "a")
    assert table.state("b") == "destroyed"

A unit is `name:CODE@hex`, and names joined by `+` form a group. A hex is a label such as "0203",
or a bare column number in row 01: a grid of one row is a corridor. The sides are red and blue.
"""

import contextlib
import re
from collections import Counter
from fractions import Fraction
from typing import Annotated

import pytest

from policies.bundled import HEURISTIC
from policies.catalog import find_player
from policies.orders.attacks import add_guns
from simcore.constants.codes import Status
from simcore.constants.limits import MAX_PATH, NOBODY, NOWHERE
from simcore.core.engine import Player
from simcore.core.log.narration import narrate
from simcore.jit import I32, Record, Row, allocate, array, kernel, overlay, raw, record
from simcore.loading.cases import resolve
from simcore.messages.errors import IllegalOrderError
from simcore.ogre.engine import OgreEngine
from simcore.ogre.features import OgreScenario
from simcore.ogre.log.narration import describe_event
from simcore.ogre.log.reader import LogReader
from simcore.ogre.rules.apply import apply_order
from simcore.ogre.rules.groups import regroup
from simcore.ogre.rules.movement import start_movement
from simcore.ogre.rules.new_game import new_game, reset_turn_flags
from simcore.ogre.rules.orders import begin_order
from simcore.ogre.rules.overrun import is_opponent
from simcore.ogre.rules.paths import move_fault
from simcore.ogre.rules.riding import mount
from simcore.ogre.rules.stacks import refresh_hex
from simcore.ogre.rules.turn import advance
from simcore.ogre.rules.weapons import part_count
from simcore.ogre.scenario.unit_types import bundled_units
from simcore.ogre.state.codes import Category, Disabled, Step, Verb, Weapon
from simcore.ogre.state.faults import Fault
from simcore.ogre.state.game import Game
from simcore.ogre.state.log import Note
from simcore.ogre.state.setup import Setup
from simcore.ogre.state.sim_state import AgentState, Order
from simcore.scenario.files.reading import validate
from simcore.scenario.maps.grid_map import MapFile, build_map
from simcore.scenario.maps.terrain import chart_with

OPEN_FIELD = ".........\n" * 9
PASS = None  # in a script: the player has no more orders in this step or round
_SCRIPT_LENGTH = 32


@record
class Script(Record):
    count: I32
    used: I32
    answer: I32
    orders: Annotated[Row[Order], _SCRIPT_LENGTH]


_script_of = overlay(Script)


@kernel
def _plan(setup: Setup, game: Game, mind: AgentState) -> None:
    pass


@kernel
def _answer(setup: Setup, game: Game, mind: AgentState, subject: int) -> int:
    answer = _script_of(mind.scratch).answer
    return subject if answer == NOBODY else answer


@kernel
def _pool_guns(setup: Setup, game: Game, mind: AgentState) -> bool:
    begin_order(mind.order, Verb.ATTACK, game.fight.building)
    for index in range(setup.unit_count):
        unit = game.units[index]
        if mind.order.target == NOBODY and is_opponent(game, mind.side, unit):
            mind.order.target = index
    order = mind.order
    order.part = Weapon.TREADS * (game.units[order.target].category == Category.OGRE)
    for index in range(setup.sides[mind.side].first_unit, setup.sides[mind.side].end_unit):
        add_guns(setup, game, order, index)
    return order.count > 0


@kernel
def _next_order(setup: Setup, game: Game, mind: AgentState) -> bool:
    script, order = _script_of(mind.scratch), mind.order
    if script.used == script.count:
        return game.fight.hex != NOWHERE and _pool_guns(setup, game, mind)
    source = script.orders[script.used]
    script.used += 1
    order.verb, order.count, order.target = source.verb, source.count, source.target
    order.steps, order.leaves, order.part = source.steps, source.leaves, source.part
    for k in range(MAX_PATH):
        order.path[k], order.units[k] = source.path[k], source.units[k]
        order.weapons[k] = source.weapons[k]
    return source.count > 0


# Does what `Table.script` and `Table.answer` say. With no script it stands still, gives up a
# group's first squad, and in an overrun pools its guns on the first enemy listed (on an Ogre, on
# its treads).
SCRIPTED = Player(
    "scripted",
    {"plan": _plan}
    | dict.fromkeys(["muster", "move", "fire", "overrun_fire"], _next_order)
    | dict.fromkeys(["deploy", "choose_entry", "casualty"], _answer),
)


def label(at):
    return f"{int(at):02}01" if len(str(at)) <= 2 else str(at)


def _read_units(text):
    """The `place` table of a side, and its groups."""
    kinds = {unit.code: name for name, unit in bundled_units().items()}
    place, groups = {}, []
    for word in text.split():
        names, kind, at = re.split("[:@]", word)
        groups += [names.replace("+", " ")] * ("+" in names)
        for name in names.split("+"):
            place[name] = {"unit": kinds.get(kind, kind), "hex": label(at)}
    return place, groups


class Table:
    """Starts at the first side's movement step, or before set-up if `set_up` is false.

    `board` and `sides` add keys to the map and to each side; other keywords are scenario keys,
    such as `rules` and `terrain`. `players` is a name or a `Player`, or one for each side.
    """

    def __init__(
        self,
        red="",
        blue="",
        *,
        grid=OPEN_FIELD,
        board=None,
        sides=None,
        players=HEURISTIC,
        seed=0,
        set_up=True,
        **keys,
    ):
        tables, groups = {"red": {}, "blue": {}} | (sides or {}), []
        for side, text in (("red", red), ("blue", blue)):
            place, formed = _read_units(text)
            tables[side], groups = {"place": place} | tables[side], groups + formed
        file = {"name": "test", "lower_columns": "even", "grid": grid} | (board or {})
        scenario = {"name": "test", "map": "test", "sides": tables, "victory": [{"name": "draw"}]}
        scenario = validate(OgreScenario, scenario | keys)
        chart = chart_with(scenario.terrain, scenario.rules.thick_ice)
        printed = build_map(validate(MapFile, file), chart)
        self._seat(resolve("test", scenario, printed), players, seed)
        for names in groups:
            self.group(names)
        self.frame.log.on = True
        if set_up:
            self.play()
            self.begin(Step.MOVEMENT)

    @classmethod
    def of(cls, case, players=SCRIPTED, seed=0):
        """A loaded case, before set-up."""
        table = cls.__new__(cls)
        table._seat(case, players, seed)
        table.frame.log.on = True
        return table

    def _seat(self, case, players, seed):
        self.case, tables = case, case.scenario.sides
        seats = players if isinstance(players, list | tuple) else [players] * len(tables)
        self.engine = OgreEngine(
            self.case, [find_player(seat) if isinstance(seat, str) else seat for seat in seats]
        )
        self.setup, self.frame = self.engine.setup, self.engine.new_frame()
        self.game, self.sides, self.log = self.frame.game, list(tables), []
        self.happened = []  # the log as data
        self.told = []  # the lines of the last order or step, without their heading
        self.narrator = LogReader(self.case)
        new_game(self.setup, self.frame, seed, 0)
        for side in self.sides:
            self.answer(side, 0 if tables[side].enter else NOBODY)

    # Reading the position. Bought units go by their names in the log, such as INF2.

    def index(self, name):
        return self.narrator.names.index(name)

    def unit(self, name):
        return self.game.units[self.index(name)]

    def hex(self, at):
        return self.case.board.grid.find(label(at))

    def where(self, name):
        """A label, or "off the map"."""
        return self.narrator.hex(self.unit(name).hex) or "off the map"

    def state(self, name):
        """On the map: "ok", "disabled" or "stuck". Otherwise its status, such as "destroyed"."""
        unit = self.unit(name)
        if unit.status != Status.ON_MAP:
            return Status(unit.status).name.lower()
        return "disabled" if unit.disabled != Disabled.NO else "stuck" if unit.stuck else "ok"

    def left(self, names):
        """How many of these units are on the map."""
        return sum(self.unit(name).status == Status.ON_MAP for name in names.split())

    def parts(self, name):
        """How many an Ogre has left of a part, named as in "ogre.main" or "ogre.treads"."""
        unit, part = name.split(".")
        return part_count(self.unit(unit), Weapon[part.upper()])

    def can_move(self, names, *path, leaves=False):
        order = self.order(Verb.MOVE, names, path=path, leaves=leaves)
        return move_fault(self.setup, self.game, order, self.frame.pace) == Fault.NONE

    def events(self, event, side="red"):
        return self.game.sides[self.sides.index(side)].events[event]

    # Arranging it, which takes no turn and counts no event.

    def group(self, names, pack=None):
        """Form a group under the first squad named, and perhaps hand it a pack."""
        leader = names.split()[0]
        events = array(self.game.sides[self.unit(leader).side].events)
        before = events.copy()
        regroup(self.frame, self.order(Verb.REGROUP, names))
        events[:] = before
        if pack:
            self.unit(leader).pack, self.unit(pack).carrier = self.index(pack), self.index(leader)

    def disable(self, name, cause=Disabled.BY_FIRE):
        self.unit(name).disabled, self.unit(name).recovers = cause, self.game.player_turn + 2

    def leave(self, name, **parts):
        """Leave an Ogre only so many of some parts, and start the step afresh."""
        unit = self.unit(name)
        unit.stock = parts.pop("treads", unit.stock)
        unit.armament.magazine = parts.pop("magazine", unit.armament.magazine)
        for part, left in parts.items():
            unit.armament.parts[Weapon[part.upper()]] = left
        refresh_hex(self.setup, self.game, unit.hex)
        self.begin(self.game.step)

    def load(self, names, vehicle):
        """Put units aboard, as if in an earlier turn."""
        events = array(self.game.sides[self.unit(vehicle).side].events)
        before, log, self.frame.log.on = events.copy(), self.frame.log.on, False
        mount(self.setup, self.frame, self.order(Verb.MOUNT, names, vehicle))
        events[:], self.frame.log.on = before, log
        for name in [*names.split(), vehicle]:
            reset_turn_flags(self.unit(name))

    def begin(self, step, side=None):
        """Jump to the start of a step. Only a recovery step forgets who has moved or fired."""
        self.game.step = step
        if side:
            self.game.side = self.sides.index(side)
        if step in (Step.MOVEMENT, Step.SECOND_MOVE):
            start_movement(self.setup, self.game)

    def dice(self, *rolls):
        """Force the next rolls."""
        dice = self.frame.dice
        dice.forced_count, dice.forced_used = len(rolls), 0
        array(dice.forced)[: len(rolls)] = rolls

    def script(self, side, *orders):
        """The orders that a `SCRIPTED` player gives when it is next asked, in any decision."""
        script = _script_of(self.frame.minds[self.sides.index(side)].scratch)
        script.count, script.used = len(orders), 0
        for k, order in enumerate(orders):
            script.orders[k] = allocate(Order) if order is PASS else order

    def answer(self, side, choice):
        """What a `SCRIPTED` player answers when asked for a hex, an entry or a casualty."""
        _script_of(self.frame.minds[self.sides.index(side)].scratch).answer = choice

    # Playing.

    def order(self, verb, names, target=None, path=(), leaves=False, part=0):
        """`names` are separated by spaces; one that ends in `!` fires its missile.

        `ogre.main` names one of a unit's weapons, and as a target one of an Ogre's parts.
        `ogre.main*2` names two of them.
        """
        names = re.sub(r"(\S+)\*(\d+)", lambda times: f"{times[1]} " * int(times[2]), names)
        order = allocate(Order)
        target, _, aimed_at = (target or "").partition(".")
        order.part = Weapon[aimed_at.upper()] if aimed_at else part
        order.verb, order.count, order.leaves = verb, len(names.split()), leaves
        order.target, order.steps = self.index(target) if target else NOBODY, len(path)
        for k, name in enumerate(names.split()):
            unit, _, weapon = name.replace("!", ".missile").partition(".")
            order.units[k], order.weapons[k] = self.index(unit), Weapon[weapon.upper() or "GUN"]
        array(order.path)[: len(path)] = [self.hex(at) for at in path]
        return order

    def _run(self, kernel, *args):
        self.frame.fault = Fault.NONE
        with self.engine.refereeing(self.frame):
            kernel(self.setup, self.frame, *args)
        happened = self.narrator.step(self.frame)
        self.happened += happened
        lines = [line.strip() for line in narrate(happened, describe_event)]
        self.log += lines
        self.told = lines[1:]

    def apply_order(self, order):
        """Give one order for the side whose turn it is. The seated players fight any overrun."""
        log, game = self.frame.log, self.game
        log.count, heading = 1, log.entries[0]
        heading.note, heading.unit = Note.STEP, game.side
        heading.subject, heading.amount = game.step, game.turn
        self.frame.minds[game.side].order = order
        self._run(apply_order, self.frame.minds[game.side].order)

    def do(self, verb, names, target=None, path=(), part=0):
        self.apply_order(self.order(verb, names, target, path, part=part))

    def move(self, names, *path, leaves=False):
        self.apply_order(self.order(Verb.MOVE, names, path=path, leaves=leaves))

    def attack(self, names, target):
        self.do(Verb.ATTACK, names, target)

    def work(self, names, task, target=None, path=()):
        """An engineers' task, in the fire step of this turn."""
        self.begin(Step.FIRE)
        self.do(Verb.WORK, names, target, path, part=task)

    def ram(self, name, victim, *path):
        self.do(Verb.RAM, name, victim, path)

    def reload(self, name, pack):
        self.do(Verb.RELOAD, name, pack)

    def play(self, steps=1):
        """Have the seated players play whole steps. Hazard rolls end a movement step."""
        for _ in range(steps):
            self.frame.log.count = 0
            self._run(advance)

    def play_to(self, step, side=None):
        """Play at least one step, and on until this one is next or the game is over."""
        self.play()
        while self.game.step != Step.OVER and not (
            self.game.step == step and side in (None, self.sides[self.game.side])
        ):
            self.play()
        self.begin(self.game.step)

    @contextlib.contextmanager
    def refuses(self, fault):
        with pytest.raises(IllegalOrderError) as caught:
            yield caught
        assert Fault(self.frame.fault) == fault

    def chances(self, action, outcome, depth=4):
        """The exact chance of each `outcome()` of `action()`, over every fall of the dice.

        What needs more than `depth` rolls comes under `...`. The position is left as it was.
        """
        dice, lines, found = self.frame.dice, len(self.log), Counter()
        scripts = [_script_of(mind.scratch) for mind in self.frame.minds]
        saved, used = raw(self.game).copy(), [script.used for script in scripts]
        pending, events, secrets = [()], len(self.happened), raw(self.frame.secrets).copy()
        while pending:
            rolls, drawn = pending.pop(), dice.stream.counter
            self.dice(*rolls)
            action()
            if dice.stream.counter == drawn:
                found[outcome()] += Fraction(1, 6 ** len(rolls))
            elif len(rolls) == depth:
                found[...] += Fraction(1, 6**depth)
            else:
                pending += [(*rolls, die) for die in range(1, 7)]
            raw(self.game)[:], raw(self.frame.secrets)[:] = saved, secrets
            for script, count in zip(scripts, used, strict=True):
                script.used = count
        del self.log[lines:], self.happened[events:]
        return dict(found)
