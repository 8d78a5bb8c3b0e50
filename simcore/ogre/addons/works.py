"""Sets up the mines, obstacles, revetments and trenches that a side starts with."""

from simcore.constants.codes import Status
from simcore.constants.limits import NOWHERE, WHOLE_HEX
from simcore.jit import kernel
from simcore.ogre.addons.declaring import Rule, new_note
from simcore.ogre.addons.mines import change_mines
from simcore.ogre.log import keys
from simcore.ogre.rules.decisions import ask_choice, refuse
from simcore.ogre.rules.detachments import zone_of
from simcore.ogre.rules.journal import note, note_part
from simcore.ogre.state.codes import Category, Works
from simcore.ogre.state.events import Event
from simcore.ogre.state.faults import Fault
from simcore.ogre.state.frame import Order, SimState
from simcore.ogre.state.game import Game
from simcore.ogre.state.joins import AddOn, Point
from simcore.ogre.state.setup import Setup

_WORKS = new_note(
    "works",
    keys.HEX | {"owner": "unit:side", "works": "part:works", "holds": "amount"},
    {
        "": "{owner} hides a {works} in {hex}",
        "obstacle": "{owner} hides an obstacle in {hex}",
        "entrenchment": "{hex} has a trench for {holds}",
        "deep": "{hex} has a trench for all its squads",
        "revetment": "{hex} has a revetment for size {holds}",
    },
)


@kernel
def can_build(setup: Setup, game: Game, works: int, at: int) -> bool:
    """A trench needs ground where it helps. No hex has both a trench and a revetment."""
    ground = game.ground
    terrain = setup.terrains[ground.terrain[at]]
    if works == Works.ROAD_MINE:
        return ground.has_road[at]
    if works == Works.OBSTACLE:
        return terrain.water and setup.board.offshore[at] == 1 and not ground.has_road[at]
    if terrain.water or ground.terrain[at] == setup.rules.crater:
        return False
    if works == Works.ENTRENCHMENT:
        return terrain.trench_cover > 0 and ground.revetment[at] == 0
    return works == Works.MINE or ground.trench[at] + ground.revetment[at] == 0


@kernel
def build(setup: Setup, frame: SimState, works: int, at: int, holds: int) -> None:
    """For the side whose turn it is. Trenches in one hex add up."""
    game, ground = frame.game, frame.game.ground
    if works == Works.ENTRENCHMENT:
        holds = ground.trench[at] = min(ground.trench[at] + holds, WHOLE_HEX)
    elif works == Works.REVETMENT:
        ground.revetment[at] = holds
    elif works != Works.OBSTACLE:
        change_mines(frame, game.side, at, works == Works.ROAD_MINE, 1)
    note(frame, _WORKS, game.side, at, holds)
    note_part(frame, works)


@kernel
def take_stores(setup: Setup, game: Game, side: int, works: int) -> int:
    """Take a side's stores of one sort off its list of units, and return how many there were."""
    taken = 0
    for index in range(game.sides[side].first_unit, game.sides[side].end_unit):
        unit = game.units[index]
        if setup.kinds[unit.kind].works == works and unit.status == Status.WAITING:
            unit.status = Status.USED_UP
            taken += 1
    return taken


@kernel
def site_fault(setup: Setup, game: Game, piece: int, at: int) -> int:
    unit = game.units[piece]
    if not 0 <= at < setup.board.hexes or not zone_of(setup, piece).holds[at]:
        return Fault.NOT_IN_ZONE
    fits = can_build(setup, game, setup.kinds[unit.kind].works, at)
    return Fault.NONE if fits else Fault.FORBIDDEN_TERRAIN


@kernel
def site_works(setup: Setup, frame: SimState, order: Order, side: int) -> None:
    """Once its units are set up. A policy with no `choose` for this is asked to `deploy`."""
    game, mind = frame.game, frame.minds[side]
    address = mind.counsel[AddOn.FIELD_WORKS].choose or mind.decisions.deploy
    for index in range(setup.sides[side].first_unit, setup.sides[side].end_unit):
        unit, at = game.units[index], setup.pieces[index].hex
        works = setup.kinds[unit.kind].works
        is_sited = works != Works.ANTI_OGRE_MINE and works < Works.SMOKE_ROUND
        if unit.category == Category.WORKS and unit.status == Status.WAITING and is_sited:
            if at == NOWHERE:
                at = ask_choice(setup, frame, mind, address, index)
                refuse(frame, side, site_fault(setup, game, index, at))
            build(setup, frame, setup.kinds[unit.kind].works, at, setup.kinds[unit.kind].holds)
            unit.status = Status.USED_UP
            if setup.kinds[unit.kind].works == Works.OBSTACLE:
                frame.secrets.sites[index] = mind.sites[index] = at


RULE = Rule(
    AddOn.FIELD_WORKS,
    is_needed=lambda case: any(unit.works and not unit.is_store for unit in case.units),
    at={Point.SIDE_SET_UP: site_works},
    events=[Event.ATTACKS_ON_WORKS],
)
