"""An Ogre that destroys itself."""

from simcore.constants.codes import Status
from simcore.constants.limits import MAX_UNITS, NOBODY, NOWHERE
from simcore.jit import kernel
from simcore.ogre.addons.blasts import annihilate, scorch, scorch_units
from simcore.ogre.addons.declaring import Rule, new_note
from simcore.ogre.log import keys
from simcore.ogre.rules.decisions import refuse
from simcore.ogre.rules.groups import is_fighter
from simcore.ogre.rules.journal import count, note, roll_dice
from simcore.ogre.rules.losses import damage_building, destroy_with_cargo
from simcore.ogre.state.codes import Category, Step, Verb
from simcore.ogre.state.events import Event
from simcore.ogre.state.faults import Fault
from simcore.ogre.state.frame import Order, SimState
from simcore.ogre.state.game import Game
from simcore.ogre.state.joins import AddOn, Point
from simcore.ogre.state.setup import Setup

TOTAL_BLAST_HEXES = 4

_SELF_DESTRUCT = new_note("self_destruct", keys.HERE, "{unit} destroys itself in {hex}")


@kernel
def _sweep(setup: Setup, frame: SimState, center: int) -> None:
    """The total blast destroys all nearby but buildings and Ogres, and spares all beyond."""
    for index in range(setup.unit_count):
        unit = frame.game.units[index]
        if unit.hex != NOWHERE and unit.category == Category.OGRE:
            scorch(setup, frame, index, setup.board.distance[center][unit.hex] + 1)
        elif unit.hex != NOWHERE and unit.category != Category.BUILDING:
            if setup.board.distance[center][unit.hex] <= TOTAL_BLAST_HEXES:
                destroy_with_cargo(setup, frame, index)


@kernel
def self_destruct_dice(distance: int) -> int:
    """The dice of SP that a building loses."""
    return 6 if distance == 1 else 2 if distance == 2 else 0


@kernel
def grapple(setup: Setup, frame: SimState, order: Order, pair: int) -> None:
    rammer, victim = pair // MAX_UNITS, pair % MAX_UNITS
    frame.game.units[rammer].grappled, frame.game.units[victim].grappled = victim, rammer


@kernel
def let_go(setup: Setup, frame: SimState, order: Order, subject: int) -> None:
    """To move or to fire is a later act than the ram."""
    for k in range(order.count):
        frame.game.units[order.units[k]].grappled = NOBODY


@kernel
def held_fast(setup: Setup, game: Game, ogre: int) -> int:
    """The unit that would die with an Ogre, since the last act of both was a ram; or NOBODY."""
    other = game.units[ogre].grappled
    if other == NOBODY or setup.rules.total_blast or game.units[other].hex == NOWHERE:
        return NOBODY
    unit, distance = game.units[other], setup.board.distance[game.units[ogre].hex]
    is_held = unit.grappled == ogre and distance[unit.hex] <= 1 and is_fighter(unit)
    return other if is_held else NOBODY


@kernel
def self_destruct(setup: Setup, frame: SimState, order: Order, subject: int) -> None:
    """In its fire step an Ogre destroys its hex. Other units read the table one hex farther out."""
    game, ogre = frame.game, frame.game.units[order.units[0]]
    able = ogre.category == Category.OGRE and ogre.status == Status.ON_MAP
    refuse(frame, game.side, Fault.NONE if game.step == Step.FIRE else Fault.WRONG_STEP)
    refuse(frame, game.side, Fault.NONE if able else Fault.CANNOT_FIRE)
    center, distance = ogre.hex, setup.board.distance[ogre.hex]
    count(game, game.side, Event.SELF_DESTRUCTS)
    note(frame, _SELF_DESTRUCT, order.units[0], center, 0)
    victim = held_fast(setup, game, order.units[0])
    annihilate(setup, frame, center)
    if victim != NOBODY and game.units[victim].status == Status.ON_MAP:
        count(game, game.side, Event.DEATH_GRIPS)
        destroy_with_cargo(setup, frame, victim)
    if setup.rules.total_blast:
        _sweep(setup, frame, center)
    else:
        scorch_units(setup, frame, center, 1, False)
    for index in range(setup.unit_count):
        unit = game.units[index]
        standing = unit.category == Category.BUILDING and unit.hex != NOWHERE
        if standing and self_destruct_dice(distance[unit.hex]) > 0:
            points = roll_dice(frame, self_destruct_dice(distance[unit.hex]))
            damage_building(setup, frame, index, points)


RULE = Rule(
    AddOn.SELF_DESTRUCT,
    is_needed=lambda case: case.rules.self_destruct,
    at={Point.RAM: grapple, Point.AFTER_MOVE: let_go, Point.BEFORE_ATTACK: let_go},
    verbs={Verb.SELF_DESTRUCT: self_destruct},
    events=[Event.SELF_DESTRUCTS, Event.DEATH_GRIPS],
)
