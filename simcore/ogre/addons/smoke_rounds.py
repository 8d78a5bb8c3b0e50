"""Smoke that is bought by the round, and carried by any unit."""

from simcore.constants.codes import Status
from simcore.constants.limits import NOBODY
from simcore.jit import kernel
from simcore.ogre.addons.declaring import Rule, new_note
from simcore.ogre.addons.showing import show_unit
from simcore.ogre.addons.smoke import clear_smoke, fill_with_smoke
from simcore.ogre.log import keys
from simcore.ogre.rules.decisions import ask_choice, refuse
from simcore.ogre.rules.groups import in_play
from simcore.ogre.rules.journal import count, note
from simcore.ogre.rules.shots import reach_fault
from simcore.ogre.rules.weapons import can_shoot
from simcore.ogre.state.codes import Step, Verb, Weapon, Works
from simcore.ogre.state.events import Event
from simcore.ogre.state.faults import Fault
from simcore.ogre.state.frame import Order, SimState
from simcore.ogre.state.game import Game, Unit
from simcore.ogre.state.joins import AddOn, Point
from simcore.ogre.state.setup import Setup

_SMOKE_ISSUED = new_note(
    "smoke_issued", keys.UNIT | {"rounds": "amount"}, "{unit} takes a smoke round, and has {rounds}"
)
_SMOKE_ROUND = new_note(
    "smoke_round", keys.HERE | {"left": "amount"}, "{unit} puts a smoke round in {hex}, {left} left"
)


@kernel
def can_take_round(setup: Setup, game: Game, side: int, index: int) -> bool:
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
def issue_rounds(setup: Setup, frame: SimState, order: Order, side: int) -> None:
    """With no `choose` for this, they are dealt out evenly. Who has them is no secret."""
    game, mind = frame.game, frame.minds[side]
    address = mind.counsel[AddOn.SMOKE_ROUNDS].choose
    for index in range(game.sides[side].first_unit, game.sides[side].end_unit):
        store = game.units[index]
        if setup.kinds[store.kind].works != Works.SMOKE_ROUND or store.status != Status.WAITING:
            continue
        store.status, taker = Status.USED_UP, _least_stocked(setup, game, side)
        if taker != NOBODY:  # the option that its side took may have no room
            taker = taker if address == 0 else ask_choice(setup, frame, mind, address, index)
            able = can_take_round(setup, game, side, taker)
            refuse(frame, side, Fault.NONE if able else Fault.BAD_ANSWER)
            game.units[taker].smoke += 1
            note(frame, _SMOKE_ISSUED, taker, NOBODY, game.units[taker].smoke)


@kernel
def round_fault(setup: Setup, game: Game, unit: Unit, at: int) -> int:
    """Any unit lays it in its own hex. A howitzer fires it anywhere in range, as its attack."""
    if game.step != Step.FIRE:
        return Fault.WRONG_STEP
    if unit.smoke == 0 or not 0 <= at < setup.board.hexes or not can_shoot(setup, game, unit):
        return Fault.NO_SMOKE
    if at == unit.hex:
        return Fault.NONE
    if not setup.kinds[unit.kind].lobs_smoke or unit.fired:
        return Fault.NO_SMOKE
    return reach_fault(setup, game, unit, Weapon.GUN, at)


@kernel
def fire_smoke(setup: Setup, frame: SimState, order: Order, subject: int) -> None:
    game, unit, at = frame.game, frame.game.units[order.units[0]], order.path[0]
    refuse(
        frame,
        game.side,
        round_fault(setup, game, unit, at) if order.steps == 1 else Fault.BAD_COUNT,
    )
    show_unit(setup, frame, order.units[0])
    unit.smoke -= 1
    if at != unit.hex:
        unit.fired, unit.battery.spent[Weapon.GUN] = True, unit.battery.parts[Weapon.GUN]
    fill_with_smoke(setup, game, at)
    count(game, game.side, Event.SMOKE_ROUNDS)
    note(frame, _SMOKE_ROUND, order.units[0], at, unit.smoke)


RULE = Rule(
    AddOn.SMOKE_ROUNDS,
    is_needed=lambda case: case.has_works("smoke-round"),
    at={Point.SIDE_SET_UP: issue_rounds, Point.FIRE_START: clear_smoke},
    verbs={Verb.FIRE_SMOKE: fire_smoke},
    events=[Event.SMOKE_ROUNDS],
)
