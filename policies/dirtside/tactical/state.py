"""The weights of Dirtside's `tactical`, and its scratch memory.

Worth is counted in an Ogre's treads. A weapon's firepower is the treads that it takes off an Ogre
in a shot, at middle range in the open.
"""

from typing import Annotated

from simcore.constants.limits import MAX_HEXES, MAX_KINDS, HexFlags
from simcore.core.encode import FARTHEST
from simcore.dirtside.state.codes import PARTS
from simcore.dirtside.state.setup import MAX_UNITS
from simcore.dirtside.state.sim_state import AgentState, Attack
from simcore.jit import F64, I8, I16, I32, I64, Bool, Record, Row, kernel, overlay, record


@record
class Weights(Record):
    """Each weight by its name in a weights file."""

    # What things are worth.
    body: F64  # any friend
    scalp: F64  # any enemy
    life: F64  # each point of a friend's firepower
    prey: F64  # each point of an enemy's firepower
    guns: F64  # each point of the firepower of an Ogre's gun
    missile: F64  # an enemy's missile
    observer: F64  # each point of the firepower that a friend can call on
    blinding: F64  # each point of the firepower that an enemy can call on
    goal: F64  # a unit to destroy or guard
    # Where to go.
    advance: F64  # each inch nearer to a unit to destroy
    close: F64  # each inch nearer to the enemy, for a side with nothing to destroy
    standoff: F64  # the inches from the enemy at which `close` stops
    lead: F64  # the inches ahead of an enemy at which a guard meets it
    leash: F64  # the most inches that a guard goes from what it guards
    caution: F64  # the fire that a hex draws
    wariness: F64  # `caution`, for an Ogre
    hidden: F64  # the share of that fire which a hex out of sight still draws
    lurking: F64  # `hidden`, for an Ogre
    crossing: F64  # the share of the rest that it draws if an Ogre sees the way there
    poise: F64  # a shot from the hex in the next turn
    stalking: F64  # `poise`, for an Ogre
    spotting: F64  # an observer's view of an Ogre, for each point of firepower
    dodge: F64  # the harm of markers near the hex
    crowd: F64  # each friend nearby, while the enemy has area fire
    ram: F64  # the harm of a ram, while it has a gun
    # When to fire.
    hold: F64  # the share of its firepower that an Ogre's shot must be worth, or the gun waits
    react: F64  # `hold`, for opportunity fire by an Ogre
    ambush: F64  # `hold`, for opportunity fire by any other unit, which loses its activation
    launch: F64  # the least that a last missile is spent on
    patience: F64  # a side passes, if it may, unless a platoon has this much to gain
    # Where to start.
    forward: F64  # the share of the way from what it guards to the enemy
    picket: F64  # `forward`, for infantry
    shelter: F64  # in inches: cover, and being out of sight
    spacing: F64  # each friend nearby, if the enemy has area fire
    hiding: F64  # being out of sight, for a building


SHIFTS = 4  # Fire control runs from one size of die up to two down.
COVERS = 3
MAX_MOVES = 640
DAMAGE_TABLES = 31

ByPart = Annotated[Row[F64], PARTS]
ByUnit = Annotated[Row[F64], MAX_UNITS]
ByMove = Annotated[Row[F64], MAX_MOVES]


@record
class Moves(Record):
    """The hexes that a unit could move to. The first is its own."""

    count: I32
    radius: I32  # hexes to the farthest
    hexes: Annotated[Row[I16], MAX_MOVES]
    cover: Annotated[Row[I8], MAX_MOVES]
    hasty: Annotated[Row[I8], MAX_MOVES]  # 1 if fire from there would be hasty
    is_seen: Annotated[Row[Bool], MAX_MOVES]  # on the way, by an Ogre with guns to spare
    score: ByMove
    before_fire: ByMove  # these three keep the score around each threat, for a learner
    before_blast: ByMove
    after_blast: ByMove
    gain: ByMove  # of firing from there
    best: ByMove  # the best shot from there with one type of gun


@record
class Targets(Record):
    """The units that one attack could affect."""

    count: I32
    weapon: I32  # these three are of direct fire
    hasty: Bool
    mover: I32  # that draws opportunity fire, or NOBODY
    units: Annotated[Row[I16], MAX_UNITS]
    parts: Annotated[Row[I8], MAX_UNITS]  # the part to aim at
    value: ByUnit  # of one attack
    kill: ByUnit  # the chance that one shot kills it
    remaining: ByUnit  # the share of its worth that is still to gain, after the fire so far
    negation: ByUnit  # the value of any shot at all, at the observer of a strike


@record
class DamageTable(Record):
    """The damage that one kind of enemy does to one kind of unit, by distance and cover."""

    key: I64
    damage: Annotated[Row[F64], (FARTHEST + 1) * COVERS]


@record
class Scratch(Record):
    """All that the player keeps, grouped by how long it holds."""

    # For the game:
    weights: Weights  # a copy of the player's, which a learner may change as it plays
    firepower: Annotated[Row[ByPart], MAX_KINDS]
    worth: Annotated[Row[ByPart], MAX_UNITS]
    off_table_firepower: F64  # of its own side
    attackers: Annotated[Row[I16], MAX_UNITS]  # how many friends can engage each enemy Ogre
    attackers_key: Annotated[Row[I32], MAX_UNITS]  # the turn and the hex for which that holds
    stayed_for: Annotated[Row[I16], MAX_UNITS]  # a unit's goal when it last chose to stay
    damage_tables: Annotated[Row[DamageTable], DAMAGE_TABLES]  # a cache
    # For one activation:
    destination: I32
    fires_first: Bool
    # For one decision:
    urgency: ByUnit  # of activating each ready unit
    least_gain: F64  # for which the gun or the missile in hand is fired
    attack: Attack
    part: I32  # the best that `best_shot` or `area_value` found
    kill: F64  # the chance that the shot of `best_shot` kills that part
    row: Annotated[Row[F64], SHIFTS]  # a value for each shift, or for each cover
    moves: Moves
    targets: Targets
    path_cost: Annotated[Row[F64], MAX_HEXES]  # of the rams on the way to each hex
    is_seen: HexFlags  # on that way, by an Ogre with guns to spare
    blast: Annotated[Row[F64], MAX_HEXES]  # a real marker's value; valid only around the targets
    crowd: Annotated[Row[I32], MAX_HEXES]  # how near friends are; valid only for the moves


scratch_of = overlay(Scratch)
given_weights = overlay(Weights)


@kernel
def weights_of(mind: AgentState) -> Weights:
    """The weights by which a side now plays."""
    return scratch_of(mind.scratch).weights
