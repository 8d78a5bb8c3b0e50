"""Names as people type them: in any letter case, with spaces for hyphens, or a counter's code."""

import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Annotated

from simcore.errors import InputError

_CALL = re.compile(r"\b(?!(?:min|max|abs|and|or|not)\b)([a-z_]+) ?\(([^()]*)\)")
_JOIN = re.compile(r"(?:^| )(and|or|not)(?= )")
_PLAIN = re.compile(r"[a-z][\w\s-]*")
_QUOTES = "\"'\u2018\u2019\u201c\u201d"


def slug(text: str) -> str:
    """`Heavy Tank` is `heavy-tank`."""
    return "-".join(text.lower().split())


def folded(text: str) -> str:
    """The same for every way to type one name."""
    return slug(text).replace("_", "-")


def matched(text: str, valid: Iterable[str]) -> str:
    """The one valid name that this is a spelling of. If there is none, the text itself."""
    names = list(valid)
    alike = [] if text in names else [name for name in names if folded(name) == folded(text)]
    return alike[0] if len(alike) == 1 else text


@dataclass
class Names:
    """Those of one scenario. A name always wins over a code that is spelt like it."""

    codes: Mapping[str, str] = field(default_factory=dict)  # of every unit, by its name
    declared: set[str] = field(default_factory=set)  # its sides, regions, placed units...

    def unit(self, text: str) -> str:
        if (name := matched(slug(text), self.codes)) in self.codes:
            return name
        owners = [unit for unit, code in self.codes.items() if folded(code) == folded(text) != ""]
        if owners[1:]:
            raise InputError(f"{text!r} is the code of {' and '.join(owners)}; write the name")
        return owners[0] if owners else name

    def anything(self, text: str) -> str:
        return slug(text) if slug(text) in self.declared else self.unit(text)

    def _term(self, text: str) -> str:
        bare = text.strip().strip(_QUOTES)
        return text.replace(text.strip(), self.anything(bare)) if _PLAIN.fullmatch(bare) else text

    def expression(self, text: str) -> str:
        def call(found: re.Match[str]) -> str:
            return f"{found[1]}({','.join(map(self._term, found[2].split(',')))})"

        return _CALL.sub(call, text.lower().strip())

    def filter(self, text: str) -> str:
        parts = (part.strip() for part in _JOIN.split(" ".join(text.lower().split())))
        return " ".join(self.unit(p) if _PLAIN.fullmatch(p) else p for p in parts if p)


@dataclass(frozen=True)
class Spelt:
    """Marks a key's type with the way to its clean spelling."""

    rule: Callable[[Names, str], str]
    declares: bool = False


AS_NAME = Spelt(lambda _, text: slug(text))
AS_NEW_NAME = Spelt(AS_NAME.rule, declares=True)
AS_UNIT = Spelt(Names.unit)
AS_ANYTHING = Spelt(Names.anything)
AS_EXPRESSION = Spelt(Names.expression)
AS_FILTER = Spelt(Names.filter)
AS_REGION = Spelt(lambda _, text: text.lower().strip())
AS_LINE = Spelt(lambda _, text: " ".join(text.split()))

Ref = Annotated[str, AS_NAME]  # it names a side, a terrain, a mode...
UnitRef = Annotated[str, AS_UNIT]
Line = Annotated[str, AS_LINE]
