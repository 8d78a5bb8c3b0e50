"""`SimState`: one table with a game on it, the dice, the secrets, and a mind for each side."""

from typing import Annotated

from simcore.core.dice import Dice, Stream
from simcore.core.forecast import Forecast
from simcore.core.journal import Log
from simcore.core.programs import Facts, Stack
from simcore.dirtside.state.game import MAX_STRIKES, Game, Markers
from simcore.dirtside.state.setup import MAX_GUNS, MAX_MOVE, SIDES
from simcore.jit import F64, I8, I16, I32, I64, Bool, Record, Row, record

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
class AgentState(Record):
    """All that a policy may write to. Its scratch holds junk until `plan`, and then lasts."""

    side: I32
    decisions: Decisions
    stream: Stream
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
