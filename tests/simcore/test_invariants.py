"""After every step of every game, the position must be a possible one."""

import math
from collections import Counter, defaultdict
from pathlib import Path

import numpy as np
import pytest

from simcore.compiled import CHECKED, allocate, array, raw
from simcore.files.features import changes_ground
from simcore.files.geography import towns_of
from simcore.rules.batch import play_games
from simcore.rules.opening import new_game
from simcore.rules.turn import advance
from simcore.state.codes import Altitude, Category, Disabled, Ending, Role, Status, Step, Weapon
from simcore.state.events import Event
from simcore.state.frame import Sheet
from simcore.state.joins import AddOn
from simcore.state.limits import NOBODY, NOWHERE
from tests.cases import (
    ALLIES,
    ARSENAL,
    ARSENALS,
    BUNDLED,
    CLASH,
    COMBINED,
    MELEE,
    SCALE,
    engine,
    players_for,
    shortened,
)

MADE_UP = [MELEE, *ARSENALS, *ALLIES]
THIRDS = {"vehicle": 3, "ogre": 3, "infantry": 1}


def chain(game, first, link):
    members = []
    while first != NOBODY:
        assert first not in members
        members.append(first)
        first = getattr(game.units[first], link)
    return members


def is_armed(kind, unit):
    parts = unit.battery.parts
    racks = min(parts[Weapon.RACK], unit.battery.magazine) > 0
    if kind.category == "ogre":
        return any(parts[Weapon.MAIN : Weapon.RACK]) or racks
    if kind.laser:
        return unit.stock > kind.silent_at
    guns = kind.attack > 0 or parts[Weapon.MAIN] or parts[Weapon.SECONDARY]
    return bool(guns or parts[Weapon.EXTERNAL] or racks) and not unit.folded


class Inspector:
    """Checks the positions of one game."""

    def __init__(self, case, game):
        self.case, self.game, self.pieces = case, game, case.pieces
        self.units = [game.units[index] for index in range(len(case.pieces))]
        self.kinds = list(case.units.values())
        self.terms = {(part.side, part.name): part.table for part in case.detachments}
        self.blanks = [index for index, piece in enumerate(case.pieces) if piece.blank]
        self.gone, self.towns = set(self.blanks), towns_of(case.board) if self.blanks else []

    def check(self):
        """A unit that is out of play is checked once, and must stay out unless it is built anew."""
        self.gone -= {k for k in self.blanks if self.units[k].status <= Status.ON_MAP}
        assert all(self.units[index].status > Status.ON_MAP for index in self.gone)
        present = [index for index in range(len(self.units)) if index not in self.gone]
        for index in present:
            self.check_unit(index)
            self.check_group(index)
            self.check_load(index)
        self.check_hexes(present)
        self.check_totals()
        self.check_factories()
        self.gone |= {index for index in present if self.units[index].status > Status.ON_MAP}

    def check_unit(self, index):
        unit, piece = self.units[index], self.pieces[index]
        kind, on_map = self.kinds[unit.kind], unit.status == Status.ON_MAP
        assert on_map == (unit.hex != NOWHERE)
        is_flying = unit.category == Category.AIRCRAFT
        assert is_flying == (unit.altitude >= Altitude.NAP)
        assert not (is_flying and on_map) or (kind.flies and not unit.disabled)
        assert unit.altitude != Altitude.ROOF or kind.category == "infantry"
        assert 0 <= unit.smoke <= kind.smoke_room or kind.category != "infantry"
        assert 0 <= unit.directed <= kind.directs
        assert unit.battery.magazine <= kind.rack_missiles
        if (
            on_map
            and unit.carrier == NOBODY
            and not kind.flies
            and not changes_ground(self.case.add_ons)
        ):
            assert unit.hex in self.case.board.open_to(kind.mode) or kind.drone
        assert (unit.role, unit.pace.hazard) == (Role.NONE, 0)
        assert 0 <= unit.stock <= (kind.treads if kind.category == "ogre" else piece.stock)
        assert piece.stock == 0 or unit.stock > 0 or not on_map or kind.category == "ogre"
        assert kind.missile_attack or not unit.loaded
        assert kind.category == "vehicle" or unit.disabled == Disabled.NO
        assert min(*unit.battery.parts, unit.battery.magazine) >= 0
        assert 0 <= unit.drained <= kind.guns * (kind.laser == "pulse")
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
            assert 0 < aircraft.laden <= self.kinds[aircraft.kind].seats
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
        game, hexes, sides = self.game, len(self.case.board.terrain), range(len(self.case.sides))
        load, stacks = np.zeros((len(sides), hexes), int), defaultdict(list)
        held, armed = np.zeros((2, hexes), int)
        for index in present:
            unit = self.units[index]
            at, kind = unit.hex, self.kinds[unit.kind]
            if at != NOWHERE:
                stacks[at].append(index)
            if at != NOWHERE and unit.category != Category.AIRCRAFT:
                load[unit.side, at] += THIRDS.get(kind.category, 0) * (unit.carrier == NOBODY)
                held[at] |= (kind.category != "pack") << unit.side
                armed[at] |= self.bars_the_way(unit) << unit.side
                assert kind.category != "ogre" or unit.stock > 0 or is_armed(kind, unit)
        assert set(np.flatnonzero(array(game.first_here)[:hexes] != NOBODY)) == stacks.keys()
        for at, members in stacks.items():
            assert sorted(chain(game, game.first_here[at], "next_here")) == members
        spilled = any(game.sides[side].events[Event.DISMOUNTINGS] for side in sides)
        halted = AddOn.MINES in self.case.add_ons
        assert load.max() <= 3 * self.case.scenario.rules.stacking or spilled or halted
        assert (load == [array(game.sides[side].load)[:hexes] for side in sides]).all()
        assert (held == array(game.held)[:hexes]).all()
        assert (armed == array(game.armed)[:hexes]).all()

    def check_totals(self):
        totals = {side.name: Counter() for side in self.case.sides}
        for unit, piece in zip(self.units, self.pieces, strict=True):
            kind, own = self.kinds[unit.kind], totals[piece.side]
            own["built"] += piece.blank and unit.status != Status.USED_UP
            if kind.fights and unit.status <= Status.ON_MAP:
                own["strength"] += 1
            if kind.missile_attack and not unit.loaded:
                own["empty"] += 1
            if kind.category == "pack":
                own["drawn"] += piece.stock - unit.stock
        for state, own in zip(self.game.sides, totals.values(), strict=False):
            events, reused = state.events, sum(state.written_off[: len(self.kinds)])
            assert state.strength == own["strength"] + state.factories
            assert own["built"] + reused == events[Event.UNITS_BUILT] or events[Event.RESIGNATIONS]
            assert state.events[Event.RELOADS] == own["drawn"]
            spent = own["empty"] + own["drawn"] + events[Event.SQUADS_REPLACED]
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
        sprayers = [
            (unit.side, unit.sprayer)
            for index, unit in enumerate(self.units)
            if index not in self.gone and unit.status <= Status.ON_MAP
            if self.kinds[unit.kind].antipersonnel
        ]
        assert len(sprayers) == len(set(sprayers))


def play_checking(played, index):
    """Returns the work done: the units times the positions checked."""
    frame = played.new_frame()
    game, checked = frame.game, 0
    new_game(played.setup, frame, 7, index)
    inspector = Inspector(played.case, game)
    while game.step != Step.OVER:
        with played.refereeing(frame):
            advance(played.setup, frame)
        if game.step != Step.MOVEMENT:  # recovery changes little, and the next check covers it
            inspector.check()
            checked += len(inspector.units)
    assert game.ending != Ending.PLAYING
    assert game.turn <= played.case.scenario.rules.turn_limit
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
    [(n, p) for n in (*BUNDLED, *COMBINED, *MADE_UP, CLASH) for p in players_for(n, "random")],
    ids=lambda name: Path(name).name,
)
def test_play_keeps_the_invariants(name, player, record_property):
    """Large forces and long games get fewer games, but never none."""
    played, work, games = engine(name, player, settings=shortened(name)), 0, 0
    while work < (20_000 if name in MADE_UP else 2000) * SCALE:
        work, games = work + play_checking(played, games), games + 1
    record_property("games", games)
    # More games, for illegal orders and indices out of bounds.
    frame, sheet = played.new_frame(), allocate(Sheet)
    more = math.ceil(SCALE * min(50, 50_000 / len(played.case.pieces) ** 2))
    for index in range(more):
        with played.refereeing(frame):
            play_games(played.setup, frame, sheet, 8, index, 1)
        assert frame.game.ending != Ending.PLAYING
        check_columns(played, frame)
    record_property("unwatched", more)


@pytest.mark.parametrize(
    "players", [("tactical", "random", "rush"), ("random", "rush", "tactical")]
)
def test_different_players_share_a_table(players):
    played = engine(MELEE, *players)
    play_checking(played, 0)
    assert len(set(played.play(seed=1, first=0, games=400)[:, -1])) > 1


def test_random_play_uses_every_rule():
    totals = Counter()
    for name in MADE_UP:
        played = engine(name, "random")
        for column, total in zip(
            played.case.columns, played.play(3, 0, 300).sum(axis=0), strict=False
        ):
            totals[column.rpartition(".")[2]] += total
    assert [event.name for event in Event if not totals[event.name.lower()]] == []


@pytest.mark.parametrize(
    "name", ["forlorn-hope:reload-packs+g3", "convoy", MELEE, ARSENAL, ALLIES[0]]
)
@pytest.mark.parametrize("player", ["random", "rush", "tactical"])
def test_junk_in_a_frame_changes_no_game(name, player):
    played = engine(name, player)
    frame, sheet, noise = played.new_frame(), allocate(Sheet), np.random.default_rng(0)
    minds = [frame.minds[side] for side in range(len(played.players))]
    rows = [np.frombuffer(m.scratch, np.uint8) for m in minds] + [raw(m.order) for m in minds]
    rows += [raw(m.mines) for m in minds] + [raw(frame.secrets), raw(frame.blow)]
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
