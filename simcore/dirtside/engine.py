"""Seats players at a Dirtside case, and plays its games."""

import contextlib
from collections.abc import Iterator, Sequence

from simcore.constants.codes import Ending
from simcore.core.batch import RefusedError, ResultBuffer
from simcore.core.engine import Engine, GameRecord, Player, seat
from simcore.core.log.roster import Roster
from simcore.dirtside.encode.scenario import encode
from simcore.dirtside.log.reader import LogReader
from simcore.dirtside.rules.decisions import PASS, PROTOTYPES
from simcore.dirtside.rules.ending import judge
from simcore.dirtside.rules.opening import new_game
from simcore.dirtside.rules.turn import advance, call_advance, play_games
from simcore.dirtside.scenario.case import DirtsideCase
from simcore.dirtside.state.codes import REASONS, Fault, Step, Verb
from simcore.dirtside.state.frame import SimState
from simcore.jit import allocate, link
from simcore.messages.errors import IllegalOrderError


class DirtsideEngine(Engine):
    """The engine of the Dirtside rules."""

    case: DirtsideCase

    def __init__(self, case: DirtsideCase, players: Sequence[Player]) -> None:
        self.setup = encode(case)
        super().__init__(case, players)

    def new_frame(self) -> SimState:
        frame = allocate(SimState)
        frame.advance = link(call_advance, advance)
        for side, player in enumerate(self.players):
            seat(frame.minds[side], side, player, PROTOTYPES)
        return frame

    def _play_batch(
        self, frame: SimState, buffer: ResultBuffer, seed: int, first: int, games: int
    ) -> None:
        with self.refereeing(frame):
            play_games(self.setup, frame, buffer, seed, first, games)

    def narrate(self, seed: int, index: int, changes: bool = False) -> GameRecord:
        frame = self.new_frame()
        reader = LogReader(self.case)
        log = []
        new_game(self.setup, frame, seed, index)
        frame.log.on = True
        if changes:
            reader.record_changes(frame)
        while frame.game.step != Step.OVER:
            frame.log.count = 0
            with self.refereeing(frame):
                advance(self.setup, frame)
            log += reader.go(frame)
        level, ending = judge(self.setup, frame), Ending(frame.game.ending)
        return GameRecord(log, level, ending, frame.game.turn, reader.opening)

    def _refused(self, frame: SimState) -> str:
        """The last answer of the side at fault, in words."""
        mind = frame.minds[frame.fault_side]
        names = dict(enumerate(Roster(self.case).names))
        subject = names.get(frame.subject)
        order = mind.order
        asked = frame.asked
        verb = {verb.value: verb.name.lower() for verb in Verb}.get(order.verb, order.verb)
        if asked == mind.decisions.choose:
            chosen = names.get(frame.choice, frame.choice)
            return "pass" if frame.choice == PASS else f"activate {chosen}"
        if asked == mind.decisions.react:
            return f"{names.get(order.unit, order.unit)}: {verb} at {subject}"
        if asked == mind.decisions.deploy:
            return f"set up {subject}"
        return f"{subject}: {verb}" if asked == mind.decisions.act else "plan"

    @contextlib.contextmanager
    def refereeing(self, frame: SimState) -> Iterator[None]:
        """Turn a refused order into an error that says what happened."""
        try:
            yield
        except RefusedError:
            cause = f"{self._refused(frame)}: {REASONS[Fault(frame.fault)]}"
            raise IllegalOrderError(self._blame(frame, cause)) from None
