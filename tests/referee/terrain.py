"""The terrain chart, and a scenario's own terrains."""

from typing import NamedTuple

MODES = ("infantry", "marine", "hover", "light-tracked", "heavy-tracked", "ogre", "wheeled", "boat")
RAIL_BONUS = ("infantry", "marine", "hover")

_CROSSING = {
    "stream": "free free first first free free no free",
    "ridge": "free free no no no free no no",
    "shore": "free free first no no free no no",
}
CROSSING = {
    (hexside, mode): cell
    for hexside, row in _CROSSING.items()
    for mode, cell in zip(MODES, row.split(), strict=True)
}


class Ground(NamedTuple):
    """But for `entering`, the fields are the keys of a `[terrain.NAME]` table."""

    entering: dict  # by mode: the MP, and "stop" or what a failed hazard roll does
    cover: int = 1
    infantry_cover: int = 1
    trench_cover: int = 0
    blast_cover: int = 0
    infantry_blast_cover: int = 0
    shelters_buildings: bool = False
    shelters_treads: bool = False
    screens: bool = False
    water: bool = False
    footing: bool = False  # infantry stands in this water
    landing: bool = False
    traps: bool = False
    height: int = 0  # any blocks sight
    town: bool = False
    frozen: bool = False
    damaged: str | None = None
    ruined: str | None = None
    after_bridge: str | None = None
    cleared: str | None = None


def _ground(row, **figures):
    cells = zip(MODES, row.split(), strict=True)
    return Ground({mode: (int(c[0]), c[2:]) for mode, c in cells if c != "no"}, **figures)


def _sheltering(infantry_cover, blast_cover):
    return {
        "infantry_cover": infantry_cover,
        "blast_cover": blast_cover,
        "infantry_blast_cover": blast_cover,
    }


_BUILT_OR_GROWN = {"shelters_buildings": True, "screens": True, "ruined": "rubble", "height": 10}
_TOWN = _sheltering(3, 2) | _BUILT_OR_GROWN | {"cover": 2, "shelters_treads": True, "town": True}
_FOREST = _sheltering(2, 1) | _BUILT_OR_GROWN | {"trench_cover": 3}
_RUBBLE = {"infantry_cover": 2, "trench_cover": 3, "infantry_blast_cover": 2, "screens": True}
_WATER = {"water": True, "after_bridge": "swamp"}
_SHOAL = _WATER | {"footing": True, "infantry_cover": 2, "infantry_blast_cover": 1}

CHART = {
    "clear": _ground("1 1 1 1 1 1 4 no", trench_cover=2),
    "beach": _ground("1 1 1 1 1 1 4 no", trench_cover=2, landing=True),
    "town": _ground("1 1 2:stop 2 2 2 2 no", **_TOWN, damaged="damaged-town"),
    "damaged-town": _ground("1 1 2:stop 2 2 2 no no", **_TOWN, damaged="rubble"),
    "forest": _ground("1 1 2:disabled 2 1 1 no no", **_FOREST, damaged="damaged-forest"),
    "damaged-forest": _ground("1 1 2:disabled 2 1 1 no no", **_FOREST, damaged="rubble"),
    "swamp": _ground(
        "1 1 2:disabled 2:disabled 2:stuck 2:stuck no no",
        **_sheltering(2, 1),
        screens=True,
        height=10,
    ),
    "rubble": _ground("1 1 2:disabled 2:disabled 2:stuck 1 no no", **_RUBBLE),
    "water": _ground("2 1 1 no no 2 no 1", **_WATER),
    "crater": _ground("no no no no no no no no"),
    # Swamp to infantry and Ogres; once cleared, water to all but infantry.
    "obstacle": _ground(
        "1 1 no no no 2:stuck no no", **_sheltering(2, 1), cleared="cleared-obstacle"
    ),
    "cleared-obstacle": _ground("1 1 1 no no 2 no 1", **_SHOAL),
    "marsh": _ground("1 1 1 2:disabled 2:stuck 2:stuck no no"),
    "snow": _ground("1 1 1 1 1 1 4 no", trench_cover=2),
    "deep-snow": _ground("2 2 2 2 2 2 4 no", trench_cover=2),
    "ice-field": _ground("1 1 1 2 2 2 4 no"),
    "ice-pack": _ground("1 1 1 no no 2 no no", **_WATER, footing=True, frozen=True),
    "sand": _ground("1 1 1 1 1 1 4 no", trench_cover=2),
    "deep-sand": _ground("1 1 2 2 2:stuck 2:stuck 4 no"),
    "drifting-sand": _ground("1 1 2 2 2:stuck 2:stuck 4 no", screens=True, height=10),
}


def own_ground(table):
    effects = dict.fromkeys(table["stops"], "stop") | dict.fromkeys(table["disables"], "disabled")
    effects |= dict.fromkeys(table["sticks"], "stuck")
    entering = {mode: (cost, effects.get(mode, "")) for mode, cost in table["cost"].items()}
    return Ground(entering, *(table[key] for key in Ground._fields[1:]))
