"""The errors that users see."""

import contextlib
import re
from collections.abc import Iterable, Iterator

_MOST_LISTED = 16  # valid names, beside a suggestion
_MOST_LISTED_ALONE = 48  # and with none
_MOST_EDITS = 3
_SHORTEST_STEM = 3  # letters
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
        self.cause = cause
        self.key = key
        self.source = source


class NotSavedWarning(UserWarning):
    """A result was played, and could not be saved where it was meant to be."""


class IllegalOrderError(RuntimeError):
    """A policy broke the rules. The message names the policy, the game and the order."""


@contextlib.contextmanager
def blaming(source: str) -> Iterator[None]:
    """Name an option or an argument in any `InputError` from the block."""
    try:
        yield
    except InputError as error:
        raise InputError(error.cause, source=source) from None


@contextlib.contextmanager
def under_key(key: str) -> Iterator[None]:
    """Name a key of a file in any `InputError` from the block."""
    try:
        yield
    except InputError as error:
        raise InputError(error.cause, key) from None


@contextlib.contextmanager
def in_source(source: str) -> Iterator[None]:
    """Name a file, or a place in one, in any `InputError` from the block that has no source."""
    try:
        yield
    except InputError as error:
        raise InputError(error.cause, error.key, error.source or source) from None


def printable(text: str) -> str:
    """A text with each control character spelt out."""
    return CONTROLS.sub(lambda control: ascii(control[0])[1:-1], text)


def quoted(value: object) -> str:
    """A value for a message, cut short if it is long."""
    text = repr(value)
    return text if len(text) <= _LONGEST_QUOTE else f"{text[:_LONGEST_QUOTE]}..."


def _words(name: str) -> list[str]:
    return re.findall(r"[^\W_]+|[<>=]", name[:_LONGEST_QUOTE].lower())


def _misspelt(name: str, valid: list[str]) -> str | None:
    """The valid name that is fewest edits away, within about one edit for four letters."""
    from rapidfuzz.distance import OSA, Indel  # only an error needs them

    typed = "".join(_words(name))
    found = []
    for place, option in enumerate(valid):
        letters = "".join(_words(option))
        most = min((max(len(typed), len(letters)) + 1) // 4, _MOST_EDITS)
        if typed[:1] != letters[:1]:  # with a second difference, it is another word
            most = min(most, 1)
        if (edits := OSA.distance(typed, letters)) <= most:
            found.append((edits, Indel.distance(typed, letters), place))
    return valid[min(found)[-1]] if found else None


def _is_part(part: list[str], whole: list[str]) -> bool:
    """Whether one name is at least the first half of another, or has only words of the other."""
    short = "".join(part)
    long = "".join(whole)
    if len(short) < _SHORTEST_STEM:
        return False
    return (long.startswith(short) and 2 * len(short) >= len(long)) or {*part} <= {*whole}


def near_name(name: str, valid: Iterable[str]) -> str | None:
    """The valid name that a wrong one is a typo of, or the only one that it shortens or extends."""
    options = list(dict.fromkeys(valid))
    words = _words(name)
    if typo_of := _misspelt(name, options):
        return typo_of
    longer = [option for option in options if _is_part(words, _words(option))]
    shorter = [option for option in options if _is_part(_words(option), words)]
    reordered = [option for option in longer if option in shorter]
    related = reordered or longer or shorter
    return related[0] if len(related) == 1 else None


def suggestion(name: str, valid: Iterable[str]) -> str:
    """The end of a message that offers a near name. Empty if no name is near."""
    near = near_name(name, valid)
    return f"; did you mean {near!r}?" if near else ""


def unknown(what: str, name: str, valid: Iterable[str]) -> str:
    """A message that says that a name is unknown, and what would do."""
    names = list(valid)
    name = name[:_LONGEST_QUOTE]
    if not names:
        return f"unknown {what} {name!r}; there is no {what} to name here"
    advice = suggestion(name, names)
    fewest, most = (2, _MOST_LISTED) if advice else (1, _MOST_LISTED_ALONE)
    listing = f" (valid: {', '.join(names)})" if fewest <= len(names) <= most else ""
    return f"unknown {what} {name!r}{advice or '.'}{listing}"
