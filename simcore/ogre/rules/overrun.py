"""Overruns: the fight to the end that follows a move into an enemy's hex."""

from simcore.constants.limits import NOBODY, NOWHERE
from simcore.jit import kernel
from simcore.ogre.rules.cargo import riders_of, spill_riders
from simcore.ogre.rules.groups import drop_pack, is_counter, is_fighter
from simcore.ogre.rules.journal import count, note
from simcore.ogre.rules.movement import roll_hazard
from simcore.ogre.rules.packs import destroy_lone_packs
from simcore.ogre.rules.paths import read_pace
from simcore.ogre.rules.rounds import fire_round, is_contested
from simcore.ogre.rules.stacks import enemy_building, is_enemy
from simcore.ogre.rules.water import can_meet, confronts
from simcore.ogre.rules.weapons import is_manned, rest_battery
from simcore.ogre.state.codes import Role, Sight
from simcore.ogre.state.events import Event
from simcore.ogre.state.faults import Fault
from simcore.ogre.state.frame import Order, SimState
from simcore.ogre.state.game import Game, Pace, Unit
from simcore.ogre.state.log import Note
from simcore.ogre.state.setup import Setup

BUILDING_ROUNDS = 2


@kernel
def _enter_fight(frame: SimState, index: int, role: int) -> None:
    """Squads fight one by one, so a pack that they carry is dropped."""
    fight, unit = frame.game.fight, frame.game.units[index]
    fight.fighters[fight.count] = index
    fight.count += 1
    unit.role, unit.pace.on_road, unit.has_rammed, unit.endured = role, False, False, 0
    drop_pack(frame, index)
    if unit.pace.hazard != 0:
        roll_hazard(frame, index)


@kernel
def _enlist(setup: Setup, frame: SimState, index: int, role: int) -> None:
    """Riders get off, and fight on foot. Those in a landing craft fire from it."""
    unit = frame.game.units[index]
    _enter_fight(frame, index, role)
    if setup.kinds[unit.kind].ferries > 0:
        cargo = unit.cargo
        while cargo != NOBODY:
            if is_fighter(frame.game.units[cargo]):
                _enter_fight(frame, cargo, role)
            cargo = frame.game.units[cargo].next_cargo
        return
    squad = riders_of(frame.game, unit)
    spill_riders(setup, frame, unit)
    while squad != NOBODY:
        _enter_fight(frame, squad, role)
        squad = frame.game.units[squad].next_squad


@kernel
def is_drawn_in(setup: Setup, game: Game, order: Order, enemy: Unit) -> bool:
    """A laser that can still fire defends itself, unless it has only its pulses."""
    sight = setup.kinds[enemy.kind].sight
    laser = sight != Sight.ANY and sight != Sight.PULSE and is_manned(setup, game, enemy)
    if enemy.carrier != NOBODY or enemy.role != Role.NONE or not (is_fighter(enemy) or laser):
        return False
    for k in range(order.count):
        if can_meet(setup, game, game.units[order.units[k]], enemy):
            return True
    return False


@kernel
def _gather(setup: Setup, frame: SimState, order: Order) -> int:
    """Those that entered together fight all enemies there. Returns the defending sides' bits."""
    game, defenders, found = frame.game, 0, 0
    for k in range(order.count):
        squad = order.units[k]
        while squad != NOBODY:
            _enlist(setup, frame, squad, Role.ATTACKING)
            squad = game.units[squad].next_squad
    other = game.first_here[game.fight.hex]
    while other != NOBODY:
        unit = game.units[other]
        if is_enemy(setup, game.side, unit.side) and is_drawn_in(setup, game, order, unit):
            frame.bystanders[found] = other
            found, defenders = found + 1, defenders | 1 << unit.side
        other = unit.next_here
    for k in range(found):
        _enlist(setup, frame, frame.bystanders[k], Role.DEFENDING)
    return defenders


@kernel
def _settle(setup: Setup, frame: SimState) -> bool:
    """The survivors destroy packs that now lie alone. Returns whether the attackers won."""
    game, won = frame.game, False
    for k in range(game.fight.count):
        unit = game.units[game.fight.fighters[k]]
        if unit.role != Role.NONE:
            destroy_lone_packs(setup, frame, unit.side, game.fight.hex)
            won |= unit.role == Role.ATTACKING
    return won and not is_contested(game)


@kernel
def overrun(setup: Setup, frame: SimState, order: Order) -> None:
    """The sides fire in turn, defender first, until one is gone or neither can do harm.

    Attackers that win then have two rounds at an enemy building in the hex. A side may ram after
    its first round against units, and after its last against the building.
    """
    game, fight = frame.game, frame.game.fight
    fight.hex, fight.building, fight.count = game.units[order.units[0]].hex, NOBODY, 0
    count(game, game.side, Event.OVERRUNS)
    note(frame, Note.OVERRUN, order.units[0], fight.hex, 0)
    defenders, engaged, fight.may_ram = _gather(setup, frame, order), True, True
    while engaged and is_contested(game):
        engaged = False
        for seat in range(1, setup.side_count):
            side = (game.side + seat) % setup.side_count
            if defenders >> side & 1:
                engaged |= fire_round(setup, frame, side)
        engaged |= fire_round(setup, frame, game.side)
        fight.may_ram = False
    if _settle(setup, frame):
        fight.building = enemy_building(setup, game, game.side, fight.hex)
        for k in range(fight.count):
            game.units[fight.fighters[k]].has_rammed = False
    for rounds_left in range(BUILDING_ROUNDS if fight.building != NOBODY else 0, 0, -1):
        fight.may_ram = rounds_left == 1
        fire_round(setup, frame, game.side)
    for k in range(fight.count):
        unit = game.units[fight.fighters[k]]
        unit.role, unit.sprayed_by = Role.NONE, 0
        rest_battery(unit)
    note(frame, Note.OVERRUN_OVER, NOBODY, fight.hex, 0)
    fight.hex, fight.building = NOWHERE, NOBODY


@kernel
def again_fault(setup: Setup, game: Game, order: Order, pace: Pace) -> int:
    """For 1 MP, counters may overrun a building in their own hex again and again.

    Any other enemy there they may overrun only as the start of their move.
    """
    at = game.units[order.units[0]].hex
    if setup.rules.ramming:
        return Fault.NOT_IN_PLAY
    for k in range(order.count):
        counter = order.units[k]
        if at == NOWHERE or not confronts(setup, game, game.units[counter], at):
            return Fault.NOTHING_TO_OVERRUN
        if not is_counter(game, counter):
            return Fault.NOT_A_COUNTER
        if game.units[counter].hex != at:
            return Fault.NOT_TOGETHER
        read_pace(game, counter, pace)
        if pace.started and enemy_building(setup, game, game.side, at) == NOBODY:
            return Fault.NOTHING_TO_OVERRUN
        if pace.stopped or pace.points < 1:
            return Fault.TOO_FAR
    return Fault.NONE
