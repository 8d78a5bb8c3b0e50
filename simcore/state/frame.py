"""`Frame`: one table with a game on it, the dice, and a mind for each side."""

from typing import Annotated

from simcore.compiled import F64, I8, I16, I32, I64, U64, Bool, Record, Row, record
from simcore.state.game import Game, Pace
from simcore.state.limits import (
    MAX_FACTS,
    MAX_OPERATIONS,
    MAX_PATH,
    MAX_SIDES,
    MAX_UNITS,
    UnitList,
)

MAX_WEIGHTS = 128
SCRATCH_WORDS = 1 << 16
MAX_FORCED = 64
MAX_LOG = 1 << 16
SHEET_CELLS = 1 << 19

Facts = Annotated[Row[I32], MAX_FACTS]
Stack = Annotated[Row[F64], MAX_OPERATIONS]


@record
class Stream(Record):
    """A counter-based random stream."""

    key: U64
    counter: U64


@record
class Dice(Record):
    stream: Stream
    forced_count: I32  # tests script the next rolls
    forced_used: I32
    forced: Annotated[Row[I8], MAX_FORCED]


@record
class Order(Record):
    """What a policy asks for. `simcore.rules.orders` has a helper for each verb."""

    verb: I32
    count: I32
    target: I32
    steps: I32
    leaves: Bool  # the move ends by leaving the map
    path: Annotated[Row[I16], MAX_PATH]
    units: UnitList
    weapons: Annotated[Row[I8], MAX_UNITS]


@record
class Decisions(Record):
    """The addresses of a policy's kernels; `simcore.rules.decisions` has their signatures."""

    muster: I64
    deploy: I64
    choose_entry: I64
    plan: I64
    move: I64
    fire: I64
    overrun_fire: I64
    casualty: I64


@record
class Mind(Record):
    """All that a policy may write to. Its scratch holds junk at the start of a step."""

    side: I32
    decisions: Decisions
    stream: Stream
    order: Order
    weights: Annotated[Row[F64], MAX_WEIGHTS]
    scratch: Annotated[Row[I64], SCRATCH_WORDS]


@record
class Entry(Record):
    """One line of the log; `simcore.narration` says what each note keeps in which field."""

    note: I16
    unit: I16
    subject: I16
    amount: I32
    against: I32
    die: I8
    result: I8


@record
class Log(Record):
    on: Bool
    count: I32  # may pass MAX_LOG, which shows that entries were lost
    entries: Annotated[Row[Entry], MAX_LOG]


@record
class Frame(Record):
    seed: I64
    index: I64
    advance: I64  # the address of the turn loop
    fault: I32
    fault_side: I32
    asked: I64  # the last decision called, with its subject and answer, for error messages
    subject: I64
    choice: I64
    checksum: I64
    dice: Dice
    game: Game
    pace: Pace  # of the counter whose path is being walked
    bystanders: UnitList
    named: Annotated[Row[Bool], MAX_UNITS]  # marks the units of the order being checked
    facts: Facts
    stack: Stack
    minds: Annotated[Row[Mind], MAX_SIDES]
    log: Log


@record
class Sheet(Record):
    """The rows of a chunk of games, end to end."""

    cells: Annotated[Row[I32], SHEET_CELLS]
