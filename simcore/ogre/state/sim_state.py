"""`SimState`: a game in progress, with its dice, its secrets and each side's `AgentState`."""

from typing import Annotated

from simcore.constants.codes import HARMS
from simcore.constants.limits import MAX_AREAS, MAX_HEXES, MAX_PATH, MAX_SIDES, MAX_UNITS, UnitList
from simcore.core.agent import Agent
from simcore.core.dice import Dice
from simcore.core.forecast import Forecast
from simcore.core.journal import Log
from simcore.core.programs import Facts, Stack
from simcore.jit import F64, I8, I16, I32, I64, Bool, Record, Row, record
from simcore.ogre.state.game import Game, Pace
from simcore.ogre.state.hooks import ADD_ONS, SCORE_HOOKS, HookList, Hooks, OrderHooks
from simcore.ogre.state.triggers import Pending, Tallies

MAX_WEIGHTS = 1536
INTENT_CELLS, MEMORY_CELLS = 16, 64
SCRATCH_WORDS = 1 << 17

SideLuck = Annotated[Row[I32], HARMS]  # by `Harm`, what one side has been spared, in sixths
UnitFlags = Annotated[Row[Bool], MAX_UNITS]
Projects = Annotated[Row[I8], MAX_AREAS]  # the kind that each factory is building


@record
class Order(Record):
    """What a policy asks for. `simcore.ogre.rules.orders` has a helper for each verb."""

    verb: I32
    count: I32
    target: I32
    part: I32  # of an Ogre that is attacked; or a Task, or a Demolition
    steps: I32
    leaves: Bool  # the move ends by leaving the map
    path: Annotated[Row[I16], MAX_PATH]
    units: UnitList
    weapons: Annotated[Row[I8], MAX_UNITS]


@record
class Decisions(Record):
    """The addresses of a policy's kernels; `simcore.ogre.rules.decisions` has their signatures."""

    muster: I64
    deploy: I64
    choose_entry: I64
    plan: I64
    move: I64
    fire: I64
    overrun_fire: I64
    casualty: I64


@record
class Minefields(Record):
    """One side's mines in each hex."""

    off_road: Annotated[Row[I8], MAX_HEXES]
    on_road: Annotated[Row[I8], MAX_HEXES]


@record
class Secrets(Record):
    """The hidden information of a game, which no policy sees."""

    mines: Annotated[Row[Minefields], MAX_SIDES]
    marker_over: UnitList  # for each counter, the marker that stands for it, or NOBODY
    counter_under: UnitList  # for each marker, the counter under it, or NOBODY for a dummy
    mine_carriers: UnitFlags  # the squads with an anti-Ogre mine
    routes: Annotated[Row[I16], MAX_SIDES]
    sites: UnitList  # the hex of an obstacle, or of a counter that has set up in secret
    identity: UnitList  # for each disguised unit, the one that really stands where it is shown
    projects: Projects
    tallies: Tallies  # what secret triggers have rolled


@record
class AgentState(Agent):
    """One side's private state, which is all that a policy may write to.

    Its scratch memory holds junk at the start of a step.
    """

    decisions: Decisions
    order_hooks: Annotated[Row[OrderHooks], ADD_ONS]
    score_hooks: Annotated[Row[HookList], SCORE_HOOKS]
    rollout: I64  # the address of its `RolloutState`, or 0 for a player that does not search
    mines: Minefields  # a copy of its own, where mines are in play
    marker_over: UnitList  # these two copy `Secrets` for its own units, if it is camouflaged
    counter_under: UnitList
    mine_carriers: UnitFlags  # a copy of its own, where anti-Ogre mines are in play
    sites: UnitList  # a copy of its own obstacles' hexes
    projects: Projects  # a copy of what its own factories are building
    order: Order
    weights: Annotated[Row[F64], MAX_WEIGHTS]
    # These two start each game as zeros, and last through it.
    intent: Annotated[Row[F64], INTENT_CELLS]  # the bundled players'
    memory: Annotated[Row[F64], MEMORY_CELLS]  # free for a user's player
    scratch: Annotated[Row[I64], SCRATCH_WORDS]


@record
class AttackRoll(Record):
    """One roll on the combat table, which is read for a counter and for all that it carries."""

    halves: I32
    die: I32
    is_spillover: Bool
    is_suppression: Bool


@record
class SimState(Record):
    """The full state of a simulation. Each thread has its own."""

    seed: I64
    index: I64
    advance: I64  # the address of the turn loop
    start: I64  # the address of the position that each game starts from, or 0
    hooks: Hooks
    observer: I64  # the address of what fills `observation`, where a rule hides something
    interrupts_secret_turn: Bool  # a side takes the field in a turn whose secrets are in `game`
    tells_luck: Bool  # whether each side's `AgentState` has it too. That can give a secret away.
    luck: Annotated[Row[SideLuck], MAX_SIDES]
    fault: I32
    fault_side: I32
    asked: I64  # the last decision called, with its subject and answer, for error messages
    subject: I64
    choice: I64
    checksum: I64
    dice: Dice
    game: Game
    secrets: Secrets
    pace: Pace  # of the counter whose path is being walked
    target_hex: I32  # of the attack being resolved
    attack_roll: AttackRoll
    scratch_list: UnitList  # for one kernel at a time, such as the targets of spillover
    named: UnitFlags  # marks the units of the order being checked
    facts: Facts
    stack: Stack
    forecast: Forecast
    pending: Pending
    minds: Annotated[Row[AgentState], MAX_SIDES]
    log: Log
    observation: Game  # the position as it is shown to a side from which something is hidden


@record
class RolloutState(Record):
    """The state in which a searching player plays ahead. Nothing in it leads to the real game."""

    sim: SimState
    scratch: Annotated[Row[I64], SCRATCH_WORDS]
