"""The subcommands that answer a designer's questions, and share the answers."""

from typing import Annotated

import typer

from experiments.cli.calling import answer, call, show
from experiments.command_line.options import (
    CASE_HELP,
    Case,
    Games,
    Json,
    Out,
    Overwrite,
    Policy,
    Precision,
    Rebuy,
    RebuyGames,
    Scheduler,
    Seed,
    Set,
    Side,
    Threads,
    Trust,
    Unset,
    flag,
    option,
    whole,
)

Folder = Annotated[str, typer.Argument(metavar="DIR", help="A folder that --out wrote.")]
Names = list[str] | None


def sweep(
    case: Case,
    vary: Annotated[
        list[str],
        option("PATH=VALUES", "A,B,C or LOW..HIGH or LOW..HIGH:STEP. Repeat it for more keys."),
    ],
    side: Side = None,
    games: Games = None,
    precision: Precision = None,
    rebuy: Rebuy = None,
    rebuy_games: RebuyGames = None,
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
    """Play a case at several values of one or more keys."""
    answer("sweep", locals())


def balance(
    case: Case,
    vary: Annotated[list[str], option("PATH=LOW..HIGH", "The key, and the range to look in.")],
    side: Side = None,
    target: Annotated[float | None, option("SCORE", "As in 0.6; even by default.")] = None,
    games: Annotated[int | None, whole("N", "Games in all; 60,000 by default.")] = None,
    precision: Precision = None,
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
    """Find the value of a key that makes a case even."""
    answer("balance", locals())


def price(
    cases: Annotated[list[str], typer.Argument(metavar="CASE...", help=CASE_HELP)],
    side: Annotated[
        Names,
        typer.Option(
            "--side",
            metavar="SIDE",
            help="Who buys, or SIDE.DETACHMENT; repeat it for other cases.",
        ),
    ] = None,
    unit: Annotated[
        Names,
        typer.Option("--unit", metavar="UNIT", help="One or A,B,C; the side's list by default."),
    ] = None,
    count: Annotated[
        int | None, whole("N", "How many it buys; about a quarter of the budget by default.")
    ] = None,
    games: Annotated[int | None, whole("N", "Games for each price; 60,000 by default.")] = None,
    precision: Precision = None,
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
    """Find the VP at which a unit does as well as the side's fill."""
    answer("price", locals())


def search(
    case: Case,
    side: Annotated[
        str | None,
        typer.Option(
            "--side",
            metavar="SIDE",
            help="Who buys, or SIDE.DETACHMENT; the first with a budget by default.",
        ),
    ] = None,
    unit: Annotated[
        Names, typer.Option("--unit", metavar="A,B,C", help="Choose only among these units.")
    ] = None,
    keep: Annotated[Names, option("A,B,C", "Units whose number stays as given.")] = None,
    top: Annotated[int, whole("N", "How many of the best forces to confirm.")] = 3,
    answers: Annotated[
        bool, flag("--answers/--no-answers", "Find the other side's best answer to each force.")
    ] = True,
    games: Annotated[int | None, whole("N", "Games in all; 400,000 by default.")] = None,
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
    """Find a side's best purchases, and try every one-type force."""
    answer("search", locals())


def batch(
    study: Annotated[
        str, typer.Argument(metavar="STUDY.toml", help="A study file, or a bundled study's name.")
    ],
    out: Annotated[
        str | None, option("DIR", "The games go here. The same command resumes.")
    ] = None,
    dry_run: Annotated[bool, flag("--dry-run", "Check it and estimate its time.")] = False,
    games: Annotated[int | None, whole("N", "Games of each cell; more extend a batch.")] = None,
    seed: Annotated[int | None, whole("S", "In place of the study's.")] = None,
    threads: Threads = None,
    scheduler: Scheduler = None,
    set: Set = None,
    unset: Unset = None,
    policy: Annotated[
        list[str] | None,
        option("SIDE=NAME", "In place of the study's players of that side; repeat it for more."),
    ] = None,
    trust: Trust = None,
    overwrite: Overwrite = False,
    as_json: Json = False,
) -> None:
    """Play a study's grid of cases, keys and players, into a folder."""
    answer("batch", locals())


def rescore(
    folder: Folder,
    levels: Annotated[
        str | None, option("FILE", "New levels: a file of [[victory]] tables, or a case.")
    ] = None,
    set: Annotated[
        Names, option("victory.NAME.KEY=VALUE", "Change a level, or values.NAME.")
    ] = None,
    unset: Unset = None,
    out: Out = None,
    overwrite: Overwrite = False,
    as_json: Json = False,
) -> None:
    """Judge stored games by new victory levels, with no new play."""
    answer("rescore", locals())


def report(
    folder: Folder,
    out: Annotated[
        str | None, option("PATH", "A .html file or a folder; DIR/report.html by default.")
    ] = None,
    title: Annotated[str | None, option("TEXT", "The page's heading.")] = None,
    label: Annotated[Names, option("TEXT", "A run to go into; repeat it for more.")] = None,
    games: Annotated[
        int | None, whole("N", "Games of each run to map on the board; 200 by default.")
    ] = None,
    trust: Trust = None,
    as_json: Json = False,
) -> None:
    """Write a result as one web page, with its charts and tables."""
    show(call("report", locals()), as_json)


def reproduce(
    folder: Folder,
    threads: Threads = None,
    scheduler: Scheduler = None,
    trust: Trust = None,
    out: Out = None,
    overwrite: Overwrite = False,
    as_json: Json = False,
) -> None:
    """Play a saved result again, from the copies of its inputs in its folder."""
    answer("reproduce", locals())


COMMANDS = (sweep, balance, price, search, batch, rescore, report, reproduce)
