"""Runs an action of either engine once for every way in which its dice can fall."""

from collections.abc import Callable, Iterator
from typing import TypeVar

from simcore.core.dice import Dice

T = TypeVar("T")
Rolls = tuple[int, ...]


def every_roll(
    dice: Dice, action: Callable[[], T], sides_of_die: Callable[[int], int]
) -> Iterator[tuple[Rolls, T]]:
    """Each complete sequence of rolls, and what `action` returns when they are forced.

    `action` must start from the same position each time. When it needs more dice than were
    forced, `sides_of_die` is asked about the first of those, by its place in the sequence.
    """
    pending: list[Rolls] = [()]
    while pending:
        rolls = pending.pop()
        dice.forced_count = len(rolls)
        dice.forced_used = 0
        for place, face in enumerate(rolls):
            dice.forced[place] = face
        drawn = dice.stream.counter
        outcome = action()
        if dice.stream.counter == drawn:
            yield rolls, outcome
        else:
            pending += [(*rolls, face) for face in range(sides_of_die(len(rolls)), 0, -1)]
