"""Forms a side's squads into groups, hands out its packs, and picks its casualties."""

from simcore.compiled import kernel
from simcore.rules.goals import FAR
from simcore.rules.orders import add_unit, begin, order_task
from simcore.state.codes import Category, Status, Verb
from simcore.state.frame import Mind
from simcore.state.game import Game, Unit
from simcore.state.limits import GROUP, NOBODY
from simcore.state.setup import Setup


@kernel
def _is_loose(game: Game, unit: Unit) -> bool:
    waiting = unit.status == Status.WAITING and unit.category == Category.INFANTRY
    return waiting and game.units[unit.leader].squads == 1


@kernel
def _enlist(setup: Setup, game: Game, mind: Mind, loaded: bool, size: int) -> None:
    """Add loose squads with missiles, or without, until the order names `size`."""
    for index in range(setup.sides[mind.side].first_unit, setup.sides[mind.side].end_unit):
        if mind.order.count >= size:
            return
        if game.units[index].loaded == loaded and _is_loose(game, game.units[index]):
            add_unit(mind.order, index)


@kernel
def muster(setup: Setup, game: Game, mind: Mind) -> bool:
    """Spread the missiles among full groups, where rifle squads take the losses for them.

    Carriers cannot fire, so packs go to groups with as few missiles as possible.
    """
    side = setup.sides[mind.side]
    loose, missiles, pack, bearers = 0, 0, NOBODY, NOBODY
    for index in range(side.first_unit, side.end_unit):
        unit = game.units[index]
        if _is_loose(game, unit):
            loose, missiles = loose + 1, missiles + unit.loaded
        elif unit.status == Status.WAITING and unit.category == Category.PACK:
            pack = index if unit.carrier == NOBODY and side.entry_count > 0 else pack
        elif unit.leader == index and unit.squads == GROUP and unit.pack == NOBODY:
            bearers = index
    if pack != NOBODY and bearers != NOBODY:
        return order_task(mind.order, Verb.PICK_UP, bearers, pack)
    if loose < 2:
        return False
    size = 2 if loose == 4 and pack == NOBODY else min(loose, GROUP)
    groups = (loose + GROUP - 1) // GROUP
    share = 0 if pack != NOBODY else (missiles + groups - 1) // groups
    share = max(share, size - (loose - missiles))
    begin(mind.order, Verb.REGROUP, NOBODY)
    _enlist(setup, game, mind, True, min(share, size))
    _enlist(setup, game, mind, False, size)
    return True


@kernel
def casualty(setup: Setup, game: Game, mind: Mind, leader: int) -> int:
    """Give up a squad with no missile, and one with no launcher before that."""
    best, least, squad = leader, FAR, leader
    while squad != NOBODY:
        unit = game.units[squad]
        kind = setup.kinds[unit.kind]
        keep = kind.attack + kind.defense + kind.missile_attack * (1 + 2 * unit.loaded)
        if keep <= least:
            best, least = squad, keep
        squad = unit.next_squad
    return best
