"""`Game`, the position that both players see, and `SimState`, which adds all that is hidden."""

from typing import Annotated

from simcore.constants.limits import MAX_HEXES
from simcore.core.agent import Agent
from simcore.core.dice import Dice
from simcore.core.forecast import Forecast
from simcore.core.journal import Log
from simcore.core.programs import Facts, Stack
from simcore.dirtside.state.codes import EVENTS, PARTS
from simcore.dirtside.state.setup import MAX_GUNS, MAX_MOVE, MAX_UNITS, SIDES
from simcore.jit import F64, I8, I16, I32, I64, Bool, Record, Row, record

MARKERS = 5
MAX_STRIKES = 48  # of one side, on their way at once

Markers = Annotated[Row[I16], MARKERS]
PartCounts = Annotated[Row[I8], PARTS]


@record
class Unit(Record):
    """One unit as it stands."""

    kind: I8
    category: I8
    side: I8
    alive: Bool
    absent: Bool  # left out by the lot
    hex: I16  # NOWHERE off the table
    stock: I16
    magazine: I16
    left: PartCounts
    spent: PartCounts  # in this turn
    jams: PartCounts  # those that will miss the next turn
    resting: PartCounts  # and those that are missing this one
    activated: Bool
    dug_in: Bool
    stuck: Bool
    immobilized: Bool
    disabled_until: I16  # these two are the last turn in which it is so
    located_until: I16  # by counter-battery radar
    last_opportunity: I32  # the last opening at which it fired


@record
class Strike(Record):
    """Area fire that is on its way, as the enemy sees it."""

    source: I16
    observer: I16  # that guides it onto an Ogre, or NOBODY
    negated: Bool
    count: I8  # 0 for a missile at a battery off the table
    markers: Markers  # in the map's order, which tells nothing


@record
class SideState(Record):
    """One side's strikes, counts and stacks as they stand."""

    draw: I16  # the force that the lot gave it
    ready: I16  # platoons yet to activate, as of the start of this go
    strength: I16  # infantry, vehicles and Ogres
    nearest: I16  # the closest that it has ever come to what it must destroy
    strike_count: I16
    strikes: Annotated[Row[Strike], MAX_STRIKES]
    events: Annotated[Row[I32], EVENTS]
    load: Annotated[Row[I8], MAX_HEXES]


@record
class Activation(Record):
    """How far the unit that is giving orders has come."""

    orders: I16
    may_move: Bool
    may_fire: Bool
    hasty: Bool  # it has used more than half its move


@record
class Game(Record):
    """The position, which holds no secret."""

    turn: I32
    full_turns: I32
    side: I32
    step: I32
    ending: I32
    last_action: I32  # the turn in which something last happened
    opportunities: I32  # counts each hex that is entered, and each aircraft that comes in
    opportunity_hex: I32  # where the last of those was
    activation: Activation
    sides: Annotated[Row[SideState], SIDES]
    units: Annotated[Row[Unit], MAX_UNITS]


MAX_SHOTS = 3 * MAX_GUNS
MAX_WEIGHTS = 64
SCRATCH_WORDS = 1 << 15


@record
class Attack(Record):
    """The dice of one attack."""

    control: I8  # 0 where no roll to hit is made
    signature: I8  # or the ECM die, against a guided missile or for an aircraft
    cover: I8
    pds: I8
    power: I8
    impact: I8
    armor: I8
    effect: I8


@record
class Shot(Record):
    """One weapon's fire at one part of a target."""

    weapon: I8
    part: I8
    target: I16


@record
class Warhead(Record):
    """The secret of a strike."""

    sheaf: I8
    counter_battery: Bool
    part: I8
    target: I16  # an Ogre, a battery off the table, or NOBODY
    count: I8
    real: Markers


@record
class Order(Record):
    """What a policy asks of one unit."""

    verb: I32
    unit: I32  # that takes opportunity fire
    count: I32  # of hexes in the path, of shots, or of markers
    path: Annotated[Row[I16], MAX_MOVE]
    shots: Annotated[Row[Shot], MAX_SHOTS]
    weapon: I32  # MISSILES or RACKS
    observer: I32
    counter_battery: Bool
    markers: Markers  # in the order in which they are placed
    real: I32  # a bit for each
    sheaf: I32
    target: I32
    part: I32


@record
class Decisions(Record):
    """The addresses of a policy's kernels. `rules/decisions.py` has their signatures."""

    plan: I64
    deploy: I64
    choose: I64
    act: I64
    react: I64


Warheads = Annotated[Row[Warhead], MAX_STRIKES]


@record
class AgentState(Agent):
    """All that a policy may write to. Its scratch holds junk until `plan`, and then lasts."""

    decisions: Decisions
    order: Order
    warheads: Warheads  # a copy of its own
    weights: Annotated[Row[F64], MAX_WEIGHTS]
    scratch: Annotated[Row[I64], SCRATCH_WORDS]


@record
class SimState(Record):
    """The whole state of one game: the position, the dice, the secrets and the players."""

    seed: I64
    index: I64
    advance: I64  # the address of the turn loop
    tells_luck: Bool  # whether each side's `AgentState` counts it
    fault: I32
    fault_side: I32
    asked: I64  # the last decision called, with its subject and answer, for error messages
    subject: I32
    choice: I64
    dice: Dice
    game: Game
    warheads: Annotated[Row[Warheads], SIDES]
    attack: Attack
    facts: Facts
    stack: Stack
    forecast: Forecast
    minds: Annotated[Row[AgentState], SIDES]
    log: Log
