"""What an aircraft is out to do in an air phase, and what could shoot it down.

Aircraft move twice between their own fire and the enemy's, and last of all just before it. So an
enemy is a danger only if the aircraft could not get out of its reach in the phases that are left.
"""

from policies.features.hexes import nearest_of
from policies.features.objective import Posture, has_place, is_leaving, place_of, travel_map
from policies.tactical.addons.errands import destination, nearest_foe
from policies.tactical.core.blackboard import notes_of
from policies.tactical.core.prospects import shot_gain
from policies.tactical.core.sketches import Flak
from policies.tactical.core.targets import PASSENGER_WORTH, size_up
from policies.tactical.core.weights import weights_of
from policies.tactical.core.worth import own_worth
from simcore.constants.limits import MAX_SPAN, NOBODY, NOWHERE
from simcore.jit import kernel
from simcore.ogre.addons.airlift import room_taken
from simcore.ogre.rules.goals import FAR
from simcore.ogre.rules.groups import is_counter, is_fighter
from simcore.ogre.rules.hooks import uses
from simcore.ogre.rules.odds import HALVES
from simcore.ogre.rules.ogres import firepower, speed_of, working_weapons
from simcore.ogre.state.board import NO_WAY
from simcore.ogre.state.codes import WEAPONS, Category, Disabled, Step, Weapon
from simcore.ogre.state.game import Game, Unit
from simcore.ogre.state.hooks import AddOn
from simcore.ogre.state.setup import Setup, WeaponStats
from simcore.ogre.state.sim_state import AgentState

PHASES = 4  # in a full turn of two sides
BEFORE_OWN_TURN = 3  # the `escapes` of the last phase before the side's own ground units move


@kernel
def _escapes(setup: Setup, game: Game, side: int) -> int:
    """The air phases that come after this one and before an enemy's fire step."""
    if game.step == Step.MOVEMENT:
        return 2 if game.side == side else 0
    return BEFORE_OWN_TURN if (game.side + 1) % setup.side_count == side else 1


@kernel
def _add_weapon(flak: Flak, arm: WeaponStats, shots: int, slack: int) -> None:
    if shots * arm.attack > 0:
        flak.ground_halves += shots * arm.attack * HALVES
        flak.ground_radius = max(flak.ground_radius, arm.range)
    if shots * arm.attack * arm.anti_air > 0:
        flak.air_halves += shots * arm.attack * arm.anti_air
        flak.air_radius = max(flak.air_radius, arm.range + slack)


@kernel
def _list_flak(setup: Setup, game: Game, mind: AgentState, speed: int) -> None:
    notes, sortie = notes_of(mind), notes_of(mind).sortie
    sortie.flak_count = 0
    for k in range(notes.foe_count):
        squad, flak = notes.foes[k].unit, sortie.flak[sortie.flak_count]
        foe, kind = game.units[squad], setup.kinds[game.units[squad].kind]
        if foe.disabled == Disabled.BY_FIRE and foe.recovers > game.player_turn + 1:
            continue
        move = speed_of(setup, foe) * (sortie.escapes > 0) + kind.air.low * (sortie.escapes + 1)
        flak.hex, flak.air_radius, flak.ground_radius = foe.hex, -1, 0
        flak.air_halves = flak.ground_halves = 0
        while squad != NOBODY:
            unit = game.units[squad]
            for weapon in range(WEAPONS):
                shots = unit.loaded if weapon == Weapon.MISSILE else working_weapons(unit, weapon)
                _add_weapon(
                    flak, setup.kinds[unit.kind].arms[weapon], shots, move - speed * sortie.escapes
                )
            squad = unit.next_squad
        flak.ground_radius = flak.ground_radius + move if sortie.escapes <= 1 else -1
        sortie.flak_count += flak.ground_halves > 0


@kernel
def _list_prey(setup: Setup, game: Game, mind: AgentState, unit: Unit, strikes: bool) -> None:
    """Pick the foe to close with, and list those that it could fire on after this flight."""
    notes, sortie, kind = notes_of(mind), notes_of(mind).sortie, setup.kinds[unit.kind]
    attack, most = firepower(setup, unit), 0.0
    for k in range(notes.foe_count):
        foe, hexes = notes.foes[k], setup.board.distance[unit.hex][notes.foes[k].hex]
        size_up(setup, game, mind, foe.unit, foe)
        share = kind.arms[Weapon.GUN].anti_air if foe.aloft else HALVES * (not foe.submerged)
        gain = shot_gain(setup, game, mind, foe, attack * share // HALVES) if attack > 0 else 1.0
        if gain / (hexes + PHASES * kind.air.low) > most:
            sortie.goal, most = foe.hex, gain / (hexes + PHASES * kind.air.low)
        prospect = notes.prospects[notes.prospect_count]
        prospect.hex, prospect.gun, prospect.range = foe.hex, gain, max(kind.range, kind.spots)
        notes.prospect_count += strikes and gain > 0 and hexes <= prospect.range + kind.air.low


@kernel
def _is_cut_off(setup: Setup, mind: AgentState, unit: Unit) -> bool:
    """It can move, but has no way to the objective by ground."""
    objective, kind = notes_of(mind).objective, setup.kinds[unit.kind]
    if unit.hex == NOWHERE or kind.move == 0 or not has_place(objective):
        return False
    return travel_map(setup, objective, kind.mode)[unit.hex] >= NO_WAY


@kernel
def should_board(setup: Setup, game: Game, mind: AgentState, aircraft: Unit, counter: int) -> bool:
    """What is slow or cut off flies, if far from where it is wanted and from the enemy."""
    unit, weights = game.units[counter], weights_of(mind.weights).air
    is_slow = unit.category == Category.INFANTRY or setup.kinds[unit.kind].is_towed
    if not is_counter(game, counter) or unit.pack != NOBODY:
        return False
    if not is_slow and not _is_cut_off(setup, mind, unit):
        return False
    room = room_taken(setup, aircraft, unit)
    if room == 0 or aircraft.seats_taken + room > setup.kinds[aircraft.kind].air.seats:
        return False
    if unit.hex == NOWHERE:
        return aircraft.hex == NOWHERE
    place = destination(setup, game, mind, unit.hex)
    farthest = weights.long_flight + setup.kinds[unit.kind].range - 1
    is_far = place != NOWHERE and setup.board.distance[unit.hex][place] > farthest
    return is_far and nearest_foe(setup, game, mind, unit.hex) > weights.long_flight + 1


@kernel
def _nearest_fare(setup: Setup, game: Game, mind: AgentState, aircraft: Unit) -> int:
    best, least = NOWHERE, FAR
    for index in range(game.sides[mind.side].first_unit, game.sides[mind.side].end_unit):
        at = game.units[index].hex
        if at != NOWHERE and setup.board.distance[aircraft.hex][at] < least:
            if should_board(setup, game, mind, aircraft, index):
                best, least = at, setup.board.distance[aircraft.hex][at]
    return best


@kernel
def _is_unheld(setup: Setup, game: Game, mind: AgentState, index: int) -> bool:
    """Whether the region to hold falls to this aircraft: it is idle, and no friend is there."""
    region = setup.regions[notes_of(mind).objective.region]
    for other in range(game.sides[mind.side].first_unit, game.sides[mind.side].end_unit):
        unit = game.units[other]
        if other != index and unit.hex != NOWHERE and is_fighter(unit) and region.holds[unit.hex]:
            return False
    return notes_of(mind).sortie.goal == NOWHERE


@kernel
def brief(setup: Setup, game: Game, mind: AgentState, index: int) -> None:
    """Passengers come first, then a fight, and then a fare. Else it holds ground, or hides."""
    notes, sortie, weights = notes_of(mind), notes_of(mind).sortie, weights_of(mind.weights).air
    unit, kind = game.units[index], setup.kinds[game.units[index].kind]
    sortie.worth = own_worth(setup, game, mind, index) + PASSENGER_WORTH * unit.seats_taken
    sortie.escapes, notes.prospect_count = _escapes(setup, game, mind.side), 0
    sortie.goal, sortie.near_enough, sortie.lands = NOWHERE, 0, False
    sortie.pull = weights.pull * sortie.worth
    _list_flak(setup, game, mind, kind.air.low)
    if is_leaving(setup, notes.objective, index):
        sortie.goal = nearest_of(setup, mind, setup.regions[notes.objective.region], unit.hex)
    elif unit.seats_taken > 0:
        sortie.goal, sortie.lands = destination(setup, game, mind, unit.hex), True
        sortie.near_enough = int(min(weights.drop_zone, MAX_SPAN))
    elif firepower(setup, unit) > 0 or (kind.directs > 0 and uses(setup, AddOn.SIGHT)):
        _list_prey(setup, game, mind, unit, sortie.escapes == 2)
        phases_to_fire = (sortie.escapes + 2) % PHASES
        sortie.near_enough = max(kind.range, kind.spots) + kind.air.low * phases_to_fire
        sortie.pull = weights.chase * sortie.worth
    elif kind.air.seats > 0:
        sortie.goal, sortie.near_enough, sortie.lands = (
            _nearest_fare(setup, game, mind, unit),
            1,
            True,
        )
    sortie.holds = notes.objective.posture == Posture.HOLD and _is_unheld(setup, game, mind, index)
    if sortie.holds:
        sortie.goal, sortie.near_enough = place_of(setup, notes.objective), 0
        sortie.lands, sortie.pull = False, weights.pull * sortie.worth
