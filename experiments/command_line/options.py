"""The arguments and options that several subcommands share."""

import inspect
import re
from collections.abc import Callable
from typing import Annotated, Any

import typer

from simcore.messages.errors import quoted

Declaration = Callable[..., None]  # a function whose signature and docstring typer reads

# Groups of three digits, parted by one kind of mark: a comma, a point, an apostrophe or a space.
_GROUPED = re.compile(r"[-+]?[1-9]\d{0,2}(?P<mark>[,.'\s])\d{3}(?:(?P=mark)\d{3})*")


def parse_whole_number(value: str | int) -> int:
    """The number in `1000`, `1,000` or `1 000`. `1.000` is refused, since it could mean 1."""
    text = str(value).strip()  # typer passes an option's default through here too
    if grouped := _GROUPED.fullmatch(text):
        digits = text.replace(grouped["mark"], "")
        if text.count(".") == 1:
            units = text.partition(".")[0]
            raise typer.BadParameter(
                f"{text} could mean {digits} or about {units}; write it without the point"
            )
        text = digits
    try:
        return int(text)
    except ValueError:
        cause = f"should be a whole number, as in 1000 or 1,000, not {quoted(value)}"
        raise typer.BadParameter(cause) from None


def flag(name: str, help: str) -> Any:
    """An option that takes no value."""
    return typer.Option(name, help=help)


def option(metavar: str, help: str) -> Any:
    """An option that takes text, or a number that need not be whole."""
    return typer.Option(metavar=metavar, help=help)


def whole(metavar: str, help: str) -> Any:
    """An option that takes a whole number, as in 1000 or 1,000."""
    return typer.Option(metavar=metavar, help=help, parser=parse_whole_number)


CASE_HELP = "A bundled name or a file, then optionally :variant or :variant+variant."
POLICY_HELP = (
    "A side's player: a name, WEIGHTS.toml, TRAINED.npz or FILE.py:NAME, then any "
    ",WEIGHT=VALUE. It is learner by default."
)
Case = Annotated[str, typer.Argument(metavar="CASE", help=CASE_HELP)]
Cases = Annotated[list[str], typer.Argument(metavar="CASE CASE...", help=CASE_HELP)]
Games = Annotated[int | None, whole("N", "Games of each case; 10,000 by default.")]
Precision = Annotated[
    float | None,
    typer.Option(
        metavar="WIDTH",
        help="Play until the interval is this narrow from end to end, or until --games.",
    ),
]
Side = Annotated[
    str | None,
    typer.Option("--side", metavar="SIDE", help="Whose score; the first side's by default."),
]
Rebuy = Annotated[
    str | None, typer.Option(metavar="SIDE", help="First find this side's best force in each case.")
]
RebuyGames = Annotated[int | None, whole("N", "Games for each such search; 50,000 by default.")]
Practice = Annotated[
    int | None,
    whole("N", "Games that `learner` first practises; 0 for none. By default, two minutes' worth."),
]
PracticeSeed = Annotated[
    int | None, whole("S", "The same seed gives the same practice; 0 by default.")
]
Seed = Annotated[int, whole("S", "The same seed gives the same games.")]
Threads = Annotated[int | None, whole("T", "By default, one for each core.")]
Scheduler = Annotated[
    str | None, typer.Option(metavar="ADDRESS", help="Play on the workers of a Dask scheduler.")
]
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
Trust = Annotated[
    list[str] | None,
    typer.Option(metavar="FILE.py", help="Let this policy file run, where another file names it."),
]
Out = Annotated[
    str | None, typer.Option(metavar="DIR", help="Write the chart, games and manifest here.")
]
Overwrite = Annotated[bool, typer.Option("--overwrite", help="Replace other results in --out.")]
Json = Annotated[bool, typer.Option("--json", help="Print JSON.")]


def game_options(
    seed: Seed = 0,
    threads: Threads = None,
    scheduler: Scheduler = None,
    set: Set = None,
    unset: Unset = None,
    policy: Policy = None,
    practice: Practice = None,
    practice_seed: PracticeSeed = None,
    as_json: Json = False,
) -> None:
    """The options that say which games to play, and where."""


def with_options(shared: Declaration) -> Callable[[Declaration], Declaration]:
    """Add the parameters of `shared` to a subcommand's, but for those that it declares itself."""

    def add(subcommand: Declaration) -> Declaration:
        own = inspect.signature(subcommand)
        given = inspect.signature(shared).parameters
        more = [given[name] for name in given if name not in own.parameters]
        vars(subcommand)["__signature__"] = own.replace(
            parameters=[*own.parameters.values(), *more]
        )
        subcommand.__annotations__ |= {each.name: each.annotation for each in more}
        return subcommand

    return add


@with_options(game_options)
def play_options(out: Out = None, overwrite: Overwrite = False) -> None:
    """The options of a subcommand that plays games and may save its result."""
