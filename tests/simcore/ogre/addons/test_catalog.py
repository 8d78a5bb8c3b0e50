"""A scenario links only the add-ons that it uses."""

import pytest

from simcore.jit import raw
from simcore.ogre.addons import catalog
from simcore.ogre.state.codes import Step, Verb
from simcore.ogre.state.events import Event
from simcore.ogre.state.faults import Fault
from simcore.ogre.state.hooks import AddOn
from tests.simcore.ogre.addons.positions import firing, happenings, terrain
from tests.table import SCRIPTED, Table

VERBS = [Verb.WORK, Verb.LAUNCH, Verb.DEMOLISH, Verb.SELF_DESTRUCT, Verb.REARM, Verb.TOW]
VERBS += [Verb.EMBARK, Verb.CLIMB, Verb.FIRE_SMOKE, Verb.SUPPRESS, Verb.FOUND, Verb.DIG_IN]
HEIGHTS = {"rules": {"line_of_sight": True, "elevation": True}}
FACTORIES = {"sides": {"red": {"may_build": ["infantry"]}}, "grid": "....T....."}
CAMOUFLAGED = {"sides": {"blue": {"setup": "0505", "camouflage": True}}}


@pytest.mark.parametrize(
    ("unit", "keys", "add_ons", "modules", "verb"),
    [
        ("HVY", {}, "", "", None),
        ("TRENCH", {}, "FIELD_WORKS", "field_works", None),
        ("REV3", {}, "FIELD_WORKS", "field_works", None),
        ("MINE", {}, "FIELD_WORKS MINES", "field_works mines", None),
        ("CE", {}, "ENGINEERING MINES", "engineering mines", Verb.WORK),
        ("VULCAN", {}, "ENGINEERING MINES", "engineering mines", Verb.WORK),
        ("LTUR", {}, "LASERS", "lasers", None),
        ("MCRL", {}, "CRUISE_MISSILES", "cruise_missiles", Verb.LAUNCH),
        ("CRL", {}, "", "", None),
        ("HVY", CAMOUFLAGED, "CAMOUFLAGE", "camouflage hooks", None),
        ("HVY", {"rules": {"destructible": True}}, "DESTRUCTION", "destruction", Verb.DEMOLISH),
        (
            "HVY",
            {"rules": {"self_destruct": True}},
            "SELF_DESTRUCT",
            "self_destruct",
            Verb.SELF_DESTRUCT,
        ),
        ("HWI", {}, "HEAVY_WEAPONS", "heavy_weapons", None),
        ("HMT", {}, "", "", None),
        ("HMT", {"rules": {"rearming": True}}, "REARMING", "heavy_weapons", Verb.REARM),
        ("LHWZ", {}, "TOWING", "towing", Verb.TOW),
        ("GSHIP", {}, "AIRCRAFT", "aircraft airlift", Verb.EMBARK),
        ("OPA", {"rules": {"line_of_sight": True}}, "SIGHT", "line_of_sight", None),
        ("HVY", HEIGHTS, "SIGHT ROOFTOPS", "line_of_sight", Verb.CLIMB),
        ("HVY", {"rules": {"suppression": True}}, "SUPPRESSION", "suppression", Verb.SUPPRESS),
        ("MHWZ", {"rules": {"dig_in": True}}, "DIG_IN", "digging_in", Verb.DIG_IN),
        ("HVY", {"rules": {"ogre_repair": True}}, "OGRE_REPAIR", "ogre_repair", None),
        (
            "VULCAN",
            FACTORIES,
            "ENGINEERING MINES FACTORIES",
            "engineering mines factories",
            (Verb.WORK, Verb.FOUND),
        ),
    ],
)
def test_only_the_add_ons_in_use_are_linked_or_take_orders(
    unit, keys, add_ons, modules, verb, monkeypatch
):
    linked, link = set(), catalog.link

    def noting(prototype, function):
        linked.add(function.__module__.rpartition(".")[2])
        return link(prototype, function)

    monkeypatch.setattr(catalog, "link", noting)
    table = Table(f"u:MK-III@1 extra:{unit}@2", "t:HVY@9", players=SCRIPTED, **keys)
    assert table.case.add_ons == {AddOn[name] for name in add_ons.split()}
    assert linked == set(modules.split())
    assert raw(table.frame.hooks).any() == bool(add_ons)
    for step in (Step.MOVEMENT, Step.FIRE):
        table.begin(step)
        for other in set(VERBS) - set(verb if isinstance(verb, tuple) else [verb]):
            with table.refuses(Fault.NOT_IN_PLAY):
                table.do(other, "u", path=[2])


def test_without_the_switch_fire_does_not_spill_over_on_a_town():
    table = firing("u:HWZ@1 v:HWZ@1", "t:SP@2", ".T")
    table.dice(6)
    table.attack("u v", "t")
    assert (terrain(table, 2), happenings(table, "spillover")) == ("town", [])
    assert table.events(Event.HEXES_DAMAGED) == 0
