"""`tactical` uses each of the Advanced GEV Rules where it pays, and declines where it does not."""

import pytest

from simcore.ogre.state.codes import Altitude, Category, Step, Tube, Weapon
from simcore.ogre.state.events import Event
from tests.policies.tactical.positions import fire, gap, happened, turns
from tests.table import SCRIPTED, Table

ROAD = "." * 30
SIGHT = {"line_of_sight": True}
HEIGHTS = SIGHT | {"elevation": True}


def position(red, blue, grid=ROAD, **keys):
    """Red plays, and blue stands still."""
    return Table(red, blue, grid=grid, players=["tactical", SCRIPTED], **keys)


def column(hexes):
    return "\n".join(hexes)


def hold(at):
    victory = [{"name": "held", "winner": "red", "when": "inside(red, goal) > 0"}, {"name": "draw"}]
    sides = {"red": {"goals": [{"hold": "goal"}]}}
    return {"sides": sides, "regions": {"goal": at}, "end": "full_turns >= 15", "victory": victory}


def stores(name, count):
    return {"red": {"setup": "0101", "force": {name: count}}}


@pytest.mark.parametrize(("target", "uses_gun"), [("MSL@5", False), ("TK@2", True)])
@pytest.mark.parametrize("code", ["HWI", "HMTG"])
def test_a_missile_is_kept_where_the_gun_will_do(code, target, uses_gun):
    table = position(f"u:{code}@1", f"t:{target} far:HVY@30")
    fire(table, 1)
    assert [event["shots"][0]["weapon"] == "gun" for event in happened(table, "attack")] == [
        uses_gun
    ]


@pytest.mark.parametrize(("enemy", "rearms"), [(12, True), (2, False)])
def test_a_squad_rearms_unless_the_enemy_is_upon_it(enemy, rearms):
    table = position("a:HWI@1 truck:TK@1", f"t:INF@{enemy}", rules={"rearming": True})
    table.unit("a").loaded = False
    table.play()
    assert table.events(Event.REARMINGS) == rearms


@pytest.mark.parametrize("spares", [1, 0])
def test_an_empty_missile_tank_goes_back_to_its_post_if_there_is_a_missile_there(spares):
    sides = stores("spare-missile", spares)
    table = position("u:HMT@8 home:CP@12", "t:HWZ@30", rules={"rearming": True}, sides=sides)
    table.leave("u", magazine=0)
    turns(table, 3)
    assert (table.events(Event.REARMINGS), gap(table, "u", "home") == 0) == (spares, bool(spares))


@pytest.mark.parametrize(("enemy", "tows"), [(20, True), (6, False)])
def test_a_gun_is_towed_until_it_has_a_target(enemy, tows):
    table = turns(position("u:LT@1 gun:LHWZ@1", f"t:CPA@{enemy}"), 1)
    assert table.events(Event.TOWS) == tows
    assert bool(happened(table, "attack")) != tows


def test_it_is_then_unhooked_and_fires():
    table = turns(position("u:TK@1 gun:LHWZ@1", "t:SP@12 far:CPA@30"), 7)
    assert (gap(table, "gun", "t"), table.events(Event.TOWS)) == (6, 5)
    assert happened(table, "damage")


@pytest.mark.parametrize(("gun", "directed"), [("0101", 1), ("0107", 0)])
def test_a_post_directs_a_gun_that_cannot_see(gun, directed):
    table = position(f"gun:HWZ@{gun} post:OPA@0108", "t:HVY@0104", column("..f....."), rules=SIGHT)
    fire(table, 1)
    assert (len(happened(table, "attack")), table.events(Event.DIRECTED_ATTACKS)) == (1, directed)


def test_a_tank_spots_for_a_howitzer_only_when_its_own_shot_is_too_weak():
    for target, spotted in (("SHVY", 1), ("TK", 0)):
        table = position(
            "gun:HWZ@0101 eye:LT@0106", f"t:{target}@0104", column("..f..."), rules=SIGHT
        )
        fire(table, 6)
        assert (table.events(Event.SPOTTED_ATTACKS), table.state("t")) == (spotted, "destroyed")


def test_a_unit_moves_to_where_it_can_see():
    grid = "\n".join([".....", ".....", ".fff.", ".....", "....."])
    table = turns(position("u:MSL@0301", "t:CPA@0305", grid, rules=SIGHT), 2)
    assert happened(table, "attack")[0]["shots"][0]["hex"] == "0303"


def test_a_mobile_post_comes_within_sighting_range():
    table = turns(position("post:OPG@1 gun:HWZ@1", "t:CPA@12", rules=SIGHT), 5)
    assert gap(table, "post", "t") <= 4


@pytest.mark.parametrize(("screen", "climbs"), [("f", 1), (".", 0)])
def test_a_missile_team_climbs_only_for_a_shot_that_it_lacks(screen, climbs):
    keys = hold("0104") | {"rules": HEIGHTS}
    table = position("a:HWT@0104", "t:HWZ@0108", column(f"TTTT{screen}~~."), **keys)
    table.play_to(Step.SECOND_MOVE)
    assert (table.events(Event.ROOF_CLIMBS), table.events(Event.MISSILES_FIRED)) == (climbs, 1)


@pytest.mark.parametrize(("steps", "fires"), [(3, 1), (2, 0)])
def test_it_uses_the_range_of_high_ground(steps, fires):
    board = {"contours": f"01 {steps}\n02 .\n03 .\n04 ."}
    table = position("u:HVY@0101", "t:LT@0104", column("...."), board=board, rules=HEIGHTS)
    fire(table, 1)
    assert table.events(Event.HIGH_GROUND_ATTACKS) == len(happened(table, "attack")) == fires


@pytest.mark.parametrize(("enemy", "lays"), [("HWZ@7", 1), ("HVY@4", 0), ("HWZ@20", 0)])
def test_smoke_is_laid_against_long_guns_and_not_against_what_can_drive_up(enemy, lays):
    table = position("u:HVY@1", f"t:{enemy}", rules=SIGHT, sides=stores("smoke-round", 1))
    fire(table)
    assert table.events(Event.SMOKE_ROUNDS) == lays


def test_an_idle_howitzer_screens_a_friend():
    sides = stores("smoke-round", 1)
    units = {"bare": {"based_on": "heavy-tank", "smoke_rounds": 0}}
    table = position("gun:HWZ@1 u:bare@8", "t:HWZ@15", rules=SIGHT, sides=sides, units=units)
    fire(table)
    assert [event["hex"] for event in happened(table, "smoke_round")] == ["0801"]


@pytest.mark.parametrize(
    ("enemy", "suppresses", "attacks"),
    [("LT@5", 1, 0), ("LT@3", 0, 1), ("MK-III@5", 0, 0), ("SHVY@5", 0, 0)],
)
def test_suppression_is_for_what_is_out_of_range_and_can_be_hurt(enemy, suppresses, attacks):
    table = position("u:HVY@1", f"t:{enemy}", rules={"suppression": True})
    fire(table, 1)
    assert (table.events(Event.SUPPRESSION_ATTACKS), table.events(Event.ATTACKS)) == (
        suppresses,
        attacks,
    )


def test_a_gunship_strikes_and_is_out_of_reach_when_the_enemy_fires():
    table = position("u:GSHIP@1", "t:MSL@12", ("." * 20 + "\n") * 3)
    while not happened(table, "attack"):
        table.dice(1)
        table.play()
    table.play_to(Step.FIRE, "blue")
    assert table.events(Event.AIRCRAFT_MOVES) >= 3
    assert gap(table, "u", "t") > 4


def test_an_aircraft_with_nothing_to_do_stays_down_until_it_is_threatened():
    for enemy, moves in (("HVY@30", False), ("HVY@6", True)):
        table = turns(position("u:LIFT@4", f"t:{enemy}"), 1)
        assert bool(happened(table, "flew")) == moves


@pytest.mark.parametrize(("goal", "flies"), [("2001", True), ("0401", False)])
@pytest.mark.parametrize("code", ["ASLT", "LIFT", "CARGO"])
def test_infantry_is_flown_to_a_far_objective_and_walks_to_a_near_one(code, goal, flies):
    field = ("." * 30 + "\n") * 5
    table = turns(position(f"u:{code}@1 a+b+c:INF@1", "t:CPA@3005", field, **hold(goal)), 5)
    assert (table.events(Event.AIRLIFTS), table.where("a")) == (flies, goal)


@pytest.mark.parametrize(("barrier", "flies"), [("O", True), (".", False)])
def test_a_tank_is_flown_only_where_it_cannot_drive(barrier, flies):
    field = ("..." + barrier + "." * 26 + "\n") * 5
    table = turns(position("u:LIFT@1 a:LT@1", "t:CPA@3005", field, **hold("1601")), 7)
    assert table.events(Event.AIRLIFTS) == flies
    assert table.where("a") >= "1601"


def test_it_flies_low_in_a_hurry_and_nap_of_earth_under_the_guns():
    far, near = (turns(position("u:GSHIP@1", f"t:{enemy}"), 1) for enemy in ("CPA@30", "HWZ@7"))
    assert happened(far, "flew")[0]["altitude"] == "low"
    assert "nap" in [event["altitude"] for event in happened(near, "flew")]


@pytest.mark.parametrize(("shooter", "fires"), [("AA", 1), ("MSL", 1), ("HVY", 0)])
def test_those_that_can_fire_at_aircraft_do(shooter, fires):
    table = Table(f"t:{shooter}@1", "u:GSHIP@3", grid="...", players="tactical")
    table.unit("u").altitude, table.unit("u").category = Altitude.LOW, Category.AIRCRAFT
    fire(table, 1)
    assert table.events(Event.ANTI_AIR_ATTACKS) == fires


@pytest.mark.parametrize(("enemy", "leaves"), [("AA", 1), ("CPA", 0)])
def test_an_unarmed_helicopter_that_cannot_get_away_climbs_out(enemy, leaves):
    table = position("u:LIFT@1 other:CPA@1", f"t:{enemy}@5", ".....")
    turns(table, 1)
    assert table.events(Event.CLIMBS_OUT) == leaves


@pytest.mark.parametrize(
    ("enemy", "launches"), [("a:SHVY@20 b:SHVY@20 c:HVY@21", 1), ("a:LT@20", 0)]
)
def test_a_tube_is_fired_at_a_target_that_is_worth_the_missile(enemy, launches):
    table = position("o:LILBOY@1", enemy)
    fire(table)
    assert table.events(Event.CRUISE_MISSILES) == launches


@pytest.mark.parametrize(("treads", "detonates"), [(0, 1), (60, 0)])
def test_a_cripple_that_is_surrounded_sets_off_its_missile(treads, detonates):
    ring = " ".join(f"t{k}:SHVY@{4 + 2 * (k % 2)}" for k in range(8))
    table = position("o:LILBOY@5 other:CP@30", ring)
    table.leave("o", treads=treads, cruise=1, **({} if treads else {"main": 0, "secondary": 0}))
    table.unit("o").armament.spent[Weapon.CRUISE] = Tube.BLOCKED
    fire(table)
    assert table.events(Event.DETONATIONS) == detonates


@pytest.mark.parametrize(("ours", "theirs", "dies"), [("MK-I", "MK-VI", 1), ("MK-VI", "MK-II", 0)])
def test_a_small_ogre_takes_a_large_one_with_it_after_a_ram(ours, theirs, dies):
    rules = {"close_combat": "ram", "self_destruct": True}
    table = position(f"o:{ours}@1 other:CP@30", f"t:{theirs}@3", rules=rules)
    table.dice(*[1] * 6)
    table.ram("o", "t", 2, 3)
    fire(table)
    assert table.events(Event.DEATH_GRIPS) == dies


@pytest.mark.parametrize(("way_round", "enters"), [(":", False), ("~", True)])
def test_a_heavy_tank_goes_round_soft_sand_unless_there_is_no_other_way(way_round, enters):
    grid = "\n".join(["::S::::", f"::{way_round}::::"])
    table = position("u:HVY@0101", "t:CPA@0701", grid)
    table.play_to(Step.OVER)
    assert bool(table.events(Event.HAZARD_ROLLS)) == enters
