"""The player's working notes. They are rebuilt in every step, so play can resume from any."""

import math
from typing import Annotated

from policies.shared.objective import Objective, Posture, is_on_a_run
from policies.shared.verdicts import Reckoning
from policies.tactical.weights import ByBranch, OgreManner, Stance, Versus, weights_of
from simcore.compiled import F64, I8, I16, I32, I64, Bool, Record, Row, kernel, overlay, record
from simcore.encode.travel import Search
from simcore.rules.reach import Reach
from simcore.state.codes import Weapon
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
UNKNOWN = -1
TASTES = 8  # how many routes, from the shortest to the most sheltered, a game picks from
MAX_STACK = MAX_STACKING * GROUP
_SLOTS = 2
_MOST_DOUBLINGS = 1.5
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
    company: F64  # how many more like it share its hex, and take the spillover
    backlash: F64  # the cost to the side's own units there of each half fired
    pressure: F64  # the attack of all that could fire at it this turn
    foot_gap: I16  # from it to the nearest hex that a group can reach
    armor_gap: I16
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
    branch: I16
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
    retreat: I16  # the points of a second move that is to come
    line: F64  # for each hex ahead of the main body
    goal_side: F64  # for each hex farther from what it guards than its quarry is
    pull: F64  # toward the objective, for each unit of travel
    arrival: F64  # for being there
    chase: F64  # toward the quarry
    huddle: F64
    flank: F64
    caution: F64
    cover: F64
    crowding: F64
    drop_cost: F64


@record
class Outlook(Record):
    """How the side stands. Ratios are in doublings."""

    odds: F64
    edge: F64
    together: F64
    lead: F64
    ground: F64
    crisis: F64
    time: F64  # these two are for the Ogre that is on a run, the side's own or the enemy's
    margin: F64
    runner: I32  # that Ogre, or NOBODY
    turns_left: I32  # after this one
    holders: I32  # the side's counters in the region to hold
    middle: I32  # the hex of the counter nearest the middle of the side's force, or NOWHERE
    enemy_middle: I32
    front: I32  # the hex that an advance is dressed on, or NOWHERE
    main_body: F64  # the force's mean distance from where it is going, once it has moved
    patience: F64  # falls to 0 in a lull
    nerve: F64  # multiplies caution
    drive: F64  # multiplies pulls


@record
class Arc(Record):
    """The enemy whose threat is being mapped, and the weapon in hand."""

    hex: I32
    mode: I32
    points: I32
    move: I32  # the most hexes that those can take it
    range: I32
    radius: I32
    weight: F64
    answers: Bool  # it could reach a counter that fires this turn


@record
class Striker(Record):
    """One of the side's counters, as the survey sees it."""

    mode: I16
    points: I16
    range: I16
    attack: I16  # 0 unless it may yet fire this turn
    marches: Bool  # it can move at all
    withdraws: Bool  # after firing
    has_shot: Bool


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
Parts = Annotated[Row[F64], Weapon.TREADS + 1]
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
    foot_share: F64  # of the side's attack strength; these seven only where there are Ogres
    distant_share: F64  # the share in hover units and long guns
    own_attack: I32
    enemy_attack: I32
    own_parts: Parts  # what the worth of each part of an Ogre is multiplied by
    enemy_parts: Parts
    ogre_missile: F64  # the worth of keeping one
    ogre_led: Bool  # most of the side's strength is in Ogres
    by_vp: Bool  # the side is out to kill, so listed VP are what counts
    missile_worth: F64  # of keeping one
    missile_attack: I32  # the figures of the side's launchers
    missile_range: I32
    squad_range: I32  # of any gun or missile that a squad may have
    launchers: I32
    packs: I32
    outlook: Outlook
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
    arc: Arc
    refuge_for: I32  # the stride that `refuge` holds
    enters: Bool  # some counter is yet to come onto the map
    longest_range: I32  # of those yet to move, if they will then fire; else -1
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
    branch: Annotated[Row[I8], MAX_KINDS]
    target: ByBranch  # multiplies an enemy's worth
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
    refuge: HexMap  # the least threat that a second move from each hex ends in, or UNKNOWN
    own_hexes: UnitList  # of the side's counters
    foot_reach: UnitList  # how far each group may yet move; STAYS for any other counter
    armor_reach: UnitList  # and each other counter; in the fire step, how far each can shoot
    own_distances: UnitList  # to each, from the foe being surveyed
    lunge: UnitList  # how far each may come in to fire, and stay
    strikers: Annotated[Row[Striker], MAX_UNITS]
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
    sums: Reckoning


_as_notes = overlay(Notes)


@kernel
def notes_of(mind: Mind) -> Notes:
    return _as_notes(mind.scratch)


@kernel
def stance_of(mind: Mind) -> Stance:
    return weights_of(mind.weights).stances[notes_of(mind).stance]


@kernel
def ogre_manner(mind: Mind) -> OgreManner:
    ogre = weights_of(mind.weights).ogre
    return ogre.run if is_on_a_run(notes_of(mind).objective) else ogre.fight


@kernel
def versus_of(mind: Mind) -> Versus:
    versus = weights_of(mind.weights).versus
    return versus.run if notes_of(mind).objective.posture == Posture.GUARD else versus.fight


@kernel
def dial(setting: float, turned: float) -> float:
    """A dial's weight, turned by the side's intent."""
    return setting if turned == 0 else setting * 2.0**turned


@kernel
def doublings(ratio: float) -> float:
    """A ratio as a power of 2, within bounds that keep every factor sane."""
    return max(-_MOST_DOUBLINGS, min(_MOST_DOUBLINGS, math.log2(max(ratio, 1e-9))))


@kernel
def raised(factor: float, times: float) -> float:
    """A factor applied so many times over. It is never 0, since `times` may be negative."""
    return 1.0 if times == 0 or factor == 1 else math.pow(max(factor, 0.001), times)
