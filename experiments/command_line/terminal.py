"""Keeps Ctrl-C, a full disk and a closed pipe from ending a command with a traceback."""

import _thread
import contextlib
import errno
import io
import os
import signal
import sys
import threading
from collections.abc import Iterator
from typing import Any, TextIO

INTERRUPTED = 130  # the exit status that shells use for Ctrl-C
_RETRY_SECONDS = 0.01


def _interrupt_again(unraisable: "sys.UnraisableHookArgs") -> None:
    """Python drops an exception raised in a finalizer or a C callback, so raise it again later."""
    if isinstance(unraisable.exc_value, KeyboardInterrupt):
        timer = threading.Timer(_RETRY_SECONDS, _thread.interrupt_main)
        timer.daemon = True
        timer.start()


@contextlib.contextmanager
def quiet_interrupts() -> Iterator[None]:
    """After Ctrl-C, exit with `INTERRUPTED`, whichever exception ends the block.

    A library that is interrupted as it loads may raise ImportError or RuntimeError instead.
    """
    is_heeded = signal.getsignal(signal.SIGINT) is signal.default_int_handler
    if not is_heeded or threading.current_thread() is not threading.main_thread():
        yield
        return
    hooks = sys.excepthook, sys.unraisablehook
    was_pressed = False

    def interrupt(*_: object) -> None:
        nonlocal was_pressed
        was_pressed = True
        sys.excepthook = lambda *_: None  # some C extensions print their failure through it
        sys.unraisablehook = _interrupt_again
        raise KeyboardInterrupt

    signal.signal(signal.SIGINT, interrupt)
    try:
        yield
    except (KeyboardInterrupt, Exception):
        if not was_pressed:
            raise
        sys.exit(INTERRUPTED)
    finally:
        signal.signal(signal.SIGINT, signal.default_int_handler)
        sys.excepthook, sys.unraisablehook = hooks


_CLOSED_PIPE = (errno.EPIPE, errno.EINVAL)  # Windows reports the second


class _GuardedStream:
    """A text stream that keeps its first `error`, and discards all that is written after it."""

    def __init__(self, stream: TextIO | None) -> None:
        self._stream = stream or io.StringIO()  # it is None if the command started with it closed
        self.error: OSError | None = None

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)

    @contextlib.contextmanager
    def _catching(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            self.error = self.error or error
            # What is still in the buffer would fail again when Python exits.
            with open(os.devnull, "wb") as nowhere:
                os.dup2(nowhere.fileno(), self._stream.fileno())

    def write(self, text: str) -> int:
        with self._catching():
            self._stream.write(text)
        return len(text)

    def flush(self) -> None:
        with self._catching():
            self._stream.flush()


@contextlib.contextmanager
def guarded_streams() -> Iterator[None]:
    """Run a command and exit: with 1 if its standard output was lost, or else with its status."""
    if isinstance(sys.stdout, io.TextIOWrapper):  # a name may be beyond the terminal's encoding
        sys.stdout.reconfigure(errors="backslashreplace")
    out, err = _GuardedStream(sys.stdout), _GuardedStream(sys.stderr)
    with contextlib.redirect_stdout(out), contextlib.redirect_stderr(err):
        try:
            yield
        except SystemExit as stop:
            if stop.code:
                raise
        finally:
            out.flush()
        if out.error and out.error.errno not in _CLOSED_PIPE:
            print(f"ogresim: cannot write to standard output: {out.error.strerror}", file=err)
        sys.exit(1 if out.error else 0)
