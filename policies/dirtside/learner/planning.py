"""The learner's choices for its whole side: a style for the game, and a plan for each turn.

Both turn *dials*, each of which multiplies some of `tactical`'s weights by a power of two. Every
unit then plays by the same weights, which is how a side comes to wait or to attack together.
"""

from enum import auto

from policies.dirtside.learner.observation import look_over, observe_subject
from policies.dirtside.learner.workspace import PLAN_DIALS, STYLE_DIALS, Decision, workspace_of
from policies.dirtside.tactical.state import Weights, scratch_of, weights_of
from policies.learner.choosing import choose, clear_features
from simcore.constants.limits import NOBODY, NOWHERE
from simcore.dirtside.state.setup import Setup
from simcore.dirtside.state.sim_state import AgentState, Game
from simcore.jit import Code, kernel
from simcore.jit.addresses import copy

_MOST_STEPS = 3  # of a style's dial, either way; each doubles or halves its weights
_STEP_COST = 1.2  # the logit that a style loses for the square of each dial's step
_OTHER_PLAN = -2.5  # the logit of turning a plan's dial
_SAME_PLAN = 2.5  # what is added if it was turned so in the last turn
_PLAN_FEATURES = 4  # of each dial
_BOLDER = 4.0
_FARTHER = 1.5


class StyleDial(Code):
    """What a style can change."""

    CAUTION = 0
    HIDDEN = auto()
    HASTE = auto()
    LEAD = auto()
    LEASH = auto()
    POISE = auto()
    CROWD = auto()
    HOLD = auto()
    REACT = auto()
    LAUNCH = auto()
    PATIENCE = auto()
    FORWARD = auto()
    SCALP = auto()
    PREY = auto()
    GOAL = auto()
    GUNS = auto()


class PlanDial(Code):
    """What a plan can change."""

    BOLDNESS = 0  # keep out of fire (-1), or go in whatever it costs (1)
    GROUND = auto()  # give ground (-1), or push on (1)


@kernel
def _factor(mind: AgentState, dial: int) -> float:
    step = workspace_of(mind).style[dial]
    return float(1 << step) if step >= 0 else 1 / (1 << -step)


@kernel
def _apply_style(mind: AgentState, w: Weights) -> None:
    w.caution *= _factor(mind, StyleDial.CAUTION)
    w.wariness *= _factor(mind, StyleDial.CAUTION)
    w.hidden *= _factor(mind, StyleDial.HIDDEN)
    w.lurking *= _factor(mind, StyleDial.HIDDEN)
    w.advance *= _factor(mind, StyleDial.HASTE)
    w.close *= _factor(mind, StyleDial.HASTE)
    w.lead *= _factor(mind, StyleDial.LEAD) ** 0.5
    w.leash *= _factor(mind, StyleDial.LEASH) ** 0.5
    w.poise *= _factor(mind, StyleDial.POISE) ** 2
    w.stalking *= _factor(mind, StyleDial.POISE) ** 2
    w.crowd *= _factor(mind, StyleDial.CROWD)
    w.spacing *= _factor(mind, StyleDial.CROWD)
    w.hold *= _factor(mind, StyleDial.HOLD)
    w.react *= _factor(mind, StyleDial.REACT)
    w.ambush *= _factor(mind, StyleDial.REACT)
    w.launch *= _factor(mind, StyleDial.LAUNCH) ** 0.5
    w.patience *= _factor(mind, StyleDial.PATIENCE)
    w.forward *= _factor(mind, StyleDial.FORWARD)
    w.scalp *= _factor(mind, StyleDial.SCALP)
    w.prey *= _factor(mind, StyleDial.PREY)
    w.goal *= _factor(mind, StyleDial.GOAL)
    w.guns *= _factor(mind, StyleDial.GUNS)


@kernel
def _choose_step(mind: AgentState, dial: int) -> int:
    """One dial's step for the game. The network can shift its bell of chances, and narrow it."""
    candidates = workspace_of(mind).candidates
    candidates.count = 2 * _MOST_STEPS + 1
    clear_features(candidates)
    for k in range(candidates.count):
        step = k - _MOST_STEPS
        candidates.prior[k] = -_STEP_COST * step * step
        candidates.features[2 * dial][k] = step
        candidates.features[2 * dial + 1][k] = step * step / 2
    return choose(mind, Decision.STYLE) - _MOST_STEPS


@kernel
def choose_style(setup: Setup, game: Game, mind: AgentState) -> None:
    """Forget the last game, and turn the dials for this one."""
    workspace = workspace_of(mind)
    for dial in range(STYLE_DIALS):
        workspace.style[dial] = 0
    for dial in range(PLAN_DIALS):
        workspace.plan[dial] = 0
    workspace.planned_turn = 0
    workspace.seen_turn = -1
    look_over(setup, game, mind, False)
    observe_subject(setup, game, mind, NOBODY)
    for dial in range(STYLE_DIALS):
        workspace.style[dial] = _choose_step(mind, dial)
    _apply_style(mind, weights_of(mind))
    copy(weights_of(mind), workspace.styled)
    workspace.is_stale = True


@kernel
def _choose_plan_step(mind: AgentState, dial: int) -> int:
    workspace = workspace_of(mind)
    candidates = workspace.candidates
    candidates.count = 3
    clear_features(candidates)
    for k in range(3):
        is_same = k - 1 == workspace.plan[dial]
        candidates.prior[k] = 0.0 if k == 1 else _OTHER_PLAN + _SAME_PLAN * is_same
        candidates.features[_PLAN_FEATURES * dial + k][k] = 1.0
        candidates.features[_PLAN_FEATURES * dial + 3][k] = is_same
    return choose(mind, Decision.PLAN) - 1


@kernel
def _apply_plan(mind: AgentState, w: Weights) -> None:
    workspace = workspace_of(mind)
    copy(workspace.styled, w)
    boldness = _BOLDER ** workspace.plan[PlanDial.BOLDNESS]
    ground = _FARTHER ** workspace.plan[PlanDial.GROUND]
    w.caution /= boldness
    w.wariness /= boldness
    w.advance *= ground * ground
    w.leash *= ground
    w.lead /= ground


@kernel
def choose_plan(setup: Setup, game: Game, mind: AgentState) -> None:
    """Turn the dials for this turn, unless that has been done."""
    workspace = workspace_of(mind)
    if workspace.planned_turn == game.turn:
        return
    workspace.planned_turn = game.turn
    look_over(setup, game, mind, True)
    observe_subject(setup, game, mind, NOBODY)
    for dial in range(PLAN_DIALS):
        step = _choose_plan_step(mind, dial)
        workspace.is_stale |= step != workspace.plan[dial]
        workspace.plan[dial] = step
    if workspace.is_stale:
        _apply_plan(mind, weights_of(mind))
        for index in range(setup.sides[mind.side].first_unit, setup.sides[mind.side].end_unit):
            scratch_of(mind.scratch).stayed_for[index] = NOWHERE  # so that it thinks again
