"""Plays a run of games, and writes one row for each."""

from simcore.core.batch import ResultBuffer
from simcore.jit import kernel, pointer
from simcore.ogre.rules.facts import fill_facts, level_of
from simcore.ogre.rules.new_game import new_game
from simcore.ogre.state.codes import Step
from simcore.ogre.state.setup import Setup
from simcore.ogre.state.sim_state import SimState


@pointer
def call_advance(address: int, setup: Setup, sim: SimState) -> None:
    """Play one step. The turn loop is called by address so that it is compiled only once."""
    raise NotImplementedError


@kernel
def judge(setup: Setup, sim: SimState) -> int:
    """The victory level of the position as it stands. Its facts are left in `sim.facts`."""
    fill_facts(setup, sim)
    return level_of(setup, sim.facts, sim.stack)


@kernel
def play_games(
    setup: Setup, sim: SimState, sheet: ResultBuffer, seed: int, first: int, games: int
) -> None:
    """Play a run of games, and write a row for each: its facts, then its victory level."""
    width = setup.fact_count + 1
    for row in range(games):
        new_game(setup, sim, seed, first + row)
        while sim.game.step != Step.OVER:
            call_advance(sim.advance, setup, sim)
        sheet.cells[row * width + width - 1] = judge(setup, sim)
        for k in range(setup.fact_count):
            sheet.cells[row * width + k] = sim.facts[k]
