"""Each subcommand's arguments, options and help. `cli` calls the function of the same name."""

from typing import Annotated

import typer

from experiments.command_line.options import (
    CASE_HELP,
    Case,
    Cases,
    Games,
    Json,
    Out,
    Overwrite,
    PracticeSeed,
    Precision,
    Rebuy,
    RebuyGames,
    Scheduler,
    Set,
    Side,
    Threads,
    Trust,
    Unset,
    flag,
    game_options,
    option,
    play_options,
    whole,
    with_options,
)

Folder = Annotated[str, typer.Argument(metavar="DIR", help="A folder that --out wrote.")]
Names = list[str] | None


def list_(as_json: Json = False) -> None:
    """Show the bundled scenarios, maps, units and players."""


def check(
    case: Case,
    set: Set = None,
    unset: Unset = None,
    out: Annotated[str | None, typer.Option(metavar="DIR", help="Draw the map here.")] = None,
    as_json: Json = False,
) -> None:
    """Validate a case, and show its forces, rulings and map."""


@with_options(play_options)
def run(
    case: Case,
    games: Games = None,
    precision: Precision = None,
) -> None:
    """Play a case, and show how often each victory level comes up."""


@with_options(play_options)
def compare(
    cases: Cases,
    games: Games = None,
    precision: Precision = None,
    rebuy: Rebuy = None,
    rebuy_games: RebuyGames = None,
) -> None:
    """Play cases on the same seeds, and compare each with the first."""


@with_options(play_options)
def explain(
    case: Annotated[
        str, typer.Argument(metavar="CASE", help=f"{CASE_HELP} Or the folder of a saved result.")
    ],
    games: Annotated[
        int | None, whole("N", "Games to read; by default up to 4,000, and fewer if they are long.")
    ] = None,
    side: Annotated[
        str | None, option("NAME", "Whose losses to explain; by default the weakest side's.")
    ] = None,
    spread: Annotated[
        str | None,
        option("SHARES", "Propose victory bands to give these shares, as in 20,30,30,20."),
    ] = None,
    without: Annotated[
        Names,
        option(
            "[SIDE=]WHAT",
            "Find what a side loses without rams, overruns, second-move, packs or a unit.",
        ),
    ] = None,
    label: Annotated[str | None, option("TEXT", "Which case of a saved result.")] = None,
    trust: Trust = None,
    seed: Annotated[int | None, whole("S", "The same seed gives the same games.")] = None,
) -> None:
    """Say why a case comes out as it does, how close it is, and what to change."""


@with_options(game_options)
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
    label: Annotated[str | None, option("TEXT", "Which case of a saved result.")] = None,
    trust: Trust = None,
    out: Annotated[
        str | None, option("PATH", "Write a web page: to a .html file, or into a folder.")
    ] = None,
    save_position: Annotated[
        str | None, option("FILE", "Write a .toml scenario that starts from --turn of this game.")
    ] = None,
    turn: Annotated[int | None, whole("N", "The turn to save.")] = None,
    side: Annotated[str | None, option("NAME", "Whose turn to save; the first side's.")] = None,
    step: Annotated[
        str | None, option("NAME", "recovery (the default), movement, fire or second move.")
    ] = None,
) -> None:
    """Show one game of a run, move by move and die by die."""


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


@with_options(play_options)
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
) -> None:
    """Play a case at several values of one or more keys."""


@with_options(play_options)
def balance(
    case: Case,
    vary: Annotated[list[str], option("PATH=LOW..HIGH", "The key, and the range to look in.")],
    side: Side = None,
    target: Annotated[float | None, option("SCORE", "As in 0.6; even by default.")] = None,
    games: Annotated[int | None, whole("N", "Games in all; 60,000 by default.")] = None,
    precision: Precision = None,
) -> None:
    """Find the value of a key that makes a case even."""


@with_options(play_options)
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
    list: Annotated[
        bool, flag("--list", "Find one list of prices under which the units' mixes score alike.")
    ] = False,
    anchor: Annotated[
        str | None,
        option("UNIT", "With --list, the unit that keeps its price."),
    ] = None,
    games: Annotated[
        int | None,
        whole("N", "Games for each price; 60,000 by default. With --list, in all; 200,000."),
    ] = None,
    precision: Precision = None,
) -> None:
    """Find the VP at which a unit does as well as the side's fill, or a whole price list."""


@with_options(play_options)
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
) -> None:
    """Find a side's best purchases, and try every one-type force."""


@with_options(play_options)
def buy(
    case: Case,
    side: Annotated[
        Names,
        typer.Option("--side", metavar="SIDE", help="Who buys; by default all that have a choice."),
    ] = None,
    unit: Annotated[
        Names, typer.Option("--unit", metavar="A,B,C", help="Choose only among these units.")
    ] = None,
    keep: Annotated[Names, option("A,B,C", "Units whose number stays as given.")] = None,
    games: Annotated[int | None, whole("N", "The most games in all; 300,000 by default.")] = None,
) -> None:
    """Let the players spend the budgets, and show the mix of forces that they settle on."""


@with_options(play_options)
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
    policy: Annotated[
        list[str] | None,
        option("SIDE=NAME", "In place of the study's players of that side; repeat it for more."),
    ] = None,
    trust: Trust = None,
) -> None:
    """Play a study's grid of cases, keys and players, into a folder."""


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


@with_options(play_options)
def tournament(
    case: Case,
    games: Annotated[int, whole("N", "Games of each pairing.")] = 10_000,
    policy: Annotated[
        list[str] | None,
        option(
            "SIDE=NAME", "Repeat it to list a side's players; by default learner, the styles, rush."
        ),
    ] = None,
) -> None:
    """Play policy against policy, and find the equilibrium."""


@with_options(play_options)
def tune(
    case: Case,
    side: Annotated[
        str,
        typer.Option(
            "--side", metavar="SIDE", help="Whose weights to fit; it plays as tactical by default."
        ),
    ],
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
) -> None:
    """Fit one side's weights to a case, and confirm the gain."""


def train(
    cases: Annotated[list[str], typer.Argument(metavar="CASE...", help=CASE_HELP)],
    practice: Annotated[
        int | None, whole("N", "Games in all. By default, two minutes' worth.")
    ] = None,
    practice_seed: PracticeSeed = None,
    save: Annotated[
        str | None, option("FILE.npz", "For the players, with a chart beside it.")
    ] = None,
    overwrite: Annotated[bool, flag("--overwrite", "Replace those of an earlier train.")] = False,
    threads: Threads = None,
    scheduler: Scheduler = None,
    set: Set = None,
    unset: Unset = None,
    as_json: Json = False,
) -> None:
    """Have the sides practise against each other, and keep what they learn."""


@with_options(play_options)
def audit(
    case: Case,
    side: Side = None,
    games: Annotated[int, whole("N", "Games of each trial.")] = 10_000,
    tune_games: Annotated[
        int | None, whole("N", "To improve each side's player: 500 or more, or 0 for none.")
    ] = None,
    switches: Annotated[bool, flag("--switches/--no-switches", "Flip each rule switch.")] = True,
    boards: Annotated[
        int | None, whole("N", "Generated boards to try; 6 on a stand-in map, else none.")
    ] = None,
) -> None:
    """Show how far a case's score can be trusted."""


def new(
    file: Annotated[str, typer.Argument(metavar="FILE.toml", help="A file that does not exist.")],
    kind: Annotated[str, option("scenario|study", "What to write.")] = "scenario",
) -> None:
    """Write a commented scenario or study to start from."""


def map(
    name: Annotated[
        str, typer.Argument(metavar="MAP", help="A bundled map; a .toml, .tmx or .tmj; or a case.")
    ],
    out: Annotated[
        str, option("FILE", "A .png, .svg or .pdf; or the map as .toml, or as .tmx for Tiled.")
    ] = "map.png",
    set: Set = None,
    unset: Unset = None,
    overwrite: Annotated[bool, flag("--overwrite", "Replace that file.")] = False,
    as_json: Json = False,
) -> None:
    """Draw a map with numbered hexes, or convert it."""


def schema(
    kind: Annotated[str, typer.Argument(metavar="[scenario|dirtside|map|study]")] = "scenario",
) -> None:
    """Print a JSON Schema, for an editor to complete and check keys."""


SUBCOMMANDS = (
    *(list_, check, run, compare, explain, replay, odds),
    *(sweep, balance, price, search, buy, batch, rescore, report, reproduce),
    *(audit, tournament, train, tune, new, map, schema),
)
