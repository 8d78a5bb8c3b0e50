"""The terrain chart, the combat table and the ramming table."""

MODES = ("infantry", "marine", "hover", "light-tracked", "heavy-tracked", "ogre", "wheeled")

_ENTERING = {
    "clear": "1 1 1 1 1 1 4",
    "beach": "1 1 1 1 1 1 4",
    "town": "1 1 2:stop 2 2 2 2",
    "damaged-town": "1 1 2:stop 2 2 2 no",
    "forest": "1 1 2:disabled 2 1 1 no",
    "damaged-forest": "1 1 2:disabled 2 1 1 no",
    "swamp": "1 1 2:disabled 2:disabled 2:stuck 2:stuck no",
    "rubble": "1 1 2:disabled 2:disabled 2:stuck 1 no",
    "water": "2 1 1 no no 2 no",
    "crater": "no no no no no no no",
}
_CROSSING = {
    "stream": "free free first first free free no",
    "ridge": "free free no no no free no",
    "shore": "free free first no no free no",
}

# By terrain and mode: the MP, and "stop" or what a failed hazard roll does. Absent if forbidden.
ENTERING = {
    (terrain, mode): (int(cell[0]), cell[2:])
    for terrain, row in _ENTERING.items()
    for mode, cell in zip(MODES, row.split(), strict=True)
    if cell != "no"
}
CROSSING = {
    (hexside, mode): cell
    for hexside, row in _CROSSING.items()
    for mode, cell in zip(MODES, row.split(), strict=True)
}
RAIL_BONUS = ("infantry", "marine", "hover")

TOWNS, FORESTS = ("town", "damaged-town"), ("forest", "damaged-forest")
COVER = dict.fromkeys(TOWNS, 2)
INFANTRY_COVER = dict.fromkeys(TOWNS, 3) | dict.fromkeys((*FORESTS, "swamp", "rubble"), 2)
TRENCH_COVER = {"clear": 2, "beach": 2} | dict.fromkeys((*FORESTS, "rubble"), 3)

MISS, HOPELESS = "no effect", "under 1-2"
# The least ratio for each column, and its results on a die of 1 to 6.
_COLUMNS = {
    "automatic": (5, "XXXXXX"),
    "4-1": (4, "DXXXXX"),
    "3-1": (3, "DDXXXX"),
    "2-1": (2, "-DDXXX"),
    "1-1": (1, "--DDXX"),
    "1-2": (0.5, "----DX"),
    HOPELESS: (0, "------"),
}
SOFTENED = {"X": "D", "D": MISS, MISS: MISS}

# By the rammer's size.
TREAD_DICE = {5: 1, 6: 1, 7: 2, 8: 4, 9: 6}
BUILDING_DICE = {5: 2, 6: 2, 7: 3, 8: 5, 9: 7}


def odds_of(strength, defense):
    if strength <= 0:
        return HOPELESS
    return next(odds for odds, (ratio, _) in _COLUMNS.items() if strength >= ratio * defense)


def result_of(odds, die):
    return _COLUMNS[odds][1][max(die, 1) - 1].replace("-", MISS)


XX_ODDS = ("1-2", "1-1", "2-1", "3-1", "4-1", "automatic")
