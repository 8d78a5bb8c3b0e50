"""Plays a run of games, and writes one row for each."""

from simcore.core.batch import ResultBuffer
from simcore.jit import kernel, pointer
from simcore.ogre.rules.facts import level_of, tally
from simcore.ogre.rules.opening import new_game
from simcore.ogre.state.codes import Step
from simcore.ogre.state.frame import SimState
from simcore.ogre.state.setup import Setup


@pointer
def call_advance(address: int, setup: Setup, frame: SimState) -> None:
    """Plays one step. The turn loop is called by address so that it is compiled only once."""
    raise NotImplementedError


@kernel
def judge(setup: Setup, frame: SimState) -> int:
    """The victory level of the position as it stands. Its facts are left in the frame."""
    tally(setup, frame)
    return level_of(setup, frame.facts, frame.stack)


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
        sheet.cells[row * width + width - 1] = judge(setup, frame)
        for k in range(setup.fact_count):
            sheet.cells[row * width + k] = frame.facts[k]
