"""The learner's memory: what it has seen of the position, and the decisions of this game."""

from typing import Annotated

from policies.features.influence import Influence
from policies.features.objective import Objective
from policies.features.strength import KindValues
from policies.learner.network import (
    NETWORK_BYTES,
    WIDTH,
    Network,
    PositionInputs,
    Vector,
)
from policies.tactical.core.stance import Intent
from policies.tactical.core.volley import Attack
from simcore.constants.limits import MAX_KINDS, HexList, HexMap
from simcore.core.agent import Agent, Luck
from simcore.jit import F32, F64, I8, I16, I32, I64, Bool, Record, Row, kernel, overlay, record
from simcore.jit.addresses import at_address
from simcore.jit.lanes import LANES
from simcore.ogre.state.sim_state import AgentState

MAX_CANDIDATES = 128
MAX_STEPS = 4096  # Practice learns nothing from the part of a game beyond these two.
MAX_CHOICES = 1 << 15
US = 0  # the side with its allies
THEM = 1

ByCandidate = Annotated[Row[F32], MAX_CANDIDATES + LANES]


@record
class Candidates(Record):
    """The answers that one decision is choosing among."""

    count: I32
    answers: HexList
    places: HexList  # for a move, each hex's place in the counter's reach
    scores: ByCandidate  # as `tactical` has them
    prior: ByCandidate  # the logit that each has before practice
    chances: ByCandidate  # in proportion, once a choice is made
    features: Annotated[Row[ByCandidate], WIDTH]
    attacks: Annotated[Row[Attack], MAX_CANDIDATES]


@record
class Team(Record):
    """Where one of the two camps is, and what it is after."""

    objective: Objective
    goal: I32  # the objective's hex, or NOWHERE
    middle: I32  # of its force, or NOWHERE
    influence: Influence


@record
class Choice(Record):
    """One decision, as practice needs it once the result is known."""

    head: I16
    role: I16
    is_explored: Bool  # whether the answer was forced, and not drawn by its chance
    chance: F64  # of the answer that was given
    importance: F64  # that chance, over the one by which the answer was really drawn
    correction: F64  # what the network added to the chosen logit, less the mean
    subject: Vector
    hidden: Vector
    slopes: Vector  # of the chosen answer's log chance, for each coefficient
    other_slopes: Vector  # likewise for an answer that was drawn with no regard to its chance


@record
class TraceStep(Record):
    """A position that was looked over, and the first of the choices that were made in it."""

    first_choice: I32
    is_new_step: Bool  # rather than the same step of the turn, after a fight
    luck: Luck  # the running total
    position: PositionInputs


@record
class Trace(Record):
    """The positions and choices of the game so far. It is kept only in practice."""

    is_kept: Bool
    evenness: F64  # the least chance in `choose_with_floor`, as a share of an equal one
    step_count: I32
    choice_count: I32
    steps: Annotated[Row[TraceStep], MAX_STEPS]
    choices: Annotated[Row[Choice], MAX_CHOICES]


@record
class NetworkState(Record):
    """One seat's inputs, layers and trace, under any rule set."""

    work: I64  # a count of the decisions made, each weighted by its usual cost
    position: PositionInputs
    from_position: Vector  # what the position adds to the actor's hidden layer
    subject: Vector
    role: I32
    hidden: Vector
    coefficients: Vector
    candidates: Candidates
    trace: Trace


@record
class Workspace(NetworkState):
    """All that one seat of the board game's `learner` writes to."""

    knows_kinds: Bool
    values: KindValues
    roles: Annotated[Row[I8], MAX_KINDS]
    teams: Annotated[Row[Team], 2]
    settled: HexMap  # the presence of the counters that have been placed or moved in this step


@record
class GameMemory(Record):
    """What the learner keeps through a game, after `tactical`'s own `Intent`. It starts as 0."""

    intent: Intent
    step_key: I64  # of the step whose position is in the workspace
    is_stale: Bool  # whether a fight has changed that position
    plan: I32
    doctrines_asked: I32  # a bit for each `Doctrine` that it has decided on
    doctrines: I32  # a bit for each that it follows
    overruled: I64  # a bit for each question of yes or no on which it last overruled `tactical`
    asked: I32  # how many such questions there have been
    explored: I32  # in practice, the one on which it overrules for some turns, to see what follows
    explores_until: I32  # the last of those turns, or 0
    goal: I32  # one more than the place in the side's list of the goal that it chose, or 0
    goal_turn: I32  # the turn in which it chose that


_network_state_at = at_address(NetworkState)
_workspace_at = at_address(Workspace)
_network_at = at_address(Network)
_as_game_memory = overlay(GameMemory)


@kernel
def network_state_of(mind: Agent) -> NetworkState:
    return _network_state_at(mind.workspace)


@kernel
def workspace_of(mind: AgentState) -> Workspace:
    return _workspace_at(mind.workspace)


@kernel
def network_of(mind: Agent) -> Network:
    """The network that plays this game."""
    return _network_at(mind.networks + mind.practice * NETWORK_BYTES)


@kernel
def memory_of(mind: AgentState) -> GameMemory:
    return _as_game_memory(mind.intent)
