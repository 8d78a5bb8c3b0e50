"""What `odds` is asked, under either rule set."""

import re
from typing import NamedTuple

from simcore.messages.errors import InputError

DICE_PAIR = re.compile(
    r"d(4|6|8|10|12) ?/ ?d(4|6|8|10|12)"
)  # an attack under Dirtside, as in d8/d6


class BoardOptions(NamedTuple):
    """The board game's options."""

    terrain: str
    disabled: bool
    riders: str | None
    works: str | None
    overrun: bool
    spillover: bool
    altitude: str | None


class DirtsideOptions(NamedTuple):
    """Dirtside's options."""

    terrain: str = "clear"
    inches: int | None = None  # by default, half the weapon's range
    hit: bool = False
    hasty: bool = False
    dug_in: bool = False


class Query(NamedTuple):
    """The attacks and the target as they were written, with the options of both rule sets."""

    attacks: list[str]
    target: str
    board_game: BoardOptions
    dirtside: DirtsideOptions


def bad_option(name: str, cause: str) -> InputError:
    """An error that blames the command-line option of this field."""
    return InputError(cause, source=f"--{name}".replace("_", "-"))


def refuse_options(options: BoardOptions | DirtsideOptions, cause: str) -> None:
    """Raise `InputError` if any of these options, which are another rule set's, was given."""
    for name, value in options._asdict().items():
        if name != "terrain" and value is not None and value is not False:
            raise bad_option(name, cause)
