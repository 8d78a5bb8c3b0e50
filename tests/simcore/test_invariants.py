"""After every step of every game, the position must be a possible one."""

from collections import Counter, defaultdict

import numpy as np
import pytest

from simcore.compiled import CHECKED, allocate, array, raw
from simcore.files.features import changes_ground
from simcore.rules.batch import play_games
from simcore.rules.opening import new_game
from simcore.rules.turn import advance
from simcore.state.codes import Category, Disabled, Ending, Role, Status, Step, Weapon
from simcore.state.events import Event
from simcore.state.frame import Sheet
from simcore.state.limits import NOBODY, NOWHERE
from tests.cases import ARSENAL, ARSENALS, BUNDLED, CLASH, MELEE, engine


def chain(game, first, link):
    members = []
    while first != NOBODY:
        assert first not in members
        members.append(first)
        first = getattr(game.units[first], link)
    return members


def kind_of(case, unit):
    return list(case.units.values())[unit.kind]


def check_unit(case, game, index):
    unit, piece = game.units[index], case.pieces[index]
    kind = kind_of(case, unit)
    assert (unit.status == Status.ON_MAP) == (unit.hex != NOWHERE)
    if unit.hex != NOWHERE and unit.carrier == NOBODY and not changes_ground(case.add_ons):
        assert unit.hex in case.board.open_to(kind.mode) or kind.drone
    assert (unit.role, unit.pace.hazard) == (Role.NONE, 0)
    assert 0 <= unit.stock <= piece.stock
    assert (
        piece.stock == 0
        or unit.stock > 0
        or unit.status != Status.ON_MAP
        or kind.category == "ogre"
    )
    assert kind.missile_attack or not unit.loaded
    assert unit.category == Category.VEHICLE or unit.disabled == Disabled.NO
    assert min(*unit.battery.parts, unit.battery.magazine) >= 0
    group = chain(game, unit.leader, "next_squad")
    assert index in group
    assert len(group) == game.units[unit.leader].squads
    assert len(group) <= (3 if unit.category == Category.INFANTRY else 1)
    leader = game.units[unit.leader]
    assert (leader.hex, leader.side, leader.carrier) == (unit.hex, unit.side, unit.carrier)


def check_load(case, game, index):
    unit = game.units[index]
    if unit.pack != NOBODY:
        pack = game.units[unit.pack]
        assert (unit.leader, unit.squads, pack.carrier, pack.hex) == (index, 3, index, unit.hex)
    cargo = [game.units[load] for load in chain(game, unit.cargo, "next_cargo")]
    assert sum(1 + kind_of(case, load).drone for load in cargo) <= kind_of(case, unit).carry
    assert all(
        (load.carrier, load.hex, load.status) == (index, unit.hex, unit.status) for load in cargo
    )
    assert len({load.leader for load in cargo if load.category == Category.INFANTRY}) <= 1
    if unit.carrier != NOBODY:
        carrier = game.units[unit.carrier]
        assert index in [carrier.pack, *chain(game, carrier.cargo, "next_cargo")]


def is_armed(kind, unit):
    parts = unit.battery.parts
    if kind.category == "ogre":
        return (
            any(parts[Weapon.MAIN : Weapon.RACK])
            or min(parts[Weapon.RACK], unit.battery.magazine) > 0
        )
    if kind.laser:
        return unit.stock > kind.silent_at
    return kind.attack > 0 and unit.carrier == NOBODY and not unit.folded


def check_hexes(case, game):
    hexes, stacks = len(case.board.terrain), defaultdict(list)
    load, held, armed = (
        np.zeros((len(case.sides), hexes)),
        np.zeros(hexes, int),
        np.zeros(hexes, int),
    )
    for index in range(len(case.pieces)):
        unit, kind = game.units[index], kind_of(case, game.units[index])
        if unit.hex != NOWHERE:
            stacks[unit.hex].append(index)
            thirds = {"vehicle": 3, "ogre": 3, "infantry": 1}.get(kind.category, 0)
            load[unit.side, unit.hex] += thirds * (unit.carrier == NOBODY)
            held[unit.hex] |= (kind.category != "pack") << unit.side
            armed[unit.hex] |= is_armed(kind, unit) << unit.side
            assert kind.category != "ogre" or unit.stock > 0 or is_armed(kind, unit)
    assert set(np.flatnonzero(array(game.first_here)[:hexes] != NOBODY)) == stacks.keys()
    for at, members in stacks.items():
        assert sorted(chain(game, game.first_here[at], "next_here")) == members
    spilled = any(game.sides[side].events[Event.DISMOUNTINGS] for side in range(len(load)))
    assert load.max() <= 3 * case.scenario.rules.stacking or spilled or case.add_ons
    assert (load == [array(game.sides[side].load)[:hexes] for side in range(len(load))]).all()
    assert (held == array(game.held)[:hexes]).all()
    assert (armed == array(game.armed)[:hexes]).all()


def check_totals(case, game):
    for number, side in enumerate(case.sides):
        state, totals = game.sides[number], Counter()
        for index, piece in enumerate(case.pieces):
            unit, kind = game.units[index], case.units[piece.kind]
            if piece.side == side.name:
                totals["strength"] += kind.fights and unit.status <= Status.ON_MAP
                totals["empty"] += kind.missile_attack > 0 and not unit.loaded
                totals["drawn"] += (piece.stock - unit.stock) * (kind.category == "pack")
        assert state.strength == totals["strength"]
        assert state.events[Event.RELOADS] == totals["drawn"]
        assert state.events[Event.MISSILES_FIRED] == totals["empty"] + totals["drawn"]


def play_checking(played, index):
    frame = played.new_frame()
    game, case, gone = frame.game, played.case, set()
    new_game(played.setup, frame, 7, index)
    while game.step != Step.OVER:
        with played.refereeing(frame):
            advance(played.setup, frame)
        if game.step == Step.MOVEMENT:
            continue  # recovery changes little, and the next check covers it
        for unit in range(len(case.pieces)):
            check_unit(case, game, unit)
            check_load(case, game, unit)
        check_hexes(case, game)
        check_totals(case, game)
        out = {u for u in range(len(case.pieces)) if game.units[u].status > Status.ON_MAP}
        assert gone <= out
        gone = out
    assert game.ending != Ending.PLAYING
    assert game.turn <= case.scenario.rules.turn_limit


def test_bounds_checks_are_on():
    assert CHECKED


@pytest.mark.parametrize("name", [*BUNDLED, *ARSENALS, MELEE, CLASH])
@pytest.mark.parametrize("player", ["random", "rush", "tactical"])
def test_play_keeps_the_invariants(name, player):
    played = engine(name, player)
    for index in range(12 if name in (MELEE, *ARSENALS) else 2):
        play_checking(played, index)
    # Many more games, for illegal orders and indices out of bounds.
    assert (played.play(seed=8, first=0, games=150)[:, 2] != Ending.PLAYING).all()


@pytest.mark.parametrize(
    "players", [("tactical", "random", "rush"), ("random", "rush", "tactical")]
)
def test_different_players_share_a_table(players):
    played = engine(MELEE, *players)
    play_checking(played, 0)
    assert len(set(played.play(seed=1, first=0, games=400)[:, -1])) > 1


def test_random_play_uses_every_rule():
    totals = Counter()
    for name in (MELEE, *ARSENALS):
        played = engine(name, "random")
        for column, total in zip(
            played.case.columns, played.play(3, 0, 600).sum(axis=0), strict=False
        ):
            totals[column.rpartition(".")[2]] += total
    assert [event.name for event in Event if not totals[event.name.lower()]] == []


@pytest.mark.parametrize("name", [*BUNDLED, MELEE, *ARSENALS])
def test_every_event_that_happens_has_a_column(name):
    played = engine(name, "random")
    frame, sheet, happened = played.new_frame(), allocate(Sheet), set()
    for index in range(40):
        play_games(played.setup, frame, sheet, 2, index, 1)
        for side in range(len(played.players)):
            happened |= {event for event in Event if frame.game.sides[side].events[event]}
    side = played.case.sides[0].name
    assert [e for e in happened if f"{side}.{e.name.lower()}" not in played.case.columns] == []


@pytest.mark.parametrize("name", ["forlorn-hope:reload-packs+g3", MELEE, ARSENAL])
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
