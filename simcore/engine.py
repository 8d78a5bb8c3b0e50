"""Seats players at a case, and plays games."""

import contextlib
import queue
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from simcore.addons.catalog import connect, veil_for
from simcore.compiled import allocate, array, link
from simcore.compiled.addresses import at_address, lend
from simcore.compiled.mistakes import CodeError, Place
from simcore.encode.scenario import encode
from simcore.errors import IllegalOrderError, InputError
from simcore.files.case import Case
from simcore.log.entries import Happening, LogReader
from simcore.log.refusals import last_decision, refused_order, side_asked
from simcore.rules.batch import call_advance, judge, play_games
from simcore.rules.decisions import COUNSEL, PROTOTYPES, RefusedError, call_advice
from simcore.rules.opening import new_game
from simcore.rules.turn import advance
from simcore.state.codes import Ending, Step
from simcore.state.faults import REASONS, Fault
from simcore.state.frame import SHEET_CELLS, Frame, Mind, Sheet, Spare
from simcore.state.joins import AddOn, Advice


@dataclass(frozen=True)
class Player:
    """A policy: a kernel for each of the decisions in `PROTOTYPES`, and its named weights.

    `counsel` holds its kernels for add-ons, by the names in `COUNSEL` and `Advice`. `replan` is
    a cheaper `plan` for the middle of a step, once a user's function has given an order for it.
    """

    name: str
    decisions: Mapping[str, Callable[..., Any]]
    weights: Mapping[str, float] = field(default_factory=dict)
    counsel: Mapping[AddOn, Mapping[str, Callable[..., Any]]] = field(default_factory=dict)
    replan: Callable[..., Any] | None = None
    base: str | None = None  # the bundled player that it was made from, if it is not one itself
    places: Mapping[str, Place] = field(default_factory=dict)  # of the decisions that a user wrote
    model: "Player | None" = None  # if it searches, who sits at every side of its spare frame

    def __repr__(self) -> str:
        return f"<player {self.name!r}>"


@dataclass(frozen=True)
class Story:
    log: list[Happening]
    level: int
    ending: Ending
    turns: int


def _take_counsel(mind: Mind, add_on: AddOn, name: str, decision: Callable[..., Any]) -> None:
    if name in COUNSEL:
        setattr(mind.counsel[add_on], name, link(COUNSEL[name], decision))
        return
    junction = mind.advice[Advice[name.upper()]]
    junction.addresses[junction.count] = link(call_advice, decision)
    junction.count += 1


class Engine:
    """Compiles or loads all that it needs when it is made. Threads may then share it."""

    def __init__(self, case: Case, players: Sequence[Player]) -> None:
        self.case, self.players, self.setup = case, players, encode(case)
        self.weights = [np.array(list(player.weights.values()), float) for player in players]
        self.width = len(case.columns) + 1
        self.most_games = SHEET_CELLS // self.width
        self._spare: queue.SimpleQueue[tuple[Frame, Sheet]] = queue.SimpleQueue()
        self.play(seed=0, first=0, games=0)

    def new_frame(self) -> Frame:
        frame = allocate(Frame)
        self._seat(frame, self.players)
        for side, player in enumerate(self.players):
            if player.model is not None:
                spare = allocate(Spare)
                self._seat(spare.frame, [player.model] * len(self.players))
                frame.minds[side].spare = lend(frame, spare)
        return frame

    def _seat(self, frame: Frame, players: Sequence[Player]) -> None:
        frame.advance = link(call_advance, advance)
        connect(frame.joins, self.case.add_ons)
        frame.veil = veil_for(self.case.add_ons)
        for side, player in enumerate(players):
            mind = frame.minds[side]
            mind.side = side
            array(mind.weights)[: len(player.weights)] = list(player.weights.values())
            for name, prototype in PROTOTYPES.items():
                setattr(mind.decisions, name, link(prototype, player.decisions[name]))
            for add_on in sorted(self.case.add_ons):
                for name, decision in player.counsel.get(add_on, {}).items():
                    _take_counsel(mind, add_on, name, decision)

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
            frame, sheet = self.new_frame(), allocate(Sheet)
        for side, values in enumerate(weights or self.weights):
            array(frame.minds[side].weights)[: len(values)] = values
        with self.refereeing(frame), self._refereeing_rollouts(frame):
            play_games(self.setup, frame, sheet, seed, first, games)
        rows = array(sheet.cells)[: games * self.width].reshape(games, self.width).copy()
        self._spare.put((frame, sheet))
        return rows

    @contextlib.contextmanager
    def _refereeing_rollouts(self, frame: Frame) -> Iterator[None]:
        """A refusal that left no fault in the frame came from the spare of the side to play."""
        try:
            yield
        except RefusedError:
            player = self.players[frame.game.side]
            if frame.fault != Fault.NONE or player.model is None:
                raise
            spare = at_address(Spare)(frame.minds[frame.game.side].spare).frame
            raise IllegalOrderError(
                f"policy {player.name!r}, in game {frame.index} of seed {frame.seed}, "
                f"in a rollout of {player.model.name!r}: "
                f"{refused_order(LogReader(self.case), spare)}: {REASONS[Fault(spare.fault)]}"
            ) from None

    def narrate(self, seed: int, index: int) -> Story:
        """Play one game with its log on."""
        frame, reader, log = self.new_frame(), LogReader(self.case), []
        new_game(self.setup, frame, seed, index)
        frame.log.on = True
        while frame.game.step != Step.OVER:
            frame.log.count = 0
            with self.refereeing(frame):
                advance(self.setup, frame)
            log += reader.step(frame)
        return Story(log, judge(self.setup, frame), Ending(frame.game.ending), frame.game.turn)

    @contextlib.contextmanager
    def refereeing(self, frame: Frame) -> Iterator[None]:
        """Turn a refused order, or a user's mistake, into an error that says what happened."""

        def report(cause: str, place: Place | None = None) -> str:
            side, player = frame.fault_side, self.players[frame.fault_side]
            place = place or player.places.get(last_decision(frame))
            return (
                f"policy {player.name!r}, playing {self.case.sides[side].name} in "
                f"game {frame.index} of seed {frame.seed}, turn {frame.game.turn}: "
                f"{place.tell(cause) if place else cause}"
            )

        try:
            yield
        except RefusedError:
            order = refused_order(LogReader(self.case), frame)
            raise IllegalOrderError(report(f"{order}: {REASONS[Fault(frame.fault)]}")) from None
        except IllegalOrderError as error:
            frame.fault_side = side_asked(frame)
            raise IllegalOrderError(report(str(error))) from None
        except CodeError as error:
            frame.fault_side = side_asked(frame)
            if not isinstance(error.__cause__, IllegalOrderError):
                raise InputError(report(error.cause, error.place)) from error.__cause__
            cause = f"{refused_order(LogReader(self.case), frame)}: {error.__cause__}"
            raise IllegalOrderError(report(cause, error.place)) from None
