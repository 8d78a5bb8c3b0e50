"""How `tactical` uses carriers, drones, marines and lasers."""

import pytest

from simcore.ogre.state.codes import Step
from simcore.ogre.state.events import Event
from tests.policies.tactical.positions import RAID, fire, gap, happened
from tests.table import Table

LONG = "." * 40


def test_a_group_rides_far_and_gets_off_near_the_goal():
    table = Table("a+b+c:INF@1 pc:GEV-PC@1", "depot:SP@40", grid=LONG, sides=RAID)
    for _ in range(12):
        table.play_to(Step.MOVEMENT, "red")
    assert table.events(Event.MOUNTINGS) == table.events(Event.DISMOUNTINGS) == 3
    assert table.unit("depot").stock < 60


def test_a_group_near_the_goal_walks():
    table = Table("a+b+c:INF@1 pc:GEV-PC@1", "depot:SP@6", grid=LONG, sides=RAID)
    table.play()
    assert table.events(Event.MOUNTINGS) == 0


def entering(force, **keys):
    red = RAID["red"] | {"enter": "west edge", "force": force}
    return Table("", "depot:SP@30", grid=LONG, sides=RAID | {"red": red}, **keys)


def test_a_pack_enters_on_a_truck_and_no_missile_team_rides():
    table = entering({"truck": 2, "reload-pack": 1, "heavy-weapons": 1, "infantry": 2})
    aboard = {entry["unit"]: entry["carrier"] for entry in happened(table, "mounted")}
    assert aboard == {"PACK1": "TK1", "INF1": "TK2", "INF2": "TK2"}


def test_a_drone_is_driven_into_range_and_then_fires():
    table = entering({"hovertruck": 1, "artillery-drone": 1})
    for _ in range(9):
        table.play_to(Step.MOVEMENT, "red")
    assert table.events(Event.DRONES_UNLOADED) == 1
    assert table.unit("depot").stock < 60


@pytest.mark.parametrize(("code", "attacks"), [("MAR", 1), ("INF", 0)])
def test_only_marines_wade_out_to_fire(code, attacks):
    units = {"howitzer": {"attack": 1, "range": 1}}
    table = Table(
        f"a:{code}@1", "gun:HWZ@4", grid=".~~..", units=units, rules={"close_combat": "ram"}
    )
    table.play(2)
    assert table.events(Event.MARINE_WATER_ATTACKS) == table.events(Event.ATTACKS) == attacks


def test_a_laser_fires_at_what_it_can_see():
    table = Table("laser:LTUR@5 a:INF@5", "hidden:LT@1 seen:LT@9", grid="..f......")
    fire(table, 1)
    assert [attack["target"] for attack in happened(table, "attack")] == ["seen"]


def test_carriers_of_packs_keep_with_the_squads_that_need_them():
    table = entering({"gev-pc": 2, "reload-pack": 2, "heavy-weapons": 3})
    for _ in range(5):
        table.play_to(Step.MOVEMENT, "red")
        assert max(gap(table, carrier, "HWT1") for carrier in ("GEV-PC1", "GEV-PC2")) <= 2
    assert gap(table, "HWT1", "depot") < 22


def test_trucks_spread_out_though_no_enemy_is_near():
    trucks = " ".join(f"k{k}:TK@0105" for k in range(4))
    red = {"escape": "east edge", "goals": [{"escort": "truck"}]}
    table = Table(trucks, "x:HWZ@2009", grid=("." * 20 + "\n") * 9, sides={"red": red})
    table.play()
    assert len({table.where(f"k{k}") for k in range(4)}) >= 2


def test_an_escort_turns_back_for_an_enemy_at_the_convoy():
    red = {"escape": "east edge", "goals": [{"escort": "truck"}]}
    blue = "x:INF@1 a+b+c:INF@11"
    table = Table("k:TK@3 e+f+g:INF@7", blue, grid=LONG, sides={"red": red})
    table.play()
    assert table.where("e") == "0501"
