"""The errors that users see."""

import contextlib
import difflib
import re
from collections.abc import Iterable, Iterator

_MOST_LISTED = 16
_CLOSE = 0.5
_LONGEST_QUOTE = 100
# What could move a terminal's cursor, or turn the text after it around.
CONTROLS = re.compile(
    "[\\x00-\\x08\\x0b-\\x1f\\x7f-\\x9f\\u202a-\\u202e\\u2066-\\u2069\\ud800-\\udfff]"
)


class InputError(ValueError):
    """A file or an option is wrong. The message names the source, the key and the cause."""

    def __init__(self, cause: str, key: str = "", source: str = "") -> None:
        brief = key if len(key) <= 2 * _LONGEST_QUOTE else f"{key[: 2 * _LONGEST_QUOTE]}..."
        super().__init__(": ".join(part for part in (source, brief, cause) if part))
        self.cause, self.key, self.source = cause, key, source


class IllegalOrderError(RuntimeError):
    """A policy broke the rules. The message names the policy, the game and the order."""


@contextlib.contextmanager
def blaming(source: str) -> Iterator[None]:
    """Name an option or an argument in any `InputError` from the block."""
    try:
        yield
    except InputError as error:
        raise InputError(error.cause, source=source) from None


def printable(text: str) -> str:
    """With each control character spelt out."""
    return CONTROLS.sub(lambda control: ascii(control[0])[1:-1], text)


def quoted(value: object) -> str:
    """A value for a message, cut short if it is long."""
    text = repr(value)
    return text if len(text) <= _LONGEST_QUOTE else f"{text[:_LONGEST_QUOTE]}..."


def nearest(name: str, valid: Iterable[str]) -> str:
    """The valid name that is most like a wrong one."""
    names = {option.lower(): option for option in valid}
    return names[difflib.get_close_matches(name[:_LONGEST_QUOTE].lower(), names, 1, 0)[0]]


def unknown(what: str, name: str, valid: Iterable[str]) -> str:
    """Say that a name is unknown, and what would do."""
    names, name = list(valid), name[:_LONGEST_QUOTE]
    if not names:
        return f"unknown {what} {name!r}; there is no {what} to name here"
    near = nearest(name, names)
    close = difflib.SequenceMatcher(None, name.lower(), near.lower()).ratio() >= _CLOSE
    advice = f"did you mean {near!r}?" if close else f"the nearest is {near!r}."
    listing = f" (valid: {', '.join(names)})" if 1 < len(names) <= _MOST_LISTED else ""
    return f"unknown {what} {name!r}; {advice}{listing}"
