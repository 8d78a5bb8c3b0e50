"""Puts a game's log into words."""

from collections import Counter
from collections.abc import Iterator

from simcore.files.case import Case
from simcore.rules.decisions import PROTOTYPES, call_choice
from simcore.rules.odds import HALVES
from simcore.state.codes import Note, Step, StepRule, Verb, Weapon
from simcore.state.faults import Fault
from simcore.state.frame import MAX_LOG, Entry, Frame
from simcore.state.limits import MAX_PATH, NOBODY, NOWHERE

_RESULTS = ("no effect", "D", "X")
_LONGEST_LIST = 12


def _odds(halves: int, defense: int) -> str:
    if halves < defense:
        return "under 1-2"
    ratio = halves // (HALVES * defense) if defense else 5
    return "1-2" if ratio == 0 else "automatic" if ratio >= 5 else f"{ratio}-1"


def _last_decision(frame: Frame) -> str:
    """One kernel may serve for several decisions, so try those that the position calls for."""
    game, decisions = frame.game, frame.minds[frame.fault_side].decisions
    if frame.fault == Fault.NO_SUCH_ENTRY:
        names = ["choose_entry"]
    elif game.step == Step.SET_UP:
        names = ["muster", "deploy", "choose_entry"]
    elif game.fight.hex != NOWHERE:
        names = ["overrun_fire"]
    else:
        names = ["fire" if game.step == Step.FIRE else "move", "plan", "casualty"]
    return next((name for name in names if getattr(decisions, name) == frame.asked), names[0])


class Narrator:
    """Reads the log one step at a time. Movers, hexes and shooters precede their entry."""

    def __init__(self, case: Case) -> None:
        self.case, self.names = case, []
        numbers: Counter[str] = Counter()
        for piece in case.pieces:
            code = case.units[piece.kind].code
            numbers[code] += 1
            self.names.append(piece.name or f"{code}{numbers[code]}")
        self._pending: list[str] = []
        self._path: list[str] = []
        self._indent = ""

    def unit(self, index: int) -> str:
        return self.names[index] if 0 <= index < len(self.names) else f"unit {index}"

    def hex(self, at: int) -> str:
        grid = self.case.board.grid
        return grid.label(at) if 0 <= at < len(grid.cells) else "off the map"

    def _take(self) -> str:
        names, self._pending = self._pending, []
        return " + ".join(names)

    def _move(self, entry: Entry) -> str:
        path, self._path = self._path, []
        route = [self.hex(entry.subject), *path, *["off the map"] * entry.amount]
        return f"{self._take()}: {' > '.join(route)}"

    def _attack(self, entry: Entry) -> str:
        target = f"{self.unit(entry.unit)} in {self.hex(entry.subject)}"
        opening = {
            Note.SPILLOVER: f"  spillover on {target}",
            Note.CARGO: f"  the same die on {target}",
        }.get(Note(entry.note)) or f"{self._take()} at {target}"
        odds = f"{entry.amount / HALVES:g}:{entry.against} is {_odds(entry.amount, entry.against)}"
        return f"{opening}: {odds}, rolls {entry.die}, {_RESULTS[entry.result]}"

    def _gather(self, entry: Entry) -> bool:
        """Hold an entry that is part of a later line."""
        if entry.note == Note.MOVER:
            self._pending.append(self.unit(entry.unit))
        elif entry.note == Note.SHOOTER:
            missile = " missile" * (entry.amount == Weapon.MISSILE)
            self._pending.append(f"{self.unit(entry.unit)}{missile} ({self.hex(entry.subject)})")
        elif entry.note == Note.HEX:
            self._path.append(self.hex(entry.subject))
        return entry.note in (Note.MOVER, Note.SHOOTER, Note.HEX)

    def _line(self, entry: Entry) -> str:
        unit, subject = self.unit(entry.unit), entry.subject
        match entry.note:
            case Note.SET_UP:
                return f"{self._take()} set up in {self.hex(subject)}"
            case Note.ENTRY_CHOSEN:
                name, side = list(self.case.scenario.sides.items())[subject]
                return f"{name} will enter by: {(side.enter or [])[entry.amount]}"
            case Note.MOVED:
                return self._move(entry)
            case Note.REGROUPED:
                return f"{self._take()} form a group"
            case Note.HAZARD:
                fate = "stuck" if entry.amount & StepRule.STICKS else "fails"
                outcome = fate if entry.result else "safe"
                return f"{unit} rolls {entry.die} for the terrain in {self.hex(subject)}: {outcome}"
            case Note.RECOVERY:
                rolled = f" rolls {entry.die} and" if entry.die else ""
                return f"{unit}{rolled} {'recovers' if entry.result else 'stays disabled'}"
            case Note.ATTACK | Note.SPILLOVER | Note.CARGO:
                return self._attack(entry)
            case Note.DAMAGE:
                return f"{self._take()} at {unit}: {entry.amount} SP, {subject} left"
            case Note.DISABLED | Note.DESTROYED:
                return f"  {unit} is {Note(entry.note).name.lower()}"
            case Note.PICKED_UP:
                return f"{unit}'s group picks up {self.unit(subject)}"
            case Note.DROPPED:
                return f"{unit}'s group drops {self.unit(subject)}"
            case Note.RELOADED:
                return f"{unit} reloads from {self.unit(subject)}, {entry.amount} left"
        raise ValueError(f"no words for {Note(entry.note).name}")

    def _lines(self, entries: list[Entry]) -> Iterator[str]:
        for entry in entries:
            if entry.note == Note.OVERRUN:
                self._indent = "  " * entry.amount
                if entry.amount:
                    yield f"  overrun in {self.hex(entry.subject)}"
            elif not self._gather(entry):
                yield f"  {self._indent}{self._line(entry)}"

    def step(self, frame: Frame) -> list[str]:
        """The step just played, under a heading; nothing if nothing happened in it."""
        if frame.log.count > MAX_LOG:
            raise OverflowError(f"one step made more than {MAX_LOG:,} log entries")
        start, *entries = (frame.log.entries[k] for k in range(frame.log.count))
        step, side = Step(start.subject).name.lower().replace("_", " "), start.unit
        heading = f"Turn {start.amount}, {self.case.sides[side].name}: {step}"
        lines = list(self._lines(entries))
        return ["Set-up" if start.subject == Step.SET_UP else heading, *lines] if lines else []

    def refused_order(self, frame: Frame) -> str:
        """The decision that the engine has just refused."""
        mind = frame.minds[frame.fault_side]
        decision = _last_decision(frame)
        if frame.fault in (Fault.MUST_ENTER, Fault.MUST_FIRE, Fault.WROTE_TO_GAME):
            return f"in `{decision}`"
        if PROTOTYPES[decision] is call_choice:
            about = "" if decision == "choose_entry" else f" for {self.unit(frame.subject)}"
            answer = self.hex(frame.choice) if decision == "deploy" else frame.choice
            return f"`{decision}` answered {answer}{about}"
        order = mind.order
        verb = Verb(order.verb).name if 0 <= order.verb < len(Verb) else f"verb {order.verb}"
        words = [verb, *(self.unit(order.units[k]) for k in range(min(order.count, _LONGEST_LIST)))]
        words += [f"> {self.hex(order.path[k])}" for k in range(min(order.steps, MAX_PATH))]
        words += [f"at {self.unit(order.target)}"] * (order.target != NOBODY)
        return f"`{decision}` ordered {' '.join(words)}"
