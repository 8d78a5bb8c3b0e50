"""`tactical` uses mines, critical hits, repairs, smoke and deep trenches when they pay."""

import pytest

from simcore.ogre.addons.anti_ogre_mines import set_mine_carrier
from simcore.ogre.state.codes import Breakdown, Step
from simcore.ogre.state.events import Event
from tests.policies.tactical.positions import RAID, fire, happened
from tests.table import SCRIPTED, Table

LONG = "." * 30
CRITICALS = {"critical_hits": True}


def with_mines(red, blue, mines, sides=None, **keys):
    sides = {"blue": {}} | (sides or {})
    if mines:
        sides["blue"] = sides["blue"] | {"setup": "anywhere", "force": {"anti-ogre-mine": mines}}
    return Table(red, blue, grid=LONG, sides=sides, **keys)


def bearers(table):
    return {entry["unit"] for entry in happened(table, "mine_carried")}


@pytest.mark.parametrize(("treads", "planted"), [(45, 1), (1, 0)])
def test_a_mine_is_planted_unless_the_squads_gun_would_do_as_much(treads, planted):
    table = with_mines("o:MK-III@1", "a:HWT@2", 1, players=[SCRIPTED, "tactical"])
    table.leave("o", treads=treads)
    table.move("o", 2)
    assert table.events(Event.ANTI_OGRE_MINES, "blue") == planted


def test_mines_go_to_rifle_squads_in_different_groups_and_not_always_the_same():
    blue = "a+b:INF@8 c+d:INF@8 e+f:HWT@9"
    picks = [bearers(with_mines("o:MK-III@1", blue, 2, seed=seed)) for seed in range(8)]
    assert all(len(pick & {*"ab"}) == len(pick & {*"cd"}) == 1 for pick in picks)
    assert len({*map(frozenset, picks)}) > 1


@pytest.mark.parametrize(("carriers", "handed"), [("ab", 1), ("ac", 0)])
def test_a_group_with_two_mines_hands_one_to_a_group_with_none(carriers, handed):
    table = with_mines("o:MK-III@1", "a+b:INF@20 c+d:INF@20", 2)
    for name in "abcd":
        set_mine_carrier(table.frame, table.index(name), name in carriers)
    table.begin(Step.MOVEMENT, "blue")
    table.play()
    assert table.events(Event.MINES_HANDED_OVER, "blue") == handed


def test_a_group_gives_up_its_bearer_last():
    for seed in range(4):
        keys = {"players": [SCRIPTED, "tactical"], "rules": {"casualties": "owner"}}
        table = with_mines("t:HVY@1", "a+b+c:INF@2", 1, seed=seed, **keys)
        table.begin(Step.FIRE)
        table.dice(3)
        table.attack("t", "a")
        assert table.left("a b c") == 2
        assert table.state(*bearers(table)) == "ok"


@pytest.mark.parametrize(("mines", "overruns"), [(0, True), (3, False)])
def test_an_ogre_does_not_overrun_squads_that_are_sure_to_have_mines(mines, overruns):
    table = with_mines(
        "o:MK-III@1", "a+b+c:INF@2 depot:CP@30", mines, RAID, players=["tactical", SCRIPTED]
    )
    table.play()
    assert (table.events(Event.OVERRUNS) > 0) == overruns


@pytest.mark.parametrize(("guns", "tries"), [("g:HWZ@9 h:HWZ@9 i:HWZ@9", True), ("g:HWZ@9", False)])
def test_fire_is_massed_on_the_core_when_there_is_enough_for_a_chance(guns, tries):
    table = Table(guns, "o:MK-III@3", grid=LONG, rules=CRITICALS)
    fire(table, 1, 1, 1)
    assert (table.events(Event.CRITICAL_ATTACKS) > 0) == tries
    assert table.events(Event.ATTACKS) > 0


def test_the_last_gun_of_a_wreck_is_an_easier_mark_than_its_core():
    table = Table("g:HWZ@9 h:HWZ@9", "o:MK-III@3", grid=LONG, rules=CRITICALS)
    table.leave("o", treads=0, secondary=0, antipersonnel=0, external=0)
    fire(table, 1, 1)
    assert [entry["part"] for entry in happened(table, "attack")] == ["main", "main"]


def broken(breakdown, crew, sides=None):
    red = f"o:MK-III@5 a+b:CE@{crew}"
    table = Table(red, "depot:SP@30 t:LT@30", grid=LONG, rules=CRITICALS, sides=sides)
    table.unit("o").breakdowns = breakdown
    return table


def test_engineers_walk_to_a_stuck_ogre_and_repair_it():
    table = broken(Breakdown.DRIVE, 7, RAID)
    table.play_to(Step.MOVEMENT, "red")
    table.dice(6, 6)
    table.play(2)
    assert table.events(Event.REPAIRS) == 1


@pytest.mark.parametrize(("sides", "tasks"), [(None, 1), (RAID, 0)])
def test_an_ogre_on_a_run_does_not_wait_for_its_guns(sides, tasks):
    table = broken(Breakdown.GUNS, 5, sides)
    table.play(2)
    assert table.events(Event.ENGINEER_TASKS) == tasks


@pytest.mark.parametrize(("grid", "laid"), [("." * 9, 1), ("....f....", 0)])
def test_one_cloud_is_laid_where_a_laser_could_hit(grid, laid):
    table = Table("a+b:CE@1", "l:LTUR@9 g:INF@9", grid=grid, rules={"smoke": True})
    fire(table)
    assert table.events(Event.SMOKE_LAID) == laid


@pytest.mark.parametrize(("enemy", "digs"), [(1, True), (23, False)])
def test_a_deep_trench_is_begun_only_if_there_is_time_to_finish_it(enemy, digs):
    table = Table(
        f"t:LT@{enemy}", "a:CE@28 depot:SP@30", grid=LONG, sides=RAID, rules={"deep_trenches": True}
    )
    table.begin(Step.MOVEMENT, "blue")
    table.play(2)
    assert ("entrench" in [entry["task"] for entry in happened(table, "work")]) == digs
