"""Follows a log's changes to the units."""

from experiments.replays.forces.addons import AddOnEvents
from experiments.replays.forces.aircraft import AircraftEvents
from experiments.replays.forces.core import CoreEvents
from experiments.replays.forces.dirtside import DirtsideEvents


class Forces(AddOnEvents, AircraftEvents, DirtsideEvents, CoreEvents):
    """A roster that follows every event of either rule set."""
