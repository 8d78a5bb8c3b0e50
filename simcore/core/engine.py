"""Players, and what the engine of every rule set does with them in a batch of games."""

import abc
import contextlib
import queue
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Annotated, Any

import numpy as np
from numpy.typing import NDArray

from simcore.constants.codes import Ending
from simcore.core.agent import Agent
from simcore.core.case import Case
from simcore.core.journal import LogEvent
from simcore.jit import I32, Record, Row, allocate, array, link, record
from simcore.jit.addresses import pinned_address
from simcore.jit.user_code.errors import SourceLine
from simcore.scenario.schema import BOARD_GAME

BUFFER_CELLS = 1 << 19


@record
class ResultBuffer(Record):
    """The rows of a chunk of games, end to end."""

    cells: Annotated[Row[I32], BUFFER_CELLS]


class RefusedError(Exception):
    """An illegal order, which stops a kernel.

    The frame holds the fault, and the mind at fault still holds the order.
    """


@dataclass(frozen=True)
class Learning:
    """The code by which a player applies what it has learned: its kernel, and one seat's memory."""

    overrule: Callable[..., Any]
    workspace: type[Record]


@dataclass(frozen=True, eq=False)
class Learned:
    """What a player has learned.

    `networks` has, by side, a row of parameters from each of several independent practices. The
    games take them in turn. With K rows, the first side by name plays game I with row I % K, and
    the Nth after it with row (I + I // K**N) % K. So any K games use all rows, and all meet all.
    """

    networks: Mapping[str, NDArray[np.float32]]

    @property
    def practices(self) -> int:
        return len(next(iter(self.networks.values())))

    @property
    def prior_weight(self) -> float:
        """How much the opinion of the player that it is built on counts, beside the networks'."""
        return 1.0


@dataclass(frozen=True)
class Player:
    """A policy: a kernel for each decision of its rule set, and its named weights.

    `hooks` holds its kernels for each add-on, by the names in `ORDER_HOOKS` and `ScoreHook`.
    `replan` is a cheaper `plan` for the middle of a step, once a user's function has given an
    order for it. `places` has the source line of each decision that a user wrote.
    """

    name: str
    decisions: Mapping[str, Callable[..., Any]]
    weights: Mapping[str, float] = field(default_factory=dict)
    hooks: Mapping[Any, Mapping[str, Callable[..., Any]]] = field(default_factory=dict)
    replan: Callable[..., Any] | None = None
    base: str | None = None  # the bundled player that it was made from, if it is not one itself
    places: Mapping[str, SourceLine] = field(default_factory=dict)
    model: "Player | None" = None  # if it searches, who sits at every side in its rollouts
    ruleset: str = BOARD_GAME
    learning: Learning | None = None  # if it practises a case before it plays
    learned: Learned | None = None
    practice: str | None = None  # a hash of the practice that a command gives it

    @property
    def is_unpractised(self) -> bool:
        """Whether it learns, and has no networks yet."""
        return self.learning is not None and self.learned is None

    def __repr__(self) -> str:
        return f"<player {self.name!r}>"


@dataclass(frozen=True)
class GameRecord:
    """One game's log, and how the game ended."""

    log: list[LogEvent]
    level: int
    ending: Ending
    turns: int
    opening: dict[str, dict[str, Any]]  # each unit before set-up, if the log has changes
    step_ends: list[int]  # the number of events by the end of each step


def seat(
    mind: Any, side: int, player: Player, prototypes: Mapping[str, Callable[..., Any]]
) -> None:
    """Give the `AgentState` of any rule set its side, its weights and its decisions."""
    mind.side = side
    array(mind.weights)[: len(player.weights)] = list(player.weights.values())
    for name, prototype in prototypes.items():
        setattr(mind.decisions, name, link(prototype, player.decisions[name]))


def seat_networks(
    mind: Agent, player: Player, case: Case, prototype: Callable[..., Any], owner: Record
) -> None:
    """Give a seated player what it has learned, if anything. Its memory lives as long as `owner`.

    `prototype` is the signature of its rule set's `overrule`.
    """
    if player.learning is None or player.learned is None:
        return
    name = case.sides[mind.side].name
    networks = player.learned.networks[name]
    place = sorted(case.scenario.sides).index(name)
    mind.overrule = link(prototype, player.learning.overrule)
    mind.workspace = pinned_address(owner, allocate(player.learning.workspace))
    mind.networks = networks.ctypes.data
    mind.prior_weight = player.learned.prior_weight
    mind.practices = len(networks)
    mind.games_a_shift = len(networks) ** place if place else 0


class Engine(abc.ABC):
    """Plays one case with one player for each side.

    All that it needs is compiled or loaded when it is made. Threads may then share it.
    """

    setup: Any  # the rule set's record of the case

    def __init__(self, case: Case, players: Sequence[Player]) -> None:
        self.case = case
        self.players = players
        self.weights = [np.array(list(player.weights.values()), float) for player in players]
        self.width = len(case.columns) + 1
        self.most_games = BUFFER_CELLS // self.width
        self._idle: queue.SimpleQueue[tuple[Any, ResultBuffer]] = queue.SimpleQueue()
        self.play(seed=0, first=0, games=0)

    @abc.abstractmethod
    def new_frame(self) -> Any:
        """A new `SimState` with the players seated. Each of its `minds` has `weights`."""

    @abc.abstractmethod
    def start_game(self, frame: Any, seed: int, index: int) -> None:
        """Reset a frame to the start of one game."""

    @abc.abstractmethod
    def refereeing(self, frame: Any) -> contextlib.AbstractContextManager[None]:
        """Within this, a refused order becomes an error that says what happened."""

    @abc.abstractmethod
    def _play_batch(
        self, frame: Any, buffer: ResultBuffer, seed: int, first: int, games: int
    ) -> None:
        """Play these games, and write their rows."""

    @abc.abstractmethod
    def narrate(self, seed: int, index: int, changes: bool = False) -> GameRecord:
        """Play one game with its log on. With `changes`, each event says what it changed."""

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
            frame, buffer = self._idle.get_nowait()
        except queue.Empty:
            frame = self.new_frame()
            buffer = allocate(ResultBuffer)
        for side, values in enumerate(weights or self.weights):
            array(frame.minds[side].weights)[: len(values)] = values
        self._play_batch(frame, buffer, seed, first, games)
        rows = np.array(array(buffer.cells)[: games * self.width]).reshape(games, self.width)
        self._idle.put((frame, buffer))
        return rows


def engine_for(case: Case, players: Sequence[Player]) -> Engine:
    """The engine of the case's rule set, with these players."""
    return case.rule_set.engine(case, players)
