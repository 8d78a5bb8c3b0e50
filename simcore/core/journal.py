"""The records of a game's log, as kernels write it."""

from typing import Annotated, Any

from simcore.jit import I8, I16, I32, I64, Bool, Record, Row, kernel, pointer, record

MAX_LOG = 1 << 16


@record
class Entry(Record):
    """One entry of the log. Its `note` decides what the other fields mean."""

    note: I16
    unit: I16
    subject: I16
    part: I16
    amount: I32
    against: I32
    die: I8
    result: I8
    stealth: I8  # taken off the die


@record
class Log(Record):
    """The entries that kernels have written since the log was last read."""

    on: Bool
    count: I32  # may pass MAX_LOG, which shows that entries were lost
    observer: I64  # the address of what is called before each entry, or 0
    entries: Annotated[Row[Entry], MAX_LOG]


LogEvent = dict[str, Any]


@pointer
def call_observer(address: int, log: Log) -> int:
    """Let an observer see the position. What it returns is ignored."""
    raise NotImplementedError


@kernel
def next_entry(log: Log) -> Entry:
    """Add an entry for the caller to fill. In a log that is full, it is the last one again."""
    if log.observer != 0:
        call_observer(log.observer, log)
    log.count += 1
    return log.entries[min(log.count, MAX_LOG) - 1]
