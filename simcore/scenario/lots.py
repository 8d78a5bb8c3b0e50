"""Forces that are drawn by lot: the pieces that serve every draw, and the draws that can play."""

import dataclasses
import functools
import operator
from collections import Counter
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from simcore.messages.errors import InputError
from simcore.ogre.state.limits import MAX_DRAWS
from simcore.scenario.filling import TOO_MANY_TIES
from simcore.scenario.pieces import Piece

if TYPE_CHECKING:
    from simcore.scenario.detachments import Detachment
    from simcore.scenario.sides import Side


def most_of(forces: Sequence[Counter[str]]) -> Counter[str]:
    """The most of each unit that any of these forces has."""
    return functools.reduce(operator.or_, forces)


def mark_extras(
    pieces: Sequence[Piece], forces: Sequence[Counter[str]]
) -> tuple[tuple[Piece, ...], tuple[Counter[str], ...]]:
    """Number the pieces that only some of the forces have. Also gives each force's extras."""
    sure = functools.reduce(operator.and_, forces)
    seen, marked = Counter[str](), []
    for piece in pieces:
        seen[piece.kind] += not piece.name
        extra = 0 if piece.name else max(0, seen[piece.kind] - sure[piece.kind])
        marked.append(dataclasses.replace(piece, extra=extra) if extra else piece)
    return tuple(marked), tuple(force - sure for force in forces)


def _with_part(side: "Side", part: "Detachment") -> "Side":
    if part.side != side.name:
        return side
    parts = tuple(part if each.name == part.name else each for each in side.detachments)
    markers = (piece for piece in side.pieces if piece.spare)
    pieces = (*(piece for each in parts for piece in each.pieces), *markers)
    return dataclasses.replace(side, detachments=parts, pieces=pieces)


def _replaced(sides: list["Side"], part: "Detachment") -> list["Side"]:
    return [_with_part(side, part) for side in sides]


def playable(
    sides: list["Side"], check: Callable[["Detachment", list["Side"]], None]
) -> list["Side"]:
    """The sides without the draws that could not take the field.

    `check` raises an error for such a detachment. It is shown each other one at its largest. If a
    detachment has no draw that passes, the error stands.
    """
    parts = [part for side in sides for part in side.detachments]
    if sum(len(part.extras) for part in parts) > MAX_DRAWS:
        raise InputError(TOO_MANY_TIES, "sides")
    draws = [[part.as_drawn(k) for k in range(len(part.extras))] for part in parts]
    largest = [max(own, key=lambda drawn: len(drawn.pieces)) for own in draws]
    others = functools.reduce(_replaced, largest, sides)
    for part, own in zip(parts, draws, strict=True):
        errors = {}
        for number, drawn in enumerate(own):
            try:
                check(drawn, _replaced(others, drawn))
            except InputError as error:
                errors[number] = error
        if len(errors) == len(own):
            raise errors[0]
        if errors:
            sides = _replaced(sides, part.among([k for k in range(len(own)) if k not in errors]))
    return sides
