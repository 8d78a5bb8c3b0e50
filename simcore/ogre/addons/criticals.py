"""What an X on an Ogre's core does. The attack itself is made like any other on an Ogre."""

from simcore.core.dice import roll
from simcore.jit import kernel
from simcore.ogre.addons.breakdowns import break_down
from simcore.ogre.addons.declaring import Rule, new_note
from simcore.ogre.log import keys
from simcore.ogre.rules.defense import part_defense
from simcore.ogre.rules.journal import note, note_roll
from simcore.ogre.rules.losses import destroy
from simcore.ogre.rules.odds import column
from simcore.ogre.state.codes import Breakdown, Weapon
from simcore.ogre.state.events import Event
from simcore.ogre.state.frame import Order, SimState
from simcore.ogre.state.joins import AddOn, Point
from simcore.ogre.state.setup import Setup

_CRITICAL_HIT = new_note(
    "critical_hit",
    keys.HERE | {"harmless": "amount:flag", "die": "die:die"},
    {
        "": "  the critical hit is an XX",
        "harmless": "  the critical hit rolls {die}, no effect",
        "die": "  the critical hit rolls {die}",
    },
)


@kernel
def _breakdown_for(die: int) -> int:
    if die <= 3:
        return Breakdown.STUNNED if die == 2 else Breakdown.HALTED
    return Breakdown.GUNS if die == 4 else Breakdown.DRIVE


@kernel
def is_outright_kill(setup: Setup, halves: int, defense: int) -> bool:
    """Whether an X at these odds is an XX."""
    return 0 < setup.rules.outright_kill <= column(halves, defense)


@kernel
def hit_core(setup: Setup, frame: SimState, order: Order, ogre: int) -> None:
    """A 1 does nothing, 2 to 5 bring a breakdown, and a 6 destroys it. An XX needs no roll."""
    defense = part_defense(setup, frame.game, ogre, Weapon.CORE)
    die = 0 if is_outright_kill(setup, frame.blow.halves, defense) else roll(frame.dice)
    note(frame, _CRITICAL_HIT, ogre, frame.game.units[ogre].hex, die == 1)
    note_roll(frame, 0, die, 0)
    if die == 0 or die == 6:
        destroy(setup, frame, ogre)
    elif die > 1:
        break_down(frame, ogre, _breakdown_for(die))


RULE = Rule(
    AddOn.CRITICAL_HITS,
    is_needed=lambda case: case.has_ogres and case.rules.critical_hits,
    at={Point.CORE_HIT: hit_core},
    events=[Event.CRITICAL_ATTACKS, Event.CRITICAL_HITS],
)
