"""What an add-on's module declares: when it is in play, where it acts, and what it logs."""

import zlib
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

from simcore.ogre.scenario.schema import Outline
from simcore.ogre.state import log
from simcore.ogre.state.codes import Verb
from simcore.ogre.state.events import EVENT_NAMES, MAX_EVENTS
from simcore.ogre.state.hooks import AddOn, Hook
from simcore.ogre.state.setup import Setup
from simcore.ogre.state.sim_state import Order, SimState
from simcore.ogre.state.triggers import Action

HookFunction = Callable[[Setup, SimState, Order, int], None]

_FIRST_OWN_NOTE = 1 << 14
_OWN_NOTES = 1 << 14


@dataclass(frozen=True, eq=False)
class Rule:
    """One optional rule. The catalog finds any at the top level of a module in this folder.

    `code` is for a rule that a player or another rule must know of; those without one act last.
    `switch` adds a key of that name to a scenario's `[rules]`, which must be true for the rule to
    be in play, as must `is_needed`. `at` has a kernel for each hook at which the rule acts, and
    `verbs` one for each order that it checks and carries out. `effects` has one for each action of
    a trigger; its subject is the number of the effect.
    """

    code: AddOn | None = None
    switch: str = ""
    is_needed: Callable[[Outline], object] = lambda case: True
    at: Mapping[Hook, HookFunction] = field(default_factory=dict)
    verbs: Mapping[Verb, HookFunction] = field(default_factory=dict)
    effects: Mapping[Action, HookFunction] = field(default_factory=dict)
    events: Sequence[int] = ()  # each gets a column for every side
    changes_ground: bool = False

    @property
    def acts(self) -> bool:
        """Whether it has a code or a kernel. Any other only declares what can happen."""
        return self.code is not None or bool(self.at or self.verbs or self.effects)


def new_event(name: str) -> int:
    """Declare an event, and return its number for `count_event`.

    Victory conditions and results know it by the name.
    """
    if name in EVENT_NAMES or len(EVENT_NAMES) == MAX_EVENTS:
        raise ValueError(f"the event {name!r} needs another name, or MAX_EVENTS is too small")
    EVENT_NAMES.append(name)
    return len(EVENT_NAMES) - 1


def new_note(name: str, fields: Mapping[str, str], wording: log.Wording) -> int:
    """Declare a type of log entry, and return its number for `note`.

    The number comes from the name, so one rule never renumbers another.
    """
    number = _FIRST_OWN_NOTE + zlib.crc32(name.encode()) % _OWN_NOTES
    log.enter(number, name, fields, wording)
    return number
