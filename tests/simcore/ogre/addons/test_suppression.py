"""Long-ranged suppression fire."""

from simcore.ogre.state.codes import Step, Verb
from simcore.ogre.state.events import Event
from simcore.ogre.state.faults import Fault
from tests.simcore.ogre.addons.positions import firing

ON = {"suppression": True}


def suppress(table, shots, at, *dice):
    table.dice(*dice)
    table.do(Verb.SUPPRESS, shots, path=[at])


def test_it_reaches_double_range_and_takes_the_place_of_the_attack():
    table = firing("u:HVY@1", "near:LT@2 far:LT@5", rules=ON)
    with table.refuses(Fault.OUT_OF_RANGE):
        suppress(table, "u", 6)
    suppress(table, "u", 5, 6)
    assert table.told[1] == "on far in 0501, with no cover: 2:2 is 1-1, rolls 6, D"
    assert (table.state("far"), table.events(Event.SUPPRESSION_ATTACKS)) == ("disabled", 1)
    with table.refuses(Fault.CANNOT_FIRE):
        table.attack("u", "near")


def test_it_only_ever_disables():
    table = firing("u:HWZ@1 v:HWZ@1", "t:LGEV@9", rules=ON)
    chances = table.chances(
        lambda: table.do(Verb.SUPPRESS, "u v", path=[9]), lambda: table.state("t")
    )
    assert chances == {"disabled": 1}


def test_fractions_are_kept_cover_is_no_help_and_friends_suffer_too():
    table = firing("u:MSL@1 friend:LT@3", "a+b+c:INF@2", ".T.", rules=ON)
    suppress(table, "u", 2, 6)
    assert table.told[1] == "on a in 0201, with no cover: 1.5:3 is 1-2, rolls 6, D"
    assert table.left("a b c") == 2
    table.play_to(Step.FIRE, "red")
    suppress(table, "u", 3, 6)
    assert table.state("friend") == "disabled"


def test_it_needs_no_line_of_sight_and_may_follow_a_normal_attack():
    rules = ON | {"line_of_sight": True}
    table = firing("u:HVY@0101 v:HVY@0106", "t:LT@0104", "\n".join(".f...."), rules=rules)
    table.dice(1)
    table.attack("v", "t")
    suppress(table, "u", "0104", 6)
    assert table.state("t") == "disabled"


def test_an_ogre_may_suppress_but_cannot_be_suppressed():
    table = firing("o:MK-III@1", "t:MK-I@7 u:LT@7", rules=ON)
    suppress(table, "o.main", 7, 6)
    assert [event["target"] for event in table.happened if event["event"] == "suppressed"] == ["u"]


def test_antipersonnel_guns_may_not_even_beside_another():
    table = firing("o:MK-III@1", "t:LT@3", rules=ON)
    with table.refuses(Fault.CANNOT_HARM):
        suppress(table, "o.secondary o.antipersonnel", 3)


def test_a_laser_may_not():
    table = firing("laser:LTWR@1", "t:LT@5", rules=ON)
    with table.refuses(Fault.CANNOT_HARM):
        suppress(table, "laser", 5)


def test_it_spills_over_on_a_town():
    table = firing("u:HWZ@1 v:HWZ@1", "t:LT@3", ".T.", rules=ON | {"destructible": True})
    suppress(table, "u v", 2, 6)
    assert "0201 is now damaged-town" in table.told


def test_without_the_switch_it_is_refused():
    table = firing("u:HVY@1", "t:LT@5")
    with table.refuses(Fault.NOT_IN_PLAY):
        suppress(table, "u", 5)
