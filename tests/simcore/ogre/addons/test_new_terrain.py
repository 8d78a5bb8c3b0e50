"""Marsh, snow, ice and sand."""

import pytest

from simcore.ogre.state.codes import Step
from simcore.ogre.state.events import Event
from simcore.ogre.state.faults import Fault
from tests.simcore.ogre.addons.positions import firing, moving

UNITS = ("INF", "GEV", "LT", "HVY", "SHVY", "MK-III")


def entering(code, ground, **keys):
    """The MP spent on one hex of it, and what a roll of 1 then does; or "no"."""
    table = moving(f"u:{code}@1", "t:CP@4", f".{ground}..", **keys)
    if not table.can_move("u", 2):
        return "no"
    points = table.unit("u").pace.points
    table.move("u", 2)
    spent = points - table.unit("u").pace.points
    table.dice(1)
    table.play()
    return f"{spent}{'' if table.state('u') == 'ok' else ':' + table.state('u')}"


@pytest.mark.parametrize(
    ("ground", "row"),
    [
        ("m", "1 1 2:disabled 2:stuck 2:stuck 2:stuck"),
        (",", "1 1 1 1 1 1"),
        ("*", "2 2 2 2 2 2"),
        ("i", "1 1 2 2 2 2"),
        ("I", "1 1 no no 2 2"),
        (":", "1 1 1 1 1 1"),
        ("S", "1 2 2 2:stuck 2:stuck 2:stuck"),
        ("^", "1 2 2 2:stuck 2:stuck 2:stuck"),
    ],
)
def test_what_each_costs_and_risks(ground, row):
    assert " ".join(entering(code, ground) for code in UNITS) == row


def test_thick_ice_bears_tanks():
    assert [entering(code, "I", rules={"thick_ice": True}) for code in ("LT", "HVY")] == ["2", "2"]


def test_an_ogre_breaks_through_an_ice_pack_and_infantry_fights_from_it():
    table = moving("o:MK-III@1 a:INF@3", "t:CP@4", ".II.", rules={"thick_ice": True})
    table.move("o", 2)
    assert table.events(Event.DIVES) == 1
    table.begin(Step.FIRE)
    with table.refuses(Fault.CANNOT_FIRE):
        table.attack("o.main", "t")
    table.attack("a", "t")
    assert table.state("t") == "destroyed"


def test_a_hover_unit_crosses_ice_as_clear_ground_with_no_shore_and_no_bonus():
    table = moving("u:GEV@1", "t:CP@9", "..IIIIII.")
    assert table.can_move("u", 2, 3, 4, 5)
    table = moving("u:GEV@3", "t:CP@9", "..IIIIII.")
    assert not table.can_move("u", 4, 5, 6, 7, 8)


@pytest.mark.parametrize("code", ["INF", "MAR"])
@pytest.mark.parametrize("ground", "mI")
def test_marsh_and_ice_give_no_cover(ground, code):
    table = firing("u:LT@1", f"a:{code}@2", f".{ground}")
    table.attack("u", "a")
    assert "2:1 is 2-1" in table.told[0]
