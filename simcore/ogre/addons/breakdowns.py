"""Breakdowns, which keep an Ogre from moving or firing, and the critical hits that cause them.

A breakdown lasts for some turns, or until engineers repair it. The attack for a critical hit is
made like any other on an Ogre.
"""

from simcore.constants.codes import Status
from simcore.constants.limits import NOBODY, NOWHERE
from simcore.core.dice import roll
from simcore.jit import kernel
from simcore.ogre.addons.rule import Rule, new_note
from simcore.ogre.rules.journal import count_event, note, note_part, note_roll, roll_dice
from simcore.ogre.rules.losses import destroy
from simcore.ogre.rules.odds import odds_column, part_defense
from simcore.ogre.state import note_keys
from simcore.ogre.state.codes import Breakdown, Category, Task, Weapon
from simcore.ogre.state.events import Event
from simcore.ogre.state.faults import Fault
from simcore.ogre.state.game import Game, Unit
from simcore.ogre.state.hooks import AddOn, Hook
from simcore.ogre.state.setup import Setup
from simcore.ogre.state.sim_state import Order, SimState

_BREAKDOWN = new_note(
    "breakdown",
    note_keys.HERE | note_keys.DICE | {"cannot": "part:system", "turns": "amount:die"},
    {
        "": "  {unit} cannot {cannot} until it is repaired",
        "turns": "  {unit} rolls {turns}, and cannot {cannot} for that many turns",
    },
)
_RESTORED = new_note("restored", note_keys.HERE | {"can": "part:system"}, "{unit} can {can} again")


@kernel
def _add_breakdown(unit: Unit, breakdown: int, turns: int) -> None:
    """Give an Ogre a breakdown. Of two timed results the longer stands. Writes to the unit."""
    unit.breakdowns |= breakdown
    if breakdown == Breakdown.HALTED:
        unit.halted_for = max(unit.halted_for, turns)
    elif breakdown == Breakdown.STUNNED:
        unit.stunned_for = max(unit.stunned_for, turns)


@kernel
def break_down(sim: SimState, ogre: int, breakdown: int) -> None:
    """Inflict a breakdown on an Ogre.

    A passing one lasts for a die of the Ogre's own turns, besides any that is under way.
    """
    game, unit = sim.game, sim.game.units[ogre]
    turns = roll_dice(sim, 1) if breakdown & Breakdown.PASSING else 0
    _add_breakdown(unit, breakdown, turns + (game.side == unit.side))
    game.last_action = game.turn
    count_event(game, unit.side, Event.BREAKDOWNS)
    note(sim, _BREAKDOWN, ogre, unit.hex, turns)
    note_part(sim, breakdown)


@kernel
def _pass_a_turn(sim: SimState, ogre: int) -> None:
    unit = sim.game.units[ogre]
    before = unit.breakdowns
    unit.halted_for = max(0, unit.halted_for - 1)
    unit.stunned_for = max(0, unit.stunned_for - 1)
    if unit.halted_for == 0:
        unit.breakdowns &= ~Breakdown.HALTED
    if unit.stunned_for == 0:
        unit.breakdowns &= ~Breakdown.STUNNED
    for system in (Breakdown.NO_MOVE, Breakdown.NO_FIRE):
        if before & system and not unit.breakdowns & system:
            sim.game.last_action = sim.game.turn
            note(sim, _RESTORED, ogre, unit.hex, 0)
            note_part(sim, system)


@kernel
def count_down(setup: Setup, sim: SimState, order: Order, side: int) -> None:
    """Take a turn off each timed breakdown, at the end of its side's turn."""
    for index in range(setup.sides[side].first_unit, setup.sides[side].end_unit):
        unit = sim.game.units[index]
        unit.under_fire = False
        if unit.breakdowns & Breakdown.PASSING and unit.status == Status.ON_MAP:
            _pass_a_turn(sim, index)


@kernel
def mark_hex_under_fire(setup: Setup, sim: SimState, order: Order, at: int) -> None:
    """Mark all the units in a hex as under fire, which prevents repairs."""
    other = sim.game.first_here[at]
    while other != NOBODY:
        sim.game.units[other].under_fire = True
        other = sim.game.units[other].next_here


@kernel
def mark_target_under_fire(setup: Setup, sim: SimState, order: Order, subject: int) -> None:
    """Mark the hex of an attack or of an overrun as under fire."""
    fight = sim.game.fight
    mark_hex_under_fire(setup, sim, order, sim.target_hex if fight.hex == NOWHERE else fight.hex)


@kernel
def mark_crushed_under_fire(setup: Setup, sim: SimState, order: Order, group: int) -> None:
    """Mark the hex of a group that is driven over as under fire."""
    mark_hex_under_fire(setup, sim, order, sim.game.units[group].hex)


@kernel
def _to_mend(task: int) -> int:
    return Breakdown.DRIVE if task == Task.REPAIR_DRIVE else Breakdown.GUNS


@kernel
def repair_fault(game: Game, order: Order) -> int:
    """The fault of a repair by engineers who are in the hex of the order's target.

    An Ogre stands still for work on its guns.
    """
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
    """End a breakdown. The work takes this turn, so the Ogre is back for the enemy's."""
    unit = game.units[ogre]
    unit.breakdowns &= ~_to_mend(task)
    _add_breakdown(unit, Breakdown.HALTED if task == Task.REPAIR_DRIVE else Breakdown.STUNNED, 1)
    count_event(game, unit.side, Event.REPAIRS)


BREAKDOWNS = Rule(
    AddOn.BREAKDOWNS,
    is_needed=lambda case: (
        case.has_ogres and (case.has("is_carried_mine") or case.rules.critical_hits)
    ),
    at={
        Hook.BEFORE_ATTACK: mark_target_under_fire,
        Hook.EXPOSE: mark_hex_under_fire,
        Hook.ROUND_START: mark_target_under_fire,
        Hook.BEFORE_CRUSH: mark_crushed_under_fire,
        Hook.TURN_END: count_down,
    },
    events=[Event.BREAKDOWNS],
)


_CRITICAL_HIT = new_note(
    "critical_hit",
    note_keys.HERE | {"harmless": "amount:flag", "die": "die:die"},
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
    return 0 < setup.rules.outright_kill <= odds_column(halves, defense)


@kernel
def hit_core(setup: Setup, sim: SimState, order: Order, ogre: int) -> None:
    """Roll for the effect of an X on an Ogre's core.

    A 1 does nothing, 2 to 5 bring a breakdown, and a 6 destroys it. An XX needs no roll.
    """
    defense = part_defense(setup, sim.game, ogre, Weapon.CORE)
    die = 0 if is_outright_kill(setup, sim.attack_roll.halves, defense) else roll(sim.dice)
    note(sim, _CRITICAL_HIT, ogre, sim.game.units[ogre].hex, die == 1)
    note_roll(sim, 0, die, 0)
    if die == 0 or die == 6:
        destroy(setup, sim, ogre)
    elif die > 1:
        break_down(sim, ogre, _breakdown_for(die))


CRITICAL_HITS = Rule(
    AddOn.CRITICAL_HITS,
    is_needed=lambda case: case.has_ogres and case.rules.critical_hits,
    at={Hook.CORE_HIT: hit_core},
    events=[Event.CRITICAL_ATTACKS, Event.CRITICAL_HITS],
)
