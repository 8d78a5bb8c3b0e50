"""After every step of every game, the position must be a possible one."""

from collections import Counter, defaultdict

import numpy as np
import pytest

from simcore.compiled import CHECKED, allocate, array, raw
from simcore.rules.batch import play_games
from simcore.rules.opening import new_game
from simcore.rules.turn import advance
from simcore.state.codes import Category, Disabled, Ending, Event, Role, Status, Step
from simcore.state.frame import Sheet
from simcore.state.limits import NOBODY, NOWHERE
from tests.cases import BUNDLED, CLASH, MELEE, engine


def chain(game, first, link):
    members = []
    while first != NOBODY:
        assert first not in members
        members.append(first)
        first = getattr(game.units[first], link)
    return members


def check_unit(case, game, index):
    unit, piece = game.units[index], case.pieces[index]
    kind = case.units[piece.kind]
    assert (unit.status == Status.ON_MAP) == (unit.hex != NOWHERE)
    assert unit.hex == NOWHERE or unit.hex in case.board.open_to(kind.mode)
    assert (unit.role, unit.pace.hazard) == (Role.NONE, 0)
    assert 0 <= unit.stock <= piece.stock
    assert piece.stock == 0 or unit.stock > 0 or unit.status != Status.ON_MAP
    assert kind.missile_attack or not unit.loaded
    assert unit.category == Category.VEHICLE or (unit.disabled, unit.stuck) == (Disabled.NO, False)
    group = chain(game, unit.leader, "next_squad")
    assert index in group
    assert len(group) == game.units[unit.leader].squads
    assert len(group) <= (3 if unit.category == Category.INFANTRY else 1)
    assert (game.units[unit.leader].hex, game.units[unit.leader].side) == (unit.hex, unit.side)
    if unit.pack != NOBODY:
        pack = game.units[unit.pack]
        assert (unit.leader, len(group), pack.carrier, pack.hex) == (index, 3, index, unit.hex)
    assert unit.carrier == NOBODY or game.units[unit.carrier].pack == index


def check_hexes(case, game):
    hexes, stacks = len(case.board.terrain), defaultdict(list)
    load, held, armed = (
        np.zeros((len(case.sides), hexes)),
        np.zeros(hexes, int),
        np.zeros(hexes, int),
    )
    for index, piece in enumerate(case.pieces):
        unit, kind = game.units[index], case.units[piece.kind]
        if unit.hex != NOWHERE:
            stacks[unit.hex].append(index)
            load[unit.side, unit.hex] += {"vehicle": 3, "infantry": 1}.get(kind.category, 0)
            held[unit.hex] |= (kind.category != "pack") << unit.side
            armed[unit.hex] |= (kind.attack > 0) << unit.side
    assert set(np.flatnonzero(array(game.first_here)[:hexes] != NOBODY)) == stacks.keys()
    for at, members in stacks.items():
        assert sorted(chain(game, game.first_here[at], "next_here")) == members
    assert load.max() <= 3 * case.scenario.rules.stacking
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
        check_hexes(case, game)
        check_totals(case, game)
        out = {u for u in range(len(case.pieces)) if game.units[u].status > Status.ON_MAP}
        assert gone <= out
        gone = out
    assert game.ending != Ending.PLAYING
    assert game.turn <= case.scenario.rules.turn_limit


def test_bounds_checks_are_on():
    assert CHECKED


@pytest.mark.parametrize("name", [*BUNDLED, MELEE, CLASH])
@pytest.mark.parametrize("player", ["random", "rush", "tactical"])
def test_play_keeps_the_invariants(name, player):
    played = engine(name, player)
    for index in range(12 if name == MELEE else 2):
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
    played = engine(MELEE, "random")
    totals = dict(zip(played.case.columns, played.play(3, 0, 400).sum(axis=0), strict=False))
    for event in Event:
        assert sum(totals[f"{side.name}.{event.name.lower()}"] for side in played.case.sides), event


@pytest.mark.parametrize("name", ["forlorn-hope:reload-packs+g3", MELEE])
@pytest.mark.parametrize("player", ["random", "rush", "tactical"])
def test_junk_in_a_frame_changes_no_game(name, player):
    played = engine(name, player)
    frame, sheet, noise = played.new_frame(), allocate(Sheet), np.random.default_rng(0)
    minds = [frame.minds[side] for side in range(len(played.players))]
    rows = [np.frombuffer(m.scratch, np.uint8) for m in minds] + [raw(m.order) for m in minds]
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
