"""How detachments set up and enter: stages, secrets, options, arrivals and columns."""

from fractions import Fraction as F

from simcore.constants.limits import NOBODY
from simcore.ogre.state.codes import Step, Verb
from simcore.ogre.state.events import Event
from simcore.ogre.state.faults import Fault
from tests.simcore.ogre.addons.positions import (
    after_set_up,
    before_set_up,
    happenings,
    lines,
    value,
)

FAR = "far:INF@30"


def tanks(count, **keys):
    return {"force": {"light-tank": count}} | keys


def set_up_order(table):
    return [event["units"][0] for event in happenings(table, "set_up")]


def test_stages_interleave_the_sides():
    parts = {
        name: {"stage": stage, "force": {kind: 1}}
        for name, stage, kind in (("rear", 3, "gev"), ("van", 1, "heavy-tank"))
    }
    sides = {"red": tanks(1, setup="columns 1-9", stage=2)}
    sides["blue"] = {"setup": "columns 10-30", "detachments": parts}
    table = after_set_up(sides, {"LT1": 1, "GEV1": 10, "HVY1": 11})
    assert set_up_order(table) == ["HVY1", "LT1", "GEV1"]


def test_each_detachment_keeps_to_its_own_zone():
    red = tanks(1, setup="0101", detachments={"wing": tanks(1, setup="0501")})
    table = before_set_up({"red": red}, {"LT1": 1, "LT2": 1}, blue=FAR)
    with table.refuses(Fault.NOT_IN_ZONE):
        table.play()


def test_a_secret_set_up_is_shown_only_after_all_others():
    sides = {"red": tanks(1, setup="anywhere", secret=True), "blue": {"setup": "anywhere"}}
    sides["blue"] |= {"force": {"gev": 1}, "keep_off": 3}
    table = after_set_up(sides, {"LT1": 4, "GEV1": 5}, red="seen:INF@30")
    assert (table.where("LT1"), table.where("GEV1")) == ("0401", "0501")


def test_8_01_an_ambush_keeps_five_hexes_off():
    sides = {"red": tanks(1, setup="anywhere", keep_off=5)}
    assert after_set_up(sides, {"LT1": 25}, blue=FAR).where("LT1") == "2501"
    table = before_set_up(sides, {"LT1": 26}, blue=FAR)
    with table.refuses(Fault.BAD_START):
        table.play()


def test_the_first_unit_of_a_stack_picks_its_hex_and_stacks_keep_apart():
    sides = {"red": tanks(4, setup="columns 1-9", stacks=2)}
    table = after_set_up(sides, {"LT1": 2, "LT2": 9, "LT3": 4}, blue=FAR)
    assert [table.where(f"LT{k}") for k in (1, 2, 3, 4)] == ["0201", "0201", "0401", "0401"]
    table = before_set_up(sides, {"LT1": 2, "LT3": 2}, blue=FAR)
    with table.refuses(Fault.BAD_START):
        table.play()


def test_escorts_set_up_with_one_of_their_hosts():
    sides = {"red": {"setup": "anywhere", "force": {"infantry": 2}, "stack_with": ["g", "h"]}}
    red = "g:HWZ@2 h:HWZ@4 i:HWZ@6"
    assert after_set_up(sides, {"INF1": 2, "INF2": 4}, red, FAR).where("INF2") == "0401"
    table = before_set_up(sides, {"INF1": 2, "INF2": 6}, red, FAR)
    with table.refuses(Fault.BAD_START):
        table.play()


def test_7_02_mounted_infantry_enters_only_aboard():
    red = {"enter": "west edge", "mounted": True, "force": {"gev-pc": 1, "infantry": 2}}
    table = before_set_up({"red": red}, blue=FAR)
    table.script("red", table.order(Verb.MOUNT, "INF1", "GEV-PC1"))
    with table.refuses(Fault.MUST_RIDE):
        table.play()
    table = before_set_up({"red": red}, blue=FAR)
    table.script("red", table.order(Verb.MOUNT, "INF1 INF2", "GEV-PC1"))
    table.play_to(Step.MOVEMENT)
    with table.refuses(Fault.NOT_ABOARD):
        table.do(Verb.DISMOUNT, "INF1")
    table.move("GEV-PC1", 1, 2)
    table.do(Verb.DISMOUNT, "INF1")
    assert table.where("INF1") == "0201"


def test_8_01_units_may_be_held_back_only_where_the_scenario_says():
    table = after_set_up({"red": tanks(1, enter="west edge", may_wait=True)}, blue=FAR)
    table.play_to(Step.MOVEMENT, "red")
    table.move("LT1", 1)
    assert (table.game.turn, table.where("LT1")) == (2, "0101")
    table = after_set_up({"red": tanks(1, enter="west edge")}, blue=FAR)
    with table.refuses(Fault.MUST_ENTER):
        table.play()


def in_column(count):
    red = tanks(count, enter="west edge", column=True)
    return after_set_up({"red": red}, blue=FAR, rules={"stacking": 2})


def farthest(table, name):
    return sum(table.can_move(name, *range(1, end)) for end in range(2, 7))


def test_8_01_each_stack_of_a_column_has_one_mp_less():
    table, reached = in_column(7), []
    for name in (f"LT{k}" for k in range(1, 7)):
        reached.append(farthest(table, name))
        table.move(name, *range(1, reached[-1] + 1))
    assert (reached, farthest(table, "LT7")) == ([3, 3, 2, 2, 1, 1], 0)
    table.play_to(Step.FIRE)
    table.play_to(Step.MOVEMENT, "red")
    assert table.unit("LT7").pace.points == 3


def test_one_order_cannot_bring_on_more_than_the_rest_of_a_stack():
    table = in_column(3)
    table.move("LT1", 1)
    with table.refuses(Fault.OVERSTACKED):
        table.move("LT2 LT3", 1, 2, 3)


def reinforced(red="a:INF@5", blue=FAR, **keys):
    late = tanks(1, may_wait=True, enter="west edge") | keys
    table = before_set_up({"red": {"detachments": {"late": late}}}, red=red, blue=blue)
    table.play()
    return table


def test_a_timed_arrival_enters_from_its_turn():
    table, may_enter = reinforced(arrives=3), []
    for _ in range(4):
        table.play_to(Step.MOVEMENT, "red")
        may_enter.append(table.can_move("LT1", 1))
    assert (may_enter, table.events(Event.ARRIVALS)) == ([False, False, True, True], 1)


def test_a_game_does_not_stall_while_it_waits_for_one():
    table = reinforced(arrives=15)
    table.play_to(Step.OVER)
    assert (table.events(Event.ARRIVALS), table.game.turn) == (1, 25)


def test_an_arrival_is_rolled_for_in_each_turn_until_it_comes():
    table = reinforced(roll=5)
    assert table.chances(table.play, lambda: table.events(Event.ARRIVALS))[1] == F(1, 3)
    table.dice(4, 5)
    for _ in range(3):
        table.play_to(Step.MOVEMENT, "red")
    assert lines(table)[:2] == [
        "red's late rolls 4 and does not arrive",
        "red's late rolls 5 and arrives",
    ]
    assert len(happenings(table, "arrival")) == 2


def test_a_triggered_arrival_comes_in_the_turn_after_its_condition():
    table = reinforced(blue=f"p:CP@6 {FAR}", when="destroyed(p)")
    table.play_to(Step.FIRE, "red")
    table.attack("a", "p")
    assert table.events(Event.ARRIVALS) == 0
    table.play_to(Step.MOVEMENT, "red")
    assert table.can_move("LT1", 1)


def test_off_the_map_detachments_do_not_mix():
    late = {"arrives": 1, "force": {"infantry": 1}}
    red = tanks(1, enter="west edge", detachments={"late": late})
    table = after_set_up({"red": red}, blue=FAR)
    with table.refuses(Fault.OTHER_DETACHMENT):
        table.do(Verb.MOUNT, "INF1", "LT1")


def test_a_late_set_up_waits_for_a_legal_hex():
    late = tanks(1, setup="2801", arrives=1, keep_off=3)
    table = after_set_up({"red": late}, {"LT1": 28}, blue="e:LT@30")
    assert table.state("LT1") == "waiting"
    table.play_to(Step.MOVEMENT, "blue")
    table.move("e", 29, 28, 27)
    table.play_to(Step.MOVEMENT, "blue")
    table.move("e", 26, 25)
    table.play_to(Step.MOVEMENT, "red")
    assert table.where("LT1") == "2801"


def with_options(pick, seed=0, **keys):
    ambush = tanks(1, option="ambush", arrives=1, setup="anywhere", keep_off=5)
    pursuit = {"option": "pursuit", "arrives": 1, "force": {"gev": 2}, "may_wait": True}
    pursuit |= {"enter": ["west edge", "east edge"], "enter_chosen_by": "red"}
    blue = {"detachments": {"ambush": ambush, "pursuit": pursuit}} | keys
    table = before_set_up({"blue": blue}, {"LT1": 12}, "t:HVY@6", first="red", seed=seed)
    table.answer("blue", pick)
    table.answer("red", 0)
    table.play_to(Step.MOVEMENT, "red")
    return table


def test_8_01_the_attacker_picks_its_force_after_the_first_move_and_acts_at_once():
    table = with_options(0)
    table.move("t", 7)
    assert table.game.sides[1].option == NOBODY
    table.play_to(Step.MOVEMENT, "blue")
    table.move("LT1", 11, 10, 9)
    table.play()
    table.attack("LT1", "t")
    assert (table.state("GEV1"), table.game.sides[1].strength) == ("absent", 1)
    assert (value(table, "blue.option.ambush"), value(table, "blue.lost.gev")) == (1, 0)


def test_8_01_the_defender_picks_the_edge_of_a_pursuit():
    table = with_options(1)
    table.play_to(Step.MOVEMENT, "blue")
    assert (table.can_move("GEV1", 1), table.can_move("GEV1", 30)) == (True, False)
    assert table.state("LT1") == "absent"


def test_an_option_must_be_one_of_those_offered():
    table = with_options(2)
    with table.refuses(Fault.BAD_ANSWER):
        table.play_to(Step.MOVEMENT, "blue")


def test_an_option_that_is_rolled_for_is_not_the_players_choice():
    picked = set()
    for seed in range(6):
        table = with_options(0, seed, roll_for_option=True)
        table.play_to(Step.MOVEMENT, "blue")
        picked.add(table.game.sides[1].option)
    assert picked == {0, 1}


def test_a_mine_with_no_squad_in_the_option_taken_is_lost():
    parts = {
        "foot": {"option": "foot", "force": {"infantry": 1}},
        "armor": tanks(1, option="armor"),
    }
    red = {"setup": "columns 1-9", "force": {"anti-ogre-mine": 1}, "detachments": parts}
    table = before_set_up({"red": red}, {"LT1": 1}, blue=FAR)
    table.answer("red", 1)
    table.play()
    assert (table.state("AOM1"), happenings(table, "mine_carried")) == ("used_up", [])
