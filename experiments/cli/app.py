"""The table of subcommands. Each is a thin call of the function of the same name."""

import typer

from experiments.cli import files, games, players, studies

app = typer.Typer(
    help="A Monte Carlo balance analyzer for Ogre/G.E.V. Start with: ogresim list",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
for command in (*games.COMMANDS, *studies.COMMANDS, *players.COMMANDS, *files.COMMANDS):
    app.command(command.__name__.rstrip("_"))(command)
