"""`tactical` uses each rule where it pays, and leaves it where it does not."""

import pytest

import experiments as ex
from simcore.dirtside.state.codes import Part
from tests.simcore.dirtside.table import Table, call, launch, move, only, row

OGRE = {"ogre": "mark-iii 0103"}
FAR = {"far": "infantry 5201", "farther": "infantry 5205", "farthest": "infantry 5203"}
WALL = {"f": "4001 4002 4003 4004 4005 4101 4102 4103 4104 4105"}
NO_MISSILES = {"units.mark-iii.missiles": 0}


def parked(*hexes, unit="heavy-tank"):
    return {f"t{at}": f"{unit} {at}" for at in hexes} | FAR


def after_all_have_gone(table):
    """So that no target can dodge, and the Ogre must activate."""
    for name in table.reader.names:
        table[name].activated = name not in ("ogre", "far")
    return table.think("attacker")


def test_it_passes_while_it_has_nothing_to_shoot_at_and_goes_early_when_it_has():
    assert Table(OGRE, FAR, WALL).think("attacker")[0]["event"] == "passed"
    assert only(Table(OGRE, parked(*row(4, 9).split()), WALL).think("attacker"), "attack")


def test_it_shares_its_guns_among_targets():
    log = Table(OGRE, parked("0603", "0703", "0803"), WALL, set=NO_MISSILES).think("attacker")
    assert len({event["target"] for event in log if event["event"] in ("attack", "wasted")}) == 3


def test_it_takes_opportunity_fire_at_a_tank_but_keeps_its_guns_from_a_poor_shot():
    table = Table(OGRE, parked("1003") | {"foot": "infantry 3003"})
    assert only(table.go("t1003", move("0903"), dice=None, enemy_thinks=True), "attack")
    assert not only(table.go("foot", move("2903"), dice=None, enemy_thinks=True), "attack")


def test_it_fires_what_it_has_held_in_the_last_go():
    table = Table(OGRE, {"foot": "infantry 3003"}, set=NO_MISSILES)
    table.go("ogre")
    assert not table.think("attacker")
    table.go("foot")
    assert [event["event"] for event in table.think("attacker")][:2] == ["held_fire", "attack"]


def test_a_tank_aims_at_the_treads_and_at_a_weapon_once_they_are_gone():
    def aim(treads):
        table = Table(OGRE, {"tank": "heavy-tank 0503"}, set={"units.heavy-tank.move": 0})
        table["ogre"].stock = treads
        return only(table.think("defender"), "attack")[0]["part"]

    assert aim(48) == "treads" != aim(0)


def test_a_tank_fires_and_then_hides():
    table = Table(OGRE, {"tank": "heavy-tank 0803"}, {"f": row(8, 9) + " 0802 0804 0902 0904"})
    assert [
        event["event"] for event in table.think("defender") if "units" in event or "shots" in event
    ] == ["activated", "attack", "moved"]


@pytest.mark.parametrize(
    ("hexes", "sheaf"),
    [
        (["3003", "3002", "3103", "3403", "3402", "3303", "3703", "3603"], "open"),
        (["3003", "3003 ", "3002", "3002 ", "3103", "3103 "], "closed"),
    ],
)
def test_it_picks_the_sheaf_that_fits_the_targets(hexes, sheaf):
    tanks = {f"t{k}": f"heavy-tank {at}" for k, at in enumerate(hexes)}
    assert only(after_all_have_gone(Table(OGRE, tanks | FAR, WALL)), "missile")[0]["sheaf"] == sheaf


def test_it_keeps_its_missiles_from_one_squad():
    assert not only(after_all_have_gone(Table(OGRE, FAR | {"a": "infantry 3503"}, WALL)), "missile")


def test_it_chains_dummies_to_reach_what_it_cannot_see():
    hidden = parked("4603", "4602", "4604", "4703", "4503")
    missile = only(after_all_have_gone(Table(OGRE, hidden, WALL)), "missile")[0]
    assert min(missile["real"]) > "4500"
    assert min(missile["dummies"]) < "4200"


@pytest.mark.parametrize(("at", "uses"), [("3003", True), ("0101", False)])
def test_it_sets_a_warhead_to_fusion_unless_it_would_be_caught_itself(at, uses):
    settings = {"rules.fusion": True, "sides.attacker.goals": [{"destroy": "post"}]}
    table = Table(
        {"ogre": "mark-vi 0102"}, FAR | {"post": f"command-post {at}"}, WALL, set=settings
    )
    table["ogre"].immobilized = True
    launched = only(after_all_have_gone(table), "missile")
    assert [event["sheaf"] for event in launched] == ["fusion"] * uses


def test_tanks_leave_every_marker_and_do_the_same_whichever_is_real():
    logs = []
    for markers in ("4603* 4403 4203 4003 3803", "4603 4403 4203 4003 3803*"):
        table = Table(OGRE, {"tank": "medium-tank 4603"} | FAR)
        table.go("ogre", launch("closed", markers))
        logs.append(table.think("defender"))
        assert table.case.board.grid.distance[table["tank"].hex, table.hex("4603")] > 1
    assert logs[0] == logs[1]
    assert logs[0][0]["units"] == ["tank"]


def supported(asset="artillery", eye="observer 1003", ogre="mark-iii", **more):
    return Table({"ogre": f"{ogre} 0103"}, FAR | {"eye": eye, "asset": asset}, WALL, **more)


@pytest.mark.parametrize(
    ("eye", "has_moved", "has_fired", "calls"),
    [
        ("observer", True, True, 1),
        ("observer", False, True, 0),
        ("observer", True, False, 0),
        ("infantry", True, True, 0),
    ],
)
def test_artillery_waits_until_the_ogre_can_neither_dodge_nor_shoot_the_observer(
    eye, has_moved, has_fired, calls
):
    table = supported(eye=f"{eye} 3003")
    table["ogre"].activated, table["ogre"].spent[Part.MAIN] = has_moved, has_fired
    assert len(only(table.think("defender"), "called")) == calls


def test_it_shoots_at_an_observer_that_is_guiding_a_strike():
    table = supported(eye="observer 3003", set=NO_MISSILES)
    table.go("ogre")
    assert not table.think("attacker")
    table.go("asset", call("0103", "eye", "ogre.treads"))
    assert only(table.think("attacker"), "attack")[0]["target"] == "eye"


@pytest.mark.parametrize(("missions", "answers"), [(4, True), (1, False)])
def test_it_answers_a_battery_that_has_missions_left(missions, answers):
    table = supported(ogre="fencer", set={"units.artillery.missions": missions})
    table.go("asset", call("2003", "eye"))
    log = after_all_have_gone(table)
    assert any(event["counter_battery"] for event in only(log, "missile")) == answers


def test_it_fires_its_batteries_at_an_aircraft_that_zad_has_missed():
    table = supported("strike-aircraft")
    table.go("asset", call("0103", "eye", "ogre.treads"))
    table.frame.dice.forced_count = 0
    logs = table.go("far", dice=None, enemy_thinks=True)
    assert only(logs, "zad")[0]["hit"] or only(logs, "attack")[0]["manner"] == "anti air"


@pytest.mark.parametrize(("unit", "rams"), [("command-post", 1), ("heavy-tank", 0)])
def test_an_ogre_with_no_guns_rams_its_goal_and_goes_round_a_tank(unit, rams):
    goal = "near" if rams else "post"
    enemies = {"near": f"{unit} 0303", "post": "command-post 5003"}
    table = Table(OGRE, enemies, set={"sides.attacker.goals": [{"destroy": goal}]})
    table["ogre"].left[: Part.TREADS] = [0] * Part.TREADS
    table.think("attacker")
    assert table.count("rams") == rams


@pytest.mark.parametrize("side", ["attacker", "defender"])
def test_it_beats_the_baselines_on_either_side(side):
    def score(player):
        run = ex.run("dirtside-assault", games=100, policy={side: player}, progress=False)
        return run.score["value"][side]

    assert score("tactical") > max(score("rush"), score("random")) + 0.15
