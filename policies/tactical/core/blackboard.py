"""The player's working notes. They are rebuilt in every step, so play can resume from any."""

from typing import Annotated

from policies.features.hexes import Scores
from policies.features.objective import Objective, Posture, is_on_a_run
from policies.tactical.core.sketches import (
    Arc,
    Bearing,
    Duel,
    Foe,
    Outlook,
    Profile,
    Prospect,
    Shooter,
    Sortie,
    Striker,
    WarMap,
)
from policies.tactical.core.weights import (
    ByBranch,
    OgreManner,
    OgreWeights,
    Stance,
    Versus,
    VersusWeights,
    weights_of,
)
from simcore.constants.limits import MAX_KINDS, MAX_MODES, MAX_UNITS, HexList, HexMap, UnitList
from simcore.core.forecast import Forecast
from simcore.jit import F64, I8, I32, I64, Bool, Record, Row, kernel, overlay, record
from simcore.ogre.encode.move_tables import TravelSearch
from simcore.ogre.rules.decisions import call_score_hook
from simcore.ogre.state.codes import Weapon
from simcore.ogre.state.game import Game, Pace
from simcore.ogre.state.reach import Reach
from simcore.ogre.state.setup import Setup
from simcore.ogre.state.sim_state import AgentState

THREAT_SCALE = 16  # threat maps hold sixteenths of an attack strength
LEAST_WORTH = 0.25
STAYS = -1000
UNKNOWN = -1
WORST = -1e300  # below any score
KEY = 0x5EED << 44  # junk is most unlikely to pass for a key that starts so
FARTHEST_REACH = 15  # hexes; beyond this, no weapon is told from another
TASTES = 8  # how many routes, from the shortest to the most sheltered, a game picks from
_ROUTES = TASTES + MAX_MODES  # the later ones are for a map that play has changed


Parts = Annotated[Row[F64], Weapon.TREADS + 1]


@record
class Blackboard(Record):
    objective: Objective
    stance: I32
    prey: I32  # the foremost of an enemy's escorted units, for a hunter; else NOBODY
    foot_share: F64  # of the side's attack strength; these seven only where there are Ogres
    caught: Annotated[Row[I32], FARTHEST_REACH + 1]  # the attack that fires and ends so near
    own_attack: I32
    enemy_attack: I32
    own_parts: Parts  # what the worth of each part of an Ogre is multiplied by
    enemy_parts: Parts
    ogre_missile: F64  # the worth of keeping one
    ogre_led: Bool  # most of the side's strength is in Ogres
    is_siege: Bool  # what it is to destroy or guard is a building
    by_vp: Bool  # the side is out to kill, so listed VP are what counts
    missile_worth: F64  # of keeping one
    missile_attack: I32  # the figures of the side's launchers
    missile_range: I32
    squad_range: I32  # of any gun or missile that a squad may have
    has_missiles: Bool  # some kind in play is a launcher or a pack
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
    is_fussy: Bool  # some shooter cannot join just any attack
    reloading: I32  # the group that is spending its turn on that
    shelled: I32  # the hex last attacked, whose foes are stale
    friends_there: Bool
    missiles_bear: Bool
    volley_open: Bool
    arc: Arc
    refuge_for: I32  # the stride that `refuge` holds
    refuge_span: I32  # no hex within that stride differs by more in number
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
    contested_count: I32
    overrun_bar: F64  # what the overrun chosen had to beat
    pace: Pace
    profile: Profile
    sized: Foe  # one that is not on the list
    bearing: Bearing
    price_key: I64  # what these two and `squad_range` were worked out for; they outlast a step
    worth: Annotated[Row[F64], MAX_KINDS]
    branch: Annotated[Row[I8], MAX_KINDS]
    target: ByBranch  # multiplies an enemy's worth
    rally: I32  # the entry hex that waiting counters gather round
    route_keys: Annotated[Row[I64], _ROUTES]  # what each route is for; these outlast a step
    routes: Annotated[Row[HexMap], _ROUTES]
    beach_keys: Annotated[Row[I64], MAX_MODES]  # likewise, by the mode of a craft's cargo
    beaches: Annotated[Row[HexMap], MAX_MODES]
    search: TravelSearch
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
    strike_reach: UnitList  # the farthest that each could move and fire; STAYS if it will not
    lunge: UnitList  # how far each may come in to fire, and stay
    strikers: Annotated[Row[Striker], MAX_UNITS]
    approach: HexMap  # at set-up, the travel from where the enemy starts
    samples: HexList  # hexes to score, other than those in reach
    contested: HexList  # the places in `reach` of the hexes that an enemy holds
    ready: UnitList  # the shooters with something in range
    ready_hexes: UnitList  # where each of those is, and how far it could shoot; -1 once it has
    ready_ranges: UnitList
    in_range: UnitList  # those that can reach the foe being rated
    pool: UnitList  # those in the attack being written
    queue: UnitList
    rank: Annotated[Row[I32], MAX_UNITS]
    done: Annotated[Row[Bool], MAX_UNITS]
    in_fleet: Annotated[Row[Bool], MAX_UNITS]  # left to the counsel for landings
    foes: Annotated[Row[Foe], MAX_UNITS]
    prospects: Annotated[Row[Prospect], MAX_UNITS]
    shooters: Annotated[Row[Shooter], MAX_UNITS]
    reach: Reach
    duel: Duel
    forecast: Forecast
    war: WarMap
    sortie: Sortie


_as_notes = overlay(Blackboard)


@kernel
def notes_of(mind: AgentState) -> Blackboard:
    return _as_notes(mind.scratch)


@kernel
def stance_of(mind: AgentState) -> Stance:
    return weights_of(mind.weights).stances[notes_of(mind).stance]


@kernel
def ogre_weights(mind: AgentState) -> OgreWeights:
    weights = weights_of(mind.weights)
    return weights.siege.ogre if notes_of(mind).is_siege else weights.ogre


@kernel
def versus_weights(mind: AgentState) -> VersusWeights:
    weights = weights_of(mind.weights)
    return weights.siege.versus if notes_of(mind).is_siege else weights.versus


@kernel
def ogre_manner(mind: AgentState) -> OgreManner:
    ogre = ogre_weights(mind)
    return ogre.run if is_on_a_run(notes_of(mind).objective) else ogre.fight


@kernel
def versus_of(mind: AgentState) -> Versus:
    versus = versus_weights(mind)
    return versus.run if notes_of(mind).objective.posture == Posture.GUARD else versus.fight


@kernel
def call_score_hooks(setup: Setup, game: Game, mind: AgentState, advice: int, subject: int) -> None:
    junction = mind.score_hooks[advice]
    for k in range(junction.count):
        call_score_hook(junction.addresses[k], setup, game, mind, subject)
