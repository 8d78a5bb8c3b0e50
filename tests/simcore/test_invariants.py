"""After every step of every game, the position must be a possible one."""

import functools
import itertools
import math
import re
from collections import Counter, defaultdict
from pathlib import Path

import numpy as np
import pytest

from simcore.constants.codes import Ending, Status
from simcore.constants.limits import NOBODY, NOWHERE
from simcore.core.engine import ResultBuffer
from simcore.jit import CHECKED, allocate, array, raw
from simcore.ogre.rules.new_game import new_game
from simcore.ogre.rules.turn import advance, judge, play_games
from simcore.ogre.state.codes import Altitude, Category, Disabled, Role, Step, Weapon
from simcore.ogre.state.events import Event
from simcore.ogre.state.game import Unit
from simcore.ogre.state.hooks import AddOn
from simcore.scenario.expressions.compiler import reads_clock
from simcore.scenario.maps.regions import towns_of
from tests.cases import (
    ADVANCED,
    ALLIES,
    ARSENAL,
    ARSENALS,
    BREAKOUT,
    BUNDLED,
    CLASH,
    COMBINED,
    CROSSING,
    CROWDED,
    ENDINGS,
    FOUNDRY,
    MELEE,
    PLAYERS,
    SCALE,
    WORKSHOP,
    engine,
    quantities,
    value_in,
)

MADE_UP = [MELEE, *ARSENALS, *ALLIES, *CROWDED]
SEED = 7
THIRDS = {"vehicle": 3, "ogre": 3, "infantry": 1}


def chain(game, first, link):
    members = []
    while first != NOBODY:
        assert first not in members
        members.append(first)
        first = getattr(game.units[first], link)
    return members


def is_armed(kind, unit):
    parts = unit.armament.parts
    racks = min(parts[Weapon.RACK], unit.armament.magazine) > 0
    if kind.category == "ogre":
        return any(parts[Weapon.MAIN : Weapon.RACK]) or racks
    if kind.laser:
        return unit.stock > kind.silent_at
    guns = kind.attack > 0 or parts[Weapon.MAIN] or parts[Weapon.SECONDARY]
    return bool(guns or parts[Weapon.EXTERNAL] or racks) and not unit.folded


def table_of(game, count):
    """The first units of a game as one array, which follows the game as it changes."""
    return np.frombuffer(game.units, np.dtype(Unit), count)


class StackingInspector:
    """Checks that a hex goes over the stacking limit only in the ways that the rules allow."""

    def __init__(self, case, frame, units):
        self.case, self.rules, self.frame, self.units = case, case.scenario.rules, frame, units
        self.kinds, self.limit = list(case.units.values()), 3 * self.rules.stacking
        # As they were at the last check:
        self.load = np.zeros((len(case.sides), len(case.board.terrain)), int)
        self.mined = np.zeros_like(self.load, bool)
        self.riding = np.zeros(len(units), bool)

    def check(self, step, mover, load, stacks):
        for side, at in np.argwhere(load > self.limit).tolist():
            has_moved = side == mover and step in (Step.MOVEMENT, Step.SECOND_MOVE)
            stack = [index for index in stacks[at] if self.units[index].side == side]
            walked_in = load[side, at] - sum(map(self.load_set_down, stack))
            has_grown = walked_in > max(self.limit, self.load[side, at])
            if has_grown:
                assert has_moved, f"side {side} overstacked hex {at} without moving"
                is_allowed = self.rules.close_combat == "overrun" or self.could_halt(side, at)
                assert is_allowed, f"side {side} overstacked hex {at} with no overrun and no mine"
            # A side with no unit that moves twice skips its second move, and makes no room in it.
            if has_grown or (has_moved and step == Step.MOVEMENT):
                self.check_room_was_made(side, at, load[side], stacks)
        self.load = load
        self.riding = table_of(self.frame.game, len(self.units))["carrier"] != NOBODY
        if AddOn.MINES in self.case.add_ons:
            for side, mined in enumerate(self.mined):
                mines = self.frame.secrets.mines[side]
                mined[:] = (array(mines.on_road) | array(mines.off_road))[: len(mined)]

    def load_set_down(self, index):
        """The load that a unit has added by leaving its carrier, as it may be thrown off."""
        unit = self.units[index]
        category = self.kinds[unit.kind].category
        has_left = unit.carrier == NOBODY and (self.riding[index] or unit.has_ridden)
        was_counted = self.rules.riders_stack and category == "infantry"
        return THIRDS.get(category, 0) if has_left and not was_counted else 0

    def could_halt(self, side, at):
        """Whether another side's mine could have ended a move in a hex, or been sensed from it."""
        hexes = [at]
        if any(kind.is_warned_of_mines for kind in self.kinds):
            hexes += [there for there in self.case.board.grid.neighbours(at) if there is not None]
        return np.delete(self.mined[:, hexes], side, axis=0).any()

    def check_room_was_made(self, side, at, load, stacks):
        """All that moved and can step aside must do so, unless the game ended in the step."""
        game, board, rules = self.frame.game, self.case.board, self.rules
        clear = list(board.chart.terrain).index("clear")
        has_way_out = any(
            there is not None
            and game.ground.crossing[at][direction] == clear
            and load[there] <= 3 * (rules.stacking - 1 - rules.riders_stack)
            and all(self.units[other].side == side for other in stacks.get(there, ()))
            for direction, there in enumerate(board.grid.neighbours(at))
        )
        for index in stacks[at] if has_way_out and game.step != Step.OVER else ():
            unit = self.units[index]
            is_free = unit.side == side and unit.moved and not (unit.disabled or unit.stuck)
            is_counter = unit.carrier == NOBODY and unit.category <= Category.VEHICLE
            assert not (is_free and is_counter), f"unit {index} was left overstacked in hex {at}"


class Inspector:
    """Checks the positions of one game."""

    def __init__(self, case, frame):
        game = frame.game
        self.case, self.game, self.pieces = case, game, case.pieces
        self.units = [game.units[index] for index in range(len(self.pieces))]
        self.table = table_of(game, len(self.pieces))
        self.kinds = list(case.units.values())
        self.stacking = StackingInspector(case, frame, self.units)
        self.terms = {(part.side, part.name): part.table for part in case.detachments}
        self.blank = np.array([piece.blank for piece in self.pieces])
        self.stock = np.array([piece.stock for piece in self.pieces])
        self.side = np.array([list(case.scenario.sides).index(p.side) for p in self.pieces])
        self.gone, self.towns = self.blank.copy(), towns_of(case.board) if self.blank.any() else []
        self.open_to = functools.cache(case.board.open_to)
        self.is_ground_fixed = not case.changes_ground
        self.checked = {}  # by unit, its bytes when it was last checked alone

    def check(self, step, side):
        """Check the position after a side has played a step.

        A unit that is out of play is checked once, and must stay out unless it is built anew.
        """
        in_play = self.table["status"] <= Status.ON_MAP
        self.gone &= ~(self.blank & in_play)
        assert not (self.gone & in_play).any()
        present = np.flatnonzero(~self.gone).tolist()
        for index in present:
            if (state := bytes(self.units[index])) != self.checked.get(index):
                self.check_unit(index)
                self.checked[index] = state
            self.check_group(index)
            self.check_load(index)
        self.stacking.check(step, side, *self.check_hexes(present))
        self.check_totals()
        self.check_factories()
        self.gone |= ~in_play

    def of_kinds(self, test):
        """For each unit, whether its kind passes a test."""
        return np.array([bool(test(kind)) for kind in self.kinds])[self.table["kind"]]

    def check_unit(self, index):
        unit, piece = self.units[index], self.pieces[index]
        kind, on_map = self.kinds[unit.kind], unit.status == Status.ON_MAP
        assert on_map == (unit.hex != NOWHERE)
        if unit.status == Status.ABSENT:
            assert piece.extra or self.terms[piece.side, piece.detachment].option
        is_flying = unit.category == Category.AIRCRAFT
        assert is_flying == (unit.altitude >= Altitude.NAP)
        assert not (is_flying and on_map) or (kind.flies and not unit.disabled)
        assert unit.altitude != Altitude.ROOF or kind.category == "infantry"
        assert 0 <= unit.smoke <= kind.smoke_room or kind.category != "infantry"
        assert 0 <= unit.directed <= kind.directs
        assert unit.armament.magazine <= kind.rack_missiles
        if on_map and unit.carrier == NOBODY and not kind.flies and self.is_ground_fixed:
            assert unit.hex in self.open_to(kind.mode) or kind.drone
        assert (unit.role, unit.pace.hazard) == (Role.NONE, 0)
        assert 0 <= unit.stock <= (kind.treads if kind.category == "ogre" else piece.stock)
        assert piece.stock == 0 or unit.stock > 0 or not on_map or kind.category == "ogre"
        assert kind.missile_attack or not unit.loaded
        assert kind.category == "vehicle" or unit.disabled == Disabled.NO
        assert min(*unit.armament.parts, unit.armament.magazine) >= 0
        assert 0 <= unit.pulses_spent <= kind.guns * (kind.laser == "pulse")
        assert not unit.disguised or self.terms[piece.side, piece.detachment].disguise
        assert not (on_map and kind.mode == "boat") or self.case.board.is_water(unit.hex)

    def check_group(self, index):
        unit = self.units[index]
        leader, group = self.units[unit.leader], chain(self.game, unit.leader, "next_squad")
        assert index in group
        assert len(group) == leader.squads <= (3 if unit.category == Category.INFANTRY else 1)
        assert (leader.hex, leader.side, leader.carrier) == (unit.hex, unit.side, unit.carrier)

    def check_load(self, index):
        unit = self.units[index]
        if unit.pack != NOBODY:
            pack = self.units[unit.pack]
            assert (unit.leader, unit.squads, pack.carrier, pack.hex) == (index, 3, index, unit.hex)
        if unit.status == Status.ABOARD:
            aircraft = self.units[unit.carrier]
            assert aircraft.status <= Status.ON_MAP
            assert 0 < aircraft.seats_taken <= self.kinds[aircraft.kind].seats
        elif unit.carrier != NOBODY:
            carrier = self.units[unit.carrier]
            assert index in [carrier.pack, *chain(self.game, carrier.cargo, "next_cargo")]
        if unit.cargo != NOBODY:
            self.check_cargo(index)

    def check_cargo(self, index):
        """A ferried vehicle fills its craft, and carries nothing itself."""
        unit = self.units[index]
        kind = self.kinds[unit.kind]
        cargo = [self.units[load] for load in chain(self.game, unit.cargo, "next_cargo")]
        assert sum(1 + self.kinds[load.kind].drone for load in cargo) <= kind.carry
        assert len({load.leader for load in cargo if load.category == Category.INFANTRY}) <= 1
        for load in cargo:
            assert (load.carrier, load.hex, load.status) == (index, unit.hex, unit.status)
            if load.category == Category.VEHICLE and not self.kinds[load.kind].drone:
                assert (len(cargo), load.cargo) == (1, NOBODY)
                assert self.kinds[load.kind].size <= kind.ferries

    def bars_the_way(self, unit):
        """What a craft carries fights from aboard."""
        in_action = unit.carrier == NOBODY or self.kinds[self.units[unit.carrier].kind].ferries
        return bool(in_action) and is_armed(self.kinds[unit.kind], unit)

    def check_hexes(self, present):
        """Returns each side's load in each hex, in thirds, and the units in each hex."""
        game, hexes, sides = self.game, len(self.case.board.terrain), range(len(self.case.sides))
        load, stacks = np.zeros((len(sides), hexes), int), defaultdict(list)
        held, armed = np.zeros((2, hexes), int)
        rules = self.case.scenario.rules
        for index in present:
            unit = self.units[index]
            at, kind = unit.hex, self.kinds[unit.kind]
            if at != NOWHERE:
                stacks[at].append(index)
            if at != NOWHERE and unit.category != Category.AIRCRAFT:
                if unit.carrier == NOBODY or (rules.riders_stack and kind.category == "infantry"):
                    load[unit.side, at] += THIRDS.get(kind.category, 0)
                held[at] |= (kind.category != "pack") << unit.side
                armed[at] |= self.bars_the_way(unit) << unit.side
                assert kind.category != "ogre" or unit.stock > 0 or is_armed(kind, unit)
        assert set(np.flatnonzero(array(game.first_here)[:hexes] != NOBODY)) == stacks.keys()
        for at, members in stacks.items():
            assert sorted(chain(game, game.first_here[at], "next_here")) == members
        assert (load == [array(game.sides[side].load)[:hexes] for side in sides]).all()
        assert (held == array(game.held)[:hexes]).all()
        assert (armed == array(game.armed)[:hexes]).all()
        return load, stacks

    def check_totals(self):
        table, status = self.table, self.table["status"]
        built = self.blank & (status != Status.USED_UP)
        fighting = self.of_kinds(lambda kind: kind.fights) & (status <= Status.ON_MAP)
        empty = self.of_kinds(lambda kind: kind.missile_attack) & ~table["loaded"].astype(bool)
        drawn = self.of_kinds(lambda kind: kind.category == "pack") * (self.stock - table["stock"])
        for side in range(len(self.case.sides)):
            state, own = self.game.sides[side], self.side == side
            events, reused = state.events, sum(state.recycled[: len(self.kinds)])
            assert state.strength == fighting[own].sum() + state.factories
            is_all_built = built[own].sum() + reused == events[Event.UNITS_BUILT]
            assert is_all_built or events[Event.RESIGNATIONS]
            assert events[Event.RELOADS] == drawn[own].sum()
            spent = empty[own].sum() + drawn[own].sum() + events[Event.SQUADS_REPLACED]
            is_exact = not (reused or events[Event.REARMINGS])
            assert events[Event.MISSILES_FIRED] == spent or not is_exact

    def check_factories(self):
        """One to a town, and each unit with antipersonnel guns has a number of its own."""
        game, towns = self.game, self.towns
        owners = [game.areas[k].owner for k in range(len(towns))]
        for town, area in zip(towns, game.areas, strict=False):
            assert (area.owner != NOBODY) == (area.hex in town)
        for side in range(len(self.case.sides)):
            assert game.sides[side].factories == owners.count(side)
        in_play = self.table["status"] <= Status.ON_MAP
        sprays = self.of_kinds(lambda kind: kind.antipersonnel) & in_play
        sprayers = self.table[["side", "antipersonnel_slot"]][sprays].tolist()
        assert len(sprayers) == len(set(sprayers))


class Accountant:
    """Checks that VP are conserved, through the product's own expressions."""

    def __init__(self, played, frame):
        self.played, self.frame, case = played, frame, played.case
        self.columns, self.quantities = list(case.columns), quantities_of(played)
        self.prices = [unit.vp for unit in case.units.values()]
        self.pieces, self.table = case.pieces, table_of(frame.game, len(case.pieces))
        self.blank = np.array([piece.blank for piece in self.pieces])
        self.filled, self.built = np.zeros_like(self.blank), Counter()

    def note_deliveries(self):
        """Nothing dies in the recovery step, so each new unit is seen before it can be lost."""
        filled = self.blank & (self.table["status"] <= Status.ON_MAP)
        for index in np.flatnonzero(filled & ~self.filled):
            self.built[self.pieces[index].side] += self.prices[self.table["kind"][index]]
        self.filled = filled

    def check(self):
        self.note_deliveries()
        judge(self.played.setup, self.frame)
        row = dict(zip(self.columns, self.frame.facts[: len(self.columns)], strict=True))
        for side in self.played.case.scenario.sides:
            start, left, lost = (
                value_in(row, self.quantities[name, side]) for name in ("start_vp", "vp", "lost_vp")
            )
            captured = sum(
                unit.vp * row.get(f"{side}.captured.{name}", 0)
                for name, unit in self.played.case.units.items()
            )
            assert abs(start + self.built[side] - (left + lost - captured)) < 1e-6, side


@functools.lru_cache(maxsize=1)
def quantities_of(played):
    return quantities(played.case)


def check_length(case, game):
    """Only a game that can wait for the clock outlasts its turn limit."""
    limit = case.scenario.rules.turn_limit
    can_wait = any(map(reads_clock, (case.end, *case.levels)))
    can_wait |= any(part.table.is_late for part in case.detachments)
    assert game.ending != Ending.PLAYING
    assert game.turn <= (1000 if can_wait else limit)
    assert game.ending != Ending.CAPPED or game.full_turns >= limit


def play_checking(played, index):
    """Returns the work done: the units times the positions checked."""
    frame = played.new_frame()
    game, checked = frame.game, 0
    new_game(played.setup, frame, SEED, index)
    inspector, accountant = Inspector(played.case, frame), Accountant(played, frame)
    while game.step != Step.OVER:
        step, side = game.step, game.side
        with played.refereeing(frame):
            advance(played.setup, frame)
        accountant.check()
        if game.step != Step.MOVEMENT:  # recovery changes little, and the next check covers it
            inspector.check(step, side)
            checked += len(inspector.units)
    check_length(played.case, game)
    return checked


def test_bounds_checks_are_on():
    assert CHECKED


def check_columns(played, frame):
    """Every event that has happened has a column."""
    counts = sum(array(frame.game.sides[side].events) for side in range(len(played.players)))
    names = {
        f"{played.case.sides[0].name}.{event.name.lower()}" for event in Event if counts[event]
    }
    assert names - set(played.case.columns) == set()


@pytest.mark.parametrize(
    ("name", "player"),
    [
        *itertools.product([*BUNDLED, *COMBINED, *MADE_UP, *ENDINGS, CLASH], PLAYERS),
        *((name, "crowding") for name in CROWDED[:2]),
    ],
    ids=lambda name: Path(name).name,
)
def test_play_keeps_the_invariants(name, player, record_property):
    """Large forces and long games get fewer games, but never none."""
    played, work, games = engine(name, player), 0, 0
    while work < (20_000 if name in MADE_UP else 2000) * SCALE:
        work, games = work + play_checking(played, games), games + 1
    record_property("games", games)
    # More games, for illegal orders and indices out of bounds.
    frame, sheet = played.new_frame(), allocate(ResultBuffer)
    more = math.ceil(SCALE * min(100, 100_000 / len(played.case.pieces) ** 2))
    for index in range(more):
        with played.refereeing(frame):
            play_games(played.setup, frame, sheet, 8, index, 1)
        assert frame.game.ending != Ending.PLAYING
        check_columns(played, frame)
    record_property("unwatched", more)


@pytest.mark.parametrize(
    ("name", "player", "column"),
    [
        (ARSENAL, "random", r"launched\.missile-crawler"),
        (ARSENAL, "random", r"captured\."),
        (ADVANCED[1], "random", r"converted\.heavy-weapon-infantry"),
        (FOUNDRY, "random", r"converted\.mobile-howitzer"),
        (FOUNDRY, "random", "ogre_repairs"),
        (FOUNDRY, "tactical", "resignations"),
        (WORKSHOP, "random", r"used_up\.reload-pack"),
        (CROSSING, "random", r"used_up\.landing-craft"),
        (CROSSING, "random", r"by_lot\."),
        (ALLIES[0], "random", r"option\."),
        (f"{BREAKOUT}:timed", "random", r"escaped_early\."),
    ],
    ids=lambda name: Path(name).name,
)
def test_vp_are_conserved_in_each_way_that_they_can_change(name, player, column):
    """The other tests may miss a rare way, so this one looks for games that have it."""
    played = engine(name, player)
    places = [k for k, each in enumerate(played.case.columns) if re.search(column, each)]
    games = np.flatnonzero(played.play(SEED, 0, 200)[:, places].any(axis=1))
    assert len(games) > 0
    for index in games[:2]:
        play_checking(played, int(index))


@pytest.mark.parametrize(
    "players", [("tactical", "random", "rush"), ("random", "rush", "tactical")]
)
def test_different_players_share_a_table(players):
    played = engine(MELEE, *players)
    play_checking(played, 0)
    assert len(set(played.play(seed=1, first=0, games=400)[:, -1])) > 1


def test_random_play_uses_every_rule():
    """Some are rare, so more games are played until all have come up."""
    unused = {event.name.lower() for event in Event}
    for first, name in itertools.product(range(0, 3000, 300), MADE_UP):
        if unused:
            played = engine(name, "random")
            totals = zip(played.case.columns, played.play(3, first, 300).sum(axis=0), strict=False)
            unused -= {column.rpartition(".")[2] for column, total in totals if total}
    assert not unused


@pytest.mark.parametrize(
    "name", ["forlorn-hope:reload-packs+g3", "convoy", MELEE, ARSENAL, ALLIES[0]]
)
@pytest.mark.parametrize("player", ["random", "rush", "tactical"])
def test_junk_in_a_frame_changes_no_game(name, player):
    played = engine(name, player)
    frame, sheet, noise = played.new_frame(), allocate(ResultBuffer), np.random.default_rng(0)
    minds = [frame.minds[side] for side in range(len(played.players))]
    rows = [np.frombuffer(m.scratch, np.uint8) for m in minds] + [raw(m.order) for m in minds]
    rows += [raw(m.mines) for m in minds] + [raw(frame.secrets), raw(frame.attack_roll)]
    for memory in [raw(frame.game), raw(frame.dice), raw(frame.pace), *rows]:
        memory[:] = noise.integers(0, 256, len(memory))
    play_games(played.setup, frame, sheet, 5, 0, 10)
    assert (array(sheet.cells)[: 10 * played.width] == played.play(5, 0, 10).ravel()).all()


def test_the_largest_scenario_plays(tmp_path):
    grid = "\n".join(["." * 20 + "fT~s" * 2 + "." * 20] * 48)
    (tmp_path / "wide.toml").write_text(f'name="Wide"\nlower_columns="even"\ngrid="""{grid}"""')
    sides = "".join(
        f'[sides.{edge}]\nenter = "{edge} edge"\nforce = {{ infantry = 192, gev = 64 }}\n'
        for edge in ("north", "east", "south", "west")
    )
    (tmp_path / "war.toml").write_text(
        f'name="War"\nmap="wide.toml"\n{sides}[[victory]]\nname="draw"\n'
    )
    played = engine(str(tmp_path / "war.toml"), "tactical")
    assert (len(played.case.pieces), len(played.case.board.terrain)) == (1024, 2304)
    row = dict(zip(played.case.columns, played.play(0, 0, 1)[0], strict=False))
    assert sum(count for name, count in row.items() if ".lost." in name) > 500
