"""`tactical` lands, escorts, takes a city and strikes from the sea, when each pays."""

from collections import Counter

import pytest

from simcore.ogre.state.codes import Step
from simcore.ogre.state.events import Event
from tests.policies.tactical.positions import RAID, fire, happened
from tests.table import SCRIPTED, Table

LONG = "." * 30
SEA = "~" * 7 + "." * 7
TANKS = "t:HVY@{0} u:HVY@{0} v:HVY@{0} w:HVY@{0}"


def played(turns, red="", blue="", side=None, other=None, **keys):
    """Red has played so many turns against an enemy that stands still."""
    sides = {"red": side or {}, "blue": other or {}}
    table = Table(red, blue, sides=sides, players=["tactical", SCRIPTED], **keys)
    while table.game.step != Step.OVER and table.game.turn <= turns:
        table.play()
    return table


def fleet(turns, force, blue="", grid=SEA, at=6, **keys):
    side = {"enter": "west edge", "craft": "landing-craft", "goals": [{"destroy": "depot"}]}
    keys = {"grid": grid, "units": {"landing-craft": {"move": at}}} | keys
    return played(turns, "", f"{blue} depot:SP@14", side | {"force": force}, **keys)


def test_a_tank_lands_as_soon_as_its_craft_is_beside_the_beach():
    table = fleet(3, {"heavy-tank": 1})
    assert [(entry["turn"], entry["units"]) for entry in happened(table, "landed")] == [
        (3, ["HVY1"])
    ]
    assert happened(table, "moved")[-1]["units"] == ["HVY1"]  # the empty craft stays put


def test_it_sails_past_an_islet_that_leads_nowhere():
    table = fleet(4, {"heavy-tank": 1}, grid="~~.~~~~.......\n" + SEA, at=2)
    assert table.events(Event.LANDINGS) == 0
    assert table.where("HVY1") > "0600"


@pytest.mark.parametrize(("grid", "swimmers"), [("~~~~~~R.......", 3), (SEA, 0)])
def test_squads_swim_only_if_their_craft_cannot_reach_land(grid, swimmers):
    reef = {"based_on": "water", "symbol": "R", "cost": {"boat": 0}}
    table = fleet(9, {"infantry": 3}, grid=grid, at=3, terrain={"reef": reef})
    assert table.events(Event.SWIMMERS) == swimmers
    assert table.where("INF1") > "0700"


@pytest.mark.parametrize(("grid", "cleared"), [(SEA, 1), (f"{SEA}\n{SEA}", 0)])
def test_engineers_clear_an_obstacle_only_if_there_is_no_way_round(grid, cleared):
    table = fleet(12, {"heavy-tank": 1, "marine-engineers": 3}, "x:OBST@7", grid, at=2)
    assert (table.events(Event.OBSTACLES_CLEARED), table.events(Event.LANDINGS)) == (cleared, 1)


@pytest.mark.parametrize(("laser", "is_screened"), [("l:LTUR@13", True), ("", False)])
def test_engineers_swim_with_the_craft_and_screen_them_from_a_laser(laser, is_screened):
    force = {"heavy-tank": 2, "marine-engineers": 1}
    table = fleet(4, force, laser, at=1, rules={"smoke": True})
    clouds = [entry["hex"] for entry in happened(table, "smoke")]
    assert clouds == ["0101", "0201", "0301", "0401"] * is_screened


@pytest.mark.parametrize(
    ("red", "blue", "blasts"),
    [
        ("a:INF@1", f"lone:LT@12 {TANKS.format(28)}", ["2801"]),
        ("o:MK-V@27", "t:HVY@28", []),
    ],
)
def test_a_missile_from_off_the_map_goes_for_a_stack_but_not_beside_a_friend(red, blue, blasts):
    table = Table(red, blue, grid=LONG, sides={"red": {"cruise_missiles": {"enter": "west edge"}}})
    fire(table, *[1] * 20)
    assert [blast["hex"] for blast in happened(table, "blast")] == blasts


@pytest.mark.parametrize(("target", "tries"), [("depot:CP@6", 2), ("depot:TK@6", 0)])
def test_a_tower_spends_its_pulses_on_a_missile_only_to_save_something_dear(target, tries):
    sides = RAID if tries else None
    table = Table("o:MK-III@1", f"{target} tower:PULSE@20", grid=LONG, sides=sides)
    table.script("red")
    fire(table, *[1] * 6)
    assert table.events(Event.OGRE_MISSILES_FIRED) > 0 or not tries
    assert table.events(Event.INTERCEPTIONS, "blue") == tries


@pytest.mark.parametrize(("tower", "blasts"), [(3, 1), (9, 0)])
def test_a_stranded_ogre_destroys_itself_only_if_that_takes_its_goal_along(tower, blasts):
    rules = {"self_destruct": True, "self_destruct_blast": "total"}
    table = Table("o:MK-II@2", f"depot:ADM@{tower} far:LT@30", grid=LONG, sides=RAID, rules=rules)
    table.leave("o", treads=0, main=0, secondary=0)
    fire(table, *[6] * 6)
    assert table.events(Event.SELF_DESTRUCTS) == blasts


@pytest.mark.parametrize(("treads", "blasts"), [(0, 1), (1, 0)])
def test_an_ogre_that_can_still_crawl_to_its_goal_does_not_die_for_the_guards(treads, blasts):
    rules = {"self_destruct": True, "self_destruct_blast": "total"}
    blue = f"{TANKS.format(4)} h:HWZ@5 i:HWZ@5 depot:ADM@12"
    table = Table("o:MK-II@2", blue, grid=LONG, sides=RAID, rules=rules)
    table.leave("o", treads=treads, main=0, secondary=0, antipersonnel=1)
    fire(table, *[6] * 6)
    assert table.events(Event.SELF_DESTRUCTS) == blasts


def at_sea(red, blue, players):
    keys = {"grid": SEA, "sides": RAID, "rules": {"undersea_fire": True}}
    return Table(red, f"{blue} depot:SP@14", players=players, **keys)


@pytest.mark.parametrize(("ogre", "attacks"), [(4, True), (1, False)])
def test_marines_that_can_reach_a_submerged_ogre_go_for_it(ogre, attacks):
    table = at_sea(f"o:MK-III@{ogre}", "a+b+c:MAR@6", [SCRIPTED, "tactical"])
    table.begin(Step.MOVEMENT, "blue")
    table.play(2)
    assert (table.events(Event.ATTACKS_ON_SUBMERGED, "blue") > 0) == attacks


@pytest.mark.parametrize(("treads", "fires"), [(0, True), (45, False)])
def test_a_submerged_ogre_fires_at_marines_unless_it_can_take_its_missiles_ashore(treads, fires):
    table = at_sea("o:MK-III@3", "a+b+c:MAR@4", ["tactical", SCRIPTED])
    table.leave("o", treads=treads)
    table.begin(Step.MOVEMENT, "blue")
    table.move("a", 3)
    fire(table, 1, 1, side="red")
    assert (table.events(Event.UNDERSEA_MISSILES) > 0) == fires


def test_the_far_stronger_of_two_forces_is_always_picked_and_equal_ones_in_turn():
    def picks(tanks):
        parts = {
            name: {"option": name, "enter": "west edge", "force": {"heavy-tank": count}}
            for name, count in (("first", 4), ("second", tanks))
        }
        side = {"detachments": parts}
        tables = (played(0, "", "t:LT@30", side, grid=LONG, seed=seed) for seed in range(12))
        return Counter(table.game.sides[0].option for table in tables)

    assert picks(12) == {1: 12}
    assert set(picks(4)) == {0, 1}


ROAD = {"roads": [" ".join(f"{column:02}02" for column in range(1, 21))]}
CONVOY = {"enter": "west edge", "route": "road", "may_wait": True, "goals": [{"escort": "truck"}]}


def convoy(turns, blue, escort):
    side = CONVOY | {"force": {"truck": 2, "heavy-tank": escort}}
    return played(turns, "", blue, side, grid=("." * 20 + "\n") * 12, board=ROAD)


def test_trucks_wait_off_the_map_while_their_escort_clears_the_road():
    table = convoy(1, "a:HVY@1202 b:HVY@1202", 3)
    assert (table.state("TK1"), table.state("HVY1")) == ("waiting", "ok")


def test_trucks_set_out_at_once_against_next_to_nothing_and_the_escort_leaves_last():
    table = convoy(1, "a:CP@1012", 3)
    assert table.state("TK1") == "ok"
    table = convoy(12, "a:CP@1012", 3)
    assert [table.state(name) for name in ("TK1", "TK2")] == ["escaped", "escaped"]


def test_a_raider_goes_for_the_trucks_and_not_for_their_escort():
    sides = {"blue": {"escape": "east edge", "goals": [{"escort": "truck"}]}}
    keys = {"grid": LONG, "sides": sides, "units": {"truck": {"vp": 10}}}
    table = Table("g:HVY@10", "e:LT@4 k:TK@15", players=["tactical", SCRIPTED], **keys)
    table.play(2)
    assert table.state("k") == "destroyed"


def test_a_force_that_must_take_a_city_clears_it_and_a_garrison_stays_inside():
    city = {"goals": [{"hold": "city"}]}
    keys = {"grid": "." * 12 + "TTTT", "regions": {"city": "town"}}
    sides = {"red": city, "blue": city | {"setup": "city", "force": {"infantry": 2}}}
    table = Table(TANKS.format(1), "", sides=sides, **keys)
    visited = set()
    while table.game.step != Step.OVER:
        table.play()
        visited |= {table.where("INF1"), table.where("INF2")} - {"off the map"}
    assert min(visited) >= "1301"
    assert table.left("INF1 INF2") == 0
    assert any(table.where(tank).isdigit() and table.where(tank) >= "1301" for tank in "tuvw")
