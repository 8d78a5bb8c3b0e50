"""Who stands in each hex."""

from simcore.constants.codes import Status
from simcore.constants.limits import NOBODY, NOWHERE
from simcore.jit import kernel
from simcore.ogre.rules.weapons import firepower, is_silenced
from simcore.ogre.state.codes import Category, Folded
from simcore.ogre.state.game import Game, Unit
from simcore.ogre.state.setup import Setup


@kernel
def _is_armed(setup: Setup, game: Game, unit: Unit) -> bool:
    """Whether a unit bars its hex to enemies.

    Of all that ride, only those in a landing craft arm their carrier.
    """
    if unit.carrier != NOBODY and setup.kinds[game.units[unit.carrier].kind].ferries == 0:
        return False
    if unit.folded != Folded.READY or is_silenced(setup.kinds[unit.kind], unit):
        return False
    if unit.category == Category.AIRCRAFT:
        return False
    return firepower(setup, unit) > 0 or unit.category == Category.MARKER


@kernel
def _mark(setup: Setup, game: Game, index: int) -> None:
    unit = game.units[index]
    if unit.category < Category.PACK:
        game.held[unit.hex] |= 1 << unit.side
    if _is_armed(setup, game, unit):
        game.armed[unit.hex] |= 1 << unit.side


@kernel
def refresh_hex(setup: Setup, game: Game, at: int) -> None:
    """Work out again who holds a hex, after a unit has left it, or has gained or lost its arms."""
    game.held[at] = game.armed[at] = 0
    other = game.first_here[at]
    while other != NOBODY:
        _mark(setup, game, other)
        other = game.units[other].next_here


@kernel
def _own_load(setup: Setup, unit: Unit) -> int:
    """The stacking room that one unit takes.

    What rides or flies takes no room, but for squads under `riders_stack`.
    """
    stands = unit.carrier == NOBODY and unit.category != Category.AIRCRAFT
    stands |= setup.rules.riders_stack and unit.category == Category.INFANTRY
    return setup.kinds[unit.kind].load if stands else 0


@kernel
def place_unit(setup: Setup, game: Game, index: int, at: int) -> None:
    """Stand one unit, which is in no hex, in a hex."""
    unit = game.units[index]
    unit.hex = at
    unit.status = Status.ON_MAP
    unit.next_here = game.first_here[at]
    game.first_here[at] = index
    game.sides[unit.side].load[at] += _own_load(setup, unit)
    _mark(setup, game, index)


@kernel
def _unlink(setup: Setup, game: Game, index: int) -> None:
    unit = game.units[index]
    game.sides[unit.side].load[unit.hex] -= _own_load(setup, unit)
    if game.first_here[unit.hex] == index:
        game.first_here[unit.hex] = unit.next_here
    else:
        before = game.units[game.first_here[unit.hex]]
        while before.next_here != index:
            before = game.units[before.next_here]
        before.next_here = unit.next_here
    unit.hex = NOWHERE
    unit.next_here = NOBODY


@kernel
def lift_unit(setup: Setup, game: Game, index: int) -> None:
    """Take one unit out of its hex, if it is in one."""
    at = game.units[index].hex
    if at != NOWHERE:
        _unlink(setup, game, index)
        refresh_hex(setup, game, at)


@kernel
def _relocate(setup: Setup, game: Game, index: int, to: int) -> None:
    if game.units[index].hex != NOWHERE:
        _unlink(setup, game, index)
    if to != NOWHERE:
        place_unit(setup, game, index, to)
    else:
        game.units[index].status = Status.HIDDEN


@kernel
def place_counter(setup: Setup, game: Game, counter: int, to: int) -> None:
    """Put a whole counter, and all that it carries, in a hex; or NOWHERE, to hide it."""
    unit = game.units[counter]
    squad = counter
    pack = unit.pack
    cargo = unit.cargo
    start = unit.hex
    while squad != NOBODY:
        _relocate(setup, game, squad, to)
        squad = game.units[squad].next_squad
    if pack != NOBODY:
        _relocate(setup, game, pack, to)
    while cargo != NOBODY:
        _relocate(setup, game, cargo, to)
        cargo = game.units[cargo].next_cargo
    if start != NOWHERE:
        refresh_hex(setup, game, start)


@kernel
def load_of(setup: Setup, game: Game, counter: int) -> int:
    """The stacking room that a counter takes, in thirds of a point.

    A vehicle or an Ogre stacks as 3, a squad as 1, and buildings and packs as 0.
    """
    unit = game.units[counter]
    load = setup.kinds[unit.kind].load * unit.squads
    cargo = unit.cargo
    while setup.rules.riders_stack and cargo != NOBODY:
        load += _own_load(setup, game.units[cargo])
        cargo = game.units[cargo].next_cargo
    return load


@kernel
def has_room(setup: Setup, game: Game, side: int, at: int, load: int) -> bool:
    """Whether a side can add this load to a hex. The limit is for each side."""
    return game.sides[side].load[at] + load <= setup.rules.stack_load


@kernel
def is_enemy(setup: Setup, side: int, other: int) -> bool:
    """Whether two sides are hostile."""
    return setup.sides[side].enemies >> other & 1 != 0


@kernel
def nth_unit_after(setup: Setup, side: int, k: int) -> int:
    """The `k`th unit in order of play, from the side after this one. It favours no side."""
    return (setup.sides[side].end_unit + k) % setup.unit_count


@kernel
def enemy_holds(setup: Setup, game: Game, side: int, at: int) -> bool:
    """Whether there is an enemy here, other than a pack."""
    return game.held[at] & setup.sides[side].enemies != 0


@kernel
def enemy_building(setup: Setup, game: Game, side: int, at: int) -> int:
    """A building in a hex that is hostile to a side, or NOBODY."""
    other = game.first_here[at]
    while other != NOBODY:
        unit = game.units[other]
        if unit.category == Category.BUILDING and is_enemy(setup, side, unit.side):
            return other
        other = unit.next_here
    return NOBODY
