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
    attacks: list[str]
    target: str
    setting: BoardOptions
    duel: DirtsideOptions


def bad_option(name: str, cause: str) -> InputError:
    return InputError(cause, source=f"--{name}".replace("_", "-"))


def refuse_options(options: BoardOptions | DirtsideOptions, cause: str) -> None:
    """Any that was given, of another rule set's options."""
    for name, value in options._asdict().items():
        if name != "terrain" and value is not None and value is not False:
            raise bad_option(name, cause)
