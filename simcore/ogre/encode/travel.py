"""The going between every pair of hexes: an estimate, for steering and for judging progress."""

from typing import Annotated

import numpy as np

from simcore.constants.limits import MAX_TERRAINS, NOWHERE, HexFlags, HexMap
from simcore.core.board import DIRECTIONS, Board, Ground
from simcore.jit import I16, Record, Row, kernel, record
from simcore.ogre.state.board import NO_WAY, TRAVEL_POINT, Mode
from simcore.ogre.state.codes import StepRule

_QUEUE = 4096  # a power of two above MAX_HEXES

FULL_GOING = 64


@record
class Search(Record):
    going: Annotated[Row[I16], MAX_TERRAINS]  # the cost of each terrain, in 64ths of its true cost
    goals: I16
    queued: HexFlags
    queue: Annotated[Row[I16], _QUEUE]


def _step_travel(rule: int) -> int:
    """A road is quicker for its bonus; a stop, a stream or a hazard wastes part of a move."""
    if rule & StepRule.BONUS:
        return TRAVEL_POINT * 3 // 4
    waste = (rule & StepRule.STOP != 0) + (rule & StepRule.FIRST_ONLY != 0)
    waste += (rule & StepRule.DISABLES != 0) + 4 * (rule & StepRule.STICKS != 0)
    return TRAVEL_POINT * ((rule & StepRule.COST) + waste)


_STEP_TRAVEL = np.array([_step_travel(rule) for rule in range(2 * StepRule.BONUS)], np.int16)


@kernel
def add_goal(goal: int, search: Search, travel: HexMap) -> None:
    travel[goal], search.queue[search.goals] = 0, goal
    search.goals += 1


@kernel
def open_search(board: Board, goal: int, search: Search, travel: HexMap) -> None:
    for at in range(board.hexes):
        travel[at], search.queued[at] = NO_WAY + TRAVEL_POINT * board.distance[goal][at], False
    search.goals = 0
    add_goal(goal, search, travel)


@kernel
def spread(board: Board, ground: Ground, mode: Mode, search: Search, travel: HexMap) -> None:
    """Fill `travel` with the cost from each hex to the nearest goal of an open search."""
    head, tail = 0, search.goals
    while head < tail:
        there = search.queue[head & (_QUEUE - 1)]
        head += 1
        search.queued[there] = False
        so_far, going = travel[there], search.going[ground.terrain[there]]
        for direction in range(DIRECTIONS):
            here = board.neighbour[there][direction]
            if here == NOWHERE:
                continue
            rule = mode.step[ground.crossing[here][(direction + 3) % DIRECTIONS]]
            step = (_STEP_TRAVEL[rule] * going + FULL_GOING // 2) // FULL_GOING
            total = min(so_far + max(1, step), NO_WAY - 1)
            if (rule != 0) & (total < travel[here]):
                travel[here] = total
                if not search.queued[here]:
                    search.queued[here], search.queue[tail & (_QUEUE - 1)] = True, here
                    tail += 1


@kernel
def fill_travel(board: Board, mode: Mode, search: Search) -> None:
    for terrain in range(MAX_TERRAINS):
        search.going[terrain] = FULL_GOING
    for goal in range(board.hexes):
        open_search(board, goal, search, mode.travel[goal])
        spread(board, board.ground, mode, search, mode.travel[goal])
