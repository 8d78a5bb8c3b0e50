"""Plays a run of games, and writes one row for each."""

from simcore.core.batch import ResultBuffer
from simcore.dirtside.rules.facts import fact_of, judge
from simcore.dirtside.rules.opening import new_game
from simcore.dirtside.state.codes import Step
from simcore.dirtside.state.frame import SimState
from simcore.dirtside.state.setup import Setup
from simcore.jit import kernel, pointer


@pointer
def call_advance(address: int, setup: Setup, frame: SimState) -> None:
    """The turn loop is called by address so that it is compiled only once."""
    raise NotImplementedError


@kernel
def play_games(
    setup: Setup, frame: SimState, sheet: ResultBuffer, seed: int, first: int, games: int
) -> None:
    """Each row is the game's facts, then its victory level."""
    width = setup.fact_count + 1
    for row in range(games):
        new_game(setup, frame, seed, first + row)
        while frame.game.step != Step.OVER:
            call_advance(frame.advance, setup, frame)
        for k in range(setup.fact_count):
            sheet.cells[row * width + k] = fact_of(setup, frame.game, setup.facts[k])
        sheet.cells[row * width + width - 1] = judge(setup, frame)
