"""Seats players at a case of the board game, and plays its games."""

import contextlib
import dataclasses
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from simcore.constants.codes import Ending
from simcore.core.engine import (
    Engine,
    GameRecord,
    Player,
    RefusedError,
    ResultBuffer,
    seat,
    seat_networks,
)
from simcore.jit import allocate, link
from simcore.jit.addresses import at_address, pinned_address
from simcore.jit.user_code.errors import CodeError, SourceLine
from simcore.messages.errors import IllegalOrderError, InputError
from simcore.ogre.addons.catalog import install_hooks, observer_address
from simcore.ogre.encode.scenario import encode
from simcore.ogre.log.reader import LogReader, last_decision, refused_order, side_asked
from simcore.ogre.position.start import write_start
from simcore.ogre.rules.decisions import ORDER_HOOKS, PROTOTYPES, call_overrule, call_score_hook
from simcore.ogre.rules.new_game import new_game
from simcore.ogre.rules.turn import advance, call_advance, judge, play_games
from simcore.ogre.scenario.case import OgreCase
from simcore.ogre.state.codes import Step
from simcore.ogre.state.faults import REASONS, Fault
from simcore.ogre.state.hooks import AddOn, ScoreHook
from simcore.ogre.state.sim_state import AgentState, RolloutState, SimState


def _install_player_hook(
    mind: AgentState, add_on: AddOn, name: str, decision: Callable[..., Any]
) -> None:
    if name in ORDER_HOOKS:
        setattr(mind.order_hooks[add_on], name, link(ORDER_HOOKS[name], decision))
        return
    hooks = mind.score_hooks[ScoreHook[name.upper()]]
    hooks.addresses[hooks.count] = link(call_score_hook, decision)
    hooks.count += 1


class OgreEngine(Engine):
    """The engine of the board game."""

    case: OgreCase

    def __init__(self, case: OgreCase, players: Sequence[Player]) -> None:
        self.setup = encode(case)
        self._start = write_start(case, self.setup) if case.position else None
        super().__init__(case, players)

    def new_frame(self) -> SimState:
        frame = allocate(SimState)
        self._seat(frame, self.players, frame)
        for side, player in enumerate(self.players):
            if player.model is not None:
                rollout = allocate(RolloutState)
                model = dataclasses.replace(
                    player.model, learning=player.learning, learned=player.learned
                )
                self._seat(rollout.sim, [model] * len(self.players), frame)
                frame.minds[side].rollout = pinned_address(frame, rollout)
        return frame

    def _seat(self, frame: SimState, players: Sequence[Player], owner: SimState) -> None:
        """Seat players in a frame. What they need lives as long as `owner`."""
        frame.advance = link(call_advance, advance)
        frame.start = pinned_address(owner, self._start) if self._start else 0
        install_hooks(frame.hooks, self.case.add_ons)
        frame.observer = observer_address(self.case.add_ons)
        for side, player in enumerate(players):
            mind = frame.minds[side]
            seat(mind, side, player, PROTOTYPES)
            seat_networks(mind, player, self.case, call_overrule, owner)
            for add_on in sorted(player.hooks.keys() & self.case.add_ons):
                for name, decision in player.hooks[add_on].items():
                    _install_player_hook(mind, add_on, name, decision)

    def start_game(self, frame: SimState, seed: int, index: int) -> None:
        new_game(self.setup, frame, seed, index)

    def _play_batch(
        self, frame: SimState, buffer: ResultBuffer, seed: int, first: int, games: int
    ) -> None:
        with self.refereeing(frame), self._refereeing_rollouts(frame):
            play_games(self.setup, frame, buffer, seed, first, games)

    @contextlib.contextmanager
    def _refereeing_rollouts(self, frame: SimState) -> Iterator[None]:
        """Turn an order that was refused in a rollout into an error.

        A refusal that left no fault in the frame came from a rollout of the side to play.
        """
        try:
            yield
        except RefusedError:
            player = self.players[frame.game.side]
            if frame.fault != Fault.NONE or player.model is None:
                raise
            rollout = at_address(RolloutState)(frame.minds[frame.game.side].rollout).sim
            raise IllegalOrderError(
                f"policy {player.name!r}, in game {frame.index} of seed {frame.seed}, "
                f"in a rollout of {player.model.name!r}: "
                f"{refused_order(LogReader(self.case), rollout)}: {REASONS[Fault(rollout.fault)]}"
            ) from None

    def narrate(self, seed: int, index: int, changes: bool = False) -> GameRecord:
        frame = self.new_frame()
        reader = LogReader(self.case)
        log, step_ends = [], []
        new_game(self.setup, frame, seed, index)
        frame.log.on = True
        if changes:
            reader.record_changes(self.setup, frame)
        while frame.game.step != Step.OVER:
            frame.log.count = 0
            with self.refereeing(frame):
                advance(self.setup, frame)
            log += reader.step(frame)
            step_ends.append(len(log))
        level, ending = judge(self.setup, frame), Ending(frame.game.ending)
        return GameRecord(log, level, ending, frame.game.turn, reader.opening, step_ends)

    def positions(self, seed: int, index: int) -> Iterator[SimState]:
        """Play one game, and yield its frame at the start of each step after the set-up."""
        frame = self.new_frame()
        new_game(self.setup, frame, seed, index)
        while frame.game.step != Step.OVER:
            if frame.game.step != Step.SET_UP:
                yield frame
            with self.refereeing(frame):
                advance(self.setup, frame)

    @contextlib.contextmanager
    def refereeing(self, frame: SimState) -> Iterator[None]:
        """Turn a refused order, or a user's mistake, into an error that says what happened."""

        def report(cause: str, place: SourceLine | None = None) -> str:
            place = place or self.players[frame.fault_side].places.get(last_decision(frame))
            return self._blame(frame, place.tell(cause) if place else cause)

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
