"""What the tests of the features share. No player takes part in them."""

from policies.features.survey import Survey, survey_side
from simcore.jit import allocate
from simcore.ogre.state.game import Pace
from tests.table import SCRIPTED, Table

RED = 0
RAID = {"red": {"goals": [{"destroy": "depot"}]}, "blue": {"goals": [{"guard": "depot"}]}}


def position(red, blue, grid="." * 20, **keys):
    """A corridor of hexes, at the start of red's movement step."""
    return Table(red, blue, grid=grid, players=SCRIPTED, **keys)


def surveyed(table):
    survey = allocate(Survey)
    survey_side(table.setup, table.game, RED, allocate(Pace), survey)
    return survey
