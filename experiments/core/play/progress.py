"""Tells the user, on standard error, what is taking time."""

import contextlib
import sys
import time
from collections.abc import Callable, Iterator

from simcore.jit import on_compile
from simcore.messages.errors import printable

Advance = Callable[[int], None]

_SECONDS_BETWEEN_LINES = 10


@contextlib.contextmanager
def compile_notice(shown: bool) -> Iterator[None]:
    """Say so once, if anything inside the block has to be compiled."""
    pending = ["Compiling for this machine. This can take a minute, and is then kept."]

    def announce() -> None:
        while shown and pending:
            print(pending.pop(), file=sys.stderr, flush=True)

    with on_compile(announce):
        yield


def _lines(label: str, total: int, unit: str) -> Advance:
    """Progress as a line now and then, for a log file or a notebook, where a bar cannot redraw."""
    done, last = 0, time.monotonic()

    def advance(games: int) -> None:
        nonlocal done, last
        done += games
        if time.monotonic() - last >= _SECONDS_BETWEEN_LINES:
            last = time.monotonic()
            print(f"{label}: {done:,} of {total:,} {unit}", file=sys.stderr, flush=True)

    return advance


@contextlib.contextmanager
def progress_bar(label: str, total: int, shown: bool, unit: str = "games") -> Iterator[Advance]:
    """Show progress within the block, which calls what it is given with each count of games."""
    label = printable(label)
    if not shown:
        yield lambda games: None
    elif not sys.stderr.isatty():
        yield _lines(label, total, unit)
    else:
        from rich import console, progress

        columns = (
            progress.TextColumn("{task.description}", markup=False),
            progress.BarColumn(),
            progress.MofNCompleteColumn(),
            progress.TimeRemainingColumn(),
        )
        screen = console.Console(stderr=True)
        with progress.Progress(*columns, console=screen, transient=True) as bar:
            task = bar.add_task(label, total=total)
            yield lambda games: bar.advance(task, games)
