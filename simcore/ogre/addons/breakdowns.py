"""An Ogre that cannot move or cannot fire: for some turns, or until engineers repair it."""

from simcore.constants.codes import Status
from simcore.constants.limits import NOBODY, NOWHERE
from simcore.jit import kernel
from simcore.ogre.addons.declaring import Rule, new_note
from simcore.ogre.log import keys
from simcore.ogre.rules.journal import count, note, note_part, roll_dice
from simcore.ogre.state.codes import Breakdown, Category, Task
from simcore.ogre.state.events import Event
from simcore.ogre.state.faults import Fault
from simcore.ogre.state.frame import Order, SimState
from simcore.ogre.state.game import Game, Unit
from simcore.ogre.state.joins import AddOn, Point
from simcore.ogre.state.setup import Setup

_BREAKDOWN = new_note(
    "breakdown",
    keys.HERE | keys.DICE | {"cannot": "part:system", "turns": "amount:die"},
    {
        "": "  {unit} cannot {cannot} until it is repaired",
        "turns": "  {unit} rolls {turns}, and cannot {cannot} for that many turns",
    },
)
_RESTORED = new_note("restored", keys.HERE | {"can": "part:system"}, "{unit} can {can} again")


@kernel
def _hold_up(unit: Unit, breakdown: int, turns: int) -> None:
    """Of two timed results the longer stands. Writes to the unit."""
    unit.breakdowns |= breakdown
    if breakdown == Breakdown.HALTED:
        unit.halted_for = max(unit.halted_for, turns)
    elif breakdown == Breakdown.STUNNED:
        unit.stunned_for = max(unit.stunned_for, turns)


@kernel
def break_down(frame: SimState, ogre: int, breakdown: int) -> None:
    """A passing one lasts for a die of the Ogre's own turns, besides any that is under way."""
    game, unit = frame.game, frame.game.units[ogre]
    turns = roll_dice(frame, breakdown & Breakdown.PASSING != 0)
    _hold_up(unit, breakdown, turns + (game.side == unit.side))
    game.last_action = game.turn
    count(game, unit.side, Event.BREAKDOWNS)
    note(frame, _BREAKDOWN, ogre, unit.hex, turns)
    note_part(frame, breakdown)


@kernel
def _pass_a_turn(frame: SimState, ogre: int) -> None:
    unit = frame.game.units[ogre]
    before = unit.breakdowns
    unit.halted_for, unit.stunned_for = max(0, unit.halted_for - 1), max(0, unit.stunned_for - 1)
    unit.breakdowns &= ~(Breakdown.HALTED * (unit.halted_for == 0))
    unit.breakdowns &= ~(Breakdown.STUNNED * (unit.stunned_for == 0))
    for system in (Breakdown.NO_MOVE, Breakdown.NO_FIRE):
        if before & system and not unit.breakdowns & system:
            frame.game.last_action = frame.game.turn
            note(frame, _RESTORED, ogre, unit.hex, 0)
            note_part(frame, system)


@kernel
def count_down(setup: Setup, frame: SimState, order: Order, side: int) -> None:
    """At the end of a side's turn."""
    for index in range(setup.sides[side].first_unit, setup.sides[side].end_unit):
        unit = frame.game.units[index]
        unit.under_fire = False
        if unit.breakdowns & Breakdown.PASSING and unit.status == Status.ON_MAP:
            _pass_a_turn(frame, index)


@kernel
def note_blast(setup: Setup, frame: SimState, order: Order, at: int) -> None:
    other = frame.game.first_here[at]
    while other != NOBODY:
        frame.game.units[other].under_fire = True
        other = frame.game.units[other].next_here


@kernel
def note_fire(setup: Setup, frame: SimState, order: Order, subject: int) -> None:
    """Any attack on a hex, or a fight in it, counts as fire on all who are there."""
    fight = frame.game.fight
    note_blast(setup, frame, order, frame.target_hex if fight.hex == NOWHERE else fight.hex)


@kernel
def note_crush(setup: Setup, frame: SimState, order: Order, group: int) -> None:
    note_blast(setup, frame, order, frame.game.units[group].hex)


@kernel
def _to_mend(task: int) -> int:
    return Breakdown.DRIVE if task == Task.REPAIR_DRIVE else Breakdown.GUNS


@kernel
def repair_fault(game: Game, order: Order) -> int:
    """For engineers in the hex of the order's target. An Ogre stands still for work on its guns."""
    ogre = game.units[order.target]
    is_own = ogre.category == Category.OGRE and ogre.side == game.side
    if not is_own or not ogre.breakdowns & _to_mend(order.part):
        return Fault.NOTHING_THERE
    for k in range(order.count):
        if order.units[k] == order.target:
            return Fault.CANNOT_WORK
        if game.units[order.units[k]].under_fire:
            return Fault.UNDER_FIRE
    return Fault.NOT_IDLE if ogre.moved and order.part == Task.REPAIR_GUNS else Fault.NONE


@kernel
def repair(game: Game, ogre: int, task: int) -> None:
    """The work takes this turn, so the Ogre is back for the enemy's."""
    unit = game.units[ogre]
    unit.breakdowns &= ~_to_mend(task)
    _hold_up(unit, Breakdown.HALTED if task == Task.REPAIR_DRIVE else Breakdown.STUNNED, 1)
    count(game, unit.side, Event.REPAIRS)


RULE = Rule(
    AddOn.BREAKDOWNS,
    is_needed=lambda case: (
        case.has_ogres and (case.has("is_carried_mine") or case.rules.critical_hits)
    ),
    at={
        Point.BEFORE_ATTACK: note_fire,
        Point.EXPOSE: note_blast,
        Point.ROUND_START: note_fire,
        Point.BEFORE_CRUSH: note_crush,
        Point.TURN_END: count_down,
    },
    events=[Event.BREAKDOWNS],
)
