"""The learner's choices for the whole side: its plan for a turn, and its doctrines for a game."""

from enum import auto

import numpy as np
from numpy.typing import NDArray

from policies.learner.choosing import choose, choose_with_floor, clear_features
from policies.learner.network import Head, Network, as_networks
from policies.learner.observation import look_over
from policies.learner.subject import observe_subject
from policies.learner.workspace import memory_of, workspace_of
from policies.tactical.core.stance import intent_of
from simcore.constants.limits import NOBODY
from simcore.jit import Code, array, kernel
from simcore.jit.addresses import at_address
from simcore.ogre.state.game import Game
from simcore.ogre.state.setup import Setup
from simcore.ogre.state.sim_state import AgentState

_OTHER_PLAN = -2.5  # the logit of holding back or going in
_SAME_PLAN = 2.5  # what is added if that was the last turn's plan
_PLAN_DOUBLINGS = 1.5  # how far such a plan turns the dials of haste and caution
_DOCTRINE = -1.5  # the logit of following one
_NEVER = -1.0  # a bias that leaves it no chance


class Feature(Code):
    """What the network knows about a plan or a doctrine."""

    PLAN = 0  # a flag for each
    IS_SAME_PLAN = 3
    DOCTRINE = auto()  # a flag for each


@kernel
def choose_plan(setup: Setup, game: Game, mind: AgentState) -> None:
    """Choose for the whole side, for a turn: to hold back (-1), play as usual (0) or go in (1)."""
    candidates = workspace_of(mind).candidates
    memory = memory_of(mind)
    candidates.count = 3
    clear_features(candidates)
    for k in range(3):
        is_same = k - 1 == memory.plan
        candidates.prior[k] = 0.0 if k == 1 else _OTHER_PLAN + _SAME_PLAN * is_same
        candidates.features[Feature.PLAN + k][k] = 1.0
        candidates.features[Feature.IS_SAME_PLAN][k] = is_same
    observe_subject(setup, game, mind, NOBODY)
    memory.plan = choose(mind, Head.PLAN) - 1
    intent_of(mind).haste = _PLAN_DOUBLINGS * memory.plan
    intent_of(mind).caution = -_PLAN_DOUBLINGS * memory.plan


@kernel
def choose_doctrine(setup: Setup, game: Game, mind: AgentState, doctrine: int) -> int:
    """1 if the side follows a `Doctrine`. It chooses when first asked, for the rest of the game."""
    memory = memory_of(mind)
    if not memory.doctrines_asked >> doctrine & 1:
        look_over(setup, game, mind)
        candidates = workspace_of(mind).candidates
        candidates.count = 2
        clear_features(candidates)
        candidates.prior[0] = 0.0
        candidates.prior[1] = _DOCTRINE
        candidates.features[Feature.DOCTRINE + doctrine][1] = 2.0
        observe_subject(setup, game, mind, NOBODY)
        memory.doctrines_asked |= 1 << doctrine
        memory.doctrines |= choose_with_floor(mind, Head.PLAN) << doctrine
    return memory.doctrines >> doctrine & 1


def without_doctrines(parameters: NDArray[np.floating]) -> NDArray[np.float32]:
    """A copy of some networks that have learned nothing of doctrines, which follows none."""
    networks = as_networks(parameters)
    for row in networks:
        bias = array(at_address(Network)(row.ctypes.data).actor.heads[Head.PLAN].bias)
        bias[Feature.DOCTRINE :] = _NEVER
    return networks
