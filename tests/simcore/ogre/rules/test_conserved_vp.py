"""What a side started with is what it has plus what it lost."""

import pytest

from simcore.ogre.rules.turn import judge
from simcore.ogre.state.codes import Step, Verb
from tests.table import SCRIPTED, Table


def scored(red, left, lost, blue="foe:HVY@30", **keys):
    """A position whose first level holds if red has and has lost these VP."""
    when = f"vp(red) == {left} and lost_vp(red) == {lost} and start_vp(red) == {left + lost}"
    victory = [{"name": "right", "when": when}, {"name": "wrong"}]
    return Table(red, blue, grid="." * 30, players=SCRIPTED, victory=victory, **keys)


def assert_comes_right(table, act):
    assert judge(table.setup, table.frame) == 1
    act()
    assert judge(table.setup, table.frame) == 0


def test_a_launched_cruise_missile_scores_for_the_enemy():
    table = scored("u:MCRL@1", 6, 12)
    table.begin(Step.FIRE)
    assert_comes_right(table, lambda: table.do(Verb.LAUNCH, "u", path=range(2, 16)))


def test_a_squad_that_becomes_plain_infantry_loses_the_difference():
    table = scored("u:HWI@1", 2, 2, "foe:HVY@4")
    table.begin(Step.FIRE)
    assert_comes_right(table, lambda: table.attack("u!", "foe"))


@pytest.mark.parametrize("price", [8, 15])
def test_so_does_a_gun_that_digs_in(price):
    keys = {"rules": {"dig_in": True}, "units": {"howitzer": {"vp": price}}}
    table = scored("u:MHWZ@1", price, 12 - price, **keys)
    assert_comes_right(table, lambda: table.do(Verb.DIG_IN, "u"))


def test_an_emptied_pack_is_lost():
    table = scored("u:HWT@1 p:PACK@1", 4, 2, units={"reload-pack": {"reloads": 1}})
    table.unit("u").loaded = False
    assert_comes_right(table, lambda: table.reload("u", "p"))


def test_an_early_escape_that_does_not_count_is_lost_once():
    raid = {"red": {"goals": [{"destroy": "foe"}], "escape": "0101"}}
    table = scored("o:MK-III@1", 0, 100, sides=raid, rules={"early_escapes_count": False})
    table.leave("o", treads=30)
    assert_comes_right(table, lambda: table.move("o", leaves=True))


def test_every_option_counts_until_one_is_picked():
    parts = {
        name: {"option": name, "arrives": 2, "force": {kind: 1}, "setup": "0201"}
        for name, kind in (("fast", "gev"), ("light", "light-tank"))
    }
    table = scored("u:INF@1", 11, 0, sides={"red": {"detachments": parts}})
    assert judge(table.setup, table.frame) == 0
