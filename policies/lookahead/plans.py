"""A plan for a turn: how it is drawn, and how a mind takes it up."""

from typing import Annotated

import numpy as np

from policies.lookahead.weights import search_weights
from policies.shared.intent import Intent
from simcore.jit import F64, I64, Record, Row, kernel, record
from simcore.jit.addresses import copy
from simcore.ogre.rules.dice import below, mix
from simcore.ogre.state.frame import AgentState, Stream

# A plan sets the cells of an `Intent` that come before `withdraws`: its dials, then its lean.
_LEAN, _CELLS = (getattr(Intent, name).offset // 8 for name in ("east", "withdraws"))
_GRAINS = 1 << 16
_SIZES = 4
_FARTHEST = 3.0


@record
class Plan(Record):
    cells: Annotated[Row[F64], _CELLS]
    stream: Stream
    signature: I64  # of the position that it leads to
    samples: I64
    total: F64  # of their outcomes


@kernel
def own_judgement(mind: AgentState, plan: Plan) -> None:
    """What `tactical` would do."""
    copy(mind.stream, plan.stream)
    for k in range(_CELLS):
        plan.cells[k] = 0.0


@kernel
def carry_on(mind: AgentState, plan: Plan) -> None:
    """The plan of the last turn."""
    copy(mind.stream, plan.stream)
    for k in range(_CELLS):
        plan.cells[k] = mind.intent[k]


@kernel
def _swing(chance: Stream) -> float:
    """Bell-shaped about 0, with a standard deviation of 1."""
    total = below(chance, _GRAINS) + below(chance, _GRAINS) + below(chance, _GRAINS)
    return 2 * total / _GRAINS - 3


@kernel
def redraw(mind: AgentState, chance: Stream, plan: Plan) -> None:
    """What `tactical` would do if its own choices by chance fell otherwise."""
    own_judgement(mind, plan)
    plan.stream.key = mix(chance.key + np.uint64(below(chance, 1 << 31)))


@kernel
def draw(mind: AgentState, chance: Stream, boldness: float, plan: Plan) -> None:
    """A lean, or a turn of about half of the dials, by much or by little. Half get a new stream.

    Where one of the two helps the other often does harm, so no plan has both.
    """
    weights, leans = search_weights(mind), below(chance, 2)
    boldness *= (1 + below(chance, _SIZES)) / _SIZES
    redraw(mind, chance, plan)
    if below(chance, 2):
        copy(mind.stream, plan.stream)
    for k in range(_LEAN if leans else 0, _CELLS if leans else _LEAN):
        reach = weights.lean if leans else weights.spread * below(chance, 2)
        plan.cells[k] = _swing(chance) * min(reach * boldness, _FARTHEST)


@kernel
def mirror(source: Plan, plan: Plan) -> None:
    """If one plan is worse than no plan, its opposite is likely to be better."""
    copy(source.stream, plan.stream)
    for k in range(_CELLS):
        plan.cells[k] = -source.cells[k]


@kernel
def adopt(mind: AgentState, plan: Plan) -> None:
    copy(plan.stream, mind.stream)
    for k in range(_CELLS):
        mind.intent[k] = plan.cells[k]


@kernel
def abandon(mind: AgentState) -> None:
    for k in range(_CELLS):
        mind.intent[k] = 0.0
