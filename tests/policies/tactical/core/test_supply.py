"""`tactical` carries, drops and reloads from packs where that pays, and not where it doesn't."""

from simcore.constants.limits import NOBODY
from simcore.ogre.state.codes import Step
from simcore.ogre.state.events import Event
from tests.table import Table

RAID = {"red": {"goals": [{"destroy": "depot"}]}, "blue": {"goals": [{"guard": "depot"}]}}


def raid(red, blue, grid="." * 24, spent="", **keys):
    table = Table(red, blue, grid=grid, sides=RAID, **keys)
    for name in spent.split():
        table.unit(name).loaded = False
    return table


def test_it_reloads_in_range_of_a_depot_that_it_cannot_walk_to():
    table = raid("a+b:HWT@1 pack:PACK@1", "depot:SP@5", grid="..O..", spent="a b")
    table.play_to(Step.OVER)
    assert table.events(Event.RELOADS) == 6
    assert table.unit("depot").stock == 60 - 6 * 6


def test_it_reloads_rather_than_walk_four_hexes_under_the_guns():
    table = raid("a+b+c:HWT@1 pack:PACK@1", "depot:SP@5 gun:HWZ@9", grid="T........", spent="a b c")
    table.unit("depot").stock = 18
    table.play()
    assert (table.events(Event.RELOADS), table.where("a")) == (3, "0101")


def test_it_declines_to_reload_when_an_overrun_levels_the_depot_now():
    table = raid("a+b+c:HWT@1 pack:PACK@1", "depot:SP@2", spent="a b c")
    table.unit("depot").stock = 48
    table.play()
    assert (table.events(Event.RELOADS), table.state("depot")) == (0, "destroyed")


def test_it_declines_to_reload_when_it_is_getting_away():
    sides = {"red": {"goals": [{"exit": "west edge"}], "escape": "west edge"}}
    table = Table("a:HWT@6 pack:PACK@6", "tank:HVY@20", grid="." * 20, sides=sides)
    table.unit("a").loaded = False
    table.play()
    assert (table.events(Event.RELOADS), table.where("a")) == (0, "0401")


def test_it_carries_its_pack_to_missile_range_and_drops_it_to_fire():
    table = raid("a+b+c:HWT@1 pack:PACK@1", "depot:SP@11", grid="........O..")
    table.group("a b c", "pack")
    table.play(2)
    assert (table.where("pack"), table.unit("a").pack) == ("0301", table.index("pack"))
    table.play_to(Step.OVER)
    assert table.events(Event.PACK_DROPS) == 1
    assert table.unit("depot").stock == 60 - 9 * 6


def test_it_keeps_its_pack_when_it_has_nothing_to_fire_at():
    table = raid("a+b+c:HWT@1 pack:PACK@1", "depot:SP@24 tank:HVY@23")
    table.group("a b c", "pack")
    table.play(2)
    assert table.unit("pack").carrier != NOBODY


def test_it_picks_up_a_pack_that_its_launchers_will_need():
    table = raid("a+b+c:INF@1 pack:PACK@1 d+e+f:HWT@2 g+h+i:HWT@2", "depot:SP@24")
    table.play()
    assert table.events(Event.PACK_PICKUPS) == 1


def test_it_leaves_a_pack_that_nobody_can_use():
    table = raid("a+b+c:INF@1 pack:PACK@1", "depot:SP@24")
    table.play()
    assert (table.events(Event.PACK_PICKUPS), table.where("a")) == (0, "0301")


def test_it_enters_with_every_pack_carried():
    red = RAID["red"] | {"enter": "west edge"}
    red["force"] = {"heavy-weapons": 2, "infantry": 5, "reload-pack": 2}
    table = Table("", "depot:SP@0905", sides=RAID | {"red": red})
    table.play()
    assert table.left("PACK1 PACK2") == 2
    assert table.unit("HWT1").leader != table.unit("HWT2").leader
