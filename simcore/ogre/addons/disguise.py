"""Buildings or Ogres that the enemy can see, but cannot tell apart.

`Game` holds the truth. An enemy is shown a copy in which the disguised units of each detachment
have changed places by lot. An order that names one is taken to mean whichever really stands there.
"""

from simcore.constants.codes import Status
from simcore.constants.limits import MAX_GOALS, NOWHERE
from simcore.core.dice import below
from simcore.jit import kernel
from simcore.jit.addresses import copy
from simcore.ogre.addons.rule import Rule, new_note
from simcore.ogre.rules.detachments import detachment_of
from simcore.ogre.rules.goals import FAR
from simcore.ogre.rules.groups import is_fighter
from simcore.ogre.rules.journal import count_event, note
from simcore.ogre.rules.stacks import is_enemy, lift_unit, place_unit
from simcore.ogre.rules.water import is_open_water
from simcore.ogre.state import note_keys
from simcore.ogre.state.codes import PARTS, Category, Water
from simcore.ogre.state.events import Event
from simcore.ogre.state.game import Game, Unit
from simcore.ogre.state.hooks import AddOn, Hook
from simcore.ogre.state.setup import Setup
from simcore.ogre.state.sim_state import Order, SimState

_IDENTIFIED = new_note("identified", note_keys.HERE, "{unit} in {hex} is identified: {kind}")


@kernel
def clear_disguises(setup: Setup, sim: SimState, order: Order, subject: int) -> None:
    for index in range(setup.unit_count):
        sim.secrets.identity[index] = index


@kernel
def deal_disguises(setup: Setup, sim: SimState, order: Order, number: int) -> None:
    """Disguise a detachment that has set up, and shuffle where its units are shown."""
    game = sim.game
    identity = sim.secrets.identity
    side = setup.sides[sim.game.side]
    found = 0
    if setup.detachments[number].disguised:
        for index in range(side.first_unit, side.end_unit):
            if setup.pieces[index].detachment == number and setup.pieces[index].hex == NOWHERE:
                game.units[index].disguised = not setup.pieces[index].spare
                game.disguises |= 1 << game.side
            if game.units[index].disguised and setup.pieces[index].detachment == number:
                sim.scratch_list[found] = index
                found += 1
                other = sim.scratch_list[below(sim.dice.stream, found)]
                identity[index], identity[other] = identity[other], identity[index]
    identify_units(setup, sim, order, number)


@kernel
def _spots(setup: Setup, game: Game, watcher: int, post: int, index: int, at: int) -> bool:
    """Whether a watcher in `post` identifies a unit in `at`.

    At no distance, what is under water is seen only by marines, or from under water.
    """
    other, unit = game.units[watcher], game.units[index]
    within = detachment_of(setup, index).seen_within
    if not is_fighter(other) or not is_enemy(setup, unit.side, other.side) or post == NOWHERE:
        return False
    ours, theirs = setup.kinds[other.kind].water, setup.kinds[unit.kind].water
    is_level = ours == Water.WADES or (ours == Water.SINKS) == (theirs == Water.SINKS)
    is_clear = within > 0 or is_level or not is_open_water(setup, game, at)
    return is_clear and setup.board.distance[at][post] <= within


@kernel
def _is_seen_in(setup: Setup, game: Game, index: int, at: int) -> bool:
    for other in range(setup.unit_count):
        if _spots(setup, game, other, game.units[other].hex, index, at):
            return True
    return detachment_of(setup, index).seen_ashore and not is_open_water(setup, game, at)


@kernel
def _is_exposed(setup: Setup, game: Game, index: int) -> bool:
    """Whether a disguised unit can now be identified.

    Any shot gives a unit away; so does damage to a building, or the loss of the last tread.
    """
    unit = game.units[index]
    if unit.hex == NOWHERE:
        return unit.status != Status.WAITING
    is_hit = unit.category == Category.BUILDING and unit.stock < setup.pieces[index].stock
    is_hit |= unit.category == Category.OGRE and unit.stock == 0
    has_fired = unit.fired or unit.recharging or unit.pulses_spent > 0
    return is_hit or has_fired or _is_seen_in(setup, game, index, unit.hex)


@kernel
def _identify(sim: SimState, index: int) -> None:
    """End one unit's disguise. The rest stay in an order that is as random as before."""
    identity = sim.secrets.identity
    unit = sim.game.units[index]
    shown = index
    while identity[shown] != index:
        shown = identity[shown]
    identity[shown] = identity[index]
    identity[index] = index
    unit.disguised = False
    if unit.hex != NOWHERE:
        count_event(sim.game, unit.side, Event.IDENTIFICATIONS)
        note(sim, _IDENTIFIED, index, unit.hex, 0)


@kernel
def identify_units(setup: Setup, sim: SimState, order: Order, subject: int) -> None:
    """Identify every disguised unit that has given itself away or been seen."""
    game, disguises = sim.game, sim.game.disguises
    game.disguises = 0
    if not disguises:
        return
    for index in range(setup.unit_count):
        unit = game.units[index]
        if unit.disguised and game.turn > 0 and _is_exposed(setup, game, index):
            _identify(sim, index)
        game.disguises |= unit.disguised << unit.side


@kernel
def _is_seen_in_passing(setup: Setup, game: Game, order: Order, index: int) -> bool:
    for k in range(order.count):
        mover = order.units[k]
        for step in range(order.steps - 1):
            at = order.path[step]
            if mover == index and _is_seen_in(setup, game, index, at):
                return True
            if _spots(setup, game, mover, at, index, game.units[index].hex):
                return True
    return False


@kernel
def identify_along_path(setup: Setup, sim: SimState, order: Order, subject: int) -> None:
    """Identify units after a move. Each hex on the way counts, as well as the last."""
    if sim.game.disguises:
        for index in range(setup.unit_count):
            unit = sim.game.units[index]
            if unit.disguised and unit.hex != NOWHERE:
                if _is_seen_in_passing(setup, sim.game, order, index):
                    _identify(sim, index)
    identify_units(setup, sim, order, subject)


@kernel
def _show_common_parts(setup: Setup, game: Game, real: int, shown: Unit) -> None:
    """Show on an Ogre only what any of those like it would have left after its losses."""
    unit, side = game.units[real], setup.sides[game.units[real].side]
    for index in range(side.first_unit, side.end_unit):
        other = setup.pieces[index]
        if game.units[index].disguised and other.detachment == setup.pieces[real].detachment:
            treads = unit.stock + other.stock - setup.pieces[real].stock
            shown.stock = max(1, min(shown.stock, treads))
            arms, own = setup.kinds[other.kind].arms, setup.kinds[unit.kind].arms
            for part in range(PARTS):
                lost = own[part].count - setup.pieces[real].lost[part] - unit.armament.parts[part]
                left = max(0, arms[part].count - other.lost[part] - lost)
                shown.armament.parts[part] = min(shown.armament.parts[part], left)
            shown.armament.magazine = min(shown.armament.magazine, setup.kinds[other.kind].magazine)


@kernel
def _stand_in(setup: Setup, sim: SimState, index: int) -> None:
    """Make a unit of the copy look like the one that really stands where it is shown."""
    view = sim.observation
    real = sim.secrets.identity[index]
    piece = setup.pieces[index]
    shown, at = view.units[index], sim.game.units[real].hex
    if shown.category == Category.OGRE:
        copy(sim.game.units[real], shown)
        shown.kind = piece.kind
        shown.leader = index
        shown.pace.points = 0
        own = sim.game.units[index]
        shown.antipersonnel_slot = own.antipersonnel_slot
        shown.smoke = own.smoke
        _show_common_parts(setup, sim.game, real, shown)
    place_unit(setup, view, index, at)


@kernel
def conceal_identities(setup: Setup, sim: SimState, order: Order, viewer: int) -> None:
    """Shuffle the disguised units in the position that an enemy is shown.

    Each is shown as armed. How near each side has come to its goals is cleared, since that would
    tell where one is.
    """
    view = sim.observation
    for stage in range(3):
        for index in range(setup.unit_count):
            unit = sim.game.units[index]
            if unit.disguised and unit.hex != NOWHERE and is_enemy(setup, viewer, unit.side):
                if stage == 0:
                    lift_unit(setup, view, index)
                elif stage == 1:
                    _stand_in(setup, sim, index)
                else:
                    view.armed[unit.hex] |= 1 << unit.side
    for side in range(setup.side_count):
        for goal in range(MAX_GOALS):
            view.sides[side].nearest[goal] = FAR


RULE = Rule(
    AddOn.DISGUISE,
    is_needed=lambda case: any(part.disguise for part in case.detachments),
    at={
        Hook.NEW_GAME: clear_disguises,
        Hook.AFTER_SET_UP: deal_disguises,
        Hook.TURN_START: identify_units,
        Hook.AFTER_MOVE: identify_along_path,
        Hook.AFTER_ATTACK: identify_units,
        Hook.BEFORE_OBSERVE: identify_units,
        Hook.OBSERVE: conceal_identities,
    },
    events=[Event.IDENTIFICATIONS],
)
