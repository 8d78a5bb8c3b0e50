"""The `ogresim` command. Each subcommand is a thin call of the function of the same name."""

import json
import sys
from typing import Annotated, Any

import typer

import experiments

app = typer.Typer(
    help="A Monte Carlo balance analyzer for Ogre/G.E.V. Start with: ogresim list",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)

_CASE = "A bundled name or a file, then optionally :variant or :variant+variant."
Case = Annotated[str, typer.Argument(metavar="CASE", help=_CASE)]
Cases = Annotated[list[str], typer.Argument(metavar="CASE CASE...", help=_CASE)]
Games = Annotated[int, typer.Option(metavar="N", help="Games to play, of each case.")]
Seed = Annotated[int, typer.Option(metavar="S", help="The same seed gives the same games.")]
Threads = Annotated[int | None, typer.Option(metavar="T", help="By default, one for each core.")]
Set = Annotated[
    list[str] | None, typer.Option(metavar="PATH=VALUE", help="Change a key of the scenario.")
]
Unset = Annotated[
    list[str] | None, typer.Option(metavar="PATH", help="Delete a key, before --set.")
]
Policy = Annotated[
    list[str] | None,
    typer.Option(metavar="SIDE=NAME", help="A side's player; tactical by default."),
]
Out = Annotated[
    str | None, typer.Option(metavar="DIR", help="Write the chart, games and manifest here.")
]
Overwrite = Annotated[bool, typer.Option("--overwrite", help="Replace other results in --out.")]
Json = Annotated[bool, typer.Option("--json", help="Print JSON.")]


def _show(result: Any, as_json: bool, out: str | None = None) -> None:
    print(json.dumps(result.to_dict(), indent=2) if as_json else result, flush=True)
    if out is not None:
        print(f"Saved in {out}", file=sys.stderr)


@app.command("list")
def list_(as_json: Json = False) -> None:
    """Show the bundled scenarios, maps, units and players."""
    _show(experiments.list(), as_json)


@app.command()
def check(
    case: Case,
    set: Set = None,
    unset: Unset = None,
    out: Annotated[str | None, typer.Option(metavar="DIR", help="Draw the map here.")] = None,
    as_json: Json = False,
) -> None:
    """Validate a case, and show its forces, rulings and map."""
    _show(experiments.check(case, set=set or (), unset=unset or (), out=out), as_json, out)


@app.command()
def run(
    case: Case,
    games: Games = 10_000,
    seed: Seed = 0,
    threads: Threads = None,
    set: Set = None,
    unset: Unset = None,
    policy: Policy = None,
    out: Out = None,
    overwrite: Overwrite = False,
    as_json: Json = False,
) -> None:
    """Play a case, and show how often each victory level comes up."""
    result = experiments.run(
        case,
        games=games,
        seed=seed,
        threads=threads,
        set=set or (),
        unset=unset or (),
        policy=policy or (),
        out=out,
        overwrite=overwrite,
    )
    _show(result, as_json, out)


@app.command()
def compare(
    cases: Cases,
    games: Games = 10_000,
    seed: Seed = 0,
    threads: Threads = None,
    set: Set = None,
    unset: Unset = None,
    policy: Policy = None,
    out: Out = None,
    overwrite: Overwrite = False,
    as_json: Json = False,
) -> None:
    """Play cases on the same seeds, and compare each with the first."""
    result = experiments.compare(
        *cases,
        games=games,
        seed=seed,
        threads=threads,
        set=set or (),
        unset=unset or (),
        policy=policy or (),
        out=out,
        overwrite=overwrite,
    )
    _show(result, as_json, out)


def _flag(name: str, help: str) -> Any:
    return typer.Option(name, help=help)


def _option(metavar: str, help: str) -> Any:
    return typer.Option(metavar=metavar, help=help)


@app.command()
def replay(
    case: Annotated[
        str, typer.Argument(metavar="CASE", help=f"{_CASE} Or the folder of a saved run.")
    ],
    seed: Annotated[int | None, _option("S", "The run's seed; 0 by default.")] = None,
    game: Annotated[int | None, _option("I", "The game's number; 0 by default.")] = None,
    typical: Annotated[
        bool,
        _flag("--typical", "Pick a middling game of the commonest level."),
    ] = False,
    longest: Annotated[bool, _flag("--longest", "Pick the game with the most turns.")] = False,
    level: Annotated[str | None, _option("NAME", "Pick the first game with this level.")] = None,
    games: Annotated[
        int | None, _option("N", "Games to pick among: 1,000, or all of a saved run.")
    ] = None,
    threads: Threads = None,
    label: Annotated[str | None, _option("TEXT", "Which case of a saved comparison.")] = None,
    set: Set = None,
    unset: Unset = None,
    policy: Policy = None,
    out: Annotated[
        str | None, _option("PATH", "Write a web page: to a .html file, or into a folder.")
    ] = None,
    as_json: Json = False,
) -> None:
    """Show one game of a run, move by move and die by die."""
    result = experiments.replay(
        case,
        seed=seed,
        game=game,
        typical=typical,
        longest=longest,
        level=level,
        games=games,
        threads=threads,
        label=label,
        set=set or (),
        unset=unset or (),
        policy=policy or (),
        out=out,
    )
    _show(result, as_json, None if result.path is None else str(result.path))


@app.command()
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
    terrain: Annotated[str, _option("NAME", "Of the target's hex.")] = "clear",
    disabled: Annotated[bool, _flag("--disabled", "The target is disabled already.")] = False,
    riders: Annotated[str | None, _option("SQUADS", "Aboard the target.")] = None,
    works: Annotated[str | None, _option("NAME", "The target's entrenchment or revetment.")] = None,
    overrun: Annotated[bool, _flag("--overrun", "The shots are fired in an overrun.")] = False,
    spillover: Annotated[
        bool, _flag("--spillover", "The shots are aimed at another unit in the target's hex.")
    ] = False,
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
    """
    result = experiments.odds(
        *attacks,
        target=target,
        terrain=terrain,
        disabled=disabled,
        riders=riders,
        works=works,
        overrun=overrun,
        spillover=spillover,
        case=case,
        set=set or (),
        unset=unset or (),
    )
    _show(result, as_json)


def main() -> None:
    """Bad input exits 2, and an illegal order 1, each with a message and no traceback."""
    try:
        app(prog_name="ogresim")
    except (experiments.InputError, experiments.IllegalOrderError) as error:
        print(f"ogresim: {error}", file=sys.stderr)
        sys.exit(2 if isinstance(error, experiments.InputError) else 1)
