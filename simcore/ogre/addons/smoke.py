"""Smoke that engineers lay, and smoke rounds, which are bought singly and carried by any unit.

`rules/sight.py` says what smoke hides from lasers.
"""

from simcore.constants.codes import Status
from simcore.constants.limits import NOBODY
from simcore.jit import kernel
from simcore.ogre.addons.rule import Rule, new_note
from simcore.ogre.rules.decisions import ask_choice, refuse, require
from simcore.ogre.rules.groups import in_play
from simcore.ogre.rules.hooks import reveal_unit
from simcore.ogre.rules.journal import count_event, note
from simcore.ogre.rules.shots import range_fault
from simcore.ogre.rules.water import is_submerged
from simcore.ogre.rules.weapons import can_fire, can_shoot
from simcore.ogre.state import note_keys
from simcore.ogre.state.codes import Category, Step, Verb, Weapon, Works
from simcore.ogre.state.events import Event
from simcore.ogre.state.faults import Fault
from simcore.ogre.state.game import Game, Unit
from simcore.ogre.state.hooks import AddOn, Hook
from simcore.ogre.state.setup import Setup
from simcore.ogre.state.sim_state import Order, SimState

_TURNS = 2

_SMOKE = new_note("smoke", note_keys.HERE, "{unit} lays smoke in {hex}")
_SMOKE_CLEARED = new_note("smoke_cleared", note_keys.HEX, "the smoke in {hex} clears")


@kernel
def smoke_fault(setup: Setup, game: Game, unit: Unit) -> int:
    """The fault of an order to engineers to lay smoke."""
    if game.step != Step.FIRE:
        return Fault.WRONG_STEP
    if unit.category != Category.INFANTRY or setup.kinds[unit.kind].engineers == 0:
        return Fault.CANNOT_WORK
    is_under = unit.carrier != NOBODY and is_submerged(setup, game, game.units[unit.carrier])
    return Fault.NONE if can_fire(setup, game, unit) and not is_under else Fault.CANNOT_FIRE


@kernel
def fill_with_smoke(setup: Setup, game: Game, at: int) -> None:
    """Put smoke in a hex, for two turns."""
    game.smoke_hexes += game.ground.smoke[at] == 0
    game.ground.smoke[at] = game.player_turn + _TURNS * setup.side_count


@kernel
def lay_smoke(setup: Setup, sim: SimState, order: Order, subject: int) -> None:
    """Lay smoke in a squad's own hex, in place of its attack."""
    game, unit = sim.game, sim.game.units[order.units[0]]
    refuse(sim, game.side, smoke_fault(setup, game, unit))
    unit.fired = True
    fill_with_smoke(setup, game, unit.hex)
    count_event(game, game.side, Event.SMOKE_LAID)
    note(sim, _SMOKE, order.units[0], unit.hex, 0)


@kernel
def clear_smoke(setup: Setup, sim: SimState, order: Order, side: int) -> None:
    """Clear smoke at the start of its side's second fire step after it was laid."""
    game, smoke = sim.game, sim.game.ground.smoke
    if game.smoke_hexes == 0:
        return
    for at in range(setup.board.hexes):
        if 0 < smoke[at] <= game.player_turn:
            smoke[at] = 0
            game.smoke_hexes -= 1
            note(sim, _SMOKE_CLEARED, NOBODY, at, 0)


SMOKE = Rule(
    AddOn.SMOKE,
    is_needed=lambda case: case.rules.smoke and case.has("engineers"),
    at={Hook.FIRE_START: clear_smoke},
    verbs={Verb.LAY_SMOKE: lay_smoke},
    events=[Event.SMOKE_LAID],
)


_SMOKE_ISSUED = new_note(
    "smoke_issued",
    note_keys.UNIT | {"rounds": "amount"},
    "{unit} takes a smoke round, and has {rounds}",
)
_SMOKE_ROUND = new_note(
    "smoke_round",
    note_keys.HERE | {"left": "amount"},
    "{unit} puts a smoke round in {hex}, {left} left",
)


@kernel
def can_take_round(setup: Setup, game: Game, side: int, index: int) -> bool:
    """Whether any number names one of a side's units that has room for a smoke round."""
    if not game.sides[side].first_unit <= index < game.sides[side].end_unit:
        return False
    unit = game.units[index]
    return in_play(unit) and unit.smoke < setup.kinds[unit.kind].smoke


@kernel
def _least_stocked(setup: Setup, game: Game, side: int) -> int:
    best = NOBODY
    for index in range(game.sides[side].first_unit, game.sides[side].end_unit):
        if can_take_round(setup, game, side, index):
            if best == NOBODY or game.units[index].smoke < game.units[best].smoke:
                best = index
    return best


@kernel
def issue_rounds(setup: Setup, sim: SimState, order: Order, side: int) -> None:
    """Hand out a side's smoke rounds. Who has them is no secret.

    If its policy has no `choose` for this, they are dealt out evenly.
    """
    game, mind = sim.game, sim.minds[side]
    address = mind.order_hooks[AddOn.SMOKE_ROUNDS].choose
    for index in range(game.sides[side].first_unit, game.sides[side].end_unit):
        store = game.units[index]
        if setup.kinds[store.kind].works != Works.SMOKE_ROUND or store.status != Status.WAITING:
            continue
        store.status = Status.USED_UP
        taker = _least_stocked(setup, game, side)
        if taker != NOBODY:  # the option that its side took may have no room
            taker = taker if address == 0 else ask_choice(setup, sim, mind, address, index)
            able = can_take_round(setup, game, side, taker)
            require(sim, side, able, Fault.BAD_ANSWER)
            game.units[taker].smoke += 1
            note(sim, _SMOKE_ISSUED, taker, NOBODY, game.units[taker].smoke)


@kernel
def round_fault(setup: Setup, game: Game, unit: Unit, at: int) -> int:
    """The fault of putting a smoke round in a hex.

    Any unit lays it in its own hex. A howitzer fires it anywhere in range, as its attack.
    """
    if game.step != Step.FIRE:
        return Fault.WRONG_STEP
    if unit.smoke == 0 or not 0 <= at < setup.board.hexes or not can_shoot(setup, game, unit):
        return Fault.NO_SMOKE
    if at == unit.hex:
        return Fault.NONE
    if not setup.kinds[unit.kind].lobs_smoke or unit.fired:
        return Fault.NO_SMOKE
    return range_fault(setup, game, unit, Weapon.GUN, at)


@kernel
def fire_smoke(setup: Setup, sim: SimState, order: Order, subject: int) -> None:
    """Put a smoke round in a hex."""
    game = sim.game
    unit = sim.game.units[order.units[0]]
    at = order.path[0]
    require(sim, game.side, order.steps == 1, Fault.BAD_COUNT)
    refuse(sim, game.side, round_fault(setup, game, unit, at))
    reveal_unit(setup, sim, order.units[0])
    unit.smoke -= 1
    if at != unit.hex:
        unit.fired = True
        unit.armament.spent[Weapon.GUN] = unit.armament.parts[Weapon.GUN]
    fill_with_smoke(setup, game, at)
    count_event(game, game.side, Event.SMOKE_ROUNDS)
    note(sim, _SMOKE_ROUND, order.units[0], at, unit.smoke)


SMOKE_ROUNDS = Rule(
    AddOn.SMOKE_ROUNDS,
    is_needed=lambda case: case.has_works("smoke-round"),
    at={Hook.SIDE_SET_UP: issue_rounds, Hook.FIRE_START: clear_smoke},
    verbs={Verb.FIRE_SMOKE: fire_smoke},
    events=[Event.SMOKE_ROUNDS],
)
