"""`Game`: the position, as both players see it. Play can resume from any step of it."""

from typing import Annotated

from simcore.compiled import I8, I16, I32, Bool, Record, Row, record
from simcore.state.codes import EVENTS
from simcore.state.limits import MAX_FIGHTERS, MAX_GOALS, MAX_HEXES, MAX_SIDES, MAX_UNITS, HexMap
from simcore.state.setup import Ground


@record
class Pace(Record):
    """How far a unit has come in this movement step."""

    points: I8  # movement points left; -1 once the road bonus is spent
    started: Bool
    on_road: Bool  # has kept to a road, so the bonus is still open
    stopped: Bool  # may move no more this turn; on a pack, it has been reloaded from
    hazard: I16  # the roll that it owes, as StepRule bits


@record
class Unit(Record):
    """A vehicle, a squad, a building or a pack.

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
    squads: I8  # on a leader: the units in its chain
    disabled: I8
    recovers: I16  # the player-turn from which a unit disabled by fire can recover
    pack: I16  # on a leader: the pack that its group carries
    carrier: I16  # on a pack: the leader of the group that carries it
    stock: I16  # a building's SP, or a pack's reloads
    loaded: Bool  # has a missile
    stuck: Bool
    role: I8
    fired_in_round: Bool

    # For this turn:
    fired: Bool  # or gave up its fire for a task
    moved: Bool
    pace: Pace


@record
class Fight(Record):
    """The overrun being fought, if `hex` is not NOWHERE."""

    hex: I16
    building: I16  # the building under fire once the units are beaten, else NOBODY
    count: I16
    fighters: Annotated[Row[I16], MAX_FIGHTERS]


@record
class SideState(Record):
    entry: I16  # the region that it chose to enter by
    strength: I16  # squads and vehicles still in play
    nearest: Annotated[Row[I16], MAX_GOALS]  # the closest that it has ever come to each goal
    events: Annotated[Row[I32], EVENTS]
    load: Annotated[Row[I8], MAX_HEXES]  # thirds of a stacking point in each hex


@record
class Game(Record):
    turn: I32
    full_turns: I32
    player_turn: I32
    side: I32
    step: I32
    ending: I32
    last_action: I32  # the turn in which something last happened
    fight: Fight
    sides: Annotated[Row[SideState], MAX_SIDES]
    units: Annotated[Row[Unit], MAX_UNITS]
    first_here: HexMap
    held: Annotated[Row[I8], MAX_HEXES]  # a bit for each side with more than packs in the hex
    armed: Annotated[Row[I8], MAX_HEXES]  # a bit for each side with an armed unit in it
    ground: Ground
