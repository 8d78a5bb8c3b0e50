"""A case to practise on, kept about even, and what a game on it is worth to each side."""

import functools
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from policies.tactical.player import TACTICAL
from simcore.constants.codes import Ending, Fact, Status
from simcore.jit import array
from simcore.loading.cases import load_case
from simcore.ogre.engine import OgreEngine
from simcore.ogre.scenario.case import OgreCase
from simcore.scenario.files.patches import Changes
from simcore.scenario.files.reading import Format, Table, read_toml, validate

Vector = NDArray[np.float64]
Rows = NDArray[np.int32]

_FOLDER = Path(__file__).parent
# Beside 1 for a win. These give a slope where wins alone would be mostly noise.
_FOR_A_LEVEL, _FOR_A_FORCE = 0.015, 0.1
_FOR_A_STALL, _FOR_A_TURN = -0.5, -0.001  # both sides pay these
_EVENING = 2.0  # steps of the key for each whole point of score that the first side is ahead


class CaseSpec(Table):
    case: str
    share: int
    set: list[str] = []
    key: str = ""
    start: int = 0
    step: int = 1
    best_response: bool = False


class CasesFile(Table):
    format: Format
    cases: list[CaseSpec]


class Environment:
    """One ground at one setting of its key."""

    def __init__(self, name: str, settings: list[str]) -> None:
        case = load_case(name, Changes(settings, ()))
        assert isinstance(case, OgreCase)
        self.engine = OgreEngine(case, [TACTICAL, TACTICAL])
        self.ranks = array(self.engine.setup.sides[0].ranks)
        self.ending, self.turns = map(list(case.columns).index, ("ending", "turns"))
        self.losses = np.zeros(self.engine.width)
        for sign, side in zip((-1, 1), case.sides, strict=True):
            whole = sum(case.units[piece.kind].vp for piece in side.pieces)
            for k, column in enumerate(case.columns.values()):
                if column.side == side.name and column.fact == Fact.DAMAGE_VP:
                    self.losses[k] = sign / whole
                elif column.side == side.name and column.status == Status.DESTROYED:
                    self.losses[k] = sign * case.units[str(column.subject)].vp / whole

    def scores(self, rows: Rows) -> Vector:
        """The first side's."""
        return np.asarray((1 + np.sign(self.ranks[rows[:, -1]])) / 2)

    def rewards(self, rows: Rows) -> Vector:
        """[game][side]"""
        first = self.scores(rows) + _FOR_A_LEVEL * self.ranks[rows[:, -1]]
        first += _FOR_A_FORCE * (rows @ self.losses)
        stall = _FOR_A_STALL * (rows[:, self.ending] != Ending.FINISHED)
        delay = stall + _FOR_A_TURN * rows[:, self.turns]
        return np.stack([delay + first, delay - first], axis=1)


class TrainingCase:
    def __init__(self, file: CaseSpec) -> None:
        self.file, self.value = file, float(file.start)
        self.case = str(_FOLDER / file.case) if ".toml" in file.case else file.case
        self._environment_at = functools.lru_cache(4)(
            lambda value: Environment(self.case, self.settings(value))
        )

    @property
    def label(self) -> str:
        return " ".join([self.file.case, *(text.split(".")[-1] for text in self.file.set)])

    @property
    def whole_value(self) -> int:
        return self.file.step * round(self.value / self.file.step)

    @property
    def sides(self) -> list[str]:
        return [side.name for side in self.environment().engine.case.sides]

    def settings(self, value: int) -> list[str]:
        return [*self.file.set, f"{self.file.key}={value}"] if self.file.key else self.file.set

    def environment(self) -> Environment:
        return self._environment_at(self.whole_value)

    def rebalance(self, score: float) -> None:
        moved = self.value + _EVENING * self.file.step * (score - 0.5)
        self.value = min(max(moved, self.file.start / 2), 3 * self.file.start)


def load_training_cases() -> list[TrainingCase]:
    file = validate(CasesFile, read_toml(_FOLDER / "training_cases.toml"))
    return [TrainingCase(case) for case in file.cases]
