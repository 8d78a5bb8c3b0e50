"""What the subcommands of `ogresim` share: their options, and how they print."""

import json
import sys
from typing import Annotated, Any

import typer

CASE_HELP = "A bundled name or a file, then optionally :variant or :variant+variant."
POLICY_HELP = (
    "A side's player: a name, WEIGHTS.toml or FILE.py:NAME, then any ,WEIGHT=VALUE. "
    "It is tactical by default."
)
Case = Annotated[str, typer.Argument(metavar="CASE", help=CASE_HELP)]
Cases = Annotated[list[str], typer.Argument(metavar="CASE CASE...", help=CASE_HELP)]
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
    typer.Option(metavar="SIDE=NAME", help=POLICY_HELP),
]
Out = Annotated[
    str | None, typer.Option(metavar="DIR", help="Write the chart, games and manifest here.")
]
Overwrite = Annotated[bool, typer.Option("--overwrite", help="Replace other results in --out.")]
Json = Annotated[bool, typer.Option("--json", help="Print JSON.")]


def show(result: Any, as_json: bool, out: str | None = None) -> None:
    print(json.dumps(result.to_dict(), indent=2) if as_json else result, flush=True)
    if out is not None:
        print(f"Saved in {out}", file=sys.stderr)


def flag(name: str, help: str) -> Any:
    return typer.Option(name, help=help)


def option(metavar: str, help: str) -> Any:
    return typer.Option(metavar=metavar, help=help)
