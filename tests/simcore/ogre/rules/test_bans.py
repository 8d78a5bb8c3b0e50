"""A side's `may_not`: the orders that it refuses, and whole games under it."""

import pytest

import experiments
from simcore.messages.errors import IllegalOrderError, InputError
from simcore.ogre.state.codes import Step, Verb
from simcore.ogre.state.events import Event
from simcore.ogre.state.faults import Fault
from tests.cases import case
from tests.table import PASS, SCRIPTED, Table

RAMMING = {"close_combat": "ram"}


def banned(ban, red, blue, side="red", players=SCRIPTED, **keys):
    return Table(red, blue, sides={side: {"may_not": [ban]}}, players=players, **keys)


@pytest.mark.parametrize("victim", ["HVY", "INF"])
def test_an_ogre_neither_rams_nor_drives_over_infantry(victim):
    table = banned("ram", "ogre:mark-iii@1", f"foe:{victim}@2", rules=RAMMING)
    with table.refuses(Fault.MAY_NOT_RAM) as caught:
        table.ram("ogre", "foe", 2)
    assert "`may_not` forbids it to ram" in str(caught.value)
    with table.refuses(Fault.MUST_RAM):
        table.move("ogre", 2)


def test_a_side_that_may_not_ram_can_be_rammed():
    table = banned("ram", "ogre:mark-iii@1", "foe:HVY@2", side="blue", rules=RAMMING)
    table.ram("ogre", "foe", 2)
    assert table.events(Event.RAMS) == 1


def overrun_and_answer_with_a_ram(ban):
    table = banned(ban, "ogre:mark-iii@1", "foe:HVY@2", side="blue")
    shot = table.order(Verb.ATTACK, "foe", "ogre.treads")
    table.script("blue", shot, table.order(Verb.RAM, "foe", "ogre"), PASS)
    table.move("ogre", 2)
    return table


def test_a_side_that_may_not_ram_does_not_in_an_overrun():
    with pytest.raises(IllegalOrderError, match="`may_not` forbids it to ram"):
        overrun_and_answer_with_a_ram("ram")


def test_a_side_that_may_not_overrun_fires_and_rams_when_it_is_overrun():
    table = overrun_and_answer_with_a_ram("overrun")
    assert (table.events(Event.OVERRUNS), table.events(Event.RAMS, "blue")) == (1, 1)


@pytest.mark.parametrize("enemy", ["INF", "truck", "ADM"])
def test_no_move_ends_where_it_would_start_an_overrun(enemy):
    table = banned("overrun", "tank:HVY@1", f"foe:{enemy}@2")
    with table.refuses(Fault.MAY_NOT_OVERRUN):
        table.move("tank", 2)
    assert table.can_move("tank", 2, 3) == (enemy != "INF")


def test_no_overrun_starts_in_a_shared_hex():
    table = banned("overrun", "tank:HVY@1", "foe:ADM@2")
    with table.refuses(Fault.MAY_NOT_OVERRUN):
        table.do(Verb.OVERRUN_AGAIN, "tank")


def test_no_hex_is_overstacked_to_gather_for_an_overrun():
    units = "a:HVY@1 b:HVY@2", "foe:INF@3"
    assert Table(*units, players=SCRIPTED, rules={"stacking": 1}).can_move("a", 2)
    assert not banned("overrun", *units, rules={"stacking": 1}).can_move("a", 2)


def test_a_mine_that_halts_an_ogre_among_unarmed_enemies_starts_no_overrun():
    table = banned("overrun", "ogre:mark-iii@1", "foe:truck@2 mine:MINE@2")
    table.dice(6, 6, 6)
    table.move("ogre", 2, 3)
    assert (table.where("ogre"), table.events(Event.OVERRUNS)) == ("0201", 0)


def test_no_landing_starts_an_overrun():
    table = banned("overrun", "boat:landing-craft@1 tank:HVY@3", "foe:INF@2", grid="~....")
    table.load("tank", "boat")
    with table.refuses(Fault.MAY_NOT_OVERRUN):
        table.do(Verb.LAND, "tank", path=[2])


def test_units_that_a_trigger_would_put_among_enemies_go_beside_them():
    red = {"may_not": ["overrun"], "detachments": {"drop": {"force": {"heavy-tank": 1}}}}
    drop = {"name": "drop", "side": "red", "each": "0901", "do": [{"bring": "drop"}]}
    keys = {"sides": {"red": red}, "triggers": [drop], "grid": "." * 9}
    table = Table("a:INF@1", "foe:INF@9", players=SCRIPTED, set_up=False, **keys)
    table.play(2)
    assert (table.where("HVY1"), table.events(Event.OVERRUNS)) == ("0801", 0)


def test_a_gev_makes_its_first_move_only_and_the_enemy_keeps_both():
    table = banned("second-move", "gev:GEV@1", "foe:GEV@9")
    table.move("gev", 2)
    table.begin(Step.SECOND_MOVE)
    with table.refuses(Fault.MAY_NOT_SECOND_MOVE):
        table.move("gev", 3)
    table.begin(Step.SECOND_MOVE, "blue")
    assert table.can_move("foe", 8)


# Each has the players that use the rule when they may.
GAMES = [
    ("mark-iii-attack", "attacker", "ram", "tactical random"),
    ("mark-iii-attack", "defender", "ram", "rush"),
    ("mark-iii-attack", "defender", "second-move", "tactical rush random"),
    ("convoy:assorted+ogre", "defender", "ram", "tactical"),
    ("citadel:ogre", "attacker", "overrun", "tactical rush"),
    ("forlorn-hope", "attacker", "overrun", "tactical random"),
    ("skirmish", "east", "second-move", "tactical rush random"),
]
EVENTS = {"ram": "rams|squads_crushed", "overrun": "overruns", "second-move": "second_moves"}


@pytest.mark.parametrize(("name", "side", "ban", "players"), GAMES)
def test_the_players_keep_to_a_ban_in_whole_games(name, side, ban, players):
    def uses(player, bans):
        settings = {f"sides.{side}.may_not": bans}
        run = experiments.run(name, set=settings, policy={side: player}, games=20, progress=False)
        return run.games.filter(regex=rf"^{side}\.({EVENTS[ban]})$").to_numpy().sum()

    for player in players.split():
        assert uses(player, [ban]) == 0 < uses(player, []), player


def test_the_key_is_read_in_any_spelling_and_order_and_is_not_stored_when_empty():
    def stored(text):
        loaded = case(f"sides.attacker.may_not={text}")
        return loaded.scenario.model_dump()["sides"]["attacker"].get("may_not")

    assert stored('["Second Move", "RAM", "second_move"]') == ["ram", "second-move"]
    assert stored("overrun") == ["overrun"]
    assert stored("[]") is None


@pytest.mark.parametrize(
    ("name", "ban", "words"),
    [("forlorn-hope", "fire", "second-move"), ("dirtside-assault", "ram", "Dirtside")],
)
def test_an_unknown_ban_is_refused_and_so_is_any_under_dirtside(name, ban, words):
    with pytest.raises(InputError, match=words):
        case(f"sides.attacker.may_not=['{ban}']", name=name)


@pytest.mark.parametrize(
    ("name", "side", "idle"),
    [
        ("mark-iii-attack", "attacker", ["overrun", "second-move"]),
        ("mark-iii-attack", "defender", ["overrun"]),
        ("skirmish", "west", ["ram"]),
        ("convoy:ogre", "defender", []),
    ],
)
def test_a_ban_with_nothing_to_act_on_gets_a_note(name, side, idle):
    settings = {f"sides.{side}.may_not": ["ram", "overrun", "second-move"]}
    notes = [note for note in experiments.check(name, set=settings).notes if "but nothing" in note]
    assert notes == [
        f"sides.{side}.may_not has {ban}, but nothing in the case comes under it." for ban in idle
    ]


def test_check_and_the_replay_tell_of_a_ban():
    settings = {"sides.west.may_not": ["overrun", "second-move"]}
    words = "may not start an overrun or make a second move"
    assert words in " ".join(str(experiments.check("skirmish", set=settings)).split())
    replay = experiments.replay("skirmish", set=settings, progress=False)
    assert f"The west {words}." in " ".join(str(replay).split())
