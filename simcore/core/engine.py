"""Players, and what the engine of every rule set does with them."""

import abc
import queue
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from simcore.constants.codes import Ending
from simcore.core.batch import BUFFER_CELLS, ResultBuffer
from simcore.core.case import Case
from simcore.core.journal import LogEvent
from simcore.jit import allocate, array, link
from simcore.jit.user_code.errors import SourceLine
from simcore.scenario.schema import BOARD_GAME


@dataclass(frozen=True)
class Player:
    """A policy: a kernel for each decision of its rule set, and its named weights.

    `counsel` holds its kernels for each add-on, by the names in `COUNSEL` and `ScoreHook`. `replan` is
    a cheaper `plan` for the middle of a step, once a user's function has given an order for it.
    """

    name: str
    decisions: Mapping[str, Callable[..., Any]]
    weights: Mapping[str, float] = field(default_factory=dict)
    counsel: Mapping[Any, Mapping[str, Callable[..., Any]]] = field(default_factory=dict)
    replan: Callable[..., Any] | None = None
    base: str | None = None  # the bundled player that it was made from, if it is not one itself
    places: Mapping[str, SourceLine] = field(
        default_factory=dict
    )  # of the decisions that a user wrote
    model: "Player | None" = None  # if it searches, who sits at every side of its spare frame
    ruleset: str = BOARD_GAME

    def __repr__(self) -> str:
        return f"<player {self.name!r}>"


@dataclass(frozen=True)
class GameRecord:
    log: list[LogEvent]
    level: int
    ending: Ending
    turns: int


def seat(
    mind: Any, side: int, player: Player, prototypes: Mapping[str, Callable[..., Any]]
) -> None:
    """Give the `AgentState` of any rule set its side, its weights and its decisions."""
    mind.side = side
    array(mind.weights)[: len(player.weights)] = list(player.weights.values())
    for name, prototype in prototypes.items():
        setattr(mind.decisions, name, link(prototype, player.decisions[name]))


class Engine(abc.ABC):
    """Compiles or loads all that it needs when it is made. Threads may then share it."""

    def __init__(self, case: Case, players: Sequence[Player]) -> None:
        self.case, self.players = case, players
        self.weights = [np.array(list(player.weights.values()), float) for player in players]
        self.width = len(case.columns) + 1
        self.most_games = BUFFER_CELLS // self.width
        self._spare: queue.SimpleQueue[tuple[Any, ResultBuffer]] = queue.SimpleQueue()
        self.play(seed=0, first=0, games=0)

    @abc.abstractmethod
    def new_frame(self) -> Any:
        """A table with the players seated. Each of its `minds` has `weights`."""

    @abc.abstractmethod
    def _fill(self, frame: Any, sheet: ResultBuffer, seed: int, first: int, games: int) -> None:
        """Play these games, and write their rows."""

    @abc.abstractmethod
    def narrate(self, seed: int, index: int) -> GameRecord:
        """Play one game with its log on."""

    def _blame(self, frame: Any, cause: str) -> str:
        """Name the policy at fault and the game, before a cause."""
        side = frame.fault_side
        return (
            f"policy {self.players[side].name!r}, playing {self.case.sides[side].name} in "
            f"game {frame.index} of seed {frame.seed}, turn {frame.game.turn}: {cause}"
        )

    def play(
        self,
        seed: int,
        first: int,
        games: int,
        weights: Sequence[NDArray[np.float64]] | None = None,
    ) -> NDArray[np.int32]:
        """One row for each game: the case's columns, then the number of its victory level.

        `weights` takes the place of `self.weights` for these games.
        """
        if not 0 <= games <= self.most_games:
            raise ValueError(f"one call plays at most {self.most_games} games")
        try:
            frame, sheet = self._spare.get_nowait()
        except queue.Empty:
            frame, sheet = self.new_frame(), allocate(ResultBuffer)
        for side, values in enumerate(weights or self.weights):
            array(frame.minds[side].weights)[: len(values)] = values
        self._fill(frame, sheet, seed, first, games)
        rows = np.array(array(sheet.cells)[: games * self.width]).reshape(games, self.width)
        self._spare.put((frame, sheet))
        return rows


def engine_for(case: Case, players: Sequence[Player]) -> Engine:
    return case.rule_set.engine(case, players)
