"""Calls the add-ons that are in play, at the hooks of the turn."""

from simcore.jit import kernel, pointer
from simcore.ogre.state.game import copy_game
from simcore.ogre.state.hooks import AddOn, Hook
from simcore.ogre.state.setup import Setup
from simcore.ogre.state.sim_state import Order, SimState


@pointer
def call_hook(address: int, setup: Setup, sim: SimState, order: Order, subject: int) -> None:
    """Call what an add-on does at a `Hook`, or for a verb of its own."""
    raise NotImplementedError


@kernel
def run_hooks(setup: Setup, sim: SimState, hook: int, subject: int) -> None:
    """Call each add-on that acts at a hook, with the order of the side whose turn it is."""
    listed = sim.hooks.at[hook]
    for k in range(listed.count):
        call_hook(listed.addresses[k], setup, sim, sim.minds[sim.game.side].order, subject)


@kernel
def uses(setup: Setup, add_on: int) -> bool:
    """Whether an add-on is in play."""
    return setup.rules.add_ons >> add_on & 1 != 0


@kernel
def reveal_unit(setup: Setup, sim: SimState, index: int) -> None:
    """Turn up the face-down counter of a unit that takes part in an add-on's order."""
    if uses(setup, AddOn.CAMOUFLAGE):
        run_hooks(setup, sim, Hook.ACTS, sim.game.units[index].leader)


@kernel
def fill_observation(setup: Setup, sim: SimState, order: Order, viewer: int) -> None:
    """Copy the position to `sim.observation`, and let add-ons hide their secrets there."""
    run_hooks(setup, sim, Hook.BEFORE_OBSERVE, viewer)
    copy_game(sim.game, sim.observation, setup.unit_count)
    run_hooks(setup, sim, Hook.OBSERVE, viewer)
