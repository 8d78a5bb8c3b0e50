"""Follows a log's changes to the units."""

from experiments.core.replays.forces.addons import AddOnEvents
from experiments.core.replays.forces.aircraft import AircraftEvents
from experiments.core.replays.forces.core import CoreEvents
from experiments.core.replays.forces.dirtside import DirtsideEvents


class Forces(AddOnEvents, AircraftEvents, DirtsideEvents, CoreEvents):
    """A roster that follows every event of either rule set."""
