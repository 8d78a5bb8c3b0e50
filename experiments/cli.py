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


@app.command()
def replay(
    case: Case,
    seed: Seed = 0,
    game: Annotated[int, typer.Option(metavar="I", help="The game's number, from 0.")] = 0,
    set: Set = None,
    unset: Unset = None,
    policy: Policy = None,
    as_json: Json = False,
) -> None:
    """Print one game of a run, move by move and die by die."""
    result = experiments.replay(
        case, seed=seed, game=game, set=set or (), unset=unset or (), policy=policy or ()
    )
    _show(result, as_json)


def main() -> None:
    """Bad input exits 2, and an illegal order 1, each with a message and no traceback."""
    try:
        app(prog_name="ogresim")
    except (experiments.InputError, experiments.IllegalOrderError) as error:
        print(f"ogresim: {error}", file=sys.stderr)
        sys.exit(2 if isinstance(error, experiments.InputError) else 1)
