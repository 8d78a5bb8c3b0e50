"""When an Ogre goes for repair or for missiles, and when a mobile howitzer digs in."""

from policies.features.objective import is_on_a_run
from policies.tactical.addons.errands import COMPELLING, make_for, nearest_foe
from policies.tactical.core.blackboard import notes_of
from policies.tactical.core.survey import list_foes
from policies.tactical.core.weights import weights_of
from simcore.constants.limits import MAX_SPAN, NOBODY, NOWHERE
from simcore.jit import kernel
from simcore.ogre.addons.digging_in import dig_in_fault
from simcore.ogre.addons.ogre_repair import is_workshop, missiles_short
from simcore.ogre.rules.ogres import speed_of
from simcore.ogre.rules.orders import order_task
from simcore.ogre.state.codes import WEAPONS, Category, Verb, Weapon
from simcore.ogre.state.faults import Fault
from simcore.ogre.state.game import Game, Unit
from simcore.ogre.state.setup import Setup
from simcore.ogre.state.sim_state import AgentState

_SAFE = 6  # hexes from any enemy at which an Ogre can expect to be left in peace
_MISSILE_RUN = 4  # the hexes that it goes for missiles alone


@kernel
def _share_lost(setup: Setup, ogre: Unit) -> float:
    """Of its treads or of its guns, whichever is more."""
    kind, lost, whole = setup.kinds[ogre.kind], 0, 0
    for part in range(Weapon.MAIN, WEAPONS):
        attack = kind.arms[part].attack * (part != Weapon.EXTERNAL and part != Weapon.ANTIPERSONNEL)
        whole += attack * kind.arms[part].count
        lost += attack * (kind.arms[part].count - ogre.armament.parts[part])
    return max(1 - ogre.stock / kind.treads, lost / max(1, whole))


@kernel
def _nearest_workshop(setup: Setup, game: Game, mind: AgentState, ogre: int, start: int) -> int:
    """A factory or a Vulcan with no enemy near, or NOWHERE."""
    best, distance, side = NOWHERE, setup.board.distance[start], game.sides[mind.side]
    for k in range(setup.board.area_count + side.end_unit - side.first_unit):
        index = side.first_unit + k - setup.board.area_count
        at = game.areas[k].hex if k < setup.board.area_count else game.units[index].hex
        is_nearer = at != NOWHERE and (best == NOWHERE or distance[at] < distance[best])
        if is_nearer and is_workshop(setup, game, ogre, at):
            best = at if nearest_foe(setup, game, mind, at) >= _SAFE else best
    return best


@kernel
def _stranded_friend(setup: Setup, game: Game, mind: AgentState, start: int) -> int:
    """The hex of the nearest of the side's Ogres that can hardly move, with no enemy near."""
    best, distance = NOWHERE, setup.board.distance[start]
    for index in range(game.sides[mind.side].first_unit, game.sides[mind.side].end_unit):
        unit = game.units[index]
        is_ogre = unit.category == Category.OGRE and index != notes_of(mind).profile.counter
        if is_ogre and unit.hex != NOWHERE and speed_of(setup, unit) <= 1:
            if best == NOWHERE or distance[unit.hex] < distance[best]:
                best = unit.hex if nearest_foe(setup, game, mind, unit.hex) >= _SAFE else best
    return best


@kernel
def steer_to_workshop(setup: Setup, game: Game, mind: AgentState, start: int) -> None:
    """An Ogre on a run does not turn back. A Vulcan goes to one that is stranded nearby."""
    notes, weights, counter = (
        notes_of(mind),
        weights_of(mind.weights).war,
        notes_of(mind).profile.counter,
    )
    ogre, at, farthest = game.units[counter], NOWHERE, MAX_SPAN
    if not notes.profile.is_ogre or ogre.hex == NOWHERE or is_on_a_run(notes.objective):
        return
    if _share_lost(setup, ogre) >= weights.retire:
        at = _nearest_workshop(setup, game, mind, counter, start)
        farthest = int(weights.repair_trip * _share_lost(setup, ogre))
    elif ogre.armament.parts[Weapon.ARM] > 0:
        at, farthest = _stranded_friend(setup, game, mind, start), 2 * _MISSILE_RUN
    elif missiles_short(setup, ogre) > 1 and nearest_foe(setup, game, mind, start) >= _SAFE:
        at, farthest = _nearest_workshop(setup, game, mind, counter, start), _MISSILE_RUN
    if at != NOWHERE and setup.board.distance[start][at] <= farthest:
        make_for(mind, at, 0, weights.ogre_march)


@kernel
def rest_at_workshop(setup: Setup, game: Game, mind: AgentState, subject: int) -> None:
    """One that has come to its workshop stands still, and so does a Vulcan that serves as one."""
    notes, counter = notes_of(mind), notes_of(mind).profile.counter
    at = game.units[counter].hex
    other = game.first_here[at] if notes.profile.is_ogre and at != NOWHERE else NOBODY
    while other != NOBODY:
        ogre = game.units[other]
        is_concerned = other == counter or game.units[counter].armament.parts[Weapon.ARM] > 0
        if is_concerned and ogre.category == Category.OGRE and ogre.side == mind.side:
            is_worn = _share_lost(setup, ogre) >= weights_of(mind.weights).war.retire / 2
            needs = is_worn or missiles_short(setup, ogre) > 1
            if needs and is_workshop(setup, game, other, at):
                notes.standing[0] += COMPELLING * (nearest_foe(setup, game, mind, at) >= _SAFE)
        other = ogre.next_here


@kernel
def order_dig_in(setup: Setup, game: Game, mind: AgentState) -> bool:
    """It gives up its move for good, so it waits for several targets that only that would reach."""
    notes = notes_of(mind)
    for index in range(game.sides[mind.side].first_unit, game.sides[mind.side].end_unit):
        unit, gained = game.units[index], 0
        if dig_in_fault(setup, game, unit) != Fault.NONE:
            continue
        list_foes(setup, game, mind)
        kind = setup.kinds[unit.kind]
        for k in range(
            notes.foe_count if nearest_foe(setup, game, mind, unit.hex) > kind.range else 0
        ):
            hexes = setup.board.distance[unit.hex][notes.foes[k].hex]
            gained += hexes <= setup.kinds[kind.turns_into].range
        if gained >= max(1.0, weights_of(mind.weights).war.dig_in):
            return order_task(mind.order, Verb.DIG_IN, index, NOBODY)
    return False
