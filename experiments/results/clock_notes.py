"""Notes on a scenario whose `end` reads nothing but the turn."""

import numpy as np

from simcore.ogre.state.codes import Op
from simcore.ogre.state.limits import MAX_TURNS
from simcore.scenario.case import Case
from simcore.scenario.expressions import Code
from simcore.scenario.judging import evaluate

_TURNS = ("turns", "full_turns")


def _last_turn(end: Code) -> int | None:
    """The turn after which `end` first holds: at the end of that turn, or the start of the next."""
    turn = np.arange(MAX_TURNS + 1)
    at_end = evaluate(end, {"turns": turn, "full_turns": turn}, len(turn))
    at_start = evaluate(end, {"turns": turn + 1, "full_turns": turn}, len(turn))
    return next(iter(np.flatnonzero(at_end + at_start).tolist()), None)


def _asks_for_earlier_turn(level: Code, last: int) -> bool:
    """Whether it has a test such as `turns <= 8` that fails in the last turn."""
    following = [step.op for step in level[3:]] + [None]
    for fact, number, test, after in zip(level, level[1:], level[2:], following, strict=False):
        if fact.column in _TURNS and number.op == Op.NUMBER and after != Op.NOT:
            if test.op == Op.LESS and number.number <= last:
                return True
            if test.op == Op.AT_MOST and number.number < last:
                return True
    return False


def clock_notes(case: Case) -> list[str]:
    read = {step.column for step in case.end if step.column}
    if not read or not read <= {*_TURNS}:
        return []
    if (last := _last_turn(case.end)) is None:
        return [f"`end` cannot hold by turn {MAX_TURNS:,}, so it has no effect."]
    nets = case.scenario.rules.model_dump(
        include={"turn_limit", "stall_turns"}, exclude_defaults=True
    )
    notes = [
        f"rules.{name} is set, but no game stalls or is capped before the last turn, {last}."
        for name in nets
    ]
    return notes + [
        f"The level {level.name!r} asks for an early turn, but a side left alone plays on to turn "
        f"{last}. To stop play sooner, add the event that should stop it to `end`."
        for level, code in zip(case.scenario.victory, case.levels, strict=False)
        if _asks_for_earlier_turn(code, last)
    ]
