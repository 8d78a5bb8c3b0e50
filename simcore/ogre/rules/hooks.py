"""Calls the add-ons that are in play."""

from simcore.jit import kernel, pointer
from simcore.jit.addresses import copy
from simcore.ogre.state.hooks import AddOn, Hook
from simcore.ogre.state.setup import Setup
from simcore.ogre.state.sim_state import Order, SimState


@pointer
def call_hook(address: int, setup: Setup, sim: SimState, order: Order, subject: int) -> None:
    """What an add-on does at a `Point`, or for a verb of its own."""
    raise NotImplementedError


@kernel
def run_hooks(setup: Setup, sim: SimState, point: int, subject: int) -> None:
    junction = sim.hooks.at[point]
    for k in range(junction.count):
        call_hook(junction.addresses[k], setup, sim, sim.minds[sim.game.side].order, subject)


@kernel
def uses(setup: Setup, add_on: int) -> bool:
    return setup.rules.add_ons >> add_on & 1 != 0


@kernel
def reveal_unit(setup: Setup, sim: SimState, index: int) -> None:
    if uses(setup, AddOn.CAMOUFLAGE):
        run_hooks(setup, sim, Hook.ACTS, sim.game.units[index].leader)


@kernel
def fill_observation(setup: Setup, sim: SimState, order: Order, viewer: int) -> None:
    run_hooks(setup, sim, Hook.BEFORE_OBSERVE, viewer)
    copy(sim.game, sim.observation)
    run_hooks(setup, sim, Hook.OBSERVE, viewer)
