"""The rows and cells of a table, and the figures, flags and lists that a cell can hold."""

import re
import typing
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from enum import Enum, auto
from itertools import islice
from typing import Any

from simcore.messages.errors import InputError, quoted

MOST_TITLES = 30  # rows that may come before the headings

COUNTER = "counter"  # as a column's key: its cells have several figures, as in 4/2 D3 M3
AS_TEXT = "format the column as Text, and type the figures again"

_DASHES = str.maketrans(dict.fromkeys("\u2010\u2011\u2012\u2013\u2014\u2015\u2212", "-"))
_FLAGS = dict.fromkeys(("true", "yes", "y", "x", "1"), True)
_FLAGS |= dict.fromkeys(("false", "no", "n", "0"), False)
_NUMBER = re.compile(r"[-+]?([0-9]{1,12}([.,][0-9]{0,20})?|[.,][0-9]{1,20})([eE][-+]?[0-9]{1,2})?")
_THOUSANDS = re.compile(r"[1-9][0-9]{0,2}[.,][0-9]{3}")
_DATE = re.compile(
    r"[0-9]{1,2}[-/.][0-9]{1,2}[-/.][0-9]{2,4}"  # 4/2/26
    r"|[0-9]{4}([-/.][0-9]{1,2}){2}([ T][0-9:]+)?"  # 2026-04-02
    r"|[0-9]{1,2}(-|/|\. ?)[^\W\d_]{3,4}\.?|[^\W\d_]{3,4}\.?-[0-9]{1,2}"  # 2-Apr, Apr-02
    r"|0[0-9][-/][0-9]{1,2}|[0-9]{1,2}[-/]0[0-9]"  # 04/02
)
_SUM_OR_PAIR = re.compile(r"=\+?([0-9]{1,2}[-+/][0-9]{1,2})")

# Each group is named for the key that it sets.
_GUN = r"(?P<attack>[0-9]{1,3}|-) ?/ ?(?P<range>[0-9]{1,3}|-)"
_DEFENSE = r"D ?(?P<defense>[0-9]{1,3}|-)"
_MOVES = r"(?P<move>[0-9]{1,3}|-)( ?([-+]|,? then) ?(?P<second_move>[0-9]{1,3}))?"
_NOTATIONS = {
    "attack": (_GUN, "4, or 4/2 with its range"),
    "defense": (_DEFENSE, "3 or D3"),
    "move": (rf"(M ?)?{_MOVES}", "3 or M3, or 4-3 with a second move"),
    COUNTER: (rf"({_GUN})?[ ,;]*({_DEFENSE})?[ ,;]*(M ?{_MOVES})?", "4/2 D3 M4-3"),
}


@dataclass(frozen=True)
class Cell:
    """One cell of a table."""

    text: str
    number: float | None = None  # if a workbook holds it as one
    formula: str = ""  # that gave the number
    is_fraction: bool = False  # the workbook shows the number as one, such as 3/4
    fault: str = ""  # why its value cannot be trusted; a skipped column may have such cells


@dataclass(frozen=True)
class Row:
    """One row of a table, and where it is in its file."""

    place: str  # for a message, as in "line 3"
    cells: list[Cell]

    @property
    def texts(self) -> list[str]:
        return [cell.text for cell in self.cells]


Table = list[Row]  # the headings, and then every row that is not empty

# Gives None for a row that cannot be the headings, and otherwise how many of its cells are keys.
KeyCounter = Callable[[list[str]], int | None]


def text_row(line: int, texts: Iterable[str]) -> Row:
    """A row from the texts of one line."""
    return Row(f"line {line}", [Cell(text.strip()) for text in texts])


def find_headings(rows: Iterable[list[str]], count_keys: KeyCounter) -> tuple[int, int] | None:
    """The index of the row that names the most keys, among the first; and how many it names."""
    counts = enumerate(map(count_keys, islice(rows, MOST_TITLES + 1)))
    found = [(index, keys) for index, keys in counts if keys is not None]
    return max(found, key=lambda pair: pair[1], default=None)


class Gap(Enum):
    """A figure that a cell does not give. What that means depends on the unit."""

    DASH = auto()
    NO_SECOND_MOVE = auto()  # the cell has one move, in a notation that could have shown two


@dataclass(frozen=True)
class Key:
    """A key of a unit that a column can set."""

    path: str  # such as `attack` or `parts.main.attack`
    hint: Any

    @property
    def name(self) -> str:
        return self.path.rpartition(".")[2]

    @property
    def types(self) -> set[Any]:
        return _types_in(self.hint)

    @property
    def is_number(self) -> bool:
        return bool(self.types & {int, float})

    def beside(self, name: str) -> str:
        """The path of another key of the same unit or part."""
        return self.path.removesuffix(self.name) + name


def _types_in(hint: Any) -> set[Any]:
    inner = typing.get_args(hint) if typing.get_origin(hint) is not typing.Literal else ()
    kinds = [kind for kind in inner if isinstance(kind, type) or typing.get_origin(kind)]
    return {typing.get_origin(hint) or hint}.union(*map(_types_in, kinds))


def _plain(text: str) -> str:
    """A text with one kind of dash and of space."""
    return " ".join(text.translate(_DASHES).split())


def _is_dash(text: str) -> bool:
    return _plain(text) in ("-", "--", "---")


def has_two_moves(text: str) -> bool:
    """Whether a cell gives a move and a second move, as in 4-3."""
    found = re.fullmatch(_NOTATIONS["move"][0], _plain(text), re.IGNORECASE)
    return bool(found and found["second_move"])


def _number(cell: Cell, example: str = "") -> int | float:
    text = cell.text
    number = cell.number
    if number is None:
        if _THOUSANDS.fullmatch(text):
            whole = re.sub("[.,]", "", text)
            small = text.replace(",", ".")
            cure = f"write {whole}, or {small}0"
            raise InputError(f"{text} may be {whole} or about {float(small):.1f}; {cure}")
        if not _NUMBER.fullmatch(text):
            cure = f"; write it like {example}" if example else ""
            raise InputError(f"should be a number, not {quoted(text)}{cure}")
        number = float(text.replace(",", "."))
    return int(number) if number.is_integer() else number


def _value(cell: Cell, key: Key) -> Any:
    if _is_dash(cell.text):
        return Gap.DASH
    if list in key.types:
        return [word.strip() for word in re.split("[,;+/]", cell.text) if word.strip()]
    if bool in key.types:
        if cell.text.lower() not in _FLAGS:
            raise InputError(f"should be yes or no, not {quoted(cell.text)}")
        return _FLAGS[cell.text.lower()]
    return _number(cell, _NOTATIONS.get(key.name, ("", ""))[1]) if key.is_number else cell.text


def _check_as_typed(cell: Cell) -> None:
    """Refuse a pair of figures, such as 4/2, that a spreadsheet has worked into one number."""
    if found := _SUM_OR_PAIR.fullmatch(cell.formula):
        raise InputError(f"{cell.formula} may be {cell.text} or the figures {found[1]}; {AS_TEXT}")
    if cell.is_fraction:
        raise InputError(f"the spreadsheet has made this a fraction, worth {cell.text}; {AS_TEXT}")


def _from_notation(text: str, key: Key) -> dict[str, Any] | None:
    """The figures in a counter's notation, by their paths. None if the text is not in it."""
    if key.name not in _NOTATIONS or text.isdigit():
        return None
    if not (found := re.fullmatch(_NOTATIONS[key.name][0], text, re.IGNORECASE)):
        return None
    given = {name: figure for name, figure in found.groupdict().items() if figure}
    figures: dict[str, Any] = {n: Gap.DASH if f == "-" else int(f) for n, f in given.items()}
    if "move" in figures:
        stays = figures["move"] in (0, Gap.DASH)
        figures.setdefault("second_move", Gap.DASH if stays else Gap.NO_SECOND_MOVE)
    return {key.beside(name): figure for name, figure in figures.items()} or None


def _from_several(text: str, keys: list[Key]) -> dict[str, Any]:
    """The figures of a cell under a heading such as Attack/Range, one for each key."""
    parts = [text] * len(keys) if _is_dash(text) else [part.strip() for part in text.split("/")]
    if len(parts) != len(keys):
        example = "/".join("4231"[place % 4] for place in range(len(keys)))
        raise InputError(f"{quoted(text)} should have {len(keys)} figures, as in {example}")
    figures: dict[str, Any] = {}
    for part, key in zip(parts, keys, strict=True):
        figures |= _from_notation(part, key) or {key.path: _value(Cell(part), key)}
    return figures


def read_cell(cell: Cell, keys: list[Key]) -> dict[str, Any]:
    """The values that a cell gives, by their paths. A value may be a `Gap`."""
    key = keys[0]
    text = _plain(cell.text)
    if cell.fault:
        raise InputError(cell.fault)
    if (key.is_number or key.name == COUNTER) and _DATE.fullmatch(text):
        raise InputError(f"{quoted(text)} looks like a date that a spreadsheet made; {AS_TEXT}")
    if keys[1:] or key.name in ("attack", "move"):
        _check_as_typed(cell)
    if keys[1:]:
        return _from_several(text, keys)
    if figures := _from_notation("-" if _is_dash(text) else text, key):
        return figures
    if key.name != COUNTER:
        return {key.path: _value(cell, key)}
    if _is_dash(text):
        return {}
    raise InputError(f"cannot read {quoted(text)}; write it like {_NOTATIONS[COUNTER][1]}")
