"""What a laser can hit."""

import functools
import itertools

from tests.referee.board import center, nearest

_NUDGE, _FINEST = 1e-5, 1e-8


def _line(lower_columns, start, end, nudge):
    """Every hex that a line from centre to centre cuts, if it is drawn a little to one side."""
    (xa, ya), (xb, yb) = center(start, lower_columns), center(end, lower_columns)

    def hex_at(share):
        x, y = xa + (xb - xa) * share, ya + (yb - ya) * share
        return nearest(x + nudge * (yb - ya), y - nudge * (xb - xa), lower_columns)

    def after(low, first, high, last):
        if first == last or high - low < _FINEST:
            return [last] * (first != last)
        middle = (low + high) / 2
        between = hex_at(middle)
        return after(low, first, middle, between) + after(middle, between, high, last)

    return [start, *after(0, start, 1, end)]


@functools.cache
def flanks(lower_columns, start, end):
    lines = [_line(lower_columns, start, end, nudge) for nudge in (_NUDGE, -_NUDGE)]
    return lines, set(lines[0]) & set(lines[1])


def _is_screen(board, at):
    return at in board.terrain and (board.ground(at).screens or not board.ground(at).entering)


def _blocked_stretches(board, line, shared, is_low, smoke):
    """Each stretch is named for the hex, on both lines, at which it ends."""
    blocked = False
    for here, at in itertools.pairwise(line):
        screened = (at != line[-1] and _is_screen(board, at)) or (here, at) in board.ridges
        blocked = blocked or at in smoke or (is_low and screened)
        if at in shared:
            yield from [at] * blocked
            blocked = False


def _has_line(board, laser, at, smoke):
    """One flank of the line must be clear: for a tower, only of smoke."""
    is_low = laser.kind.laser == "turret"
    if laser.hex in smoke:
        return False
    if laser.hex == at or not (is_low or smoke):
        return True
    lines, shared = flanks(board.lower_columns, laser.hex, at)
    left, right = (set(_blocked_stretches(board, line, shared, is_low, smoke)) for line in lines)
    return left.isdisjoint(right)


def sees(board, laser, at):
    """A tower cannot hit into cover, unless it fires pulses."""
    covered = laser.kind.laser == "tower" and board.ground(at).screens
    return not covered and _has_line(board, laser, at, board.smoke)


def sees_missile(board, laser, at, is_cruise):
    return _has_line(board, laser, at, () if is_cruise else board.smoke)
