"""Critical hits, the breakdowns that follow, and field repairs."""

from fractions import Fraction as F

import pytest

from simcore.messages.errors import IllegalOrderError, InputError
from simcore.ogre.scenario.unit_types import bundled_units
from simcore.ogre.state.codes import Step, Task, Verb
from simcore.ogre.state.events import Event
from simcore.ogre.state.faults import Fault
from tests.simcore.ogre.addons.positions import firing, lines

ON = {"critical_hits": True}
GUNS = "g:HWZ@9 h:HWZ@9 i:HWZ@9 mark:SP@8"


def hit(*dice, blue="o:MK-III@5", **keys):
    """18 against 17 is 1-1, and a 5 is an X."""
    table = firing(GUNS, blue, **{"rules": ON} | keys)
    table.dice(5, *dice)
    table.attack("g h i", "o.core")
    return table


def can_fire(table):
    table.begin(Step.FIRE)
    try:
        table.attack("o.external", "mark")
    except IllegalOrderError:
        assert table.frame.fault == Fault.CANNOT_FIRE
        return False
    return True


def turns_of(table, count):
    """What the Ogre can do in each of its next turns."""
    for _ in range(count):
        table.play_to(Step.MOVEMENT, "blue")
        table.leave("o", external=2)
        yield "move " * table.can_move("o", 4) + "fire" * can_fire(table)


def test_6_02_the_printed_defences():
    printed = {"mark-i": 5, "mark-ii": 11, "mark-iii": 17, "ninja": 20, "mark-iv": 22}
    printed |= {"fencer": 25, "mark-v": 27, "doppelsoldner": 32, "mark-vi": 33}
    ogres = {name: unit for name, unit in bundled_units().items() if unit.category == "ogre"}
    assert {n: u.core_defense for n, u in ogres.items() if not u.provisional_core} == printed


def test_6_03_at_even_odds_five_attacks_in_eighteen_have_some_effect():
    table = firing(GUNS, "o:MK-III@5", rules=ON)
    chances = table.chances(
        lambda: table.attack("g h i", "o.core"),
        lambda: table.unit("o").breakdowns > 0 or table.state("o") == "destroyed",
    )
    assert chances[True] == F(5, 18)


@pytest.mark.parametrize(
    ("dice", "turns"),
    [
        ([1], ["move fire"] * 3),
        ([2, 2], ["move ", "move ", "move fire"]),
        ([3, 1], ["fire", "move fire", "move fire"]),
        ([4], ["move "] * 3),
        ([5], ["fire"] * 3),
    ],
)
def test_6_03_the_table_of_results(dice, turns):
    table = hit(*dice)
    assert (table.events(Event.CRITICAL_ATTACKS), table.events(Event.CRITICAL_HITS)) == (1, 1)
    assert table.events(Event.BREAKDOWNS, "blue") == (dice != [1])
    assert list(turns_of(table, 3)) == turns


def test_6_03_a_six_destroys_the_ogre():
    assert lines(hit(6))[1:] == ["the critical hit rolls 6", "o is destroyed"]


def test_6_03_of_two_timed_results_the_longer_stands():
    table = firing(GUNS, "o:MK-I@5", rules=ON)
    for gun, turns in (("g", 1), ("h", 3), ("i", 2)):
        table.dice(5, 3, turns)
        table.attack(gun, "o.core")
    assert table.unit("o").halted_for == 3


def test_6_03_a_hit_in_its_own_turn_costs_whole_turns_after_it():
    table = firing("o:MK-I@1", "t:HVY@2 u:HVY@2 far:INF@30", rules=ON)
    table.begin(Step.MOVEMENT)
    table.script("blue", table.order(Verb.ATTACK, "t u", "o.core"))
    table.dice(5, 3, 1, 6, 1, 6)
    table.move("o", 2)
    for can_move in (False, False, True):
        assert table.can_move("o", 3) == can_move
        table.play_to(Step.MOVEMENT, "red")


def test_6_02_a_town_doubles_the_defence():
    assert "18:34 is 1-2" in lines(hit(grid="....T....."))[0]


@pytest.mark.parametrize(("odds", "state"), [("1-1", "destroyed"), ("2-1", "ok"), ("never", "ok")])
def test_6_04_a_switch_names_the_odds_of_an_xx(odds, state):
    assert hit(1, rules=ON | {"critical_xx": odds}).state("o") == state


def test_without_the_switch_there_is_no_core_to_aim_at():
    table = firing(GUNS, "o:MK-III@5")
    with table.refuses(Fault.NOT_IN_PLAY):
        table.attack("g h i", "o.core")


def test_bad_settings():
    with pytest.raises(InputError, match="needs `critical_hits = true`"):
        firing(GUNS, "o:MK-III@5", rules={"critical_xx": "3-1"})
    with pytest.raises(InputError, match=r"units\.mark-iii\.core_defense"):
        firing(GUNS, "o:MK-III@5", rules=ON, units={"mark-iii": {"core_defense": 0}})


def test_a_halted_ogre_left_alone_plays_on():
    sides = {"blue": {"goals": [{"hold": "0901"}]}}
    table = firing("g:HWZ@6", "o:MK-I@5", rules=ON, sides=sides)
    table.dice(5, 3, 2, 6)
    table.attack("g", "o.core")
    table.play_to(Step.FIRE, "blue")
    table.attack("o.main", "g")
    table.play_to(Step.MOVEMENT, "blue")
    assert (table.state("g"), table.game.step) == ("destroyed", Step.MOVEMENT)


def broken(die, crew="a+b:CE@6"):
    """The engineers have walked over, and a quiet turn has passed."""
    table = hit(die, blue=f"o:MK-III@5 {crew}")
    table.play_to(Step.MOVEMENT, "blue")
    table.move(crew.partition(":")[0].partition("+")[0], 5)
    table.play_to(Step.MOVEMENT, "blue")
    table.log.clear()
    return table


@pytest.mark.parametrize(
    ("crew", "names", "chance"),
    [("a:CE@6", "a", F(1, 6)), ("a+b:CE@6", "a b", F(11, 36)), ("a:VULCAN@6", "a", F(1, 6))],
)
def test_3_03_each_squad_or_vulcan_repairs_on_a_six(crew, names, chance):
    table = broken(5, crew)
    chances = table.chances(
        lambda: table.work(names, Task.REPAIR_DRIVE, "o"),
        lambda: table.events(Event.REPAIRS, "blue"),
    )
    assert chances[1] == chance


def test_3_03_a_repaired_ogre_moves_from_its_next_turn():
    table = broken(5)
    table.dice(6, 1)
    table.work("a b", Task.REPAIR_DRIVE, "o")
    assert not table.can_move("o", 4)
    assert list(turns_of(table, 1)) == ["move fire"]
    assert lines(table)[:2] == [
        "a + b in 0501, to repair the drive of o: rolls 6, 1 and it is done",
        "o can move again",
    ]


def test_6_05_an_ogre_stands_still_while_its_guns_are_repaired():
    table = broken(4)
    table.dice(1, 1)
    table.work("a b", Task.REPAIR_GUNS, "o")
    table.play_to(Step.MOVEMENT, "blue")
    table.move("o", 4, 5)
    with table.refuses(Fault.NOT_IDLE):
        table.work("a b", Task.REPAIR_GUNS, "o")


def test_3_03_no_repair_is_made_under_fire():
    table = broken(5)
    table.play_to(Step.FIRE, "red")
    table.dice(1, 1)
    table.attack("g", "o.main")
    table.play_to(Step.MOVEMENT, "blue")
    with table.refuses(Fault.UNDER_FIRE):
        table.work("a b", Task.REPAIR_DRIVE, "o")


def test_6_05_only_what_is_broken_is_repaired():
    table = broken(5)
    with table.refuses(Fault.NOTHING_THERE):
        table.work("a b", Task.REPAIR_GUNS, "o")
