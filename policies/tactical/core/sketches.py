"""The parts of the player's notes: how it pictures a foe, a counter, a shot or a fight."""

from typing import Annotated

from simcore.constants.limits import GROUP, MAX_AREAS, MAX_STACKING, MAX_UNITS
from simcore.jit import F64, I8, I16, I32, Bool, Record, Row, record

MAX_STACK = MAX_STACKING * GROUP
_SLOTS = 2
Chances = Annotated[Row[F64], MAX_STACK + 1]


@record
class Foe(Record):
    """An enemy counter, and what a hit on it would gain."""

    unit: I16
    hex: I16
    defense: I16
    foot_gap: I16  # from it to the nearest hex that a group can reach
    armor_gap: I16
    pressure: F64  # the attack that it can expect this turn
    is_near: Bool  # if not, nothing below is filled in
    is_building: Bool
    is_ogre: Bool
    submerged: Bool
    aloft: Bool
    kill: F64  # the gain from an X; for a building, from each SP; for an Ogre, from each half fired
    hit: F64  # the gain from a D
    fresh: F64  # the share of that not yet promised to a unit that has moved
    company: F64  # how many more like it share its hex, and take the spillover
    backlash: F64  # the cost to the side's own units there of each half fired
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
    time: F64  # these three are for the Ogre that is on a run, the side's own or the enemy's
    mileage: F64  # how many times over its treads would last the way; not in doublings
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
    range: I16  # of its guns on this foe
    gun: F64
    missile: F64


@record
class Shooter(Record):
    """A squad or a vehicle, or one weapon of a battery. Its slots are GUN and MISSILE."""

    unit: I16
    hex: I16
    place: I16  # among those that are ready
    weapons: Annotated[Row[I16], _SLOTS]  # what each slot holds
    bears: Annotated[Row[I16], _SLOTS]  # the strength of each on the foe being rated
    is_choosy: Bool  # range alone does not tell what it can hit
    vantage: I16  # added to its range on the foe being rated
    blind: I8  # to that foe: 1 for all of it, and 2 for its treads; it can only join another
    gun: I16  # strengths in halves; 0 once it has fired
    missile: I16
    range: I16
    missile_range: I16
    cost: F64  # what else its fire might have done
    keeping: F64  # what firing its missile gives up
    pooled: Bool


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
class Front(Record):
    """How things stand about one resource area."""

    hex: I32  # its factory, or else its middle
    own: F64  # the strength near it
    enemy: F64
    intruder: I32  # the hex of the nearest enemy, if one is near; else NOWHERE


@record
class WarMap(Record):
    own: F64  # the strength of all the side's units
    enemy: F64  # and of its strongest enemy's
    target: I32  # the hex that the army makes for, or NOWHERE
    attacks: Bool  # that is an enemy's factory, and not a place to gather
    fronts: Annotated[Row[Front], MAX_AREAS]


@record
class Flak(Record):
    """One enemy's fire, as a danger to the aircraft that is deciding."""

    hex: I16
    air_radius: I16
    air_halves: I16
    ground_radius: I16  # these two are for a landing
    ground_halves: I16


@record
class Sortie(Record):
    """What draws and deters the aircraft that is deciding, and its best flight so far."""

    worth: F64
    goal: I32  # the hex that it makes for, or NOWHERE
    near_enough: I32
    pull: F64  # for each hex
    lands: Bool  # at the goal, for passengers
    holds: Bool  # or to hold it
    escapes: I32  # the air phases that it will have before the enemy fires
    score: F64
    verb: I32
    altitude: I32
    to: I32
    flak_count: I32
    flak: Annotated[Row[Flak], MAX_UNITS]
