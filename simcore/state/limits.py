"""The sizes of the records. Loops run over what a scenario uses, not over these."""

from typing import Annotated

from simcore.compiled import I16, Bool, Row

MAX_SIDES = 4
MAX_HEXES = 2304
MAX_UNITS = 1024  # every squad is a unit of its own
MAX_KINDS = 64
MAX_TERRAINS = 32
MAX_MODES = 8
MAX_REGIONS = 72  # the named ones, and each side's zone, entries, escape and goals
MAX_NAMED_REGIONS = 16
MAX_ENTRIES = 4
MAX_GOALS = 8
MAX_LEVELS = 16
MAX_OPERATIONS = 512  # in one expression
MAX_FACTS = 4096
MAX_MOVE = 30
MAX_PATH = MAX_MOVE + 2
MAX_STACKING = 10
GROUP = 3  # squads in a full infantry group, and thirds in one stacking point
MAX_FIGHTERS = MAX_SIDES * MAX_STACKING * GROUP

NOBODY = -1  # no unit
NOWHERE = -1  # no hex

HexMap = Annotated[Row[I16], MAX_HEXES]
HexFlags = Annotated[Row[Bool], MAX_HEXES]
UnitList = Annotated[Row[I16], MAX_UNITS]
