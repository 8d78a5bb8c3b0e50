"""Reads Dirtside's log and its position as plain values, secrets included."""

from typing import Any

from simcore.constants.limits import NOBODY, NOWHERE
from simcore.core.journal import MAX_LOG, Entry, LogEvent
from simcore.core.log.causes import LOSSES, CauseTracker
from simcore.core.log.changes import ChangeRecorder, Columns, Fields, PositionReader, byte_rows
from simcore.core.log.narration import Roster
from simcore.dirtside.log.narration import describe_kind
from simcore.dirtside.rules.attacks import BLAST, INNER_ZONE, MIDDLE_ZONE, OUTER_ZONE
from simcore.dirtside.scenario.case import DirtsideCase
from simcore.dirtside.state.codes import Note, Outcome, Part, Role, Sheaf
from simcore.dirtside.state.setup import INCHES
from simcore.dirtside.state.sim_state import SimState
from simcore.jit import Code


class DirtsidePositionReader(PositionReader):
    """Reads one `SimState`, as it stands at each call."""

    def __init__(self, case: DirtsideCase, sim: SimState) -> None:
        super().__init__(case)
        self._sim = sim
        self._parts = [list(describe_kind(unit)["parts"]) for unit in case.units.values()]
        self._columns = [byte_rows(sim.game.units, len(case.pieces))]

    def unit_columns(self) -> Columns:
        """The units' records. `disabled` reads the turn too, but recovery resets `activated`."""
        return self._columns

    def unit(self, index: int) -> Fields:
        game = self._sim.game
        unit = game.units[index]
        if unit.alive:
            status = "waiting" if unit.hex == NOWHERE else "on_map"
        else:
            status = "absent" if unit.absent else "destroyed"
        is_jammed = unit.jams[Part.GUN] + unit.resting[Part.GUN] > 0
        return {
            "kind": self.kinds[unit.kind],
            "status": status,
            "hex": None if unit.hex == NOWHERE else self.labels[unit.hex],
            "group": index,
            "stock": unit.stock,
            "parts": {name: unit.left[Part[name.upper()]] for name in self._parts[unit.kind]},
            "magazine": unit.magazine,
            "disabled": unit.disabled_until >= game.turn,
            "stuck": unit.stuck,
            "cannot": ["fire"] * is_jammed + ["move"] * unit.immobilized,
            "dug_in": unit.dug_in,
        }

    def hex_contents(self) -> dict[int, Fields]:
        contents: dict[int, Fields] = {}
        for number, side in enumerate(self.sides):
            state = self._sim.game.sides[number]
            for k in range(state.strike_count):
                strike, warhead = state.strikes[k], self._sim.warheads[number][k]
                real = [warhead.real[n] for n in range(warhead.count)]
                for at in (strike.markers[n] for n in range(strike.count)):
                    contents.setdefault(at, {"markers": []})["markers"].append([side, at in real])
                    if at in real:
                        real.remove(at)
        return contents


# Results are given as the board game has them, so that the replay can mark both alike.
_RESULTS = {Outcome.TIE: "D", Outcome.DAMAGE: "X"}
_PLAIN = (Note.DISABLED, Note.IMMOBILIZED, Note.FLUSHED)
# A loss goes to the last attack or strike before it. Any other manner of attack is direct fire.
_CAUSE_KINDS = {"ram": "ram", "area": "strike"}


def _word(code: Code) -> str:
    return code.name.lower().replace("_", " ")


class LogReader:
    """Reads one game's log, a go at a time.

    Each note has a method of its name, which gives the keys of its event, or None if it makes none.
    """

    def __init__(self, case: DirtsideCase) -> None:
        roster = Roster(case)
        self.case = case
        self.names = roster.names
        self.kinds = roster.kinds
        self.sides = list(case.scenario.sides)
        self.opening: dict[str, Fields] = {}
        self._causes = CauseTracker(roster)
        self._changes: ChangeRecorder | None = None
        self._when: LogEvent = {"turn": 0, "side": None, "step": "set-up"}
        self._goes = 0  # of both sides, in this turn
        self._hexes: dict[int, int] = {}  # by unit
        self._open: LogEvent = {}  # what the notes so far have said of the next event
        self._markers: list[tuple[str | None, bool]] = []
        self._flying: dict[int, list[LogEvent]] = {}  # by source

    def record_changes(self, sim: SimState) -> None:
        """Have the events of a new game carry their changes, and fill `opening`."""
        self._changes = ChangeRecorder(sim.log, DirtsidePositionReader(self.case, sim), self.names)
        self.opening = self._changes.opening

    def go(self, frame: SimState) -> list[LogEvent]:
        """The events of the go, or the set-up, that has just been played."""
        if frame.log.count > MAX_LOG:
            raise OverflowError(f"a go has over {MAX_LOG:,} entries in its log")
        events: dict[int, LogEvent] = {}  # by the number of the last entry of each
        for number in range(frame.log.count):
            entry = frame.log.entries[number]
            note = Note(entry.note)
            if (keys := self._read(note, entry)) is None:
                continue
            event = self._when | {"event": note.name.lower()} | keys
            last = next(reversed(events.values()), {})
            if event["event"] == last.get("event") == "moved" and event["units"] == last["units"]:
                last["path"] += event["path"]
                event = events.popitem()[1]
            events[number] = event
        events = _tidied(events)
        for number, event in events.items():
            if self._changes:
                self._changes.assign(number, event)
            self._follow_cause(event)
        if self._changes:
            self._changes.end_step()
        return list(events.values())

    def _follow_cause(self, event: LogEvent) -> None:
        """Take an event as the action behind what follows, or give a loss its cause."""
        if event["event"] == "attack":
            self._causes.begin(_CAUSE_KINDS.get(event["manner"], "attack"), event)
        elif event["event"] in ("missile", "strike"):
            self._causes.begin("strike", event)
        elif event["event"] in LOSSES:
            self._causes.attribute(event)

    def _read(self, note: Note, entry: Entry) -> LogEvent | None:
        if note in _PLAIN:
            return self._unit(entry)
        if Note.FIRE <= note <= Note.RAM:
            self._open_attack(note, entry)
            return None
        keys: LogEvent | None = getattr(self, f"_{note.name.lower()}")(entry)
        return keys

    def _label(self, at: int) -> str | None:
        return None if at == NOWHERE else self.case.board.grid.label(at)

    def _where(self, index: int) -> str | None:
        return self._label(self._hexes.get(index, NOWHERE))

    def _unit(self, entry: Entry) -> LogEvent:
        return {"unit": self.names[entry.unit]}

    def _aim(self, entry: Entry) -> LogEvent:
        target = None if entry.subject == NOBODY else self.names[entry.subject]
        return {"target": target, "part": _word(Part(entry.part)) if entry.part else None}

    def _shot(self, index: int, weapon: int) -> dict[str, Any]:
        return {"unit": self.names[index], "weapon": _word(Part(weapon)), "hex": self._where(index)}

    def _first_move(self, entry: Entry) -> LogEvent:
        return {"first": self.sides[entry.unit], "die": entry.amount}

    def _left_out(self, entry: Entry) -> LogEvent:
        return {"owner": self.case.pieces[entry.unit].side, "units": [self.names[entry.unit]]}

    def _set_up(self, entry: Entry) -> LogEvent:
        self._hexes[entry.unit] = entry.subject
        place = {"hex": self._where(entry.unit), "dug_in": bool(entry.amount)}
        return {"units": [self.names[entry.unit]], **place}

    def _go(self, entry: Entry) -> None:
        self._goes = self._goes + 1 if entry.amount == self._when["turn"] else 1
        step = f"go {(self._goes + 1) // 2}"
        self._when = {"turn": entry.amount, "side": self.sides[entry.unit], "step": step}

    def _activated(self, entry: Entry) -> LogEvent:
        return {"units": [self.names[entry.unit]]}

    def _passed(self, entry: Entry) -> LogEvent:
        return {}

    _held_fire = _unit

    def _step(self, entry: Entry) -> LogEvent:
        self._hexes[entry.unit] = entry.subject
        route = {"start": self._label(entry.amount), "path": [self._label(entry.subject)]}
        return {"event": "moved", "units": [self.names[entry.unit]], **route, "leaves": False}

    def _hazard(self, entry: Entry) -> LogEvent:
        fate = "stuck" if entry.part else "passes"
        return self._unit(entry) | {
            "hex": self._where(entry.unit),
            "die": entry.amount,
            "fate": fate,
        }

    def _freeing(self, entry: Entry) -> LogEvent:
        return self._unit(entry) | {"die": entry.amount, "freed": bool(entry.part)}

    def _open_attack(self, note: Note, entry: Entry) -> None:
        ends = [self._hexes.get(index, NOWHERE) for index in (entry.unit, entry.subject)]
        is_direct = note in (Note.FIRE, Note.OPPORTUNITY)
        inbound = self._flying.get(entry.subject) if note == Note.ANTI_AIR else None
        self._open = self._unit(entry) | self._aim(entry)
        self._open |= {
            "event": "attack",
            "manner": _word(note),
            "shots": [self._shot(entry.unit, entry.amount)] * (note <= Note.ANTI_AIR),
            "hex": inbound[0]["hex"] if inbound else self._label(ends[1]),
            "inches": INCHES * int(self.case.board.grid.distance[*ends]) if is_direct else None,
        }

    def _die(self, entry: Entry) -> None:
        die = {"sides": entry.part, "face": entry.amount}
        self._open.setdefault("dice", {})[_word(Role(entry.subject))] = die

    def _take_open_keys(self) -> LogEvent:
        keys, self._open = self._open, {}
        return keys

    def _outcome(self, entry: Entry) -> LogEvent:
        outcome = Outcome(entry.amount)
        words = {"outcome": _word(outcome), "result": _RESULTS.get(outcome, "no effect")}
        return self._take_open_keys() | words

    def _wasted(self, entry: Entry) -> LogEvent:
        return self._unit(entry) | self._aim(entry) | {"weapon": _word(Part(entry.amount))}

    def _destroyed(self, entry: Entry) -> LogEvent:
        self._hexes.pop(entry.unit, None)
        return self._unit(entry) | {"hex": self._label(entry.subject)}

    def _treads_lost(self, entry: Entry) -> LogEvent:
        speed = self.case.units[self.kinds[entry.unit]].speed_with(entry.subject)
        return self._unit(entry) | {"lost": entry.amount, "left": entry.subject, "speed": speed}

    def _part_lost(self, entry: Entry) -> LogEvent:
        left = {"left": entry.amount, "rack_missiles": entry.subject}
        return self._unit(entry) | {"part": _word(Part(entry.part)), **left}

    def _recovery(self, entry: Entry) -> LogEvent:
        return self._unit(entry) | {"recovered": True}

    def _jammed(self, entry: Entry) -> LogEvent:
        return self._unit(entry) | {"weapon": _word(Part(entry.part))}

    _unjammed = _jammed

    def _marker(self, entry: Entry) -> None:
        self._markers.append((self._label(entry.subject), bool(entry.amount)))

    def _warhead(self, entry: Entry) -> None:
        real, markers = [at for at, is_real in self._markers if is_real], self._markers
        strike = self._unit(entry) | self._aim(entry) | {"sheaf": _word(Sheaf(entry.amount))}
        strike |= {"owner": self.case.pieces[entry.unit].side, "hex": next(iter(real), None)}
        strike |= {"real": real, "dummies": [at for at, is_real in markers if not is_real]}
        self._flying.setdefault(entry.unit, []).append(strike)
        self._open, self._markers = dict(strike), []

    def _launched(self, entry: Entry) -> LogEvent:
        how = {"shots": [self._shot(entry.unit, entry.part)], "counter_battery": bool(entry.amount)}
        return self._take_open_keys() | how | {"event": "missile"}

    def _called(self, entry: Entry) -> LogEvent:
        observer = {"observer": self.names[entry.subject], "from": self._where(entry.subject)}
        return self._take_open_keys() | observer | {"left": entry.amount}

    def _arrived(self, entry: Entry) -> LogEvent:
        return self._flying[entry.unit].pop(0)

    def _landed(self, entry: Entry) -> LogEvent:
        strike = self._arrived(entry)
        zones = (INNER_ZONE, MIDDLE_ZONE, OUTER_ZONE) if strike["sheaf"] == "fusion" else (BLAST,)
        return strike | {"event": "strike", "radii": [zone // INCHES for zone in zones]}

    def _negated(self, entry: Entry) -> LogEvent:
        return self._arrived(entry) | {"observer": self.names[entry.subject]}

    def _turned_back(self, entry: Entry) -> LogEvent:
        return self._arrived(entry) | {"survives": bool(entry.amount)}

    def _zad(self, entry: Entry) -> LogEvent:
        lock = {"hex": self._flying[entry.subject][0]["hex"], "hit": bool(entry.amount)}
        return self._take_open_keys() | self._unit(entry) | self._aim(entry) | lock


def _tidied(events: dict[int, LogEvent]) -> dict[int, LogEvent]:
    """A go's events, with one `activated` for its platoon, and `held_fire` only before a shot."""
    kept: dict[int, LogEvent] = {}
    platoon: LogEvent = {}
    later = [*list(events.values())[1:], {}]
    for (number, event), following in zip(events.items(), later, strict=False):
        if event["event"] == "activated" and platoon:
            platoon["units"] += event["units"]
        elif event["event"] != "held_fire" or following.get("shots"):
            kept[number] = event
            if event["event"] == "activated":
                platoon = event
    return kept
