"""The onlooker of the board game, which sees a position as `learner` does."""

import math

from policies.learner.evaluation import expected
from policies.learner.network import POSITION_INPUTS, WIDTH, Outcome
from policies.learner.observation import observe_position
from policies.learner.workspace import Workspace, workspace_of
from policies.onlookers.sheet import HEADINGS, Heading, Sheet, has_room, new_row
from simcore.constants.limits import MAX_SIDES
from simcore.core.engine import Engine
from simcore.jit import allocate, kernel
from simcore.jit.addresses import copy, pinned_address
from simcore.ogre.rules.turn import call_advance, judge
from simcore.ogre.state.codes import Step
from simcore.ogre.state.setup import Setup
from simcore.ogre.state.sim_state import AgentState, SimState

# The first side's inputs, and then for each side the logit of its critic, if it is to play.
FEATURES = POSITION_INPUTS + MAX_SIDES
_SUREST = 1e-4


def looking_minds(engine: Engine) -> SimState:
    """A second frame, in which each side has a mind that only looks, and any critic in play."""
    seats = allocate(SimState)
    for number, side in enumerate(engine.case.sides):
        mind = seats.minds[number]
        mind.side = number
        mind.workspace = pinned_address(seats, allocate(Workspace))
        if (learned := engine.players[number].learned) is not None:
            mind.networks = learned.networks[side.name].ctypes.data
            mind.practices = learned.practices
    return seats


@kernel
def _look_as(setup: Setup, sim: SimState, mind: AgentState) -> None:
    copy(sim.minds[mind.side].intent, mind.intent)
    observe_position(setup, sim.game, mind)


@kernel
def _write_features(setup: Setup, sim: SimState, seats: SimState, sheet: Sheet, at: int) -> None:
    _look_as(setup, sim, seats.minds[0])
    position = workspace_of(seats.minds[0]).position
    for k in range(POSITION_INPUTS):
        sheet.cells[at + k] = position[k // WIDTH][k % WIDTH]
    mover = seats.minds[sim.game.side]
    if mover.practices > 0:
        if mover.side > 0:
            _look_as(setup, sim, mover)
        chance = min(1 - _SUREST, max(_SUREST, expected(mover, Outcome.SCORE)))
        sheet.cells[at + POSITION_INPUTS + mover.side] = math.log(chance / (1 - chance))


@kernel
def watch(setup: Setup, sim: SimState, seats: SimState, sheet: Sheet) -> bool:
    """Play on, with a row for each step, until the sheet is full. Returns whether play is over."""
    game = sim.game
    sheet.rows = 0
    while game.step != Step.OVER and has_room(sheet):
        at = new_row(sheet)
        sheet.cells[at + Heading.TURN] = game.turn
        dice = sim.dice.stream.counter
        call_advance(sim.advance, setup, sim)
        sheet.cells[at + Heading.ROLLED] = sim.dice.stream.counter != dice
        sheet.cells[at + Heading.LEVEL] = judge(setup, sim)
        sheet.cells[at + Heading.NEXT_SIDE] = game.side
        sheet.cells[at + Heading.NEXT_STEP] = game.step
        for k in range(setup.fact_count):
            sheet.cells[at + HEADINGS + k] = sim.facts[k]
        if game.step != Step.OVER:
            _write_features(setup, sim, seats, sheet, at + HEADINGS + setup.fact_count)
    return game.step == Step.OVER
