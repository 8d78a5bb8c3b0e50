"""What a scenario takes from the add-ons: their switches, those in play, and their events."""

from typing import TYPE_CHECKING

from pydantic import create_model

from simcore.ogre.addons.catalog import RULES
from simcore.ogre.scenario import schema
from simcore.ogre.scenario.case import Features
from simcore.ogre.scenario.schema import Outline
from simcore.ogre.scenario.unit_types import UnitType, bundled_units
from simcore.ogre.state.events import EVENT_NAMES, Event
from simcore.ogre.state.hooks import AddOn
from simcore.scenario.maps.grid_map import Map
from simcore.scenario.maps.terrain import terrain_chart
from simcore.scenario.schema import (
    DIE_ROLL,
)

_ALWAYS = [event for event in Event if event <= Event.PACK_DROPS]
_ADD_ON_SWITCHES = {rule.switch: (bool, False) for rule in RULES.values() if rule.switch}

# Switches that pick a scenario's game. The others settle points that the rules leave open.
OPTIONAL_RULES = (
    *("close_combat", "stacking", "destructible", "self_destruct", "capture_stuck"),
    *("critical_hits", "smoke", "deep_trenches", "undersea_fire"),
    *("rearming", "gev_pc_price", "line_of_sight", "elevation", "suppression"),
    *("build_tiers", "ogre_repair", "dig_in", *_ADD_ON_SWITCHES),
)

# The add-ons import the schema, so the switches that they declare are added to it here.
if TYPE_CHECKING:
    RuleSwitches = schema.RuleSwitches
    OgreScenario = schema.OgreScenario
else:
    RuleSwitches = create_model(
        "RuleSwitches", __base__=schema.RuleSwitches, __module__=__name__, **_ADD_ON_SWITCHES
    )
    OgreScenario = create_model(
        "OgreScenario",
        __base__=schema.OgreScenario,
        __module__=__name__,
        rules=(RuleSwitches, RuleSwitches()),
    )


def idle_switches(scenario: OgreScenario, units: list[UnitType], board: Map) -> set[str]:
    """The switches that a case gives nothing to act on, whatever their values."""
    case = Outline(scenario, units)
    builds = any(side.may_build for side in case.sides)
    has_squads = any(unit.category == "infantry" for unit in units)
    matters = {
        "riders_stack": case.has("carry") and has_squads and case.rules.stacking > 1,
        "infantry_stops_ogres": case.rules.close_combat == "ram" and has_squads,
        "rearming": case.has("can_be_rearmed"),
        "gev_pc_price": any(unit.code == bundled_units()["gev-pc"].code for unit in units),
        "anti_air": case.has("flies"),
        "thick_ice": any(board.chart.terrain[name].thick_cost for name in board.mix()),
        "builds_per": builds,
        "build_tiers": builds,
        "ogre_repair": any(unit.arms or (builds and unit.category == "ogre") for unit in units),
        "dig_in": case.has("digs_in_as"),
    }
    matters |= {rule.switch: bool(rule.is_needed(case)) for rule in RULES.values() if rule.switch}
    return {name for name, does in matters.items() if not does}


def _add_ons_for(scenario: OgreScenario, units: list[UnitType]) -> frozenset[int]:
    case = Outline(scenario, units)
    chosen = {
        k: rule for k, rule in RULES.items() if not rule.switch or getattr(case.rules, rule.switch)
    }
    return frozenset(k for k, rule in chosen.items() if rule.is_needed(case))


def _changes_ground(add_ons: frozenset[int]) -> bool:
    return any(RULES[add_on].changes_ground for add_on in add_ons)


def _events_of_units(unit: UnitType) -> dict[str, object]:
    water = terrain_chart().modes[unit.mode].water
    ogre = "OGRE_ATTACKS OGRE_MISSILES_FIRED TREAD_ATTACKS TREADS_LOST WEAPON_ATTACKS WEAPONS_LOST"
    return {
        f"{ogre} OGRE_WITHDRAWALS RAMS": unit.category == "ogre",
        "RAMS": unit.category == "building",
        "ANTIPERSONNEL_ATTACKS": unit.antipersonnel,
        "OGRE_MISSILES_FIRED": unit.missiles or unit.racks,
        "LANDINGS SWIMMERS": unit.ferries,
        "SPLIT_ATTACKS": unit.guns > 1,
        "DIVES ATTACKS_ON_SUBMERGED": water == "sinks",
        "MARINE_WATER_ATTACKS": water == "wades",
        "POSTS_DESTROYED": unit.post,
        "MOUNTINGS DISMOUNTINGS LOADED_MOVES": unit.carry,
        "PACKS_LOADED": unit.category == "pack",
        "DRONES_UNLOADED DRONES_REPACKED": unit.drone,
        "CASUALTY_ROLLS SQUADS_REPLACED": unit.after_missile,
        "AIRCRAFT_MOVES AIRCRAFT_LANDINGS FORCED_LANDINGS CLIMBS_OUT ANTI_AIR_ATTACKS": unit.flies,
        "AIRLIFTS": unit.seats,
        "MISSILES_EJECTED DETONATIONS": unit.cruise_missiles,
    }


def _events_of_rules(scenario: OgreScenario, add_ons: frozenset[int]) -> dict[str, object]:
    """The events that no single add-on brings, each with whether it can happen."""
    return {
        "FIRST_MOVES": scenario.first == DIE_ROLL,
        "TURNS_HELD": any(goal.hold for side in scenario.sides.values() for goal in side.goals),
        "RAMS SQUADS_CRUSHED": scenario.rules.close_combat == "ram",
        "CAPTURES": scenario.rules.capture_stuck,
        "REPAIRS": {AddOn.BREAKDOWNS, AddOn.ENGINEERING} <= add_ons,
        "UNDERSEA_MISSILES": scenario.rules.undersea_fire,
        "HEXES_DAMAGED ROADS_CUT BRIDGES_DESTROYED": _changes_ground(add_ons),
        "CASUALTY_ROLLS": scenario.rules.casualties == "random",
    }


def features_of(scenario: OgreScenario, units: list[UnitType]) -> Features:
    """The add-ons that these units and switches need, and the events that can happen."""
    add_ons = _add_ons_for(scenario, units)
    tables = [_events_of_rules(scenario, add_ons), *map(_events_of_units, units)]
    names = {name for t in tables for names, can in t.items() if can for name in names.split()}
    events = {*_ALWAYS, *(Event[name] for name in names)}
    brought = {event for add_on in add_ons for event in RULES[add_on].events}
    possible = [EVENT_NAMES[event] for event in sorted(events | brought)]
    # The forecast and the players fear the worst of an add-on that they do not know.
    acting = frozenset(add_on for add_on in add_ons if RULES[add_on].acts)
    return Features(acting, possible, _changes_ground(add_ons))
