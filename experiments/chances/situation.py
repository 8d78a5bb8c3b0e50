"""Where the target stands, and how it is fired at."""

from dataclasses import dataclass

from experiments.chances.armory import Armory
from experiments.chances.question import Setting
from simcore.errors import InputError, unknown
from simcore.files.names import matched
from simcore.files.switches import RuleSwitches
from simcore.files.terrain import TerrainType
from simcore.files.unit_types import UnitType

_ALTITUDES = ("nap", "low")


@dataclass(frozen=True)
class Situation:
    ground: TerrainType
    works: UnitType | None
    rules: RuleSwitches
    overrun: bool
    spillover: bool
    altitude: str | None = None  # of an aircraft in flight


def _ground(name: str, chart: dict[str, TerrainType]) -> TerrainType:
    if (name := matched(name, chart)) not in chart:
        raise InputError(unknown("terrain", name, chart), source="--terrain")
    if not chart[name].cost:
        raise InputError(f"no unit can stand in a {name}", source="--terrain")
    return chart[name]


def _works(name: str, ground: TerrainType, armory: Armory) -> UnitType:
    known = {n: u for n, u in armory.units.items() if u.works in ("entrenchment", "revetment")}
    if (name := matched(name, known)) not in known:
        raise InputError(unknown("field work", name, known), source="--works")
    helps = ground.trench_cover and (ground.infantry_cover == 1 or not armory.rules.deep_trenches)
    if ground.water or (known[name].works == "entrenchment" and not helps):
        raise InputError(f"no {name} can be built in that terrain", source="--works")
    return known[name]


def _check_flight(altitude: str, is_on_the_ground: bool) -> None:
    if altitude not in _ALTITUDES:
        raise InputError(unknown("altitude", altitude, _ALTITUDES), source="--altitude")
    if is_on_the_ground:
        cause = "an aircraft in flight is out of field works, overruns and spillover"
        raise InputError(cause, source="--altitude")


def read_situation(setting: Setting, armory: Armory) -> Situation:
    works, altitude = setting.works, setting.altitude
    overrun, spillover = setting.overrun, setting.spillover
    if altitude is not None:
        _check_flight(altitude, overrun or spillover or works is not None)
    ground = _ground(setting.terrain, armory.terrain)
    if overrun and spillover:
        raise InputError("fire in an overrun causes no spillover", source="--spillover")
    if overrun and ground.water:
        raise InputError("odds does not cover overruns in water", source="--overrun")
    built = None if works is None else _works(works, ground, armory)
    return Situation(ground, built, armory.rules, overrun, spillover, altitude)
