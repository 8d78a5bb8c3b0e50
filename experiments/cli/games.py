"""The subcommands that look at a case, and play it."""

from typing import Annotated

import typer

import experiments
from experiments.cli.calling import answer, call, show
from experiments.command_line.options import (
    CASE_HELP,
    Case,
    Cases,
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
    Threads,
    Trust,
    Unset,
    flag,
    option,
    whole,
)


def list_(as_json: Json = False) -> None:
    """Show the bundled scenarios, maps, units and players."""
    show(experiments.list(), as_json)


def check(
    case: Case,
    set: Set = None,
    unset: Unset = None,
    out: Annotated[str | None, typer.Option(metavar="DIR", help="Draw the map here.")] = None,
    as_json: Json = False,
) -> None:
    """Validate a case, and show its forces, rulings and map."""
    answer("check", locals())


def run(
    case: Case,
    games: Games = None,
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
    """Play a case, and show how often each victory level comes up."""
    answer("run", locals())


def compare(
    cases: Cases,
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
    """Play cases on the same seeds, and compare each with the first."""
    answer("compare", locals())


def replay(
    case: Annotated[
        str, typer.Argument(metavar="CASE", help=f"{CASE_HELP} Or the folder of a saved run.")
    ],
    seed: Annotated[int | None, whole("S", "The run's seed; 0 by default.")] = None,
    game: Annotated[int | None, whole("I", "The game's number; 0 by default.")] = None,
    typical: Annotated[
        bool,
        flag("--typical", "Pick a middling game of the commonest level."),
    ] = False,
    longest: Annotated[bool, flag("--longest", "Pick the game with the most turns.")] = False,
    level: Annotated[str | None, option("NAME", "Pick the first game with this level.")] = None,
    games: Annotated[
        int | None, whole("N", "Games to pick among: 1,000, or all of a saved run.")
    ] = None,
    threads: Threads = None,
    scheduler: Scheduler = None,
    label: Annotated[str | None, option("TEXT", "Which case of a saved result.")] = None,
    set: Set = None,
    unset: Unset = None,
    policy: Policy = None,
    trust: Trust = None,
    out: Annotated[
        str | None, option("PATH", "Write a web page: to a .html file, or into a folder.")
    ] = None,
    as_json: Json = False,
) -> None:
    """Show one game of a run, move by move and die by die."""
    result = call("replay", locals())
    show(result, as_json, None if result.path is None else str(result.path))


def odds(
    attacks: Annotated[
        list[str],
        typer.Argument(
            metavar="ATTACK...",
            help="Made in turn. Each is a unit, a weapon or a strength, or several pooled with +.",
        ),
    ],
    target: Annotated[
        str,
        typer.Option(
            "--target", metavar="UNIT", help="A unit, a group, an Ogre's part or a defence."
        ),
    ],
    terrain: Annotated[str, option("NAME", "Of the target's hex.")] = "clear",
    disabled: Annotated[bool, flag("--disabled", "The target is disabled already.")] = False,
    riders: Annotated[str | None, option("SQUADS", "Aboard the target.")] = None,
    works: Annotated[str | None, option("NAME", "The target's entrenchment or revetment.")] = None,
    overrun: Annotated[bool, flag("--overrun", "The shots are fired in an overrun.")] = False,
    spillover: Annotated[
        bool, flag("--spillover", "The shots are aimed at another unit in the target's hex.")
    ] = False,
    altitude: Annotated[str | None, option("nap|low", "Of an aircraft in flight.")] = None,
    inches: Annotated[int | None, whole("N", "Dirtside: the range; by default half.")] = None,
    hit: Annotated[bool, flag("--hit", "Dirtside: take each shot to have hit.")] = False,
    hasty: Annotated[bool, flag("--hasty", "Dirtside: the firer used over half its move.")] = False,
    dug_in: Annotated[bool, flag("--dug-in", "Dirtside: the target is dug in.")] = False,
    case: Annotated[
        str | None, typer.Option("--case", metavar="CASE", help="Use this case's units and rules.")
    ] = None,
    set: Set = None,
    unset: Unset = None,
    as_json: Json = False,
) -> None:
    """Show the exact chances of attacks on one target.

    \b
    ogresim odds heavy-tank+missile-tank gev --target 3xinfantry --terrain town
    ogresim odds HVY HVY 3xINF --target mark-iii.treads
    ogresim odds 2xmark-v.secondary --target heavy-tank
    ogresim odds 4 --target 2
    ogresim odds 3xmedium-tank --target mark-iii.treads --case dirtside-assault
    """
    answer("odds", locals())


COMMANDS = (list_, check, run, compare, replay, odds)
