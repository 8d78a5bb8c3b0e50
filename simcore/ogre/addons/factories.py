"""Resource areas: the founding and razing of factories, and a side that gives up."""

from simcore.constants.codes import Status
from simcore.constants.limits import NOBODY, NOWHERE
from simcore.jit import kernel
from simcore.ogre.addons.declaring import new_note
from simcore.ogre.addons.showing import show_unit
from simcore.ogre.log import keys
from simcore.ogre.rules.decisions import refuse
from simcore.ogre.rules.groups import in_play, is_fighter
from simcore.ogre.rules.journal import count, note
from simcore.ogre.rules.losses import remove
from simcore.ogre.rules.stacks import enemy_holds, is_enemy
from simcore.ogre.state.codes import Disabled, Project, Step, Task
from simcore.ogre.state.events import Event
from simcore.ogre.state.faults import Fault
from simcore.ogre.state.frame import Order, SimState
from simcore.ogre.state.game import Area, Game
from simcore.ogre.state.setup import Setup

_FOUNDED = new_note(
    "founded", keys.HERE | {"owner": "amount:side"}, "{unit} founds a factory in {hex}"
)
_RAZED = new_note(
    "razed", keys.HERE | {"owner": "amount:side"}, "{unit} destroys {owner}'s factory in {hex}"
)
_RESIGNED = new_note("resigned", keys.OWNER, "{owner} resigns")


@kernel
def factory_in(setup: Setup, game: Game, at: int) -> int:
    """The side that has a factory in a hex, or NOBODY."""
    area = setup.board.area[at]
    return game.areas[area].owner if area != NOWHERE and game.areas[area].hex == at else NOBODY


@kernel
def founding_fault(setup: Setup, game: Game, founder: int, at: int) -> int:
    """In or beside its hex, in a town with no factory anywhere in it, and not under an enemy."""
    unit = game.units[founder]
    if game.step != Step.MOVEMENT:
        return Fault.WRONG_STEP
    is_able = setup.kinds[unit.kind].founds and unit.hex != NOWHERE and unit.carrier == NOBODY
    is_able = is_able and unit.disabled == Disabled.NO and setup.sides[unit.side].build_count > 0
    if not is_able or unit.task != Task.NONE or not 0 <= at < setup.board.hexes:
        return Fault.CANNOT_FOUND
    area = setup.board.area[at]
    is_free = area != NOWHERE and game.areas[area].owner == NOBODY
    is_near = setup.board.distance[unit.hex][at] <= 1
    is_open = is_free and is_near and not enemy_holds(setup, game, unit.side, at)
    return Fault.NONE if is_open else Fault.CANNOT_FOUND


@kernel
def found(setup: Setup, frame: SimState, order: Order, subject: int) -> None:
    """It ends the founder's move."""
    game, founder, at = frame.game, order.units[0], order.path[0]
    fault = founding_fault(setup, game, founder, at) if order.steps == 1 else Fault.BAD_COUNT
    refuse(frame, game.side, fault)
    area, state = game.areas[setup.board.area[at]], game.sides[game.side]
    show_unit(setup, frame, founder)
    area.owner, area.hex, area.project = game.side, at, Project.IDLE
    game.units[founder].task, game.units[founder].pace.stopped = Task.FOUND, True
    state.factories, state.strength = state.factories + 1, state.strength + 1
    game.last_action = game.turn
    count(game, game.side, Event.FACTORIES_BUILT)
    note(frame, _FOUNDED, founder, at, game.side)


@kernel
def _close(game: Game, area: Area) -> None:
    state = game.sides[area.owner]
    state.factories, state.strength = state.factories - 1, state.strength - 1
    area.owner, area.hex, area.project = NOBODY, NOWHERE, Project.IDLE
    game.last_action = game.turn


@kernel
def _occupier(game: Game, side: int, at: int) -> int:
    """Any of a side's squads, vehicles or Ogres that stands in a hex, or NOBODY."""
    other = game.first_here[at]
    while other != NOBODY and not (
        game.units[other].side == side and is_fighter(game.units[other])
    ):
        other = game.units[other].next_here
    return other


@kernel
def raze(setup: Setup, frame: SimState, side: int) -> None:
    """A side that ends its turn in an enemy factory destroys it, and what it was building."""
    game = frame.game
    for number in range(setup.board.area_count):
        area = game.areas[number]
        if area.owner != NOBODY and is_enemy(setup, side, area.owner):
            occupier = _occupier(game, side, area.hex)
            if occupier != NOBODY:
                count(game, area.owner, Event.FACTORIES_LOST)
                note(frame, _RAZED, occupier, area.hex, area.owner)
                _close(game, area)


@kernel
def resign(setup: Setup, frame: SimState, order: Order, subject: int) -> None:
    """All that the side has leaves play, and scores nothing for anyone."""
    game, state = frame.game, frame.game.sides[frame.game.side]
    refuse(frame, game.side, Fault.NONE if state.strength > 0 else Fault.NOTHING_THERE)
    for index in range(state.first_unit, state.end_unit):
        if game.units[index].hex != NOWHERE:
            show_unit(setup, frame, index)
    count(game, game.side, Event.RESIGNATIONS)
    note(frame, _RESIGNED, NOBODY, game.side, 0)
    log, frame.log.on = frame.log.on, False  # what they carry goes with them
    for index in range(state.first_unit, state.end_unit):
        if game.units[index].status == Status.ABOARD:
            game.units[index].carrier = NOBODY
        if in_play(game.units[index]):
            remove(setup, frame, index, Status.USED_UP)
    frame.log.on = log
    for number in range(setup.board.area_count):
        if game.areas[number].owner == game.side:
            _close(game, game.areas[number])
