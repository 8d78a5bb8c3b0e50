"""The decisions that the engine asks of a policy, and the guard around each call."""

from collections.abc import Callable
from typing import Any

from simcore.core.dice import below
from simcore.core.engine import RefusedError
from simcore.jit import CHECKED, kernel, pointer
from simcore.ogre.rules.checksum import checksum
from simcore.ogre.rules.hooks import call_hook
from simcore.ogre.state.faults import Fault
from simcore.ogre.state.game import Game
from simcore.ogre.state.setup import Setup
from simcore.ogre.state.sim_state import AgentState, SimState


@pointer
def call_orders(address: int, setup: Setup, game: Game, mind: AgentState) -> bool:
    """Call `muster`, `move`, `fire` or `overrun_fire`.

    The decision fills `mind.order` and returns True, or returns False when it is done.
    """
    raise NotImplementedError


@pointer
def call_plan(address: int, setup: Setup, game: Game, mind: AgentState) -> None:
    """Call `plan`, before the first order of each movement or fire step."""
    raise NotImplementedError


@pointer
def call_choice(address: int, setup: Setup, game: Game, mind: AgentState, subject: int) -> int:
    """Call a decision that answers with a number.

    `deploy` gives the hex for a counter, `casualty` the squad that a group gives up, and
    `choose_entry` which of the side's `subject` entry zones to use, counted from 0.
    """
    raise NotImplementedError


@pointer
def call_score_hook(address: int, setup: Setup, game: Game, mind: AgentState, subject: int) -> None:
    """Call a policy's own code for an add-on, at one `ScoreHook`."""
    raise NotImplementedError


@pointer
def call_overrule(
    address: int,
    setup: Setup,
    game: Game,
    mind: AgentState,
    question: int,
    subject: int,
    suggestion: int,
) -> int:
    """Call the kernel that has the last word on a policy's choices. The engine never does."""
    raise NotImplementedError


PROTOTYPES: dict[str, Callable[..., Any]] = {
    "muster": call_orders,
    "deploy": call_choice,
    "choose_entry": call_choice,
    "plan": call_plan,
    "move": call_orders,
    "fire": call_orders,
    "overrun_fire": call_orders,
    "casualty": call_choice,
}

# What a policy may add for each add-on. docs/contributing/engine.md says what `choose` is asked.
ORDER_HOOKS: dict[str, Callable[..., Any]] = {
    "first": call_orders,
    "last": call_orders,
    "choose": call_choice,
    "fly": call_orders,
}


@kernel
def refuse(sim: SimState, side: int, fault: int) -> None:
    """Stop the run if there is a fault."""
    if fault != Fault.NONE:
        sim.fault = fault
        sim.fault_side = side
        raise RefusedError


@kernel
def require(sim: SimState, side: int, is_legal: bool, fault: int) -> None:
    """Stop the run with a fault, unless what a side did is legal."""
    if not is_legal:
        refuse(sim, side, fault)


@kernel
def _observe(setup: Setup, sim: SimState, mind: AgentState) -> Game:
    """The position as a side may see it. The checked build takes its checksum."""
    game = sim.game
    is_out_of_turn = mind.side != game.side and setup.sides[game.side].has_secret_turn
    is_out_of_turn |= sim.interrupts_secret_turn
    if is_out_of_turn or game.disguises & setup.sides[mind.side].enemies:
        call_hook(sim.observer, setup, sim, mind.order, mind.side)
        game = sim.observation
    if CHECKED:
        sim.checksum = checksum(setup, game)
    return game


@kernel
def _check_unchanged(setup: Setup, sim: SimState, game: Game, side: int) -> None:
    if CHECKED and sim.checksum != checksum(setup, game):
        refuse(sim, side, Fault.WROTE_TO_GAME)


@kernel
def ask_order(setup: Setup, sim: SimState, mind: AgentState, address: int) -> bool:
    """Ask a policy for an order, and return whether it gave one.

    A target that is disguised is taken to mean the unit that really stands there.
    """
    game = _observe(setup, sim, mind)
    sim.asked = address
    given = call_orders(address, setup, game, mind)
    _check_unchanged(setup, sim, game, mind.side)
    target = mind.order.target
    disguises = game.disguises & setup.sides[mind.side].enemies
    if given and disguises and 0 <= target < setup.unit_count:
        if game.units[target].disguised and disguises >> game.units[target].side & 1:
            mind.order.target = sim.secrets.identity[target]
    return given


@kernel
def ask_choice(setup: Setup, sim: SimState, mind: AgentState, address: int, subject: int) -> int:
    """Ask a policy a question about `subject`, and return its answer unchecked."""
    game = _observe(setup, sim, mind)
    sim.asked = address
    sim.subject = subject
    sim.choice = call_choice(address, setup, game, mind, subject)
    _check_unchanged(setup, sim, game, mind.side)
    return sim.choice


@kernel
def ask_plan(setup: Setup, sim: SimState, mind: AgentState) -> None:
    """Let a policy look over the position at the start of a step."""
    game = _observe(setup, sim, mind)
    sim.asked = mind.decisions.plan
    call_plan(mind.decisions.plan, setup, game, mind)
    _check_unchanged(setup, sim, game, mind.side)


@kernel
def ask_numbered_choice(
    setup: Setup, sim: SimState, mind: AgentState, add_on: int, choices: int
) -> int:
    """A side's pick among options or routes, counted from 0.

    A policy with no `choose` for the add-on picks by chance.
    """
    address = mind.order_hooks[add_on].choose
    if address == 0:
        return below(mind.stream, choices)
    choice = ask_choice(setup, sim, mind, address, choices)
    require(sim, mind.side, 0 <= choice < choices, Fault.BAD_ANSWER)
    return choice


@kernel
def ask_yes_or_no(setup: Setup, sim: SimState, add_on: int, unit: int) -> bool:
    """Whether a unit's side has it act under an add-on. A policy with no `choose` says yes."""
    mind = sim.minds[sim.game.units[unit].side]
    address = mind.order_hooks[add_on].choose
    answer = 1 if address == 0 else ask_choice(setup, sim, mind, address, unit)
    require(sim, mind.side, 0 <= answer <= 1, Fault.BAD_ANSWER)
    return answer == 1
