"""The combat results table."""

from simcore.jit import kernel
from simcore.ogre.state.codes import Column, Result

HALVES = 2  # attack strengths are counted in halves, so that halving keeps the fraction


@kernel
def column(halves: int, defense: int) -> int:
    """The best column that an attack reaches. Any attack at all destroys a defence of 0."""
    reached = int(halves >= defense)  # 1-2
    for ratio in range(1, 6):  # at 5-1 the result is automatic
        reached += halves >= ratio * HALVES * defense
    return reached if halves > 0 else Column.NONE


@kernel
def result_of(odds: int, die: int) -> int:
    """Each column to the right destroys on one more face; from 1-1 up, two faces below disable."""
    if odds == Column.NONE:
        return Result.NO_EFFECT
    lowest_kill = 7 - odds
    if die >= lowest_kill:
        return Result.DESTROYED
    if die >= lowest_kill - min(odds, 2):
        return Result.DISABLED
    return Result.NO_EFFECT


@kernel
def shifted(die: int, stealth: int) -> int:
    """Stealth lowers the die, though not below 1, so an automatic result stands."""
    return max(1, die - stealth)


@kernel
def tread_roll(sheltered: bool) -> int:
    """An attack on treads ignores the odds. It hits on 5-6, or on 6 in a town."""
    return 6 if sheltered else 5
