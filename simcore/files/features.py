"""Which add-ons a scenario needs, and which events can happen in it."""

from simcore.files.maps import Map
from simcore.files.schema import DIE_ROLL, DetachmentTable, OgreScenario, RuleSwitches
from simcore.files.terrain import terrain_chart
from simcore.files.unit_types import UnitType
from simcore.files.units import bundled_units
from simcore.state.events import Event
from simcore.state.joins import AddOn

_ALWAYS = [event for event in Event if event <= Event.PACK_DROPS]


def _detachments(scenario: OgreScenario) -> list[DetachmentTable]:
    return [part for side in scenario.sides.values() for part in (side, *side.detachments.values())]


def _add_ons_of_sides(scenario: OgreScenario) -> dict[AddOn, bool]:
    sides, parts = scenario.sides.values(), _detachments(scenario)
    return {
        AddOn.CAMOUFLAGE: any(side.camouflage for side in sides),
        AddOn.OPTIONS: any(part.option for part in parts),
        AddOn.ROUTES: any(side.route for side in sides),
        AddOn.EXITS: any(side.route or side.exits for side in sides),
        AddOn.ARRIVALS: any(part.is_late for part in parts),
        AddOn.COLUMNS: any(part.column for part in parts),
        AddOn.SECRET_SET_UP: any(part.secret for part in parts),
        AddOn.DISGUISE: any(part.disguise for part in parts),
        AddOn.BOMBARDMENT: any(side.cruise_missiles for side in sides),
        AddOn.FACTORIES: any(side.may_build for side in sides),
    }


def _can_be_rearmed(unit: UnitType) -> bool:
    return bool(unit.after_missile or (unit.category == "vehicle" and unit.racks))


def _advanced_add_ons(rules: RuleSwitches, units: list[UnitType]) -> dict[AddOn, bool]:
    def has(trait: str) -> bool:
        return any(getattr(unit, trait) for unit in units)

    stores = {unit.works for unit in units}
    return {
        AddOn.HEAVY_WEAPONS: has("after_missile"),
        AddOn.REARMING: rules.rearming and any(map(_can_be_rearmed, units)),
        AddOn.AIRCRAFT: has("flies"),
        AddOn.TOWING: has("towed") and has("tows"),
        AddOn.SIGHT: rules.line_of_sight,
        AddOn.ROOFTOPS: rules.elevation,
        AddOn.LAUNCH_TUBES: has("cruise_missiles"),
        AddOn.SMOKE_ROUNDS: "smoke-round" in stores,
        AddOn.SUPPRESSION: rules.suppression,
        AddOn.OGRE_REPAIR: rules.ogre_repair and any(unit.category == "ogre" for unit in units),
        AddOn.DIG_IN: rules.dig_in and has("digs_in_as"),
    }


def idle_switches(scenario: OgreScenario, units: list[UnitType], board: Map) -> set[str]:
    """The switches that a case gives nothing to act on, whatever their values."""
    builds = any(side.may_build for side in scenario.sides.values())
    matters = {
        "rearming": any(map(_can_be_rearmed, units)),
        "gev_pc_price": any(unit.code == bundled_units()["gev-pc"].code for unit in units),
        "anti_air": any(unit.flies for unit in units),
        "thick_ice": any(board.chart.terrain[name].thick_cost for name in board.mix()),
        "builds_per": builds,
        "build_tiers": builds,
        "ogre_repair": any(unit.arms or (builds and unit.category == "ogre") for unit in units),
        "dig_in": any(unit.digs_in_as for unit in units),
    }
    return {name for name, does in matters.items() if not does}


def add_ons_for(scenario: OgreScenario, units: list[UnitType]) -> frozenset[AddOn]:
    engineers = any(unit.engineers for unit in units)
    rules, has_ogres = scenario.rules, any(unit.category == "ogre" for unit in units)
    carried_mines = any(unit.is_carried_mine for unit in units)
    needed = _add_ons_of_sides(scenario) | _advanced_add_ons(rules, units)
    needed |= {
        AddOn.FIELD_WORKS: any(unit.works and not unit.is_store for unit in units),
        AddOn.MINES: engineers or any(unit.works in ("mine", "road-mine") for unit in units),
        AddOn.ENGINEERING: engineers,
        AddOn.LASERS: any(unit.laser for unit in units),
        AddOn.CRUISE_MISSILES: any(unit.after_launch or unit.cruise_missiles for unit in units)
        or any(side.cruise_missiles for side in scenario.sides.values()),
        AddOn.DESTRUCTION: rules.destructible,
        AddOn.SELF_DESTRUCT: rules.self_destruct,
        AddOn.BREAKDOWNS: has_ogres and (carried_mines or rules.critical_hits),
        AddOn.ANTI_OGRE_MINES: carried_mines,
        AddOn.CRITICAL_HITS: has_ogres and rules.critical_hits,
        AddOn.SMOKE: engineers and rules.smoke,
        AddOn.OBSTACLES: any(unit.works == "obstacle" for unit in units),
        AddOn.LANDINGS: any(unit.ferries for unit in units),
    }
    return frozenset(add_on for add_on, is_needed in needed.items() if is_needed)


def changes_ground(add_ons: frozenset[AddOn]) -> bool:
    return bool(add_ons & {AddOn.MINES, AddOn.CRUISE_MISSILES, AddOn.DESTRUCTION, AddOn.OBSTACLES})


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


def _events_of_rules(scenario: OgreScenario, add_ons: frozenset[AddOn]) -> dict[str, object]:
    tasks = (
        "ENTRENCHMENTS_DUG MINES_LAID MINES_DISARMED RIDGES_LEVELLED ROADS_MENDED OGRES_FINISHED"
    )
    building = "UNITS_BUILT OGRES_BUILT BUILDS_DELAYED COUNTER_LIMIT_WAITS"
    return {
        "FIRST_MOVES": scenario.first == DIE_ROLL,
        "TURNS_HELD": any(goal.hold for side in scenario.sides.values() for goal in side.goals),
        "RAMS SQUADS_CRUSHED": scenario.rules.close_combat == "ram",
        "CAPTURES": scenario.rules.capture_stuck,
        "LASER_ATTACKS INTERCEPTIONS MISSILES_STOPPED": AddOn.LASERS in add_ons,
        "CRUISE_MISSILES BLASTS INTERCEPTIONS MISSILES_STOPPED": AddOn.CRUISE_MISSILES in add_ons,
        "SELF_DESTRUCTS DEATH_GRIPS": AddOn.SELF_DESTRUCT in add_ons,
        f"ENGINEER_TASKS {tasks} OBSTACLES_CLEARED ATTACKS_ON_WORKS": AddOn.ENGINEERING in add_ons,
        "ATTACKS_ON_WORKS": AddOn.FIELD_WORKS in add_ons,
        "MINES_FIRED MINES_FOUND": AddOn.MINES in add_ons,
        "REVEALS DUMMIES_EXPOSED": AddOn.CAMOUFLAGE in add_ons,
        "ANTI_OGRE_MINES MINES_HANDED_OVER": AddOn.ANTI_OGRE_MINES in add_ons,
        "CRITICAL_ATTACKS CRITICAL_HITS": AddOn.CRITICAL_HITS in add_ons,
        "BREAKDOWNS": AddOn.BREAKDOWNS in add_ons,
        "REPAIRS": {AddOn.BREAKDOWNS, AddOn.ENGINEERING} <= add_ons,
        "ARRIVALS": AddOn.ARRIVALS in add_ons,
        "IDENTIFICATIONS": AddOn.DISGUISE in add_ons,
        "OBSTACLES_FOUND": AddOn.OBSTACLES in add_ons,
        "UNDERSEA_MISSILES": scenario.rules.undersea_fire,
        "SMOKE_LAID": AddOn.SMOKE in add_ons,
        "TERRAIN_ATTACKS": AddOn.DESTRUCTION in add_ons,
        "HEXES_DAMAGED ROADS_CUT BRIDGES_DESTROYED": changes_ground(add_ons),
        "CASUALTY_ROLLS": scenario.rules.casualties == "random",
        "REARMINGS": AddOn.REARMING in add_ons,
        "TOWS": AddOn.TOWING in add_ons,
        "SPOTTED_ATTACKS DIRECTED_ATTACKS": AddOn.SIGHT in add_ons,
        "HIGH_GROUND_ATTACKS ROOF_CLIMBS": scenario.rules.elevation,
        "SMOKE_ROUNDS": AddOn.SMOKE_ROUNDS in add_ons,
        "SUPPRESSION_ATTACKS": AddOn.SUPPRESSION in add_ons,
        f"FACTORIES_BUILT FACTORIES_LOST {building} RESIGNATIONS": AddOn.FACTORIES in add_ons,
        "OGRE_REPAIRS OGRE_REARMINGS": AddOn.OGRE_REPAIR in add_ons,
        "HOWITZERS_DUG_IN": AddOn.DIG_IN in add_ons,
    }


def events_for(scenario: OgreScenario, units: list[UnitType]) -> list[Event]:
    """Each column costs memory in every game, so an event that cannot happen gets none."""
    tables = [
        _events_of_rules(scenario, add_ons_for(scenario, units)),
        *map(_events_of_units, units),
    ]
    names = {name for t in tables for names, can in t.items() if can for name in names.split()}
    return sorted({*_ALWAYS, *(Event[name] for name in names)})
