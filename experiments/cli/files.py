"""The subcommands that help to write scenarios, maps and studies."""

import json
from typing import Annotated

import typer

import experiments
from experiments.cli.calling import call, show
from experiments.command_line.options import Json, Set, Unset, flag, option
from simcore.messages import shell
from simcore.messages.errors import printable


def new(
    file: Annotated[str, typer.Argument(metavar="FILE.toml", help="A file that does not exist.")],
    kind: Annotated[str, option("scenario|study", "What to write.")] = "scenario",
) -> None:
    """Write a commented scenario or study to start from."""
    path = shell.quote(experiments.new(file, kind=kind))
    step = f"batch {path} --dry-run" if kind.lower() == "study" else f"check {path}"
    print(printable(f"Wrote {path}. Edit it, and then: ogresim {step}"))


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
    proof = call("map", locals())
    show(proof, as_json, " and ".join(str(path) for path in reversed(proof.files)))


def schema(
    kind: Annotated[str, typer.Argument(metavar="[scenario|dirtside|map|study]")] = "scenario",
) -> None:
    """Print a JSON Schema, for an editor to complete and check keys."""
    print(json.dumps(experiments.schema(kind), indent=1))


COMMANDS = (new, map, schema)
