"""The weights that steer `tactical`. Their values are in weights.toml.

A weight's name is its path through these records, as in `guard.hover.caution`. None is negative.
*Worth* is the player's currency, on which a rifle squad is 2 and a heavy tank 6. An Ogre is on a
*run* while it is making for a target or an exit.
"""

import typing
from collections.abc import Iterator
from enum import auto
from pathlib import Path
from typing import Annotated, Any

from policies.features.strength import Branch
from policies.shared.weight_files import flatten
from simcore.jit import F64, Code, Record, Row, overlay, record
from simcore.scenario.files.reading import read_toml

FILE = Path(__file__).with_name("weights.toml")


class Stance(Code):
    """What a side is trying to do. The first five are the `Posture`s, and the rest refine them."""

    ASSAULT = 0
    GUARD = auto()
    HUNT = auto()
    HOLD = auto()
    LEAVE = auto()
    AMBUSH = auto()  # It guards or hunts, and its enemy is mostly Ogre.
    BESIEGED = auto()  # It guards a building against Ogres.
    CONTEST = auto()  # It is to hold a region where the enemy is stronger.
    EXPAND = auto()  # It hunts, and founds factories.
    TAKE = auto()  # It must clear a region of the enemy, since play has no last turn.
    GARRISON = auto()  # It must keep clear a region in which it starts.
    CONVOY = auto()  # It escorts units to an exit.
    WAYLAY = auto()  # It hunts a convoy.


class SetUpPlan(Code):
    """The ways to set up, each with its own weights."""

    ADVANCE = 0
    GUARD = auto()
    AMBUSH = auto()
    BESIEGED = auto()
    GARRISON = auto()


ByBranch = Annotated[Row[F64], len(Branch)]


@record
class MoveWeights(Record):
    """How one branch moves. A counter *pays* a share of its own worth."""

    pull: F64  # What a counter pays to be 1 MP nearer its goal, or what it guards.
    # The MP from what it guards or holds that are near enough. An escort keeps this far ahead.
    leash: F64
    chase: F64  # What it pays to be 1 MP nearer the enemy.
    stand_off: F64  # It stops closing at its range plus this share of its move.
    caution: F64  # Multiplies the losses that it expects from enemy fire.
    cover: F64  # What it pays for cover in a threatened hex.
    crowding: F64  # What it pays to avoid each stackmate in a threatened hex.
    huddle: F64  # What it pays for each hex that it strays from the middle of its force.
    line: F64  # What it pays for each hex that it is ahead of the main body.
    goal_side: F64  # What a guard pays for each hex that it is on the far side of its enemy.


@record
class Modifiers(Record):
    """What caution or haste is multiplied by in each circumstance. 1 has no effect."""

    odds: F64  # The side is twice as strong as the enemy.
    edge: F64  # It has twice the fire this turn that the enemy could answer with.
    together: F64  # Its whole force can fire this turn, as against half of it.
    lead: F64  # It would win if both sides waited.
    ground: F64  # It has twice the enemy's strength about the region to hold.
    crisis: F64  # An enemy or its own force has reached the goal, or the last turn has come.


@record
class StanceWeights(Record):
    """The weights that depend on what the side is trying to do."""

    impatience: F64  # The share of its caution that the side loses with each quiet turn.
    overrun_caution: F64  # Multiplies the losses that a counter expects in an overrun.
    sharing: F64  # How much an enemy's threat is discounted for each other friend in its reach.
    joining: F64  # The share of that discount given for a friend that could move into its reach.
    suppression: F64  # How much an enemy's threat is discounted for the fire that it faces now.
    pooling: F64  # The chance that others will join a shot that is too weak to count alone.
    missile_threat: F64  # Multiplies the threat of an enemy squad's missile.
    own_missile: F64  # The worth of keeping a squad's missile.
    enemy_missile: F64  # The worth of destroying an enemy squad's missile.
    disable: F64  # The share of a vehicle's worth that is gained by disabling it.
    finish: F64  # The share of a disabled vehicle's worth that is gained by destroying it.
    urgency: F64  # The share by which an enemy is worth more when it is at the goal.
    long_ride: F64  # A group mounts beyond so many hexes from the fighting, and gets off at half.
    target: ByBranch  # Multiplies the worth of an enemy of each branch.
    caution_by: Modifiers
    haste_by: Modifiers
    branches: Annotated[Row[MoveWeights], Branch.FIXED]


@record
class SiteWeights(Record):
    """Where one branch sets up. Gains and costs count as so many MP from its post."""

    # Where its post is, as a share of the way from the goal to the enemy. For a fixed gun it is a
    # share of its range, and in a garrison it is the MP behind the front.
    post: F64
    cover: F64  # The gain from each step of cover.
    spacing: F64  # The cost of each squad's worth of stackmates, and of a fixed gun near another.
    detour: F64  # The cost of each MP off the enemy's shortest ways to the goal.
    axis: F64  # The cost of each hex off the line from enemy to goal, or from a garrison's middle.


@record
class SetUpWeights(Record):
    """One plan of set-up."""

    branches: Annotated[Row[SiteWeights], len(Branch)]


@record
class OwnOgreWeights(Record):
    """How the side's own Ogre plays. Gains and costs are in worth."""

    pull: F64  # The gain from being 1 MP nearer its goal, or what it guards.
    chase: F64  # The gain from being 1 MP nearer an enemy; on a run, a gun that covers its goal.
    stand_off: F64  # The MP from that enemy that are near enough.
    flank: F64  # The gain from each hex between it and the middle of the enemy's force.
    caution: F64  # The cost of each point of attack that can reach it.
    tread: F64  # The worth of one of its treads.
    missile: F64  # The worth of keeping one of its missiles.
    spare_guns: F64  # The share of a shot that a gun counts for if it has no target of its own.
    prey: ByBranch  # Multiplies the worth of an enemy of each branch.


@record
class RaceModifiers(Record):
    """What a weight is multiplied by in each state of an Ogre's run. 1 has no effect."""

    time: F64  # The Ogre has twice as many turns still to go.
    margin: F64  # Its treads would last twice the way.


@record
class OgreWeights(Record):
    """The weights for the side's own Ogres."""

    run: OwnOgreWeights  # These apply on a run.
    fight: OwnOgreWeights  # These apply at any other time.
    pull_by: RaceModifiers
    caution_by: RaceModifiers
    tread_by: RaceModifiers
    missile_by: RaceModifiers
    last_missile: F64  # Multiplies the worth of its last missile, if one hit destroys the target.
    outrun: F64  # The share of its worth that a slower enemy keeps once it is left behind.
    entry_avoid: F64  # The MP that it gives up to enter far from all the enemy.
    entry_variety: F64  # The MP by which chance may favour one entry hex.


@record
class EnemyOgreWeights(Record):
    """How the side plays against an enemy Ogre."""

    tread: F64  # The worth of one tread.
    slowing: F64  # The share by which the last tread before it slows is worth more.
    main: F64  # Multiplies the worth of a main battery, which goes by its attack and range.
    secondary: F64  # Multiplies the worth of a secondary battery.
    spray: F64  # Multiplies the worth of an antipersonnel gun, to a side that is all infantry.
    missile: F64  # Multiplies the worth of a missile or a rack.
    outranged: F64  # The share of its worth that a battery keeps if it can catch nobody.
    threat: F64  # Multiplies the threat of its fire, from wherever it could go.
    heading: F64  # Multiplies a second threat, from where it would be if it drove straight on.
    missile_threat: F64  # Multiplies both threats for its missiles.
    ram_threat: F64  # The points of attack that the threat of a ram counts as.


@record
class VersusWeights(Record):
    """The weights against enemy Ogres."""

    run: EnemyOgreWeights  # These apply if it is making for what the side guards.
    fight: EnemyOgreWeights  # These apply at any other time.
    guns_by: RaceModifiers
    missiles_by: RaceModifiers
    treads_by: RaceModifiers
    intercept: F64  # How far ahead of it a guard aims. At 1 it aims where they would meet.


@record
class SiegeWeights(Record):
    """The weights for Ogres where the goal is a building, which takes more than one shot."""

    ogre: OgreWeights
    versus: VersusWeights


@record
class SupportWeights(Record):
    """The weights for the ground units and rules of the Advanced GEV Rules."""

    tank_missile: F64  # The worth of keeping a vehicle's missile.
    supply_run: F64  # The most hexes that a unit with a gun goes for a new missile.
    tow_margin: F64  # A towed gun is unhooked with its target this many hexes inside its range.
    blind_fire: F64  # The share of its worth that a shot keeps if nobody sees the target.
    spotting: F64  # The worth of each enemy that a post can direct fire on.
    high_ground: F64  # The share of its worth that a counter pays for each step of height.
    smoke: F64  # The least expected loss that a smoke round is spent to prevent.


@record
class AirWeights(Record):
    """The weights for aircraft."""

    caution: F64  # Multiplies the losses that an aircraft expects.
    chase: F64  # The share of its worth that it pays for each hex nearer its target.
    pull: F64  # The share that it pays for each hex nearer its passengers, or where they are going.
    long_flight: F64  # A counter boards if it is more than so many hexes from the objective.
    drop_zone: F64  # Passengers are set down within so many hexes of the objective.
    clearance: F64  # The hexes that a landing keeps from any enemy.


@record
class WarWeights(Record):
    """The weights for a side with factories."""

    factories: F64  # The most factories that it founds.
    founder_caution: F64  # The MP that a founder gives up to avoid each point of enemy strength.
    attack_turn: F64  # The turn in which the army sets out.
    attack_odds: F64  # The odds at which it sets out sooner.
    hold_odds: F64  # The odds below which it stays at home.
    march: F64  # The share of its worth that a counter pays for each MP toward its task.
    ogre_march: F64  # The worth that an Ogre pays for each MP toward its task.
    guarded: F64  # The MP that the army gives up to avoid each point of strength about a factory.
    raid: F64  # A counter raids a factory whose guards are stronger by less than this.
    defend: F64  # A counter turns back to a factory in danger from up to so many hexes away.
    defend_odds: F64  # The odds at a factory at which it needs no more help.
    raze: F64  # The worth of razing an enemy's factory, or of founding one.
    garrison: F64  # The worth of standing in one of its own factories, with the enemy near.
    mix: Annotated[Row[F64], Branch.FIXED]  # Each branch's share of what it builds.
    large: F64  # Multiplies the chance of building a unit that takes more than a turn.
    ogres: F64  # The chance that a safe factory starts on an Ogre.
    ogre_turns: F64  # The most turns that it will wait for an Ogre.
    safe: F64  # The hexes from any enemy at which a factory is safe.
    retire: F64  # The share of its treads or guns that an Ogre loses before it goes for repair.
    repair_trip: F64  # An Ogre goes this many hexes for repair, times the share that it has lost.
    dig_in: F64  # How many enemies digging in must bring into range.
    resign: F64  # The odds, factories included, below which it resigns.


@record
class Weights(Record):
    """All of `tactical`'s weights."""

    # The first five are the dials. Each multiplies a family of other weights, and is 1 as shipped.
    caution: F64  # Multiplies the fear of fire and of overruns.
    haste: F64  # Multiplies every pull toward a goal or an enemy.
    thrift: F64  # Multiplies the worth of keeping a missile.
    disarming: F64  # Multiplies the worth of an enemy Ogre's weapons, against its treads.
    huddle: F64  # Multiplies the wish to keep together.

    variety: F64  # The doublings by which its caution and haste may differ from game to game.
    damage: F64  # The worth of a tenth of a building that is to be destroyed.
    prize: F64  # The worth of any other unit that is to be destroyed or guarded.
    reserve: F64  # The missiles to keep for such a building, as a multiple of those that it takes.
    spillover: F64  # Multiplies the expected effect of spillover, on friend and enemy.
    route_cover: F64  # How much shorter a hex seems to assault infantry for each step of cover.
    entry_avoid: F64  # The MP that the side gives up to enter far from all the enemy.
    entry_variety: F64  # The MP by which chance may favour one entry hex.
    reload: F64  # The gain from reloading, as a multiple of the worth of a missile.
    reload_in_range: F64  # That gain with the objective in range, as a multiple of a shot at it.
    resupply: F64  # The share of a reload's gain that draws an empty launcher to a pack.
    escort: F64  # The share of a reload's gain that draws a loaded launcher to a pack.
    beside_pack: F64  # The share of its worth that a missile keeps with a pack at hand.
    carry: F64  # The share of a missile's worth that is gained for each one carried in a pack.
    pick_up: F64  # Multiplies that gain for a pack on the ground, when no enemy is near.
    pack: F64  # The share of their worth that the missiles in a pack keep.
    holding: F64  # The share of its worth that a counter pays to be in the region to hold.
    deadline: F64  # The share that it pays for each MP toward it, if time is short and few hold it.
    hazard: F64  # The share of its worth that a vehicle pays to avoid a hazard roll.
    give_up: F64  # The odds below which the side leaves the map, if that makes a smaller defeat.
    quit_ahead: F64  # The odds below which it leaves, if that makes a win.
    pursue: F64  # The odds above which it stays to fight for a greater win.
    cargo_caution: F64  # The least caution of a loaded vehicle.
    hiding: F64  # The share of its worth that a counter pays to stay face down.
    cruise_missile: F64  # The least that launching a cruise missile must gain.
    charge: F64  # The least worth of an escorted unit.
    hold_back: F64  # The odds from which a convoy waits off the map while its escort fights.
    all_clear: F64  # The odds from which the convoy no longer waits.
    readiness: F64  # Multiplies the strength of an option that sets up on the map.
    head_start: F64  # The turns by which fast units may reach land before the landing craft.
    dispersal: F64  # The hexes that a landing craft under fire gives up to avoid a stackmate.
    escorted: MoveWeights  # These are for the escorted units of a convoy.
    ogre: OgreWeights
    versus: VersusWeights
    siege: SiegeWeights
    support: SupportWeights
    air: AirWeights
    war: WarWeights
    stances: Annotated[Row[StanceWeights], len(Stance)]
    set_up: Annotated[Row[SetUpWeights], len(SetUpPlan)]


weights_of = overlay(Weights)
_INDEXES: dict[str, type[Code]] = {"stances": Stance, "set_up": SetUpPlan}  # Others go by branch.
_UNNAMED_ROWS = ("stances", "branches")  # The label of an entry is name enough.


def _names(layout: Any, prefix: str) -> Iterator[str]:
    """The name of each weight in a record, in the order of its fields."""
    for field, hint in layout.__annotations__.items():
        inner = hint
        paths = [field]
        if typing.get_origin(hint) is Annotated and hint != F64:
            row, length = typing.get_args(hint)
            (inner,) = typing.get_args(row)
            labels = [code.name.lower() for code in _INDEXES.get(field, Branch)][:length]
            paths = labels if field in _UNNAMED_ROWS else [f"{field}.{label}" for label in labels]
        for path in paths:
            if inner == F64:
                yield prefix + path
            else:
                yield from _names(inner, f"{prefix}{path}.")


def load_weights() -> dict[str, float]:
    """The shipped weights, in the order of the record's fields."""
    shipped = dict(flatten(read_toml(FILE)))
    return {name: float(shipped[name]) for name in _names(Weights, "")}
