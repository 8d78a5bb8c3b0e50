"""Anti-Ogre mines. The numbers are those of the rules in "Poor Bloody Infantry"."""

import dataclasses
from fractions import Fraction as F

import pytest

from simcore.messages.errors import InputError
from simcore.ogre.addons.anti_ogre_mines import set_mine_carrier
from simcore.ogre.state.codes import Breakdown, Step, Verb
from simcore.ogre.state.events import Event
from simcore.ogre.state.faults import Fault
from simcore.ogre.state.hooks import AddOn
from tests.simcore.ogre.addons.positions import happenings, lines, moving, seen
from tests.table import PASS, SCRIPTED, Table

RAM = {"close_combat": "ram"}
ASKED = dataclasses.replace(
    SCRIPTED, hooks={AddOn.ANTI_OGRE_MINES: {"choose": SCRIPTED.decisions["casualty"]}}
)


def mined(red, blue, mines=1, **keys):
    """Blue's first squads have the mines."""
    sides = {"blue": {"setup": "anywhere", "force": {"anti-ogre-mine": mines}}}
    return moving(red, blue, sides=sides, **keys)


def bearers(table):
    return [
        name for k, name in enumerate(table.narrator.names) if table.frame.secrets.mine_carriers[k]
    ]


@pytest.mark.parametrize(
    ("dice", "lost", "stuck"),
    [([3], 0, False), ([4, 2, 3], 5, False), ([5, 1, 2, 3, 4], 10, False), ([6] * 5, 24, True)],
)
def test_3_02_the_table_of_results(dice, lost, stuck):
    table = mined("o:MK-III@1", "a:INF@2")
    table.dice(*dice, *[6] * 4)
    table.move("o", 2)
    assert 45 - table.parts("o.treads") == lost
    assert table.unit("o").breakdowns == Breakdown.DRIVE * stuck
    assert table.can_move("o", 3) != stuck
    assert table.events(Event.ANTI_OGRE_MINES, "blue") == 1
    assert not bearers(table)


def test_3_02_a_mine_takes_35_sixths_of_a_tread_and_sticks_one_ogre_in_six():
    table = mined("o:MK-III@1", "a:INF@2", rules=RAM)
    ogre = table.unit("o")
    chances = table.chances(
        lambda: table.ram("o", "a", 2), lambda: (45 - ogre.stock, ogre.breakdowns > 0), depth=5
    )
    assert sum(lost * chance for (lost, _), chance in chances.items()) == F(35, 6)
    assert sum(chance for (_, stuck), chance in chances.items() if stuck) == F(1, 6)


def test_3_02_it_takes_the_place_of_the_squads_shot():
    table = mined("o:MK-III@1", "a+b:INF@2")
    table.dice(1, 1, *[6] * 4)
    table.move("o", 2)
    assert lines(table)[2:4] == [
        "a plants a mine under o, rolls 1: it fails",
        "b (0201) at o treads in 0201: strength 2 needs 5, rolls 1, no effect",
    ]


def test_3_02_it_is_only_for_defence_against_an_ogre():
    table = mined("o:MK-III@1 t:HVY@4", "a:INF@2 b:INF@5", mines=2)
    table.dice(6)
    table.move("t", 5)
    table.begin(Step.MOVEMENT, "blue")
    table.move("a", 1)
    assert table.events(Event.OVERRUNS, "blue") == table.events(Event.OVERRUNS) == 1
    assert table.events(Event.ANTI_OGRE_MINES, "blue") == 0


def test_3_02_under_ramming_it_comes_before_the_squad_is_crushed():
    table = mined("o:MK-III@1", "a:INF@2", rules=RAM)
    table.dice(6, 1, 1, 1, 1)
    table.ram("o", "a", 2)
    assert lines(table)[1:] == [
        "a plants a mine under o, rolls 6: it goes off",
        "o rolls 1+1+1+1 and loses 4 of its treads, 41 left",
        "o cannot move until it is repaired",
        "o drives over a's group",
        "a is destroyed",
    ]


def test_3_02_a_mine_that_finishes_the_ogre_saves_the_squad():
    table = mined("o:MK-I@1", "a:INF@2", rules=RAM)
    table.leave("o", main=0, antipersonnel=0, treads=3)
    table.dice(4, 2, 2)
    table.ram("o", "a", 2)
    assert (table.state("o"), table.state("a")) == ("destroyed", "ok")


def test_3_03_a_stuck_ogre_still_fires():
    table = mined("o:MK-III@1", "a:INF@2 t:HVY@4")
    table.dice(*[6] * 9)
    table.move("o", 2)
    table.begin(Step.FIRE)
    table.attack("o.main", "t")
    assert table.state("t") == "destroyed"


def asked(**keys):
    sides = {"blue": {"setup": "anywhere", "force": {"anti-ogre-mine": 1}}}
    return Table("o:MK-III@1", "a+b:INF@2", sides=sides, players=ASKED, set_up=False, **keys)


def test_3_01_the_owner_picks_the_bearer_and_may_hold_the_mine_back():
    table = asked()
    table.answer("blue", table.index("b"))
    table.play_to(Step.MOVEMENT)
    assert bearers(table) == ["b"]
    table.answer("blue", 0)
    table.script("red", table.order(Verb.ATTACK, "o.main", "b"), PASS)
    table.move("o", 2)
    assert (table.state("b"), happenings(table, "mine_planted")) == ("destroyed", [])


def test_3_01_only_an_own_squad_can_be_the_bearer():
    table = asked()
    table.answer("blue", table.index("o"))
    with table.refuses(Fault.NO_MINE):
        table.play()


def test_3_01_the_position_does_not_show_the_bearer():
    table = mined("o:MK-III@1", "a+b:INF@5")
    before = seen(table)
    set_mine_carrier(table.frame, table.index("a"), False)
    set_mine_carrier(table.frame, table.index("b"), True)
    assert seen(table) == before
    assert not any(table.frame.minds[0].mine_carriers)


def test_3_01_a_mine_is_handed_over_in_one_hex_before_either_squad_moves():
    table = mined("o:MK-III@1", "a:INF@5 b:INF@5 c:INF@5 d:INF@6")
    table.begin(Step.MOVEMENT, "blue")
    table.do(Verb.HAND_OVER, "a", "b")
    assert (bearers(table), table.events(Event.MINES_HANDED_OVER, "blue")) == (["b"], 1)
    assert lines(table) == ["a hands its anti-Ogre mine to b, in secret"]
    with table.refuses(Fault.NO_MINE):
        table.do(Verb.HAND_OVER, "a", "c")
    with table.refuses(Fault.NOT_TOGETHER):
        table.do(Verb.HAND_OVER, "b", "d")
    table.move("d", 5)
    with table.refuses(Fault.NOT_IDLE):
        table.do(Verb.HAND_OVER, "b", "d")


def test_3_01_a_mine_is_lost_with_its_squad():
    table = mined("o:MK-III@1", "a:INF@3 b:INF@3")
    table.begin(Step.FIRE)
    table.dice(6, 1)
    table.attack("o.main", "a")
    table.play_to(Step.MOVEMENT, "red")
    table.move("o", 2, 3)
    assert (table.left("a b"), table.events(Event.ANTI_OGRE_MINES, "blue")) == (0, 0)


def test_3_01_a_mine_costs_an_infantry_point():
    side = {"setup": "columns 2-9", "budget": {"infantry": 5}}
    side |= {"force": {"anti-ogre-mine": 2}, "fill": {"infantry": 1}}
    table = moving("o:MK-III@1", "", sides={"blue": side}, set_up=False)
    assert table.case.sides[1].purchase.counts == {"anti-ogre-mine": 2, "infantry": 3}


def test_3_01_each_mine_needs_a_squad():
    with pytest.raises(InputError, match="3 anti-Ogre mines need a squad each"):
        mined("o:MK-III@1", "a+b:INF@2", mines=3)
