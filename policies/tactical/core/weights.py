"""The weights that steer `tactical`. Their values are in weights.toml.

A weight's name is its path through these records, as in `guard.hover.caution`. None is negative.
"""

import typing
from collections.abc import Iterator
from enum import auto
from pathlib import Path
from typing import Annotated, Any

from policies.features.objective import Posture
from policies.shared.weight_files import flatten
from simcore.jit import F64, Code, Record, Row, overlay, record
from simcore.scenario.files.reading import read_toml

# One for each posture. A side that guards or hunts is in ambush if its enemy is mostly Ogre, and a
# side that is to hold a region contests it if the enemy has the ground.
# Where play has no last turn, a region must be cleared: one side takes it, and one is its garrison.
# A side that hunts an escort waylays it. One that guards a building against Ogres is besieged.
# One whose goal is to expand hunts by its own weights.
STANCES = [posture.name.lower() for posture in Posture]
STANCES += ["ambush", "besieged", "contest", "expand", "take", "garrison", "convoy", "waylay"]
AMBUSH, BESIEGED, CONTEST, EXPAND, TAKE, GARRISON, CONVOY, WAYLAY = range(
    len(Posture), len(STANCES)
)
SET_UPS = ["advance", "guard", "ambush", "besieged", "garrison"]
ADVANCING, GUARDING, AMBUSHING, FORTIFYING, GARRISONING = range(len(SET_UPS))
FILE = Path(__file__).with_name("weights.toml")


class Branch(Code):
    """What a unit is for, by its figures."""

    FOOT = 0
    TANK = auto()
    HOVER = auto()  # it has a second move
    GUN = auto()  # it shoots farther than it moves
    FIXED = auto()


BRANCHES = [branch.name.lower() for branch in Branch]
ByBranch = Annotated[Row[F64], len(BRANCHES)]


@record
class Manner(Record):
    """How one branch moves. Most are shares of the counter's own worth."""

    pull: F64  # paid to be 1 MP nearer the goal, or what is guarded
    leash: F64  # the MP from what it guards or holds that are near enough; or ahead of its convoy
    chase: F64  # paid to be 1 MP nearer the enemy
    stand_off: F64  # the share of its move, beyond its range, that is near enough to the enemy
    caution: F64  # how heavily it counts its expected losses to fire
    cover: F64  # paid for cover under threat
    crowding: F64  # paid to avoid a stackmate under threat
    huddle: F64  # paid for each hex that it strays from the middle of its force
    line: F64  # for each hex that it is ahead of the rest
    goal_side: F64  # by a guard, for each hex that it is on the enemy's far side


@record
class Temper(Record):
    """What each circumstance multiplies something by. 1 has no effect."""

    odds: F64  # being twice as strong as the enemy
    edge: F64  # having twice the fire this turn that the enemy could answer with
    together: F64  # being able to fire with the whole force, as against half of it
    lead: F64  # having the win if play stopped now
    ground: F64  # having twice the enemy's strength about the region to hold
    crisis: F64  # the goal at hand: an enemy or the force upon it, or the last turn


@record
class Stance(Record):
    """The weights that depend on what the side is trying to do."""

    impatience: F64  # the share of its caution that the side loses with each quiet turn
    overrun_caution: F64  # how heavily a counter counts its losses in an overrun
    sharing: F64  # how far each exposed counter dilutes an enemy's threat
    joining: F64  # the same, as a share of that, for one that could come in to fire
    suppression: F64  # how far this turn's fire is trusted to silence an enemy
    pooling: F64  # the chance that others will join a shot too weak to count alone
    missile_threat: F64  # how heavily an enemy missile counts as a threat
    own_missile: F64  # the worth of keeping a missile
    enemy_missile: F64  # the worth of destroying one
    disable: F64  # the share of a vehicle's worth gained by disabling it
    finish: F64  # and by destroying one that is disabled
    urgency: F64  # extra worth of an enemy at the goal
    long_ride: F64  # a group mounts beyond so many hexes from the fighting, and gets off at half
    target: ByBranch  # multiplies an enemy's worth
    caution_by: Temper
    haste_by: Temper
    manners: Annotated[Row[Manner], Branch.FIXED]


@record
class Site(Record):
    """Where one branch sets up. The costs are in MP from its post."""

    # The share of the way from the goal to the enemy; if it is fixed, of its range. In a garrison,
    # the MP behind the front.
    post: F64
    cover: F64  # the gain from each step of cover
    spacing: F64  # the cost of each squad's worth of stackmates; if fixed, of a like neighbour
    detour: F64  # of each MP off the enemy's shortest ways to the goal
    axis: F64  # of each hex to one side of the line between them, or from a garrison's middle


@record
class SetUp(Record):
    sites: Annotated[Row[Site], len(BRANCHES)]


@record
class OgreManner(Record):
    """How the side's own Ogre plays, in worth."""

    pull: F64  # for being 1 MP nearer its goal, or what it guards
    chase: F64  # and nearer an enemy; on a run, a long gun that covers its goal
    stand_off: F64  # the MP from that enemy that are near enough
    flank: F64  # for each hex from the middle of the enemy's force
    caution: F64  # the cost of each point of attack that can reach it
    tread: F64
    missile: F64  # the worth of keeping one
    spare_guns: F64  # the use of a gun that has no target of its own
    prey: ByBranch  # multiplies an enemy's worth


@record
class Race(Record):
    """What the state of an Ogre's run multiplies something by. 1 has no effect."""

    time: F64  # twice as many turns still to go
    margin: F64  # treads enough for twice the way


@record
class OgreWeights(Record):
    run: OgreManner  # at a target or an exit
    fight: OgreManner  # at any other time
    pull_by: Race
    caution_by: Race
    tread_by: Race
    missile_by: Race
    last_missile: F64  # multiplies the worth of keeping it, for a target that one hit destroys
    outrun: F64  # the share of its worth that an enemy keeps once it is left behind
    entry_avoid: F64
    entry_variety: F64


@record
class Versus(Record):
    """Against an enemy Ogre."""

    tread: F64  # the worth of one
    slowing: F64  # extra worth of the last tread before it slows
    main: F64  # these four scale the worth of a weapon, which goes by its attack and range
    secondary: F64
    spray: F64  # for a side that is all infantry
    missile: F64
    outranged: F64  # the share of its worth that a battery keeps if it can catch nobody
    threat: F64  # how heavily its fire counts as a threat wherever it could go
    heading: F64  # and again where it would be if it drove straight on
    missile_threat: F64  # multiplies both for its missiles
    ram_threat: F64  # in points of attack


@record
class VersusWeights(Record):
    run: Versus  # one that is making for what the side guards
    fight: Versus
    guns_by: Race
    missiles_by: Race
    treads_by: Race
    intercept: F64  # how far ahead of it a guard aims; 1 is where they would meet


@record
class Siege(Record):
    """Where the goal is a building. A command post falls to any shot, but this takes guns."""

    ogre: OgreWeights
    versus: VersusWeights


@record
class SupportWeights(Record):
    """For the ground units and rules of the Advanced GEV Rules."""

    tank_missile: F64  # the worth of keeping a vehicle's missile
    supply_run: F64  # the hexes that a unit with a gun goes for a new missile
    tow_margin: F64  # the hexes inside its range at which a gun is unhooked
    blind_fire: F64  # the share of its worth that a shot keeps if nobody is known to see the target
    spotting: F64  # the worth of each enemy that a post can direct fire on
    high_ground: F64  # share of its worth that a counter near the enemy pays for each step up
    smoke: F64  # the least expected loss that a smoke round is spent on


@record
class AirWeights(Record):
    caution: F64  # how heavily an aircraft counts its expected losses
    chase: F64  # share of its worth that it pays for each hex nearer its quarry
    pull: F64  # and nearer to where its passengers are going, or waiting
    long_flight: F64  # the hexes from the objective beyond which a counter boards
    drop_zone: F64  # and within which it is set down
    clearance: F64  # the hexes that a landing keeps from any enemy


@record
class WarWeights(Record):
    """For a side with factories."""

    factories: F64  # it founds no more than so many
    founder_caution: F64  # the MP that a founder gives to avoid each point of enemy strength
    attack_turn: F64  # the army sets out in this turn
    attack_odds: F64  # or sooner, at these odds
    hold_odds: F64  # and stays at home while the odds are under these
    march: F64  # share of its worth that a counter pays for each MP toward its task
    ogre_march: F64  # the same for an Ogre, in worth
    guarded: F64  # the MP that the army gives to avoid each point of strength about a factory
    raid: F64  # hover units raid a factory with less strength about it than this
    defend: F64  # the MP from which a counter turns back to a factory in danger
    defend_odds: F64  # until the side has these odds there
    raze: F64  # the worth of an enemy's factory
    garrison: F64  # of standing in one's own, with the enemy near
    mix: Annotated[Row[F64], Branch.FIXED]  # the shares of what it builds
    large: F64  # multiplies that for a unit that takes more than a turn
    ogres: F64  # the chance that a safe factory starts on an Ogre
    ogre_turns: F64  # the longest that it will wait for one
    safe: F64  # the hexes from any enemy at which a factory is safe
    retire: F64  # the share of its strength that an Ogre loses before it goes for repair
    repair_trip: F64  # times that share, the hexes that it goes for it
    dig_in: F64  # the enemies that digging in must bring into range
    resign: F64  # the odds, factories included, below which it gives up


@record
class Weights(Record):
    # The dials. Each multiplies a family of the other weights, and is 1 as shipped.
    caution: F64  # fear of fire and of overruns
    haste: F64  # every pull toward a goal or an enemy
    thrift: F64  # the worth of keeping a missile
    disarming: F64  # the worth of an enemy Ogre's weapons, against its treads
    huddle: F64  # the wish to keep together

    variety: F64  # the doublings by which its caution and haste may differ from game to game
    damage: F64  # the worth of a tenth of a building that is to be destroyed
    prize: F64  # and of any other such unit
    reserve: F64  # missiles to keep for that building, as a multiple of those that it takes
    spillover: F64  # how heavily it counts, on friend and enemy
    route_cover: F64  # how much shorter a hex seems to assault infantry for each step of cover
    entry_avoid: F64  # the MP that it gives to enter away from all the enemy
    entry_variety: F64  # the MP by which chance may favour an entry hex
    reload: F64  # the gain from reloading, as a multiple of the worth of a missile
    reload_in_range: F64  # the same, as a multiple of the next shot at the objective
    resupply: F64  # the share of a reload's gain that draws a group to a pack
    escort: F64  # the same, for a team that is still loaded
    beside_pack: F64  # the share of its worth that a missile keeps with a pack at hand
    carry: F64  # the share of a missile's worth gained for each one carried along
    pick_up: F64  # multiplies that for a pack on the ground, when no enemy is near
    pack: F64  # the share of their worth that the missiles in a pack keep
    holding: F64  # share of its worth that a counter pays to be in the region to hold
    deadline: F64  # and for each MP toward it, when time is short and few are there
    hazard: F64  # share of its worth that a vehicle pays to avoid a hazard roll
    give_up: F64  # the odds below which it leaves the map, if that makes a smaller defeat
    quit_ahead: F64  # the same, if leaving makes a win or a draw
    pursue: F64  # the odds above which it stays to fight for a greater win
    cargo_caution: F64  # the least caution of a loaded vehicle
    hiding: F64  # share of its worth that a counter pays to stay face down
    cruise_missile: F64  # the least that a launch must gain
    charge: F64  # the least worth of an escorted unit
    hold_back: F64  # the odds from which a convoy waits off the map while its escort fights
    all_clear: F64  # and those from which it sets out
    readiness: F64  # multiplies the strength of an option that sets up on the map
    head_start: F64  # the turns by which fast units may reach land before the landing craft
    dispersal: F64  # the hexes of progress that a craft under the guns gives to avoid a stackmate
    escorted: Manner  # the charges of a convoy
    ogre: OgreWeights
    versus: VersusWeights
    siege: Siege
    support: SupportWeights
    air: AirWeights
    war: WarWeights
    stances: Annotated[Row[Stance], len(STANCES)]
    set_up: Annotated[Row[SetUp], len(SET_UPS)]


weights_of = overlay(Weights)

_LABELS = {"stances": STANCES, "set_up": SET_UPS}
_UNSPOKEN = ("stances", "manners", "sites")  # rows whose labels are name enough


def _names(layout: Any, prefix: str) -> Iterator[str]:
    for field, hint in layout.__annotations__.items():
        inner, paths = hint, [field]
        if typing.get_origin(hint) is Annotated and hint != F64:
            row, length = typing.get_args(hint)
            labels, (inner,) = _LABELS.get(field, BRANCHES)[:length], typing.get_args(row)
            paths = [label if field in _UNSPOKEN else f"{field}.{label}" for label in labels]
        for path in paths:
            yield from [prefix + path] if inner == F64 else _names(inner, f"{prefix}{path}.")


def load_weights() -> dict[str, float]:
    """The shipped weights, in the order of the record's fields."""
    shipped = dict(flatten(read_toml(FILE)))
    return {name: float(shipped[name]) for name in _names(Weights, "")}
