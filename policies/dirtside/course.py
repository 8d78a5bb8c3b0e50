"""Where a unit is bound: for what it must destroy, or to meet the enemy on its way."""

from policies.dirtside.spots import ways_of
from policies.dirtside.weights import Weights, weights_of
from simcore.dirtside.rules.units import inches_between, speed_of
from simcore.dirtside.state.codes import Aim, Category
from simcore.dirtside.state.frame import AgentState
from simcore.dirtside.state.game import Game, Unit
from simcore.dirtside.state.setup import INCHES, Setup, land_of
from simcore.jit import kernel
from simcore.ogre.state.limits import NOBODY, NOWHERE

_FAR = 1000


@kernel
def boldness(game: Game) -> int:
    """1, until turns go by in which nothing happens."""
    return 1 + max(0, game.turn - game.last_action - 1) ** 3


@kernel
def goal_hex(setup: Setup, game: Game, side: int, aim: int, near: int) -> int:
    """Of the units on the table that its goals name, the nearest to a hex; or NOWHERE."""
    found, least = NOWHERE, _FAR
    for k in range(setup.sides[side].goal_count):
        goal = setup.sides[side].goals[k]
        at = game.units[goal.subject].hex if goal.aim == aim else NOWHERE
        if at != NOWHERE and inches_between(setup, near, at) < least:
            found, least = at, inches_between(setup, near, at)
    return found


@kernel
def _nearest_foe(setup: Setup, game: Game, side: int, at: int) -> int:
    found, least = NOBODY, _FAR
    for index in range(setup.sides[1 - side].first_unit, setup.sides[1 - side].end_unit):
        foe = game.units[index]
        if foe.hex != NOWHERE and foe.category <= Category.OGRE:
            if inches_between(setup, at, foe.hex) < least:
                found, least = index, inches_between(setup, at, foe.hex)
    return found


@kernel
def _meeting_place(setup: Setup, unit: Unit, foe: Unit, ward: int, w: Weights) -> int:
    """On the foe's way to the ward, a little beyond where the two would meet.

    Time is on a guard's side, so no foe that can still move draws it beyond its leash.
    """
    before, theirs, at = ways_of(setup, foe).before[ward], speed_of(setup, foe), foe.hex
    share = theirs / max(1, theirs + speed_of(setup, unit))
    ahead, board = w.lead + share * inches_between(setup, foe.hex, unit.hex), land_of(setup).board
    from_foe, from_ward = board.distance[foe.hex], board.distance[ward]
    while theirs > 0 and before[at] != NOWHERE:
        if INCHES * from_foe[at] >= ahead and INCHES * from_ward[at] <= w.leash:
            break
        at = before[at]
    return at


@kernel
def hunting_hex(setup: Setup, game: Game, mind: AgentState, unit: Unit) -> int:
    """For a side with nothing to destroy."""
    ward = goal_hex(setup, game, mind.side, Aim.GUARD, unit.hex)
    foe = _nearest_foe(setup, game, mind.side, unit.hex if ward == NOWHERE else ward)
    if foe == NOBODY:
        return unit.hex
    if ward == NOWHERE:
        return game.units[foe].hex
    return _meeting_place(setup, unit, game.units[foe], ward, weights_of(mind.weights))
