"""What a laser can hit."""

from tests.referee.charts import FORESTS, TOWNS

SCREENS = (*TOWNS, *FORESTS, "swamp", "rubble")
_NUDGE = 1e-3


def _line(board, start, end, nudge):
    """The nearest hex to each of some even steps from centre to centre, a little to one side."""
    (xa, ya), (xb, yb), length = board.center(start), board.center(end), board.distance(start, end)
    for step in range(length + 1):
        x = xa + (xb - xa) * step / length + nudge * (yb - ya)
        y = ya + (yb - ya) * step / length - nudge * (xb - xa)
        yield board.nearest(x, y)


def _blocked_steps(board, start, end, nudge):
    line = list(_line(board, start, end, nudge))
    for step, at in enumerate(line[1:], 1):
        screened = at != end and board.terrain.get(at) in (*SCREENS, "crater")
        if screened or (line[step - 1], at) in board.ridges:
            yield step


def sees(board, laser, at):
    """A tower cannot hit what is in cover. A turret needs one flank of its line clear."""
    if laser.kind.laser == "tower":
        return board.terrain[at] not in SCREENS
    if laser.hex == at:
        return True
    left, right = (set(_blocked_steps(board, laser.hex, at, n)) for n in (_NUDGE, -_NUDGE))
    return left.isdisjoint(right)
