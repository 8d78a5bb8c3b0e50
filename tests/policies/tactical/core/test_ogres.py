"""How `tactical` plays an Ogre or a superheavy, and plays against one."""

import pytest

from simcore.ogre.state.codes import Step
from simcore.ogre.state.events import Event
from tests.cases import engine
from tests.policies.tactical.positions import RAID, fire, gap, happened
from tests.table import SCRIPTED, Table

RAM = {"close_combat": "ram"}


def test_an_ogre_rams_a_howitzer_in_its_way_and_drives_on():
    table = Table("o:MK-III@1", "gun:HWZ@2 depot:CP@20", grid="." * 20, sides=RAID, rules=RAM)
    table.play()
    assert (table.state("gun"), table.where("o")) == ("destroyed", "0401")
    assert table.events(Event.RAMS) == 1


def test_an_ogre_goes_round_a_tank_that_is_not_worth_its_treads():
    units = {"light-tank": {"ram_toll": 20}}
    table = Table("o:MK-III@0105", "t:LT@0205 depot:CP@0905", sides=RAID, rules=RAM, units=units)
    table.play()
    assert table.events(Event.RAMS) == 0
    assert gap(table, "o", "depot") == 5


def test_an_ogre_drives_over_infantry():
    table = Table("o:MK-III@1", "a+b:INF@2 depot:CP@20", grid="." * 20, sides=RAID, rules=RAM)
    table.play()
    assert table.events(Event.SQUADS_CRUSHED) >= 1


def test_an_ogre_fires_a_missile_at_its_goal():
    table = Table("o:MK-III@1", "depot:CP@6", grid="." * 9, sides=RAID)
    fire(table)
    assert table.state("depot") == "destroyed"
    assert table.events(Event.OGRE_MISSILES_FIRED) == 1


def test_an_ogre_shares_its_antipersonnel_guns_between_groups():
    table = Table("o:MK-I@2", "a+b:INF@1 c+d:INF@3", grid="....")
    table.leave("o", main=0)
    fire(table, 1, 1)
    assert [(a["target"], a["strength"]) for a in happened(table, "attack")] == [("a", 2), ("c", 2)]


def test_an_ogre_overruns_a_tank_and_a_building():
    table = Table("o:MK-III@1", "t:LT@3 depot:SP@3", grid="." * 9, sides=RAID)
    table.play()
    assert table.left("t depot") == 0


def test_an_ogre_rams_in_an_overrun_when_it_has_no_guns():
    table = Table("o:MK-III@1", "depot:ADM@2", grid="....", sides=RAID)
    table.leave("o", main=0, secondary=0, external=0)
    table.move("o", 2)
    assert table.events(Event.RAMS) == 1


def test_an_ogre_crosses_a_lake_under_water():
    table = Table("o:MK-III@1", "depot:SP@12", grid=".~~.........", sides=RAID)
    table.play()
    assert table.events(Event.DIVES) == 1


def test_the_defence_shoots_at_the_main_battery_and_then_at_treads():
    table = Table("a:HVY@1 b:HVY@1", "o:MK-I@3", grid="....")
    fire(table, 6, 6)
    assert [attack["part"] for attack in happened(table, "attack")] == ["main", "treads"]


def test_only_a_howitzer_fires_at_a_submerged_ogre():
    table = Table("gun:HWZ@1 tank:HVY@2", "o:MK-III@3", grid="..~.")
    fire(table, 1)
    assert [shot["unit"] for a in happened(table, "attack") for shot in a["shots"]] == ["gun"]


def test_a_superheavy_splits_its_fire():
    table = Table("s:SHVY@4", "a:HVY@1 b:HVY@7", grid="." * 7)
    fire(table, 6, 6)
    assert table.left("a b") == 0
    assert table.events(Event.SPLIT_ATTACKS) == 1


def test_a_ninja_and_its_escort_do_not_try_to_pool():
    table = Table("n:NINJA@1 t:LGEV@1", "s:SHVY@3", grid="..T.")
    fire(table, *[1] * 8)
    assert happened(table, "attack")
    assert all(len({s["unit"] for s in a["shots"]}) == 1 for a in happened(table, "attack"))


def test_a_mobile_post_keeps_away():
    table = Table("t:HVY@1", "depot:CPG@6", grid="." * 12, sides=RAID)
    table.begin(Step.MOVEMENT, "blue")
    table.play()
    assert table.where("depot") == "0801"


def test_the_post_of_the_classic_scenario_sets_up_far_from_the_ogre():
    played = engine("mark-iii-attack", "tactical")
    for game in range(10):
        log = played.narrate(0, game).log
        (spot,) = (e["hex"] for e in log if e["event"] == "set_up" and e["units"] == ["post"])
        assert int(spot[2:]) <= 3


def test_marines_keep_at_a_submerged_ogre():
    table = Table("a+b+c:MAR@1", "o:MK-I@2", grid=".~.", players=["tactical", SCRIPTED])
    for _ in range(3):
        table.dice(*[1] * 12)
        table.play_to(Step.MOVEMENT, "red")
    assert table.events(Event.OVERRUNS) == 3


def test_an_ogre_with_no_guns_rams_another():
    table = Table("o:MK-V@1", "t:MK-I@3", grid="....", rules=RAM)
    table.leave("o", main=0, secondary=0, antipersonnel=0, external=0)
    table.play()
    assert table.events(Event.RAMS) == 1


@pytest.mark.parametrize(("magazine", "fired"), [(20, 4), (4, 0)])
def test_an_ogre_far_from_its_goal_fires_the_missiles_that_it_has_to_spare(magazine, fired):
    blue = "depot:CP@30 a:HVY@6 b:HVY@6 c:MSL@6 d:MSL@6"
    table = Table("o:fencer-b@1", blue, grid="." * 30, sides=RAID)
    table.unit("o").armament.magazine = magazine
    fire(table, *[1] * 40)
    assert magazine - table.unit("o").armament.magazine == fired


def test_an_ogre_that_loses_by_waiting_forces_its_way_ashore():
    victory = [{"name": "won", "winner": "red", "when": "destroyed(depot)"}]
    victory += [{"name": "lost", "winner": "blue"}]
    blue = "depot:CP@12 " + " ".join(f"t{k}:HVY@3" for k in range(5))
    keys = {"sides": RAID, "victory": victory, "players": ["tactical", SCRIPTED]}
    table = Table("o:MK-III@1", blue, grid="~~" + "." * 10, **keys)
    table.leave("o", main=0, secondary=0, external=0)
    table.play_to(Step.OVER)
    assert table.events(Event.OVERRUNS) > 0


def test_fixed_guns_set_up_in_hexes_of_their_own():
    for game in range(5):
        log = engine("beachhead", "tactical").narrate(0, game).log
        set_up = [entry for entry in log if entry["event"] == "set_up"]
        guns = [e["hex"] for e in set_up if e["units"][0].startswith(("turret", "tower", "HWZ"))]
        assert len({*guns}) == len(guns) == 7
