"""The names that a log gives to units."""

from collections import Counter

from simcore.core.case import Case


class Roster:
    """The name and the kind of each unit.

    It goes by its name under `place`, or by its code and a number. A record that factories fill
    takes a new name with each unit that is built in it.
    """

    def __init__(self, case: Case) -> None:
        self._units, self._numbers = case.units, Counter[str]()
        self.kinds = [piece.kind for piece in case.pieces]
        self.names = [
            f"blank {index}" if piece.blank else piece.name or name
            for index, piece in enumerate(case.pieces)
            for name in ["" if piece.blank else self._next_name(piece.kind)]
        ]

    def _next_name(self, kind: str) -> str:
        unit = self._units[kind]
        self._numbers[unit.code] += 1
        joint = "-" if unit.category == "ogre" or unit.code[-1].isdigit() else ""
        return f"{unit.code}{joint}{self._numbers[unit.code]}"

    def enrol(self, index: int, kind: str) -> str:
        self.names[index], self.kinds[index] = self._next_name(kind), kind
        return self.names[index]
