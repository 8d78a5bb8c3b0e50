"""Makes Ctrl-C end the command without a traceback, whenever it comes."""

import _thread
import contextlib
import signal
import sys
import threading
from collections.abc import Iterator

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
