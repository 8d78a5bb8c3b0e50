"""The player's working notes. They are rebuilt in every step, so play can resume from any."""

from typing import Annotated

from policies.shared.objective import Objective
from policies.tactical.weights import OgreWeights, Stance, weights_of
from simcore.compiled import F64, I16, I32, I64, Bool, Record, Row, kernel, overlay, record
from simcore.encode.travel import Search
from simcore.rules.reach import Reach
from simcore.state.frame import Mind
from simcore.state.game import Pace
from simcore.state.limits import (
    GROUP,
    MAX_HEXES,
    MAX_KINDS,
    MAX_MODES,
    MAX_STACKING,
    MAX_UNITS,
    HexMap,
    UnitList,
)

THREAT_SCALE = 16  # threat maps hold sixteenths of an attack strength
LEAST_WORTH = 0.25
STAYS = -1000
TASTES = 8  # how many routes, from the shortest to the most sheltered, a game picks from
MAX_STACK = MAX_STACKING * GROUP
_SLOTS = 2
_ROUTES = TASTES + MAX_MODES  # the later ones are for a map that play has changed


@record
class Foe(Record):
    """An enemy counter, and what a hit on it would gain."""

    unit: I16
    hex: I16
    defense: I16
    is_near: Bool  # if not, nothing below is filled in
    is_building: Bool
    is_ogre: Bool
    submerged: Bool
    kill: F64  # the gain from an X; for a building, from each SP; for an Ogre, from each half fired
    hit: F64  # the gain from a D
    fresh: F64  # the share of that not yet promised to a unit that has moved
    rating: F64  # in a volley, the most that any attack on it can now be worth
    wanted: I32  # the strength and the weapon of that attack
    weapon: I16
    part: I16


@record
class Profile(Record):
    """The counter that is deciding."""

    counter: I16
    on_foot: Bool
    is_ogre: Bool
    mode: I16
    defense: I16  # printed
    guns: I16
    spare_guns: I16  # of the squads with no missile
    range: I16
    missiles: I16
    missile_attack: I16  # of all its missiles
    missile_range: I16
    empty: I16  # launchers
    worth: F64


@record
class Bearing(Record):
    """What draws and deters the counter that is deciding, in worth."""

    quarry: I16  # the hex of the enemy that it closes with
    stand_off: I16  # the travel from the quarry that is near enough
    near_enough: I16  # the same, from the objective
    load: I16
    retreats: Bool  # it has a second move to come
    pull: F64  # toward the objective, for each unit of travel
    chase: F64  # toward the quarry
    cohesion: F64
    caution: F64
    shooting: F64  # multiplies the gain from an Ogre's fire
    drop_cost: F64


@record
class Prospect(Record):
    """What the deciding counter would gain by firing at one foe."""

    foe: I16
    hex: I16
    gun: F64
    missile: F64


@record
class Shooter(Record):
    """A squad or a vehicle, or one weapon of a battery. Its slots are GUN and MISSILE."""

    unit: I16
    hex: I16
    weapons: Annotated[Row[I16], _SLOTS]  # what each slot holds
    bears: Annotated[Row[I16], _SLOTS]  # the strength of each on the foe being rated
    is_choosy: Bool  # range alone does not tell what it can hit
    gun: I16  # strengths in halves; 0 once it has fired
    missile: I16
    range: I16
    missile_range: I16
    cost: F64  # what else its fire might have done
    keeping: F64  # what firing its missile gives up
    pooled: Bool


Scores = Annotated[Row[F64], MAX_HEXES]
Chances = Annotated[Row[F64], MAX_STACK + 1]


@record
class Force(Record):
    """The totals of one side in an overrun."""

    count: I32
    halves: F64
    defense: F64
    worth: F64
    ogres: I32
    stamina: F64  # the halves of fire that it takes to destroy them all, on average
    attacks: Annotated[Row[I32], MAX_STACK + 1]  # these three by the number of units left
    miss: Chances
    kills: Annotated[Row[Chances], MAX_STACK + 1]


@record
class Duel(Record):
    """The working for an overrun's odds, by [attackers left][defenders left]."""

    attackers_to_fire: Annotated[Row[Chances], MAX_STACK + 1]
    defenders_to_fire: Annotated[Row[Chances], MAX_STACK + 1]
    attackers: Force
    defenders: Force


@record
class Notes(Record):
    objective: Objective
    stance: I32
    foot_share: F64  # of the side's attack strength; only where there are Ogres
    by_vp: Bool  # the side is out to kill, so listed VP are what counts
    missile_worth: F64  # of keeping one
    missile_attack: I32  # the figures of the side's launchers
    missile_range: I32
    squad_range: I32  # of any gun or missile that a squad may have
    launchers: I32
    packs: I32
    nerve: F64  # multiplies caution
    main_body: F64  # in an assault, the counters' mean distance from the objective
    overran: Bool  # the last order began a fight, so the notes are stale
    flooded: I64  # what `reach` was last filled for
    foot_threatened: Bool  # whether those threat maps hold anything
    armor_threatened: Bool
    sent: I32  # the counter last moved, and where to; a mine may have halted it
    sent_to: I32
    victim: I32  # of the ram chosen
    has_stealth: Bool  # some shooter pools only with itself
    reloading: I32  # the group that is spending its turn on that
    shelled: I32  # the hex last attacked, whose foes are stale
    friends_there: Bool
    missiles_bear: Bool
    volley_open: Bool
    foot_gap: I32  # from that foe to the nearest hex in any such reach
    armor_gap: I32
    enters: Bool  # some counter is yet to come onto the map
    longest_range: I32  # of those yet to move, if they will then fire; else -1
    retreat: I32  # the second move that the side's hover units still have
    own_count: I32
    foe_count: I32
    prospect_count: I32
    shooter_count: I32
    in_range_count: I32
    queue_length: I32
    next_in_queue: I32
    score: F64  # of the best hex for the counter that is deciding
    overrun_bar: F64  # what the overrun chosen had to beat
    pace: Pace
    profile: Profile
    sized: Foe  # one that is not on the list
    bearing: Bearing
    worth: Annotated[Row[F64], MAX_KINDS]
    rally: I32  # the entry hex that waiting counters gather round
    route_keys: Annotated[Row[I64], _ROUTES]  # what each route is for; these outlast a step
    routes: Annotated[Row[HexMap], _ROUTES]
    search: Search
    standing: Scores  # for being in each hex of `reach`, in its order
    firing: Scores  # for what the counter could do from there
    launching: Scores  # the part of that from missiles
    spare_scores: Scores
    foot_threat: HexMap
    armor_threat: HexMap
    lasting_threat: HexMap  # what a hover unit would still face after its second move
    own_hexes: UnitList  # of the side's counters
    foot_reach: UnitList  # how far each group may yet move; STAYS for any other counter
    armor_reach: UnitList  # and each other counter; in the fire step, how far each can shoot
    own_distances: UnitList  # to each, from the foe being surveyed
    approach: HexMap  # at set-up, the travel from where the enemy starts
    samples: HexMap  # hexes to score, other than those in reach
    ready: UnitList  # the shooters with something in range
    in_range: UnitList  # those that can reach the foe being rated
    pool: UnitList  # those in the attack being written
    queue: UnitList
    rank: Annotated[Row[I32], MAX_UNITS]
    done: Annotated[Row[Bool], MAX_UNITS]
    foes: Annotated[Row[Foe], MAX_UNITS]
    prospects: Annotated[Row[Prospect], MAX_UNITS]
    shooters: Annotated[Row[Shooter], MAX_UNITS]
    reach: Reach
    duel: Duel


_as_notes = overlay(Notes)


@kernel
def notes_of(mind: Mind) -> Notes:
    return _as_notes(mind.scratch)


@kernel
def stance_of(mind: Mind) -> Stance:
    return weights_of(mind.weights).stances[notes_of(mind).stance]


@kernel
def ogre_weights(mind: Mind) -> OgreWeights:
    return weights_of(mind.weights).ogre


@kernel
def dial(setting: float, turned: float) -> float:
    return setting if turned == 0 else setting * 2.0**turned
