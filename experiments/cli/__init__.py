"""The `ogresim` command. Each subcommand is a thin call of the function of the same name."""

import atexit
import gc
import io
import sys

import typer

import experiments
from experiments.cli import files, games, players, studies
from simcore.errors import printable

_OBJECTS_BETWEEN_COLLECTIONS = 300_000

app = typer.Typer(
    help="A Monte Carlo balance analyzer for Ogre/G.E.V. Start with: ogresim list",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
for command in (*games.COMMANDS, *studies.COMMANDS, *players.COMMANDS, *files.COMMANDS):
    app.command(command.__name__.rstrip("_"))(command)


def main() -> None:
    """Bad input exits 2, and an illegal order 1, each with a message and no traceback."""
    if isinstance(sys.stdout, io.TextIOWrapper):  # a name may be beyond the terminal's encoding
        sys.stdout.reconfigure(errors="backslashreplace")
    # Nearly all that a command makes lives until it exits, so a search for garbage is wasted time.
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    atexit.register(gc.freeze)
    try:
        app(prog_name="ogresim")
    except (experiments.InputError, experiments.IllegalOrderError) as error:
        print(printable(f"ogresim: {error}"), file=sys.stderr)
        sys.exit(2 if isinstance(error, experiments.InputError) else 1)
