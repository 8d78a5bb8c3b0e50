"""What a laser can hit."""

import itertools

from tests.referee.charts import FORESTS, TOWNS

SCREENS = (*TOWNS, *FORESTS, "swamp", "rubble")
_NUDGE, _FINEST = 1e-5, 1e-8


def _line(board, start, end, nudge):
    """Every hex that a line from centre to centre cuts, if it is drawn a little to one side."""
    (xa, ya), (xb, yb) = board.center(start), board.center(end)

    def hex_at(share):
        x, y = xa + (xb - xa) * share, ya + (yb - ya) * share
        return board.nearest(x + nudge * (yb - ya), y - nudge * (xb - xa))

    def after(low, first, high, last):
        if first == last or high - low < _FINEST:
            return [last] * (first != last)
        middle = (low + high) / 2
        between = hex_at(middle)
        return after(low, first, middle, between) + after(middle, between, high, last)

    return [start, *after(0, start, 1, end)]


def _blocked_stretches(board, line, shared, is_low):
    """Each stretch is named for the hex, on both lines, at which it ends."""
    blocked = False
    for here, at in itertools.pairwise(line):
        screened = at != line[-1] and board.terrain.get(at) in (*SCREENS, "crater")
        blocked = (
            blocked or at in board.smoke or (is_low and (screened or (here, at) in board.ridges))
        )
        if at in shared:
            yield from [at] * blocked
            blocked = False


def sees(board, laser, at):
    """One flank of the line must be clear: of smoke for a tower, which cannot hit into cover."""
    is_low = laser.kind.laser != "tower"
    if laser.hex in board.smoke or (not is_low and board.terrain[at] in SCREENS):
        return False
    if laser.hex == at or not (is_low or board.smoke):
        return True
    lines = [_line(board, laser.hex, at, nudge) for nudge in (_NUDGE, -_NUDGE)]
    shared = set(lines[0]) & set(lines[1])
    left, right = (set(_blocked_stretches(board, line, shared, is_low)) for line in lines)
    return left.isdisjoint(right)
