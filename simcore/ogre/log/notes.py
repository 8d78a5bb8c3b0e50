"""How each note of the log is read, and its words. Add-ons enter their own here as they load."""

from collections.abc import Mapping

from simcore.ogre.log import keys
from simcore.ogre.state.log import Note

NAMES: dict[int, str] = {}
FIELDS: dict[str, Mapping[str, str]] = {}
LINES: dict[str, str] = {}

Wording = str | Mapping[str, str]


def enter(number: int, name: str, fields: Mapping[str, str], wording: Wording) -> None:
    """Of several lines, each is under the key or the value that calls for it; "" is the plain one.

    A line that starts with two spaces is a consequence of the one before.
    """
    if number in NAMES or name in FIELDS:
        raise ValueError(f"the note {name!r} needs another name")
    NAMES[number], FIELDS[name] = name, fields
    for variant, line in ({"": wording} if isinstance(wording, str) else wording).items():
        LINES[f"{name} {variant}".strip()] = line


def _core(note: Note, fields: Mapping[str, str], wording: Wording) -> None:
    enter(note, note.name.lower(), fields, wording)


_core(
    Note.FIRST_MOVE,
    {"first": "subject:side", "die": "amount"},
    "The die shows {die}: the first move goes to {first}",
)
_core(
    Note.SET_UP,
    keys.UNITS | keys.HEX,
    {
        "": "{units} set{s} up in {hex}",
        "secret": "{units} set{s} up in {hex}, in secret",
    },
)
_core(
    Note.ENTRY_CHOSEN,
    keys.DETACHMENT | {"choice": "amount"},
    {
        "": "{force} will enter by: {zone}",
        "chooser": "{chooser} picks where {force} will enter: {zone}",
    },
)
_core(
    Note.MOVED,
    keys.UNITS | {"start": "subject:hex", "path": "list:path", "leaves": "amount:flag"},
    "{units}: {route}",
)
_core(Note.REGROUPED, keys.UNITS | keys.HEX, "{units} form{s} a group")
_core(
    Note.HAZARD,
    keys.HERE | {"die": "die"},
    {
        "": "{unit} rolls {die} for the terrain in {hex}: {fate}",
        "disabled": "{unit} rolls {die} for the terrain in {hex}: fails",
    },
)
_core(Note.HELD, keys.UNIT | {"turns": "amount"}, "{unit} holds the ground; turns held: {turns}")
_core(
    Note.RECOVERY,
    keys.UNIT | {"die": "die:die", "recovered": "result:flag"},
    {
        "": "{unit}{rolls_and} stays disabled",
        "recovered": "{unit}{rolls_and} recovers",
    },
)
_core(
    Note.ATTACK,
    keys.SHOTS | keys.TARGET | keys.STRIKE | {"stealth": "stealth"},
    "{shots} at {aim}: {outcome}",
)
_core(Note.SPILLOVER, keys.TARGET | keys.STRIKE, "  spillover on {aim}: {outcome}")
_core(Note.CARGO, keys.TARGET | keys.STRIKE, "  the same die on {aim}: {outcome}")
_core(
    Note.DAMAGE,
    keys.SHOTS | keys.DICE | {"target": "unit:unit", "points": "amount", "left": "subject"},
    {
        "": "  {target}{rolls_and} loses {points} SP, {left} left",
        "shots": "{shots} at {target}: {points} SP, {left} left",
    },
)
_core(Note.DISABLED, keys.HERE, "  {unit} is disabled")
_core(Note.DESTROYED, keys.HERE, "  {unit} is destroyed")
_core(Note.CAPTURED, keys.HERE, "{unit} is captured")
_core(
    Note.TREADS_LOST,
    keys.UNIT | keys.DICE | {"lost": "amount", "left": "subject"},
    "  {unit}{rolls_and} loses {lost} of its treads, {left} left",
)
_core(
    Note.PART_LOST,
    keys.UNIT | {"part": "part:weapon", "left": "subject", "rack_missiles": "amount"},
    "  {unit} loses 1 {weapon}, {left} left",
)
_core(Note.OVERRUN, keys.HEX, "overrun in {hex}")
_core(Note.AGAIN, keys.UNITS | keys.HEX, "{units} spend{s} 1 MP to stay in {hex}")
_core(Note.ROUND, {"firing": "subject:side"}, "{firing}'s round")
_core(Note.WITHDRAWN, keys.HERE, "{unit} leaves the fight, and stays in {hex}")
_core(Note.OVERRUN_OVER, keys.HEX, "the overrun in {hex} is over")
_core(
    Note.RAM,
    keys.UNIT | keys.DICE | {"target": "subject:unit", "hex": "amount:hex"},
    "{unit}{rolls_and} rams {target} in {hex}",
)
_core(Note.RAM_ROLL, keys.TARGET | keys.ROLL, "  {target} rolls {die}, {result}")
_core(Note.RAM_ATTACK, keys.TARGET | keys.STRIKE, "  the collision on {aim}: {outcome}")
_core(
    Note.CRUSH,
    keys.UNIT | {"target": "subject:unit", "kills": "amount:flag"},
    {
        "": "{unit} drives over {target}'s group, and kills nobody",
        "kills": "{unit} drives over {target}'s group",
    },
)
_core(Note.PICKED_UP, keys.UNIT | {"pack": "subject:unit"}, "{unit}'s group picks up {pack}")
_core(Note.DROPPED, keys.UNIT | {"pack": "subject:unit"}, "{unit}'s group drops {pack}")
_core(
    Note.RELOADED,
    keys.UNIT | {"pack": "subject:unit", "left": "amount"},
    "{unit} reloads from {pack}, {left} left",
)
_core(Note.MOUNTED, keys.UNIT | {"carrier": "subject:unit"}, "{unit} goes aboard {carrier}")
_core(
    Note.DISMOUNTED,
    keys.UNIT | {"carrier": "subject:unit", "forced": "amount:flag"},
    {
        "": "{unit} gets off {carrier}",
        "swims": "{unit} swims clear of {carrier}",
    },
)
_core(
    Note.UNFOLDING,
    keys.UNIT | {"ready": "amount:flag"},
    {
        "": "{unit} unfolds",
        "ready": "{unit} is ready to fire",
    },
)
_core(Note.WASTED, keys.SHOTS | keys.HEX, "{shots} at {hex}: nothing is there")
_core(Note.CASUALTY, keys.HERE | {"die": "amount"}, "  the group rolls {die} for its loss: {unit}")
_core(Note.SUPPRESSED, keys.TARGET | keys.STRIKE, "  on {aim}, with no cover: {outcome}")
_core(Note.LEFT_OUT, keys.OWNER | keys.UNITS, "{owner} draws its force by lot, without {units}")
_core(
    Note.PUSHED_OUT,
    keys.UNITS | keys.HEX | {"start": "amount:hex"},
    "{units} make{s} room in {start}, and move{s} to {hex}",
)
