"""Which add-ons a scenario needs, and which events can happen in it."""

from dataclasses import dataclass

from simcore.ogre.addons.catalog import RULES
from simcore.ogre.state.events import EVENT_NAMES, Event
from simcore.ogre.state.joins import AddOn
from simcore.scenario.maps import Map
from simcore.scenario.schema import DIE_ROLL, DetachmentTable, OgreScenario, SideTable
from simcore.scenario.switches import RuleSwitches
from simcore.scenario.terrain import terrain_chart
from simcore.scenario.unit_types import UnitType
from simcore.scenario.units import bundled_units

_ALWAYS = [event for event in Event if event <= Event.PACK_DROPS]


@dataclass(frozen=True)
class Outline:
    """What an add-on looks at to say whether it is needed."""

    scenario: OgreScenario
    units: list[UnitType]

    @property
    def rules(self) -> RuleSwitches:
        return self.scenario.rules

    @property
    def sides(self) -> list[SideTable]:
        return list(self.scenario.sides.values())

    @property
    def detachments(self) -> list[DetachmentTable]:
        return [part for side in self.sides for part in (side, *side.detachments.values())]

    @property
    def has_ogres(self) -> bool:
        return any(unit.category == "ogre" for unit in self.units)

    def has(self, trait: str) -> bool:
        return any(getattr(unit, trait) for unit in self.units)

    def has_works(self, *works: str) -> bool:
        return any(unit.works in works for unit in self.units)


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


def add_ons_for(scenario: OgreScenario, units: list[UnitType]) -> frozenset[int]:
    case = Outline(scenario, units)
    chosen = {
        k: rule for k, rule in RULES.items() if not rule.switch or getattr(case.rules, rule.switch)
    }
    return frozenset(k for k, rule in chosen.items() if rule.is_needed(case))


def changes_ground(add_ons: frozenset[int]) -> bool:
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
    """Those that no one add-on brings."""
    return {
        "FIRST_MOVES": scenario.first == DIE_ROLL,
        "TURNS_HELD": any(goal.hold for side in scenario.sides.values() for goal in side.goals),
        "RAMS SQUADS_CRUSHED": scenario.rules.close_combat == "ram",
        "CAPTURES": scenario.rules.capture_stuck,
        "REPAIRS": {AddOn.BREAKDOWNS, AddOn.ENGINEERING} <= add_ons,
        "UNDERSEA_MISSILES": scenario.rules.undersea_fire,
        "HEXES_DAMAGED ROADS_CUT BRIDGES_DESTROYED": changes_ground(add_ons),
        "CASUALTY_ROLLS": scenario.rules.casualties == "random",
    }


def events_for(scenario: OgreScenario, units: list[UnitType]) -> list[str]:
    """Each column costs memory in every game, so an event that cannot happen gets none."""
    add_ons = add_ons_for(scenario, units)
    tables = [_events_of_rules(scenario, add_ons), *map(_events_of_units, units)]
    names = {name for t in tables for names, can in t.items() if can for name in names.split()}
    events = {*_ALWAYS, *(Event[name] for name in names)}
    brought = {event for add_on in add_ons for event in RULES[add_on].events}
    return [EVENT_NAMES[event] for event in sorted(events | brought)]
