"""The combat table and the ramming table."""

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
    return _COLUMNS[odds][1][min(max(die, 1), 6) - 1].replace("-", MISS)


XX_ODDS = ("1-2", "1-1", "2-1", "3-1", "4-1", "automatic")
