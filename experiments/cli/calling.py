"""Passes a subcommand's arguments to its function, and prints the result."""

import json
import sys
import warnings
from collections.abc import Mapping
from typing import Any

import experiments
from simcore.messages.errors import InputError, printable


def call(command: str, arguments: Mapping[str, Any]) -> Any:
    """Call the function of that name with a subcommand's `locals()`.

    The first is passed by position. An option that was not given keeps the function's default.
    """
    (_, first), *options = arguments.items()
    given = {name: value for name, value in options if value is not None and name != "as_json"}
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", experiments.NotSavedWarning)  # `show` says it
        function = getattr(experiments, command)
        return function(*(first if isinstance(first, list) else [first]), **given)


def show(result: Any, as_json: bool, out: str | None = None) -> None:
    """Print a result, and then where it was saved. If it was not, that is an error."""
    print(json.dumps(result.to_dict(), indent=2) if as_json else printable(str(result)), flush=True)
    if cause := getattr(result, "save_error", None):
        raise InputError(cause)
    if out is not None:
        print(printable(f"Saved in {out}"), file=sys.stderr)


def answer(command: str, arguments: Mapping[str, Any]) -> None:
    out = None if arguments.get("dry_run") else arguments.get("out")
    show(call(command, arguments), arguments["as_json"], out)
