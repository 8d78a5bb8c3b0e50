"""Groups, their losses, and reload packs."""

from collections import Counter
from fractions import Fraction as F

import pytest

from simcore.jit import raw
from simcore.ogre.state.codes import Step, Verb
from simcore.ogre.state.events import Event
from simcore.ogre.state.faults import Fault
from tests.table import SCRIPTED, Table


def position(red, blue="foe:HVY@9", grid=".........", **keys):
    return Table(red, blue, grid=grid, players=SCRIPTED, **keys)


def carrying(more="", blue="foe:HVY@9", **keys):
    """Three squads in 0201 with the pack `p`. Squad `a` has fired its missile."""
    table = position(f"a:HWT@2 b:INF@2 c:INF@2 p:PACK@2 {more}", blue, **keys)
    table.group("a b c", "p")
    table.unit("a").loaded = False
    return table


def test_squads_of_any_type_regroup_for_nothing_and_move_as_one():
    table = position("a:INF@1 b+c:HWT@1")
    table.do(Verb.REGROUP, "c a")
    table.move("c", 2, 3)
    assert [table.where(name) for name in "abc"] == ["0301", "0101", "0301"]
    assert table.log[1::2] == ["c + a form a group", "c + a: 0101 > 0201 > 0301"]
    assert table.events(Event.REGROUPS) == 1
    assert table.can_move("b", 2, 3)


def test_regrouping_does_not_refresh_a_squad_that_has_moved():
    table = position("tired:INF@1 fresh:INF@2")
    table.move("tired", 2)
    table.do(Verb.REGROUP, "fresh tired")
    assert table.can_move("fresh", 3)
    assert not table.can_move("fresh", 3, 4)


@pytest.mark.parametrize(
    ("names", "fault"),
    [("a b c d", Fault.BAD_COUNT), ("a tank", Fault.NOT_INFANTRY), ("a far", Fault.NOT_TOGETHER)],
)
def test_a_group_is_up_to_three_squads_in_one_hex(names, fault):
    table = position("a+b+c:INF@1 d:INF@1 tank:LT@1 far:INF@2")
    with table.refuses(fault):
        table.do(Verb.REGROUP, names)


@pytest.mark.parametrize("chosen", "abc")
def test_a_switch_lets_the_owner_choose_the_squad_lost_and_the_rest_stay_a_group(chosen):
    table = position("u:MSL@1", "a+b+c:INF@3", rules={"casualties": "owner"})
    table.answer("blue", table.index(chosen))
    table.begin(Step.FIRE)
    table.dice(3)
    table.attack("u", "a")
    assert table.log[-1] == f"{chosen} is destroyed"
    first, second = (name for name in "abc" if name != chosen)
    table.begin(Step.MOVEMENT, "blue")
    table.move(first, 4)
    assert (table.where(second), table.unit(first).squads) == ("0401", 2)


def test_the_squad_given_up_must_be_in_the_group():
    table = position("u:MSL@1", "a+b+c:INF@3 other:INF@5", rules={"casualties": "owner"})
    table.answer("blue", table.index("other"))
    table.begin(Step.FIRE)
    table.dice(3)
    with table.refuses(Fault.NOT_IN_GROUP):
        table.attack("u", "a")


def test_by_default_a_die_picks_the_squad_lost():
    table = position("u:MSL@1", "a+b+c:INF@3")
    table.begin(Step.FIRE)
    before, lost = raw(table.game).copy(), Counter()
    for _ in range(900):
        raw(table.game)[:] = before
        table.dice(3)
        table.attack("u", "a")
        lost[table.log[-1]] += 1
    assert all(250 <= lost[f"{name} is destroyed"] <= 350 for name in "abc")


def test_a_team_fires_spends_a_turn_reloading_and_fires_again():
    table = position("u:HWT@1 p:PACK@1", "depot:SP@5 foe:INF@9")
    table.play_to(Step.FIRE)
    table.attack("u!", "depot")
    table.play_to(Step.MOVEMENT, "red")
    table.reload("u", "p")
    assert table.log[-1] == "u reloads from p, 5 left"
    assert not table.can_move("u", 2)
    table.play_to(Step.FIRE)
    with table.refuses(Fault.CANNOT_FIRE):
        table.attack("u!", "depot")
    table.play_to(Step.FIRE, "red")
    table.attack("u!", "depot")
    assert (table.unit("depot").stock, table.events(Event.RELOADS)) == (48, 1)


def test_a_turn_with_a_missile_that_misses_or_with_a_reload_is_not_idle():
    table = position("u:HWT@1 p:PACK@1", "foe:HVY@5")
    table.play_to(Step.FIRE)
    table.game.last_action = 0
    table.dice(1)
    table.attack("u!", "foe")
    assert (table.state("foe"), table.game.last_action) == ("ok", 1)
    table.play_to(Step.MOVEMENT, "red")
    table.game.last_action = 0
    table.reload("u", "p")
    assert table.game.last_action == 2


def test_a_pack_gives_six_reloads_to_any_number_of_teams_and_is_discarded():
    names = "abcdefg"
    table = position(" ".join(f"{name}:HWT@1" for name in names) + " p:PACK@1")
    for name in names:
        table.unit(name).loaded = False
    for name in names[:6]:
        table.reload(name, "p")
    assert table.state("p") == "used_up"
    with table.refuses(Fault.NO_PACK):
        table.reload("g", "p")


def test_carriers_may_reload_from_their_own_pack_and_are_free_of_it_once_it_is_empty():
    table = carrying()
    table.unit("p").stock = 1
    table.reload("a", "p")
    table.play_to(Step.MOVEMENT, "red")
    table.move("a", 3, 4)
    assert table.log[-1] == "a + b + c: 0201 > 0301 > 0401"


@pytest.mark.parametrize(
    ("squad", "pack", "fault"),
    [
        ("b", "p", Fault.NOTHING_TO_RELOAD),
        ("full", "p", Fault.NOTHING_TO_RELOAD),
        ("a", "far", Fault.NO_PACK),
        ("a", "b", Fault.NO_PACK),
        ("a", None, Fault.NO_PACK),
        ("late", "p", Fault.NOT_IDLE),
    ],
)
def test_reloading_needs_an_idle_empty_team_beside_a_pack(squad, pack, fault):
    table = carrying("full:HWT@2 far:PACK@3 late:HWT@1")
    table.unit("late").loaded = False
    table.move("late", 2)
    with table.refuses(fault):
        table.reload(squad, pack)


def test_a_pack_that_has_moved_is_no_use_that_turn():
    table = carrying("team:HWT@3 x+y+z:INF@3")
    table.unit("team").loaded = False
    table.move("a", 3)
    table.do(Verb.DROP, "a")
    for verb, name in ((Verb.RELOAD, "team"), (Verb.PICK_UP, "x")):
        with table.refuses(Fault.NO_PACK):
            table.do(verb, name, "p")


def test_a_pack_that_has_been_drawn_on_stays_for_the_turn():
    table = carrying("team:HWT@2")
    table.unit("team").loaded = False
    table.reload("team", "p")
    with table.refuses(Fault.PACK_IN_USE):
        table.move("a", 3)
    table.play_to(Step.MOVEMENT, "red")
    table.move("a", 3)
    assert table.where("p") == "0301"


def test_carriers_cannot_fire_until_they_drop_the_pack():
    table = carrying(blue="foe:HVY@4")
    table.move("a", 3)
    assert table.log[-1] == "a + b + c + p: 0201 > 0301"
    table.begin(Step.FIRE)
    with table.refuses(Fault.CANNOT_FIRE):
        table.attack("b", "foe")
    table.do(Verb.DROP, "a")
    assert (table.log[-1], table.events(Event.PACK_DROPS)) == ("a's group drops p", 1)
    table.attack("a b c", "foe")
    with table.refuses(Fault.NO_PACK):
        table.do(Verb.DROP, "a")


def test_picking_up_a_pack_takes_the_whole_turn():
    table = position("a+b+c:INF@1 p:PACK@1", "foe:HVY@2")
    table.do(Verb.PICK_UP, "a", "p")
    assert (table.log[-1], table.events(Event.PACK_PICKUPS)) == ("a's group picks up p", 1)
    table.do(Verb.DROP, "a")
    assert not table.can_move("a", 2)
    table.begin(Step.FIRE)
    with table.refuses(Fault.CANNOT_FIRE):
        table.attack("c", "foe")


@pytest.mark.parametrize(
    ("group", "pack", "fault"),
    [
        ("pair", "spare", Fault.CANNOT_CARRY),
        ("a", "spare", Fault.CANNOT_CARRY),
        ("y", "spare", Fault.NOT_A_COUNTER),
        ("x", "p", Fault.NO_PACK),
        ("x", "far", Fault.NO_PACK),
        ("late", "spare", Fault.NOT_IDLE),
    ],
)
def test_picking_up_needs_three_idle_squads_and_a_free_pack(group, pack, fault):
    table = carrying("pair+mate:INF@2 x+y+z:INF@2 late+l2+l3:INF@1 spare:PACK@2 far:PACK@3")
    table.move("late", 2)
    with table.refuses(fault):
        table.do(Verb.PICK_UP, group, pack)


def test_splitting_the_carriers_drops_the_pack():
    table = carrying()
    table.do(Verb.REGROUP, "c")
    table.move("a", 3)
    assert table.where("p") == "0201"


@pytest.mark.parametrize(
    ("die", "squads", "pack"),
    [(2, 3, "ok"), (3, 2, "ok"), (4, 2, "destroyed"), (5, 0, "destroyed")],
)
def test_a_carried_pack_shares_the_die_at_its_own_odds(die, squads, pack):
    table = carrying(blue="foe:HVY@4")  # 4:3 on the squads, 4:2 on the pack
    table.begin(Step.FIRE, "blue")
    table.dice(die)
    table.attack("foe", "a")
    assert (table.left("a b c"), table.state("p")) == (squads, pack)
    assert table.events(Event.PACK_DROPS) == (squads < 3)
    assert any(line.startswith("the same die on p in 0201: 4:2 is 2-1") for line in table.log)


def test_only_an_x_harms_a_pack():
    table = position("u:LT@1 gun:HWZ@1", "p:PACK@2 t:HVY@2")
    table.begin(Step.FIRE)
    direct = table.chances(lambda: table.attack("u", "p"), lambda: table.state("p"))
    assert direct == {"destroyed": F(1, 3), "ok": F(2, 3)}
    assert table.chances(lambda: table.attack("gun", "t"), lambda: table.state("p")) == {"ok": 1}


@pytest.mark.parametrize("path", [(2,), (2, 3)])
def test_a_pack_left_alone_is_destroyed_by_an_enemy_that_enters(path):
    table = position("a+b+c:INF@1", "p:PACK@2 foe:INF@9")
    table.move("a", *path)
    assert (table.state("p"), table.events(Event.OVERRUNS)) == ("destroyed", 0)


@pytest.mark.parametrize(("die", "pack"), [(6, "ok"), (1, "destroyed")])
def test_overrun_carriers_drop_the_pack_and_fight_for_it(die, pack):
    table = carrying(blue="foe:HVY@3", units={"heavy-tank": {"defense": 4}})
    table.begin(Step.MOVEMENT, "blue")
    table.dice(*[die] * 4, 1, 1)
    table.move("foe", 2)
    assert table.log[3] == "a's group drops p"
    assert "6:4 is 1-1" in table.log[4]
    assert table.state("p") == pack


def test_a_pack_dropped_in_water_floats():
    table = carrying(grid="..~......")
    table.move("a", 3)
    table.do(Verb.DROP, "a")
    table.play_to(Step.MOVEMENT, "red")
    table.do(Verb.PICK_UP, "a", "p")
    assert (table.where("p"), table.unit("p").stock) == ("0301", 6)
