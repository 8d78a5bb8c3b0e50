"""Heavy weapon infantry, heavy missile tanks, rearming, towing, and the GEV-PC's prices."""

import contextlib

import pytest

from simcore.messages.errors import InputError
from simcore.ogre.state.codes import Step, Verb
from simcore.ogre.state.events import Event
from simcore.ogre.state.faults import Fault
from tests.simcore.ogre.addons.positions import firing, moving
from tests.table import PASS

REARMING = {"rearming": True}


def kind(table, name):
    return list(table.case.units)[table.unit(name).kind]


def spares(count):
    return {"red": {"setup": "0101", "force": {"spare-missile": count}}}


def test_a_squad_that_fires_its_heavy_weapon_becomes_regular_infantry():
    table = firing("a+b+c:HWI@1", "t:HVY@5")
    table.dice(1)
    table.attack("a!", "t")
    assert table.told[0] == "a missile (0101) at t in 0501: 3:3 is 1-1, rolls 1, no effect"
    assert [kind(table, name) for name in "abc"] == ["infantry", *["heavy-weapon-infantry"] * 2]
    assert table.events(Event.SQUADS_REPLACED) == 1
    with table.refuses(Fault.CANNOT_FIRE):
        table.attack("a", "t")


@pytest.mark.parametrize(
    ("heavy", "regular", "faces"), [("a+b", "c", (1, 2)), ("a", "b+c", (1, 2, 3, 4))]
)
def test_the_articles_odds_for_the_loss_of_a_mixed_stack(heavy, regular, faces):
    """The regular squads fall on these faces, and the heavy ones on the rest."""
    lost = {}
    for die in range(1, 7):
        table = firing("t:MSL@1", f"{heavy}:HWI@3 {regular}:INF@3")
        table.group("a b c")
        table.dice(3, die)
        table.attack("t", "a")
        (lost[die],) = (name for name in "abc" if table.state(name) == "destroyed")
        assert table.events(Event.CASUALTY_ROLLS, "blue") == 1
    assert tuple(die for die, name in lost.items() if name in regular) == faces
    assert sorted(lost.values()) == [*"aabbcc"]


@pytest.mark.parametrize(
    ("host", "fires"), [("CP", False), ("SP", False), ("OPA", True), ("LT", True)]
)
def test_no_heavy_weapon_is_fired_from_a_command_post_or_a_building(host, fires):
    table = moving(f"a:HWI@1 home:{host}@1", "t:HVY@5")
    table.play_to(Step.FIRE)
    with contextlib.nullcontext() if fires else table.refuses(Fault.CANNOT_FIRE):
        table.attack("a!", "t")
    assert table.unit("a").loaded != fires


def test_nor_from_a_vehicle():
    table = firing("a:HWI@1 tank:HVY@1", "t:HVY@5")
    table.load("a", "tank")
    with table.refuses(Fault.CANNOT_FIRE):
        table.attack("a!", "t")


def test_but_it_is_fired_in_the_turn_that_the_squad_gets_off():
    table = moving("a:HWI@1 tank:HVY@1", "t:HVY@5")
    table.load("a", "tank")
    table.play_to(Step.MOVEMENT, "red")
    table.do(Verb.DISMOUNT, "a")
    table.begin(Step.FIRE)
    table.attack("a!", "t")
    assert not table.unit("a").loaded


def test_in_an_overrun_only_a_defender_uses_it_and_not_in_its_first_round():
    table = moving("t:HVY@1", "a:HWI@2")
    table.script("blue", table.order(Verb.ATTACK, "a!", "t"))
    with table.refuses(Fault.CANNOT_FIRE):
        table.move("t", 2)
    table = moving("t:LT@1", "a:HWI@2", ".T")
    table.script(
        "blue", table.order(Verb.ATTACK, "a", "t"), PASS, table.order(Verb.ATTACK, "a!", "t")
    )
    table.dice(1, 1, 6)
    table.move("t", 2)
    assert "a missile (0201) at t in 0201: 3:2 is 1-1, rolls 6, X" in table.told  # not doubled
    table = moving("a:HWI@1", "t:LGEV@2")
    table.script("red", table.order(Verb.ATTACK, "a!", "t"))
    table.dice(1)
    with table.refuses(Fault.CANNOT_FIRE):
        table.move("a", 2)


@pytest.mark.parametrize("source", ["CP", "SP", "TK"])
def test_a_squad_that_can_be_rearmed_costs_three_times_and_takes_a_turn_over_it(source):
    table = moving(f"a:HWI@1 source:{source}@1", "t:HVY@9", rules=REARMING)
    table.unit("a").loaded = False
    table.do(Verb.REARM, "a", "source")
    assert (table.unit("a").loaded, table.events(Event.REARMINGS)) == (True, 1)
    assert table.case.units["heavy-weapon-infantry"].vp == 6
    assert not table.can_move("a", 2)


def test_a_truck_that_has_moved_rearms_nobody_and_a_tank_never_does():
    table = moving("a:HWI@2 truck:TK@1 tank:HVY@2", "t:HVY@9", rules=REARMING)
    table.unit("a").loaded = False
    table.move("truck", 2)
    for source in ("truck", "tank"):
        with table.refuses(Fault.NO_SUPPLY):
            table.do(Verb.REARM, "a", source)


def test_a_heavy_missile_tank_fires_one_of_its_two_missiles_a_turn():
    table = firing("u:HMT@1", "t:SHVY@6")
    for left in (1, 0):
        table.dice(1)
        table.attack("u.rack", "t")
        assert (table.unit("u").armament.magazine, table.state("u")) == (left, "ok")
        assert "6:5 is 1-1" in table.told[0]
        with table.refuses(Fault.CANNOT_FIRE):
            table.attack("u.rack", "t")
        table.play_to(Step.FIRE, "red")
    assert table.game.armed[table.hex(1)] == 0


@pytest.mark.parametrize("code", ["HMT", "HMTG"])
def test_in_an_overrun_it_has_a_strength_of_1_and_no_missile(code):
    table = moving("t:LGEV@1", f"u:{code}@2")
    table.dice(6)
    table.move("t", 2)
    assert "u (0201) at t in 0201: 1:1 is 1-1, rolls 6, X" in table.told
    table = moving("t:LGEV@1", f"u:{code}@2")
    table.script("blue", table.order(Verb.ATTACK, "u.rack", "t"))
    with table.refuses(Fault.CANNOT_FIRE):
        table.move("t", 2)


def test_each_new_missile_takes_a_turn_and_a_spare_that_cost_2_vp():
    table = moving("u:HMT@1 truck:TK@1", "t:HVY@19", rules=REARMING, sides=spares(1))
    table.leave("u", magazine=0)
    table.do(Verb.REARM, "u", "truck")
    assert (table.unit("u").armament.magazine, table.case.units["spare-missile"].vp) == (1, 2)
    table.play_to(Step.MOVEMENT, "red")
    with table.refuses(Fault.NOTHING_TO_RELOAD):
        table.do(Verb.REARM, "u", "truck")


def test_a_spare_missile_without_the_rule_is_an_error():
    with pytest.raises(InputError, match=r"needs `rules\.rearming = true`"):
        moving("u:HMT@1", "t:HVY@19", sides=spares(1))


@pytest.mark.parametrize(("price", "vp"), [("old", 3), ("article", 4), ("today", 6)])
def test_the_three_prices_of_the_gev_pc(price, vp):
    table = moving("u:GEV-PC@1", "t:HVY@9", rules={"gev_pc_price": price})
    assert table.case.units["gev-pc"].vp == vp


@pytest.mark.parametrize("tower", ["LT", "HVY", "TK", "HT", "GEV-PC"])
def test_a_towed_gun_goes_with_its_tower_and_does_not_fire(tower):
    table = moving(f"u:{tower}@1 gun:LHWZ@1", "t:HVY@7")
    table.do(Verb.TOW, "u", "gun", path=[2])
    assert (table.where("u"), table.where("gun"), table.events(Event.TOWS)) == ("0201", "0201", 1)
    table.play_to(Step.FIRE)
    with table.refuses(Fault.CANNOT_FIRE):
        table.attack("gun", "t")
    table.play_to(Step.SECOND_MOVE)
    assert not table.can_move("u", 3)


def test_a_tower_may_unhook_and_drive_on():
    table = moving("u:LT@1 gun:LHWZ@1", "t:HVY@9")
    table.do(Verb.TOW, "u", "gun", path=[2])
    table.move("u", 3, 4)
    assert (table.where("u"), table.where("gun")) == ("0401", "0201")


@pytest.mark.parametrize(
    ("red", "blue", "grid", "fault"),
    [
        ("u:GEV@1 other:LT@1 gun:LHWZ@1", "t:HVY@4", "....", Fault.CANNOT_TOW),
        ("u:LT@1 gun:HWZ@1 other:LHWZ@1", "t:HVY@4", "....", Fault.CANNOT_TOW),
        ("u:LT@1 gun:LHWZ@2", "t:HVY@4", "....", Fault.CANNOT_TOW),
        ("u:LT@1 gun:LHWZ@1", "t:HVY@2", "....", Fault.CANNOT_TOW),
        ("u:GEV-PC@1 gun:LHWZ@1", "t:HVY@4", ".~..", Fault.CANNOT_TOW),
        ("u:LT@1 gun:LHWZ@1 a:LT@2 b:LT@2 c:LT@2 d:LT@2", "t:HVY@4", "....", Fault.OVERSTACKED),
    ],
)
def test_what_cannot_be_towed(red, blue, grid, fault):
    table = moving(red, blue, grid)
    with table.refuses(fault):
        table.do(Verb.TOW, "u", "gun", path=[2])


def test_a_gun_is_not_picked_up_on_the_way():
    table = moving("u:LT@1 gun:LHWZ@2", "t:HVY@9")
    table.move("u", 2)
    with table.refuses(Fault.CANNOT_TOW):
        table.do(Verb.TOW, "u", "gun", path=[3])
