"""Fire into a hex at up to double range, for its spillover alone."""

from simcore.constants.limits import NOBODY
from simcore.jit import kernel
from simcore.ogre.addons.rule import Rule, new_note
from simcore.ogre.rules.decisions import refuse
from simcore.ogre.rules.fire import list_spillover_targets, roll_attack, spillover_halves
from simcore.ogre.rules.hooks import run_hooks
from simcore.ogre.rules.journal import count_event, note
from simcore.ogre.rules.odds import bare_defense, odds_column
from simcore.ogre.rules.shots import after_firing, may_pool, spend_shots, weapon_fault
from simcore.ogre.rules.water import is_submerged
from simcore.ogre.rules.weapons import high_ground_bonus, range_of
from simcore.ogre.state import note_keys
from simcore.ogre.state.codes import Column, Sight, Step, Verb, Weapon
from simcore.ogre.state.events import Event
from simcore.ogre.state.faults import Fault
from simcore.ogre.state.game import Game, Unit
from simcore.ogre.state.hooks import AddOn, Hook
from simcore.ogre.state.log import Note
from simcore.ogre.state.setup import Setup
from simcore.ogre.state.sim_state import Order, SimState

_SUPPRESSION = new_note(
    "suppression",
    note_keys.SHOTS | note_keys.HEX | {"strength": "amount:halves"},
    "{shots} to suppress {hex}: strength {strength}",
)


@kernel
def suppression_weapon_fault(setup: Setup, game: Game, unit: Unit, weapon: int, at: int) -> int:
    """The fault of using a weapon that is free to fire on a hex. No sight is needed."""
    is_unfit = weapon == Weapon.ANTIPERSONNEL or setup.kinds[unit.kind].sight != Sight.ANY
    if is_unfit or is_submerged(setup, game, unit):
        return Fault.CANNOT_HARM
    farthest = 2 * (range_of(setup, unit, weapon) + high_ground_bonus(setup, unit, at))
    return Fault.NONE if setup.board.distance[at][unit.hex] <= farthest else Fault.OUT_OF_RANGE


@kernel
def suppression_fault(setup: Setup, game: Game, order: Order) -> int:
    """The fault of an order to suppress the hex in its path."""
    if game.step != Step.FIRE:
        return Fault.WRONG_STEP
    if order.steps != 1 or not 0 <= order.path[0] < setup.board.hexes:
        return Fault.NOTHING_THERE
    for k in range(order.count):
        unit = game.units[order.units[k]]
        fault = weapon_fault(setup, game, order, k)
        fault = fault or suppression_weapon_fault(
            setup, game, unit, order.weapons[k], order.path[0]
        )
        if fault != Fault.NONE:
            return fault
        if k > 0 and not may_pool(setup, game, order.units[0], order.units[k], False):
            return Fault.CANNOT_POOL
    return Fault.NONE


@kernel
def suppress(setup: Setup, sim: SimState, order: Order, subject: int) -> None:
    """Carry out an order to suppress a hex.

    Each counter there, friend or enemy, takes spillover with no cover. Ogres are spared.
    """
    game, at = sim.game, order.path[0]
    refuse(sim, game.side, suppression_fault(setup, game, order))
    order.target = NOBODY
    sim.target_hex = at
    run_hooks(setup, sim, Hook.BEFORE_ATTACK, 0)
    count_event(game, game.side, Event.SUPPRESSION_ATTACKS)
    victims = list_spillover_targets(setup, sim, order)
    halves = spillover_halves(setup, game, order)
    spend_shots(setup, sim, order)
    note(sim, _SUPPRESSION, NOBODY, at, halves)
    for k in range(victims):
        counter = sim.scratch_list[k]
        has_chance = odds_column(halves, bare_defense(setup, game, counter)) != Column.NONE
        if has_chance or (game.units[counter].cargo != NOBODY and halves > 0):
            roll_attack(setup, sim, counter, halves, Note.SUPPRESSED)
    run_hooks(setup, sim, Hook.AFTER_ATTACK, halves)
    after_firing(setup, sim, order)


RULE = Rule(
    AddOn.SUPPRESSION,
    is_needed=lambda case: case.rules.suppression,
    verbs={Verb.SUPPRESS: suppress},
    events=[Event.SUPPRESSION_ATTACKS],
)
