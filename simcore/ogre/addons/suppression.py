"""Fire into a hex at up to double range, for its spillover alone."""

from simcore.constants.limits import NOBODY
from simcore.jit import kernel
from simcore.ogre.addons.declaring import Rule, new_note
from simcore.ogre.log import keys
from simcore.ogre.rules.decisions import refuse
from simcore.ogre.rules.defense import bare_defense
from simcore.ogre.rules.fire import list_bystanders, spilling_halves
from simcore.ogre.rules.joins import join
from simcore.ogre.rules.journal import count, note
from simcore.ogre.rules.odds import column
from simcore.ogre.rules.shots import after_firing, discharge, may_pool, weapon_fault
from simcore.ogre.rules.strikes import strike
from simcore.ogre.rules.water import is_submerged
from simcore.ogre.rules.weapons import range_of, vantage
from simcore.ogre.state.codes import Column, Sight, Step, Verb, Weapon
from simcore.ogre.state.events import Event
from simcore.ogre.state.faults import Fault
from simcore.ogre.state.frame import Order, SimState
from simcore.ogre.state.game import Game, Unit
from simcore.ogre.state.joins import AddOn, Point
from simcore.ogre.state.log import Note
from simcore.ogre.state.setup import Setup

_SUPPRESSION = new_note(
    "suppression",
    keys.SHOTS | keys.HEX | {"strength": "amount:halves"},
    "{shots} to suppress {hex}: strength {strength}",
)


@kernel
def can_suppress(setup: Setup, game: Game, unit: Unit, weapon: int, at: int) -> int:
    """The `Fault` of one weapon that is free to fire. It needs no line of sight."""
    is_unfit = weapon == Weapon.ANTIPERSONNEL or setup.kinds[unit.kind].sight != Sight.ANY
    if is_unfit or is_submerged(setup, game, unit):
        return Fault.CANNOT_HARM
    farthest = 2 * (range_of(setup, unit, weapon) + vantage(setup, unit, at))
    return Fault.NONE if setup.board.distance[at][unit.hex] <= farthest else Fault.OUT_OF_RANGE


@kernel
def suppression_fault(setup: Setup, game: Game, order: Order) -> int:
    """The order's path holds the hex."""
    if game.step != Step.FIRE:
        return Fault.WRONG_STEP
    if order.steps != 1 or not 0 <= order.path[0] < setup.board.hexes:
        return Fault.NOTHING_THERE
    for k in range(order.count):
        unit = game.units[order.units[k]]
        fault = weapon_fault(setup, game, order, k)
        fault = fault or can_suppress(setup, game, unit, order.weapons[k], order.path[0])
        if fault != Fault.NONE:
            return fault
        if k > 0 and not may_pool(setup, game, order.units[0], order.units[k], False):
            return Fault.CANNOT_POOL
    return Fault.NONE


@kernel
def suppress(setup: Setup, frame: SimState, order: Order, subject: int) -> None:
    """Each counter there, friend or enemy, takes spillover with no cover. Ogres are spared."""
    game, at = frame.game, order.path[0]
    refuse(frame, game.side, suppression_fault(setup, game, order))
    order.target, frame.target_hex = NOBODY, at
    join(setup, frame, Point.BEFORE_ATTACK, 0)
    count(game, game.side, Event.SUPPRESSION_ATTACKS)
    victims, halves = list_bystanders(setup, frame, order), spilling_halves(setup, game, order)
    discharge(setup, frame, order)
    note(frame, _SUPPRESSION, NOBODY, at, halves)
    for k in range(victims):
        counter = frame.bystanders[k]
        has_chance = column(halves, bare_defense(setup, game, counter)) != Column.NONE
        if has_chance or (game.units[counter].cargo != NOBODY and halves > 0):
            strike(setup, frame, counter, halves, Note.SUPPRESSED)
    join(setup, frame, Point.AFTER_ATTACK, halves)
    after_firing(setup, frame, order)


RULE = Rule(
    AddOn.SUPPRESSION,
    is_needed=lambda case: case.rules.suppression,
    verbs={Verb.SUPPRESS: suppress},
    events=[Event.SUPPRESSION_ATTACKS],
)
