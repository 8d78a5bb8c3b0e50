"""`Game`: the position, as both players see it. Play can resume from any step of it."""

from typing import Annotated

from simcore.constants.limits import (
    MAX_AREAS,
    MAX_BLASTS,
    MAX_DETACHMENTS,
    MAX_GOALS,
    MAX_HEXES,
    MAX_KINDS,
    MAX_LIMITS,
    MAX_REGIONS,
    MAX_SIDES,
    MAX_UNITS,
    HexMap,
    UnitList,
)
from simcore.core.board import Ground
from simcore.jit import I8, I16, I32, I64, Bool, Record, Row, kernel, overlay, record, size_of
from simcore.jit.addresses import copy
from simcore.ogre.state.codes import PARTS
from simcore.ogre.state.events import MAX_EVENTS
from simcore.ogre.state.triggers import Tallies


@record
class Pace(Record):
    """How far a unit has come in this movement step."""

    points: I8  # movement points left; -1 once the road bonus is spent
    started: Bool
    on_road: Bool  # has kept to a road, so the bonus is still open
    stopped: Bool  # may move no more this turn; on a pack, it has been reloaded from
    hazard: I16  # the roll that it owes, as StepRule bits


@record
class Armament(Record):
    """The weapons that an Ogre has left, or a vehicle that has several."""

    parts: Annotated[Row[I8], PARTS]  # left, by Weapon
    spent: Annotated[Row[I8], PARTS]  # fired in this step or round; racks, in this player-turn
    magazine: I16  # the missiles for its racks


@record
class Unit(Record):
    """A squad, a vehicle, an Ogre, a building or a piece of equipment.

    A *counter* is what moves and is shot at as one: a unit whose `leader` is itself. An infantry
    group is a chain of squads from its leader through `next_squad`.
    """

    kind: I8
    category: I8
    side: I8
    status: I8
    hex: I16
    next_here: I16  # the chain of units in one hex
    leader: I16
    next_squad: I16
    squads: I8  # on a leader: how many units are in its chain
    disabled: I8
    recovers: I16  # the player-turn from which a unit disabled by fire can recover
    pack: I16  # on a leader: the pack that its group carries
    carrier: I16  # the vehicle that it rides, or the leader of the group that carries it
    cargo: I16  # on a vehicle: the chain of units aboard
    next_cargo: I16
    stock: I16  # a building's SP, a pack's reloads, or an Ogre's treads
    loaded: Bool  # has a missile
    has_ridden: Bool  # it rides, or got off in this player-turn, so its missile is stowed
    missile_blocked: Bool  # heavy weapon infantry may not fire it here, or in this round
    stuck: Bool
    altitude: I8
    seats_taken: I8  # the squads' room that an aircraft's passengers take
    smoke: I8  # rounds
    antipersonnel_slot: I8  # its number among its side's units with antipersonnel guns
    ram_partner: I16  # the unit that its last act was to ram, or to be rammed by
    resting: Bool  # an Ogre has been left in peace at a workshop since its last turn
    folded: I8
    wear: I8  # a tank's rams on buildings, or the turns spent on repacking a drone
    recharging: Bool  # a laser has fired since its side's last turn
    pulses_spent: I8  # at missiles, since its side's last turn
    disguised: Bool  # its enemies may take it for another of its detachment
    harmed_by: I8  # the enemy side that last took a part or treads off an Ogre, or NOBODY
    exit: I8  # by which it left, or NOBODY
    armament: Armament
    breakdowns: I8  # an Ogre's, as Breakdown bits
    halted_for: I8  # its own turns that must end before HALTED passes
    stunned_for: I8  # its own turns that must end before STUNNED passes
    under_fire: Bool  # its hex has been attacked since its last turn; kept only for repairs

    # For this overrun:
    role: I8
    fired_in_round: Bool
    has_rammed: Bool
    helpless_rounds: I8  # the enemy rounds in which an Ogre could not answer

    # For this turn:
    fired: Bool  # or gave up its fire for a task
    moved: Bool
    task: I8
    directed: I8  # the attacks that an observation post has directed
    rams: I8  # in this player-turn; one on an Ogre counts as two
    antipersonnel_attackers: (
        I64  # a bit for each enemy whose antipersonnel guns have had their attack on it
    )
    pace: Pace


@record
class Fight(Record):
    """The overrun being fought, if `hex` is not NOWHERE."""

    hex: I16
    building: I16  # the building under fire once the units are beaten, else NOBODY
    intruder: I16  # the Ogre that a squad is being asked to mine, also under the ramming rules
    may_ram: Bool  # at the end of this round
    rammed: Bool  # in this round, which ends its fire
    count: I16
    fighters: UnitList


@record
class Flight(Record):
    """The missile that a side is being asked to shoot at, and this player-turn's blasts."""

    is_cruise: Bool
    hex: I16  # where it is; for an Ogre's missile, where it is aimed
    flown: I16
    weapon: I16  # that the side is asked about
    blast_count: I16
    blasts: Annotated[Row[I16], MAX_BLASTS]


@record
class DetachmentState(Record):
    """The progress of one detachment toward taking the field."""

    entry: I16  # the region to enter by; NOWHERE until it is picked
    draw: I16  # the force that the lot gave it
    is_due: Bool
    waiting: I16  # its units off the map, as last counted for `closes_entry`
    queued: I16  # the load of the stack that is entering in column


@record
class Area(Record):
    """A resource area, and its factory if it has one."""

    owner: I8  # or NOBODY
    project: I8
    hex: I16
    since: I16  # the turn in which the project was ordered


@record
class SideState(Record):
    """The counts and choices of one side that change during a game."""

    first_unit: I16
    end_unit: I16  # of those that have taken part; factories raise it
    option: I16  # or NOBODY, until it is picked
    route: I16  # NOBODY but in its own turn
    route_entry: I16  # these two are the `entry` and the `far_side` of its route
    far_side: I16
    launched: I16  # cruise missiles from off the map, in this turn
    launched_in_all: I16
    distance_to_shore: I32  # the least that its landing craft have had to go, all told
    strength: I16  # squads, vehicles, Ogres and factories still in play
    factories: I16
    turns_lost: I32  # those that it has yet to miss
    start_damage_vp: I32
    ogre_vp_killed: I32  # the whole VP that it has taken off enemy Ogres
    spare_missiles: I16
    spare_mines: I16
    launches: Annotated[Row[I32], MAX_KINDS]  # by kind: those changed by a launch
    conversions: Annotated[Row[I32], MAX_KINDS]  # by kind: those changed in any other way
    kills: Annotated[Row[I32], MAX_KINDS]  # by kind: the enemy units that it has destroyed
    recycled: Annotated[Row[I32], MAX_KINDS]  # dead units whose records have been used again
    nearest: Annotated[Row[I16], MAX_GOALS]  # the closest that it has ever come to each goal
    least_travel: Annotated[Row[I32], MAX_GOALS + 1]  # in this lull: to each goal, then out
    quiet_since: I32  # the `last_action` with which that lull began
    units_counted: I32  # the units whose travel `least_travel` sums
    committed: Annotated[Row[I32], MAX_LIMITS]  # the attack strength set up under each limit
    events: Annotated[Row[I32], MAX_EVENTS]
    load: Annotated[Row[I16], MAX_HEXES]  # thirds of a stacking point; an overrun has no limit


@record
class Game(Record):
    """The position on the board, with the turn, side and step that are being played."""

    turn: I32
    full_turns: I32
    player_turn: I32
    first_side: I32
    side: I32
    step: I32
    ending: I32
    end_has_held: Bool  # under `finish_turn`, so that this turn is the last
    extra_turns: I32  # what a late arrival has added to the turn limit
    last_action: I32  # the turn in which something last happened
    last_progress: I32  # the turn in which a side last came nearer to a goal in a lull
    smoke_hexes: I32  # how many have smoke in them
    mustering: I32  # the detachment that is being asked about
    striker: I32  # the side to which a loss would now be due; NOBODY between orders
    disguises: I32  # a bit for each side with a disguised unit
    has_position: Bool  # the scenario's own has been put in place
    has_set_up: Bool
    is_turn_lost: Bool  # the playing side gives no orders
    tallies: Tallies
    reopens: Annotated[Row[I32], MAX_REGIONS]  # the player-turn from which an entry is open
    fight: Fight
    flight: Flight
    sides: Annotated[Row[SideState], MAX_SIDES]
    detachments: Annotated[Row[DetachmentState], MAX_SIDES * MAX_DETACHMENTS]
    areas: Annotated[Row[Area], MAX_AREAS]
    units: Annotated[Row[Unit], MAX_UNITS]
    first_here: HexMap
    held: Annotated[Row[I8], MAX_HEXES]  # a bit for each side with more than packs in the hex
    armed: Annotated[Row[I8], MAX_HEXES]  # a bit for each side with an armed unit in it
    mined: Annotated[Row[I8], MAX_HEXES]  # a bit for each side known to have a mine in it
    ground: Ground


_UNITS_AT = vars(Game)["units"].offset
_AFTER_UNITS = size_of(Game) - _UNITS_AT - MAX_UNITS * size_of(Unit)


@record
class _GameInParts(Record):
    """A `Game`, as its units and the bytes on either side of them."""

    before: Annotated[Row[I8], _UNITS_AT]
    units: Annotated[Row[Unit], MAX_UNITS]
    after: Annotated[Row[I8], _AFTER_UNITS]


_in_parts = overlay(_GameInParts)


@kernel
def copy_game(source: Game, target: Game, unit_count: int) -> None:
    """Copy a position, but for the records of units that the case does not have."""
    copy(_in_parts(source).before, _in_parts(target).before)
    for index in range(unit_count):
        copy(source.units[index], target.units[index])
    copy(_in_parts(source).after, _in_parts(target).after)
