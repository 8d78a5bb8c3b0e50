"""The `ogresim` command."""

import atexit
import gc
import sys

from experiments.command_line.terminal import guarded_streams, quiet_interrupts
from simcore.messages.errors import IllegalOrderError, InputError, printable

_OBJECTS_BETWEEN_COLLECTIONS = 300_000


def main() -> None:
    """Run a subcommand. Bad input exits 2, other failures 1 and Ctrl-C 130, with no traceback."""
    # Nearly all that a command makes lives until it exits, so a search for garbage is wasted time.
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    atexit.register(gc.freeze)
    with quiet_interrupts(), guarded_streams():
        from experiments.cli.app import app  # only now, so that Ctrl-C is quiet while it loads

        try:
            app(prog_name="ogresim")
        except (InputError, IllegalOrderError, OSError) as error:
            print(printable(f"ogresim: {error}"), file=sys.stderr)
            sys.exit(2 if isinstance(error, InputError) else 1)
