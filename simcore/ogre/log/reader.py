"""Reads a game's log as dicts of plain values. docs/reference/log.md lists the events and keys."""

import inspect
from collections import defaultdict
from collections.abc import Callable
from typing import Any, NamedTuple, cast

import numpy as np

from simcore.constants.limits import NOBODY
from simcore.core.journal import MAX_LOG, Entry, LogEvent
from simcore.core.log.roster import Roster
from simcore.jit import Code
from simcore.ogre.rules.odds import HALVES, ODDS, odds_column
from simcore.ogre.scenario.case import OgreCase
from simcore.ogre.scenario.unit_types import UnitType
from simcore.ogre.state.codes import (
    Altitude,
    Breakdown,
    Demolition,
    MissileFate,
    Step,
    StepRule,
    Task,
    Weapon,
    Works,
)
from simcore.ogre.state.log import FIELDS, NAMES, Note
from simcore.ogre.state.sim_state import SimState

WEAPON_NAMES = (
    "gun",
    "missile",
    "main",
    "secondary",
    "antipersonnel",
    "missiles",
    "racks",
    "arms",
    "cruise_missiles",
    "treads",
    "core",
)
RESULTS = ("no effect", "D", "X")

_column = inspect.unwrap(odds_column)  # as plain Python, which needs no compile
_LAYOUT = np.dtype(cast(Any, Entry))


class _Entry(NamedTuple):
    """An `Entry`, read out of the frame in bulk."""

    note: int
    unit: int
    subject: int
    part: int
    amount: int
    against: int
    die: int
    result: int
    stealth: int


def _word(code: Code) -> str:
    return code.name.lower().replace("_", " ")


def _readers(case: OgreCase, names: list[str]) -> dict[str, Callable[[int], Any]]:
    """The ways to take a number, by the names that `FIELDS` uses."""
    grid = case.board.grid
    return {
        "": int,
        "flag": bool,
        "die": lambda die: die or None,
        "unit": lambda index: None if index == NOBODY else names[index],
        "hex": {at: grid.label(at) for at in range(len(grid.cells))}.get,
        "side": list(case.scenario.sides).__getitem__,
        "kind": list(case.units).__getitem__,
        "terrain": list(case.board.chart.terrain).__getitem__,
        "detachment": [part.name or None for part in case.detachments].__getitem__,
        "halves": lambda halves: halves / HALVES if halves % HALVES else halves // HALVES,
        "weapon": WEAPON_NAMES.__getitem__,
        "odds": ODDS.__getitem__,
        "result": RESULTS.__getitem__,
        "task": lambda task: _word(Task(task)),
        "works": lambda works: _word(Works(works)),
        "system": lambda bits: "move" if bits & Breakdown.NO_MOVE else "fire",
        "altitude": lambda altitude: _word(Altitude(altitude)),
        "fate": lambda fate: _word(MissileFate(fate)),
        "demolition": lambda part: _word(Demolition(part)),
    }


class LogReader:
    """Reads one step at a time. Movers, hexes, shooters and dice come before their note."""

    def __init__(self, case: OgreCase) -> None:
        self.case, self.roster = case, Roster(case)
        self.names = self.roster.names
        readers = _readers(case, self.names)
        self.hex: Callable[[int], str | None] = readers["hex"]
        pieces = dict(zip(self.names, case.pieces, strict=True))
        secret = {(part.side, part.name) for part in case.detachments if part.table.secret}
        self._secret = {name for name, p in pieces.items() if (p.side, p.detachment) in secret}
        self._gathered: defaultdict[str, list[Any]] = defaultdict(list)
        self._plans = {
            note: [(key, *self._plan(reading, readers)) for key, reading in FIELDS[name].items()]
            for note, name in NAMES.items()
        }

    def _type_of(self, index: int) -> UnitType:
        return self.case.units[self.roster.kinds[index]]

    def _plan(
        self, reading: str, readers: dict[str, Callable[[int], Any]]
    ) -> tuple[int, Callable[[int], Any]]:
        """`reading` is a field of the entry, then how to take it, as in "subject:hex"."""
        field, _, how = reading.partition(":")
        if field == "list":
            return 0, lambda _: self._gathered.pop(how, [])
        return _Entry._fields.index(field), readers[how]

    def unit(self, index: int) -> str:
        return self.names[index] if 0 <= index < len(self.names) else f"unit {index}"

    def _gather(self, entry: _Entry) -> None:
        if entry.note == Note.MOVER:
            self._gathered["units"].append(self.names[entry.unit])
        elif entry.note == Note.HEX:
            self._gathered["path"].append(self.hex(entry.subject))
        elif entry.note == Note.NEW_UNIT:
            kind = list(self.case.units)[entry.amount]
            self._gathered["units"].append(self.roster.enrol(entry.unit, kind))
        elif entry.note == Note.DIE:
            self._gathered["dice"].append(entry.amount)
        else:
            shot = {"unit": self.names[entry.unit], "weapon": WEAPON_NAMES[entry.part]}
            where = {"hex": self.hex(entry.subject), "shot_down": bool(entry.amount)}
            self._gathered["shots"].append(shot | where)

    def _complete(self, event: LogEvent, entry: _Entry) -> None:
        """Add the keys that no one field gives."""
        name = event["event"]
        if "defense" in event:
            event["odds"] = ODDS[_column(entry.amount, entry.against)]
        if name == "attack" and entry.part == Weapon.TREADS:
            event |= {"odds": None, "defense": None, "needs": entry.against}
        if name == "attack" or (name == "blast_attack" and entry.unit != NOBODY):
            event["part"] = WEAPON_NAMES[entry.part] if entry.part else None
        elif name == "blast_attack":
            event["part"] = _word(Demolition(entry.part))
        elif name == "hazard":
            fate = "stuck" if entry.amount & StepRule.STICKS else "disabled"
            event["fate"] = fate if entry.result else "safe"
        else:
            event |= self._from_case(event, entry)
        if event.get("result") == "D" and event.get("target"):
            event |= {"ignored": True} if self._type_of(entry.unit).ignores_d else {}

    def _from_case(self, event: LogEvent, entry: _Entry) -> LogEvent:
        """The keys that only the scenario can give."""
        case = self.case
        match event["event"]:
            case "set_up":
                return {"secret": event["units"][0] in self._secret}
            case "entry_chosen":
                part = case.detachments[entry.unit]
                return {"zone": part.enter[entry.amount], "chooser": part.table.enter_chosen_by}
            case "option_chosen":
                option = case.sides[entry.subject].options[entry.amount]
                rolled = case.scenario.sides[event["owner"]].roll_for_option
                return {"option": option, "rolled": rolled}
            case "route_chosen":
                route = case.sides[entry.subject].routes[entry.amount]
                return {"hex": self.hex(route.entry), "exit": route.words}
            case "dismounted":
                is_squad = self._type_of(entry.unit).category == "infantry"
                return {"swims": is_squad and self._type_of(entry.subject).ferries > 0}
            case "terrain":
                return {"town": case.board.chart.terrain[event["terrain"]].town}
            case "identified":
                return {"kind": case.pieces[entry.unit].kind}
        return {}

    def step(self, frame: SimState) -> list[LogEvent]:
        """All that happened in the step just played."""
        if frame.log.count > MAX_LOG:
            raise OverflowError(f"one step made more than {MAX_LOG:,} log entries")
        rows = np.frombuffer(cast(Any, frame.log.entries), _LAYOUT, frame.log.count).tolist()
        start, *entries = map(_Entry._make, rows)
        step, events = Step(start.subject), []
        side = None if step == Step.SET_UP else self.case.sides[start.unit].name
        when = {"turn": start.amount, "side": side, "step": _word(step)}
        for entry in entries:
            if entry.note not in self._plans:
                self._gather(entry)
                continue
            event: LogEvent = when | {"event": NAMES[entry.note]}
            for key, field, read in self._plans[entry.note]:
                event[key] = read(entry[field])
            self._complete(event, entry)
            events.append(event)
        return events
