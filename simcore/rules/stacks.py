"""Who stands in each hex."""

from simcore.compiled import kernel
from simcore.state.codes import Category, Status
from simcore.state.game import Game
from simcore.state.limits import NOBODY, NOWHERE
from simcore.state.setup import Setup


@kernel
def _mark(setup: Setup, game: Game, index: int) -> None:
    unit = game.units[index]
    if unit.category != Category.PACK:
        game.held[unit.hex] |= 1 << unit.side
    if setup.kinds[unit.kind].attack > 0:
        game.armed[unit.hex] |= 1 << unit.side


@kernel
def put(setup: Setup, game: Game, index: int, at: int) -> None:
    """Stand one unit, which is in no hex, in a hex."""
    unit = game.units[index]
    unit.hex, unit.status = at, Status.ON_MAP
    unit.next_here = game.first_here[at]
    game.first_here[at] = index
    game.sides[unit.side].load[at] += setup.kinds[unit.kind].load
    _mark(setup, game, index)


@kernel
def lift(setup: Setup, game: Game, index: int) -> None:
    """Take one unit out of its hex, if it is in one."""
    unit = game.units[index]
    at = unit.hex
    if at == NOWHERE:
        return
    game.sides[unit.side].load[at] -= setup.kinds[unit.kind].load
    game.held[at] = game.armed[at] = 0
    if game.first_here[at] == index:
        game.first_here[at] = unit.next_here
    other = game.first_here[at]
    while other != NOBODY:
        if game.units[other].next_here == index:
            game.units[other].next_here = unit.next_here
        _mark(setup, game, other)
        other = game.units[other].next_here
    unit.hex, unit.next_here = NOWHERE, NOBODY


@kernel
def shift(setup: Setup, game: Game, counter: int, to: int) -> None:
    """Put a whole counter, and the pack that it carries, in a hex."""
    squad, pack = counter, game.units[counter].pack
    while squad != NOBODY:
        lift(setup, game, squad)
        put(setup, game, squad, to)
        squad = game.units[squad].next_squad
    if pack != NOBODY:
        lift(setup, game, pack)
        put(setup, game, pack, to)


@kernel
def load_of(setup: Setup, game: Game, counter: int) -> int:
    """In thirds: a vehicle stacks as 3, a squad as 1, and buildings and packs as 0."""
    unit = game.units[counter]
    return setup.kinds[unit.kind].load * unit.squads


@kernel
def has_room(setup: Setup, game: Game, side: int, at: int, load: int) -> bool:
    """Whether a side can add this load to a hex. The limit is for each side."""
    return game.sides[side].load[at] + load <= setup.rules.stack_load


@kernel
def is_enemy(setup: Setup, side: int, other: int) -> bool:
    return setup.sides[side].enemies >> other & 1 != 0


@kernel
def enemy_holds(setup: Setup, game: Game, side: int, at: int) -> bool:
    """Whether ending a move here starts an overrun."""
    return game.held[at] & setup.sides[side].enemies != 0


@kernel
def enemy_building(setup: Setup, game: Game, side: int, at: int) -> int:
    other = game.first_here[at]
    while other != NOBODY:
        unit = game.units[other]
        if unit.category == Category.BUILDING and is_enemy(setup, side, unit.side):
            return other
        other = unit.next_here
    return NOBODY
