"""What happens to a unit that is hit, and how it recovers."""

from simcore.constants.codes import Status
from simcore.constants.limits import NOBODY
from simcore.core.dice import roll
from simcore.jit import kernel
from simcore.ogre.rules.cargo import spill_cargo, unstow
from simcore.ogre.rules.decisions import ask_choice, refuse
from simcore.ogre.rules.groups import detach, takes_part
from simcore.ogre.rules.joins import join
from simcore.ogre.rules.journal import count, note, note_part, note_roll
from simcore.ogre.rules.ogres import firepower, speed_of
from simcore.ogre.rules.stacks import lift, mark_again
from simcore.ogre.state.codes import Category, Disabled, Result, Role, Tube, Weapon
from simcore.ogre.state.events import Event
from simcore.ogre.state.faults import Fault
from simcore.ogre.state.frame import SimState
from simcore.ogre.state.game import Game
from simcore.ogre.state.joins import Point
from simcore.ogre.state.log import Note
from simcore.ogre.state.setup import Setup


@kernel
def remove(setup: Setup, frame: SimState, index: int, status: int) -> None:
    """Take one unit out of play."""
    game = frame.game
    unit = game.units[index]
    detach(frame, index)
    if unit.carrier != NOBODY:
        unstow(setup, game, index)
    lift(setup, game, index)
    unit.status, unit.role, unit.pace.hazard = status, Role.NONE, 0
    if takes_part(setup, unit):
        game.sides[unit.side].strength -= 1
    if status == Status.DESTROYED and setup.kinds[unit.kind].is_post:
        count(game, unit.side, Event.POSTS_DESTROYED)
    game.last_action = game.turn


@kernel
def destroy(setup: Setup, frame: SimState, index: int) -> None:
    """Whatever it still carries is left in the hex, but a vehicle goes down with its craft."""
    unit = frame.game.units[index]
    note(frame, Note.DESTROYED, index, unit.hex, 0)
    join(setup, frame, Point.LOSS, index)
    if unit.cargo != NOBODY and setup.kinds[unit.kind].ferries > 0:
        if frame.game.units[unit.cargo].category == Category.VEHICLE:
            note(frame, Note.DESTROYED, unit.cargo, unit.hex, 0)
            remove(setup, frame, unit.cargo, Status.DESTROYED)
    spill_cargo(setup, frame, unit)
    remove(setup, frame, index, Status.DESTROYED)


@kernel
def destroy_with_cargo(setup: Setup, frame: SimState, index: int) -> None:
    while frame.game.units[index].cargo != NOBODY:
        destroy(setup, frame, frame.game.units[index].cargo)
    destroy(setup, frame, index)


@kernel
def disable(frame: SimState, index: int, cause: int) -> None:
    game = frame.game
    unit = game.units[index]
    unit.disabled, unit.recovers = cause, game.player_turn + 2
    count(game, unit.side, Event.UNITS_DISABLED)
    note(frame, Note.DISABLED, index, unit.hex, 0)


@kernel
def _has_heavy_infantry(setup: Setup, game: Game, squad: int) -> bool:
    while squad != NOBODY and not setup.kinds[game.units[squad].kind].is_heavy_infantry:
        squad = game.units[squad].next_squad
    return squad != NOBODY


@kernel
def _draw_lots(frame: SimState, leader: int) -> int:
    """The squads share the faces of a die equally. Those with no missile have the low ones."""
    game, die, victim = frame.game, roll(frame.dice), leader
    place = (die - 1) * game.units[leader].squads // 6
    for loaded in range(2):
        squad = leader
        while squad != NOBODY:
            if game.units[squad].loaded == loaded:
                victim, place = squad if place == 0 else victim, place - 1
            squad = game.units[squad].next_squad
    count(game, game.units[leader].side, Event.CASUALTY_ROLLS)
    note(frame, Note.CASUALTY, victim, game.units[leader].hex, die)
    return victim


@kernel
def _casualty(setup: Setup, frame: SimState, leader: int) -> int:
    """The squad that a group loses to a D: its owner's choice, unless a rule leaves it to a die."""
    game = frame.game
    group = game.units[leader]
    if group.squads == 1:
        return leader
    if setup.rules.random_casualties or _has_heavy_infantry(setup, game, leader):
        return _draw_lots(frame, leader)
    mind = frame.minds[group.side]
    squad = ask_choice(setup, frame, mind, mind.decisions.casualty, leader)
    if not 0 <= squad < setup.unit_count or game.units[squad].leader != leader:
        refuse(frame, group.side, Fault.NOT_IN_GROUP)
    return squad


@kernel
def suffer(setup: Setup, frame: SimState, counter: int, result: int) -> None:
    """An X destroys the whole counter.

    A D takes one squad from a group, disables a vehicle or destroys one that is already disabled,
    and does nothing to a pack.
    """
    game = frame.game
    unit = game.units[counter]
    if result == Result.DESTROYED:
        while unit.next_squad != NOBODY:
            destroy(setup, frame, unit.next_squad)
        destroy(setup, frame, counter)
    elif result == Result.DISABLED and unit.category == Category.INFANTRY:
        destroy(setup, frame, _casualty(setup, frame, counter))
    elif result == Result.DISABLED and setup.kinds[unit.kind].category == Category.VEHICLE:
        if setup.kinds[unit.kind].ignores_d:
            return
        if unit.disabled == Disabled.NO:
            disable(frame, counter, Disabled.BY_FIRE)
            game.last_action = game.turn
        else:
            destroy(setup, frame, counter)
        if unit.category == Category.AIRCRAFT:
            join(setup, frame, Point.AIRCRAFT_HIT, counter)


@kernel
def damage_building(setup: Setup, frame: SimState, building: int, points: int) -> None:
    """A building falls at 0 SP. A laser may be silenced before that."""
    game = frame.game
    unit = game.units[building]
    unit.stock = max(0, unit.stock - points)
    game.last_action = game.turn
    note(frame, Note.DAMAGE, building, unit.stock, points)
    mark_again(setup, game, unit.hex)
    if unit.stock == 0:
        destroy(setup, frame, building)


@kernel
def inspect_ogre(setup: Setup, frame: SimState, ogre: int) -> None:
    """An Ogre is destroyed once it has no treads and no weapon able to fire."""
    game, unit = frame.game, frame.game.units[ogre]
    game.last_action = game.turn
    if unit.status == Status.ON_MAP and firepower(setup, unit) == 0:
        mark_again(setup, game, unit.hex)
        if unit.stock == 0 and unit.category == Category.OGRE:
            destroy(setup, frame, ogre)


@kernel
def lose_treads(setup: Setup, frame: SimState, ogre: int, treads: int) -> None:
    """Speed falls at once, and the points already spent count against the new figure."""
    unit = frame.game.units[ogre]
    speed, treads = speed_of(setup, unit), min(treads, unit.stock)
    if treads > 0:
        unit.stock -= treads
        if speed_of(setup, unit) < speed:
            unit.pace.points = max(0, unit.pace.points - speed + speed_of(setup, unit))
            unit.pace.on_road = False
        frame.game.sides[unit.side].events[Event.TREADS_LOST] += treads
        note(frame, Note.TREADS_LOST, ogre, unit.stock, treads)
        inspect_ogre(setup, frame, ogre)


@kernel
def lose_part(setup: Setup, frame: SimState, ogre: int, part: int) -> None:
    """A rack takes one stocked missile with it. A cruise missile blocks its tube until ejected."""
    unit = frame.game.units[ogre]
    battery = unit.battery
    battery.parts[part] -= 1
    if part == Weapon.RACK:
        battery.magazine = max(0, battery.magazine - 1)
    elif part == Weapon.CRUISE:
        battery.spent[part] = Tube.BLOCKED
    count(frame.game, unit.side, Event.WEAPONS_LOST)
    note(frame, Note.PART_LOST, ogre, battery.parts[part], battery.magazine)
    note_part(frame, part)
    inspect_ogre(setup, frame, ogre)


@kernel
def recover(frame: SimState, index: int) -> None:
    """After fire, a unit is back two player-turns later; after terrain, on a roll of 3-6."""
    game = frame.game
    unit = game.units[index]
    if unit.disabled == Disabled.BY_FIRE and game.player_turn < unit.recovers:
        return
    die = roll(frame.dice) if unit.disabled == Disabled.BY_TERRAIN else 0
    recovered = die == 0 or die >= 3
    note(frame, Note.RECOVERY, index, unit.hex, 0)
    note_roll(frame, 0, die, recovered)
    if recovered:
        unit.disabled = Disabled.NO
        count(game, unit.side, Event.RECOVERIES)
