"""Whether a unit is near enough to see, or to be seen and shot at."""

from policies.dirtside.weights import weights_of
from simcore.dirtside.rules.attacks import shift_for
from simcore.dirtside.rules.units import inches_between
from simcore.dirtside.state.codes import Category
from simcore.dirtside.state.frame import AgentState
from simcore.dirtside.state.game import Unit
from simcore.dirtside.state.setup import INCHES, Arm, Setup, land_of
from simcore.jit import kernel
from simcore.ogre.state.limits import NOWHERE


@kernel
def hidden_share(mind: AgentState, unit: Unit) -> float:
    """Of an enemy's fire, how much a hex out of its sight is taken to draw."""
    w = weights_of(mind.weights)
    return min(1.0, w.lurking if unit.category == Category.OGRE else w.hidden)


@kernel
def band_of(arm: Arm, hexes: int) -> int:
    """From 0 for the nearest third of its range."""
    return 1 - shift_for(arm, INCHES * hexes, False)


@kernel
def may_meet(setup: Setup, unit: Unit, foe: Unit, hexes: int) -> bool:
    """Whether a hex within so many of a unit is in an enemy's sight."""
    return foe.hex != NOWHERE and land_of(setup).shadow[foe.hex][unit.hex] <= hexes


@kernel
def is_within(setup: Setup, unit: Unit, other: Unit, reach: int) -> bool:
    return other.hex != NOWHERE and inches_between(setup, unit.hex, other.hex) <= reach
