"""Brings each hex back within the stacking limit, at the end of a movement step."""

from simcore.constants.limits import NOBODY, NOWHERE
from simcore.core.board import DIRECTIONS
from simcore.core.dice import below
from simcore.jit import kernel
from simcore.ogre.rules.groups import is_counter
from simcore.ogre.rules.journal import note, note_squads
from simcore.ogre.rules.paths import is_mobile, mode_of
from simcore.ogre.rules.stacks import has_room, is_enemy, load_of, shift
from simcore.ogre.state.codes import Altitude, Disabled, StepRule
from simcore.ogre.state.frame import SimState
from simcore.ogre.state.game import Game
from simcore.ogre.state.log import Note
from simcore.ogre.state.setup import Setup


@kernel
def _has_enemy(setup: Setup, game: Game, at: int) -> bool:
    other = game.first_here[at]
    while other != NOBODY and not is_enemy(setup, game.side, game.units[other].side):
        other = game.units[other].next_here
    return other != NOBODY


@kernel
def _can_step_aside(setup: Setup, game: Game, counter: int, direction: int) -> bool:
    """Into a hex with room, no enemy and no hazard."""
    here = game.units[counter].hex
    there = setup.board.neighbour[here][direction]
    if there == NOWHERE or _has_enemy(setup, game, there):
        return False
    rule = setup.modes[mode_of(setup, game, counter)].step[game.ground.crossing[here][direction]]
    is_safe = rule != 0 and rule & StepRule.HAZARD == 0
    return is_safe and has_room(setup, game, game.side, there, load_of(setup, game, counter))


@kernel
def _push_out(setup: Setup, frame: SimState, counter: int) -> None:
    """To a neighbouring hex drawn by lot, if any will do."""
    game, start, choices = frame.game, frame.game.units[counter].hex, 0
    for direction in range(DIRECTIONS):
        if _can_step_aside(setup, game, counter, direction):
            frame.bystanders[choices] = setup.board.neighbour[start][direction]
            choices += 1
    if choices > 0:
        at = frame.bystanders[below(frame.dice.stream, choices)]
        shift(setup, game, counter, at)
        note_squads(frame, counter)
        note(frame, Note.PUSHED_OUT, counter, at, start)


@kernel
def thin_stacks(setup: Setup, frame: SimState) -> None:
    """Counters that have moved in this turn make room, from the last in their side's list."""
    game, state = frame.game, frame.game.sides[frame.game.side]
    for index in range(state.end_unit - 1, state.first_unit - 1, -1):
        unit = game.units[index]
        if unit.hex == NOWHERE or state.load[unit.hex] <= setup.rules.stack_load:
            continue
        is_free = unit.moved and unit.disabled == Disabled.NO and unit.altitude == Altitude.GROUND
        if is_free and is_counter(game, index) and is_mobile(setup, unit):
            _push_out(setup, frame, index)
