"""Forms a side's squads into groups, hands out its loads, and picks its casualties."""

from simcore.constants.limits import GROUP, NOBODY
from simcore.jit import kernel
from simcore.ogre.rules.detachments import is_mustering
from simcore.ogre.rules.goals import FAR
from simcore.ogre.rules.orders import add_unit, begin_order, order_task
from simcore.ogre.rules.riding import may_join_riders, mount_fault, riders_of, room_aboard
from simcore.ogre.state.codes import Category, Verb, Water
from simcore.ogre.state.faults import Fault
from simcore.ogre.state.game import Game, Unit
from simcore.ogre.state.setup import Setup
from simcore.ogre.state.sim_state import AgentState

_MINE_KEPT = 4  # A squad with a mine ranks between an empty launcher and a loaded one.


@kernel
def _is_loose(setup: Setup, game: Game, index: int) -> bool:
    unit = game.units[index]
    waiting = is_mustering(setup, game, index) and unit.category == Category.INFANTRY
    is_alone = game.units[unit.leader].squads == 1 and unit.carrier == NOBODY
    return waiting and is_alone and setup.kinds[unit.kind].groups


@kernel
def _add_loose_squads(setup: Setup, game: Game, mind: AgentState, loaded: bool, size: int) -> None:
    """Add loose squads with missiles, or without, until the order names `size`."""
    for index in range(game.sides[mind.side].first_unit, game.sides[mind.side].end_unit):
        if mind.order.count >= size:
            return
        if game.units[index].loaded == loaded and _is_loose(setup, game, index):
            add_unit(mind.order, index)


@kernel
def _waiting_carrier(setup: Setup, game: Game, side: int, load: Unit) -> int:
    """The transport with the most room for a load, or NOBODY. Tanks are left to fight."""
    best = NOBODY
    most = setup.kinds[load.kind].bulk - 1
    for index in range(game.sides[side].first_unit, game.sides[side].end_unit):
        unit = game.units[index]
        kind = setup.kinds[unit.kind]
        fit = kind.is_truck or (kind.is_transport and load.category != Category.VEHICLE)
        if load.category == Category.INFANTRY and unit.cargo != NOBODY:
            # One hit should not take both squads and freight.
            fit = fit and riders_of(game, unit) != NOBODY
            fit = fit and may_join_riders(setup, game, load, unit)
        fit = fit and is_mustering(setup, game, index) and unit.carrier == NOBODY
        if fit and room_aboard(setup, game, unit) > most:
            best = index
            most = room_aboard(setup, game, unit)
    return best


@kernel
def order_loading(setup: Setup, game: Game, mind: AgentState, category: int, loaded: bool) -> bool:
    """Put one waiting unit of a category aboard a transport: one with a missile, or one without."""
    side = setup.sides[mind.side]
    if side.most_carried <= 1:
        return False
    for index in range(side.first_unit, side.end_unit):
        unit = game.units[index]
        free = is_mustering(setup, game, index) and unit.carrier == NOBODY and unit.squads == 1
        can_ride = unit.category == category and setup.kinds[unit.kind].bulk > 0
        if free and can_ride and unit.loaded == loaded:
            carrier = _waiting_carrier(setup, game, mind.side, unit)
            return carrier != NOBODY and order_task(mind.order, Verb.MOUNT, index, carrier)
    return False


@kernel
def _order_aboard(setup: Setup, game: Game, mind: AgentState, load: int) -> bool:
    """Put a load aboard the roomiest type with room, so that tanks carry only what is left over."""
    side = setup.sides[mind.side]
    best = NOBODY
    most = 0
    for index in range(side.first_unit, side.end_unit):
        carry = setup.kinds[game.units[index].kind].carry
        if carry > most and is_mustering(setup, game, index) and index != load:
            order_task(mind.order, Verb.MOUNT, load, index)
            if mount_fault(setup, game, mind.order) == Fault.NONE:
                best = index
                most = carry
    return best != NOBODY and order_task(mind.order, Verb.MOUNT, load, best)


@kernel
def _order_embarking(setup: Setup, game: Game, mind: AgentState, category: int) -> bool:
    """Load one unit of a category that may take the field only aboard another."""
    for index in range(game.sides[mind.side].first_unit, game.sides[mind.side].end_unit):
        unit = game.units[index]
        if setup.pieces[index].rides and unit.category == category and unit.carrier == NOBODY:
            if is_mustering(setup, game, index):
                return _order_aboard(setup, game, mind, index)
    return False


@kernel
def order_freight(setup: Setup, game: Game, mind: AgentState) -> bool:
    """Load what cannot take the field by itself: vehicles, then packs, then squads."""
    enters = setup.detachments[game.mustering].enters
    if _order_embarking(setup, game, mind, Category.VEHICLE):
        return True
    if enters and order_loading(setup, game, mind, Category.VEHICLE, False):
        return True
    if enters and order_loading(setup, game, mind, Category.PACK, False):
        return True
    return _order_embarking(setup, game, mind, Category.INFANTRY)


@kernel
def muster(setup: Setup, game: Game, mind: AgentState) -> bool:
    """Spread the missiles among full groups, where rifle squads take the losses for them.

    Carriers cannot fire, so packs go to groups with as few missiles as possible.
    """
    side = setup.sides[mind.side]
    enters = setup.detachments[game.mustering].enters
    if order_freight(setup, game, mind):
        return True
    loose = 0
    missiles = 0
    pack = NOBODY
    bearers = NOBODY
    for index in range(side.first_unit, side.end_unit):
        unit = game.units[index]
        if not is_mustering(setup, game, index):
            continue
        if _is_loose(setup, game, index):
            loose += 1
            missiles += unit.loaded
        elif unit.category == Category.PACK:
            if unit.carrier == NOBODY and enters:
                pack = index
        elif unit.leader == index and unit.squads == GROUP and unit.pack == unit.carrier == NOBODY:
            bearers = index
    if pack != NOBODY and bearers != NOBODY:
        return order_task(mind.order, Verb.PICK_UP, bearers, pack)
    if loose < 2:
        return False
    size = 2 if loose == 4 and pack == NOBODY else min(loose, GROUP)
    groups = (loose + GROUP - 1) // GROUP
    share = 0 if pack != NOBODY else (missiles + groups - 1) // groups
    share = max(share, size - (loose - missiles))
    begin_order(mind.order, Verb.REGROUP, NOBODY)
    _add_loose_squads(setup, game, mind, True, min(share, size))
    _add_loose_squads(setup, game, mind, False, size)
    return True


@kernel
def casualty(setup: Setup, game: Game, mind: AgentState, leader: int) -> int:
    """Give up a squad with no missile, and one with no mine, launcher or skill before that."""
    best = leader
    least = FAR
    squad = leader
    while squad != NOBODY:
        unit = game.units[squad]
        kind = setup.kinds[unit.kind]
        keep = kind.attack + kind.defense + kind.missile_attack * (1 + 2 * unit.loaded)
        keep += kind.missile_attack * kind.missile_repeats
        keep += kind.engineers + (kind.water == Water.WADES)
        if setup.sides[mind.side].anti_ogre_mines > 0 and mind.mine_carriers[squad]:
            keep += _MINE_KEPT
        if keep <= least:
            best = squad
            least = keep
        squad = unit.next_squad
    return best
