"""The cruise missiles of the Fat Man and the Little Boy, and the revised self-destruct."""

from simcore.ogre.state.codes import Step, Verb, Weapon
from simcore.ogre.state.events import Event
from simcore.ogre.state.faults import Fault
from tests.simcore.ogre.addons.positions import firing, moving

RAMMING = {"close_combat": "ram", "self_destruct": True}


def launch(table, to=20):
    table.do(Verb.FIRE_TUBE, "o", path=range(2, to + 1))


def test_one_is_launched_in_a_turn_and_the_guns_still_fire():
    table = firing("o:LILBOY@1", "t:CP@20 near:CP@2 other:CP@30")
    launch(table)
    assert (table.state("t"), table.unit("o").armament.parts[Weapon.CRUISE]) == ("destroyed", 2)
    with table.refuses(Fault.CANNOT_FIRE):
        launch(table, 10)
    table.attack("o.main", "near")
    table.play_to(Step.FIRE, "red")
    launch(table, 10)
    assert table.events(Event.CRUISE_MISSILES) == 2


def test_only_the_missile_in_the_tube_is_a_target_and_ejecting_it_takes_a_turn():
    table = firing("o:FATMAN@1", "a:HWZ@5 b:HWZ@5")
    table.begin(Step.FIRE, "blue")
    table.dice(4)
    table.attack("a", "o.cruise")
    assert table.told[0].startswith("a (0501) at o cruise missile in 0101: 6:6 is 1-1, rolls 4, D")
    table.play_to(Step.FIRE, "blue")
    table.dice(5)
    table.attack("a", "o.cruise")
    with table.refuses(Fault.BAD_PART):
        table.attack("b", "o.cruise")
    table.play_to(Step.FIRE, "red")
    with table.refuses(Fault.CANNOT_FIRE):
        launch(table)
    table.play_to(Step.FIRE, "red")
    assert table.events(Event.MISSILES_EJECTED) == 1
    table.dice(*[1] * 8)
    launch(table)
    assert table.unit("o").armament.parts[Weapon.CRUISE] == 3


def test_a_tube_does_not_keep_an_ogre_alive():
    table = firing("t:HWZ@1", "o:LILBOY@5")
    table.leave("o", treads=1, main=0, secondary=0, antipersonnel=0)
    table.dice(6)
    table.attack("t", "o.treads")
    assert table.state("o") == "destroyed"


def test_it_may_set_one_off_in_its_own_hex_with_no_try_at_it():
    table = firing("o:LILBOY@1 other:CP@30", "t:GEV@3 laser:LTWR@20")
    table.do(Verb.DETONATE, "o")
    assert (table.state("o"), table.state("t")) == ("destroyed", "destroyed")
    assert (table.events(Event.DETONATIONS), table.events(Event.INTERCEPTIONS, "blue")) == (1, 0)


def test_but_not_with_none_left():
    table = firing("o:LILBOY@1", "t:GEV@3")
    table.leave("o", cruise=0)
    with table.refuses(Fault.CANNOT_FIRE):
        table.do(Verb.DETONATE, "o")


def rammed(**rules):
    table = moving("o:MK-III@1 other:CP@30", "t:MK-V@3 post:CP@4", rules=RAMMING | rules)
    table.ram("o", "t", 2, 3)
    table.begin(Step.FIRE)
    return table


def test_an_ogre_that_destroys_itself_takes_along_what_it_has_just_rammed():
    table = rammed()
    table.do(Verb.SELF_DESTRUCT, "o")
    assert (table.state("t"), table.events(Event.DEATH_GRIPS)) == ("destroyed", 1)


def test_or_what_has_just_rammed_it():
    table = rammed()
    table.play_to(Step.FIRE, "blue")
    table.do(Verb.SELF_DESTRUCT, "t")
    assert table.state("o") == "destroyed"


def test_but_not_if_it_has_fired_since_or_under_the_old_rule():
    fired, old = rammed(), rammed(self_destruct_blast="total")
    fired.attack("o.main", "post")
    for table in (fired, old):
        table.do(Verb.SELF_DESTRUCT, "o")
        assert table.state("t") == "ok"
