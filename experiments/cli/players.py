"""The subcommands that ask how much a figure owes to the players."""

from typing import Annotated

import typer

from experiments.cli.calling import answer
from experiments.command_line.options import (
    Case,
    Json,
    Out,
    Overwrite,
    Policy,
    Scheduler,
    Seed,
    Set,
    Side,
    Threads,
    Unset,
    flag,
    option,
    whole,
)


def tournament(
    case: Case,
    games: Annotated[int, whole("N", "Games of each pairing.")] = 10_000,
    seed: Seed = 0,
    threads: Threads = None,
    scheduler: Scheduler = None,
    set: Set = None,
    unset: Unset = None,
    policy: Annotated[
        list[str] | None,
        option("SIDE=NAME", "Repeat it to list a side's players; the styles and rush by default."),
    ] = None,
    out: Out = None,
    overwrite: Overwrite = False,
    as_json: Json = False,
) -> None:
    """Play policy against policy, and find the equilibrium."""
    answer("tournament", locals())


def tune(
    case: Case,
    side: Annotated[str, typer.Option("--side", metavar="SIDE", help="Whose weights to fit.")],
    games: Annotated[int, whole("N", "The most games that the search may play.")] = 100_000,
    confirm_games: Annotated[int, whole("N", "Fresh games, before and after.")] = 10_000,
    only: Annotated[
        list[str] | None, option("PATTERN", "Fit only the weights that match, as in 'ogre.*'.")
    ] = None,
    spoil: Annotated[
        float | None,
        option("SIGMA", "As a control, first multiply each weight by a log-normal factor."),
    ] = None,
    save: Annotated[
        str | None,
        option("FILE.toml", "For the weights; by default tuned-SIDE.toml, in --out or here."),
    ] = None,
    seed: Seed = 0,
    threads: Threads = None,
    scheduler: Scheduler = None,
    set: Set = None,
    unset: Unset = None,
    policy: Policy = None,
    out: Out = None,
    overwrite: Overwrite = False,
    as_json: Json = False,
) -> None:
    """Fit one side's weights to a case, and confirm the gain."""
    answer("tune", locals())


def audit(
    case: Case,
    side: Side = None,
    games: Annotated[int, whole("N", "Games of each trial.")] = 10_000,
    tune_games: Annotated[int, whole("N", "For each side: 500 or more, or 0 for none.")] = 50_000,
    switches: Annotated[bool, flag("--switches/--no-switches", "Flip each rule switch.")] = True,
    boards: Annotated[
        int | None, whole("N", "Generated boards to try; 6 on a stand-in map, else none.")
    ] = None,
    seed: Seed = 0,
    threads: Threads = None,
    scheduler: Scheduler = None,
    set: Set = None,
    unset: Unset = None,
    policy: Policy = None,
    out: Out = None,
    overwrite: Overwrite = False,
    as_json: Json = False,
) -> None:
    """Show how far a case's score can be trusted."""
    answer("audit", locals())


COMMANDS = (audit, tournament, tune)
