"""The cases to fit on, each kept about even, and the reward of a game for each side."""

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
# A win is worth 1. These give a slope where wins alone would be mostly noise.
_FOR_A_LEVEL = 0.015
_FOR_A_FORCE = 0.1
# Both sides pay these.
_FOR_A_STALL = -0.5
_FOR_A_TURN = -0.001
_REBALANCE_RATE = 2.0  # steps of the key for each whole point of score that the first side is ahead


class CaseSpec(Table):
    """One entry of training_cases.toml, whose head says what the keys mean."""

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
    """The engine and the rewards of one training case, at one value of its key."""

    def __init__(self, name: str, settings: list[str]) -> None:
        case = load_case(name, Changes(settings, ()))
        assert isinstance(case, OgreCase)
        self.engine = OgreEngine(case, [TACTICAL, TACTICAL])
        self.ranks = array(self.engine.setup.sides[0].ranks)
        self.ending, self.turns = map(list(case.columns).index, ("ending", "turns"))
        self.losses = np.zeros(self.engine.width)
        for sign, side in zip((-1, 1), case.sides, strict=True):
            total_vp = sum(case.units[piece.kind].vp for piece in side.pieces)
            for k, column in enumerate(case.columns.values()):
                if column.side == side.name and column.fact == Fact.DAMAGE_VP:
                    self.losses[k] = sign / total_vp
                elif column.side == side.name and column.status == Status.DESTROYED:
                    self.losses[k] = sign * case.units[str(column.subject)].vp / total_vp

    def scores(self, rows: Rows) -> Vector:
        """The first side's score in each game."""
        return np.asarray((1 + np.sign(self.ranks[rows[:, -1]])) / 2)

    def rewards(self, rows: Rows) -> Vector:
        """The rewards, by [game][side]."""
        first = self.scores(rows) + _FOR_A_LEVEL * self.ranks[rows[:, -1]]
        first += _FOR_A_FORCE * (rows @ self.losses)
        stall = _FOR_A_STALL * (rows[:, self.ending] != Ending.FINISHED)
        delay = stall + _FOR_A_TURN * rows[:, self.turns]
        return np.stack([delay + first, delay - first], axis=1)


class TrainingCase:
    """A case with one key, whose `value` moves to keep the sides about even."""

    def __init__(self, spec: CaseSpec) -> None:
        self.spec = spec
        self.value = float(spec.start)
        self.case = str(_FOLDER / spec.case) if ".toml" in spec.case else spec.case
        self._environment_at = functools.lru_cache(4)(
            lambda value: Environment(self.case, self.settings(value))
        )

    @property
    def label(self) -> str:
        return " ".join([self.spec.case, *(text.split(".")[-1] for text in self.spec.set)])

    @property
    def whole_value(self) -> int:
        """`value`, rounded to a whole number of steps."""
        return self.spec.step * round(self.value / self.spec.step)

    @property
    def sides(self) -> list[str]:
        return [side.name for side in self.environment().engine.case.sides]

    def settings(self, value: int) -> list[str]:
        """The `--set` options that give the key this value."""
        return [*self.spec.set, f"{self.spec.key}={value}"] if self.spec.key else self.spec.set

    def environment(self) -> Environment:
        """The environment at the key's present value."""
        return self._environment_at(self.whole_value)

    def rebalance(self, score: float) -> None:
        """Move the key against whichever side is ahead, given the first side's score."""
        moved = self.value + _REBALANCE_RATE * self.spec.step * (score - 0.5)
        self.value = min(max(moved, self.spec.start / 2), 3 * self.spec.start)


def load_training_cases() -> list[TrainingCase]:
    file = validate(CasesFile, read_toml(_FOLDER / "training_cases.toml"))
    return [TrainingCase(spec) for spec in file.cases]
