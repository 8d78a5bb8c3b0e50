"""Picks a unit's move, and whether it fires before or after."""

from policies.dirtside.reach import band_of, is_within, list_spots, may_meet, ways_of
from policies.dirtside.state import SHIFTS, Notes, notes_of
from policies.dirtside.threats import fear_blasts, fear_fire
from policies.dirtside.values import best_shot, shot_value
from policies.dirtside.weights import Weights, weights_of
from simcore.constants.limits import NOBODY, NOWHERE
from simcore.dirtside.rules.markers import OBSERVING
from simcore.dirtside.rules.units import cover_of, inches_between, sees, speed_of, unfired
from simcore.dirtside.state.codes import GUNS, Aim, Category, Part
from simcore.dirtside.state.frame import AgentState
from simcore.dirtside.state.game import Game, Unit
from simcore.dirtside.state.setup import INCHES, Arm, Setup, land_of
from simcore.jit import kernel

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


_STALE = 0.06  # the worth of a change of aim at which a unit that has settled thinks again
_TRIFLE = 0.015  # of a tread; a guard does not trouble to move for less
_USEFUL_GUNS = 3  # of one type, on the best target


@kernel
def _is_quiet(setup: Setup, game: Game, unit: Unit) -> bool:
    """No strike is on its way, no enemy sees it, and no half move would give it a shot."""
    enemy, hexes = setup.sides[1 - unit.side], speed_of(setup, unit) // INCHES
    kind = setup.kinds[unit.kind]
    reach = kind.arms[Part.GUN].range if kind.category == Category.VEHICLE else OBSERVING
    for index in range(enemy.first_unit, enemy.end_unit):
        foe = game.units[index]
        if may_meet(
            setup, unit, foe, (hexes + 1) // 2 if is_within(setup, unit, foe, reach) else 0
        ):
            return False
    return game.sides[0].strike_count + game.sides[1].strike_count == 0


@kernel
def _draw_toward(setup: Setup, game: Game, mind: AgentState, index: int) -> int:
    """List the spots, and score each by how near it is to the hex that the unit is bound for.

    It gives that hex; or NOWHERE, if nothing has changed since the unit last chose to stay. A side
    that must attack grows bolder with each turn in which nothing has happened.
    """
    w, notes, unit = weights_of(mind.weights), notes_of(mind.scratch), game.units[index]
    aim, pull, enough = goal_hex(setup, game, mind.side, Aim.DESTROY, unit.hex), w.advance, 0.0
    bold, spots = boldness(game), notes.spots
    if aim == NOWHERE:
        aim, pull = hunting_hex(setup, game, mind, unit), w.close
        bold = bold if goal_hex(setup, game, mind.side, Aim.GUARD, unit.hex) == NOWHERE else 1
        enough = w.standoff * (bold <= 2)
    last = notes.settled[index]
    is_settled = last != NOWHERE and pull * inches_between(setup, aim, last) <= _STALE
    if bold == 1 and is_settled and _is_quiet(setup, game, unit):
        return NOWHERE
    toward, pull = ways_of(setup, unit).cost_to[aim], pull * bold
    list_spots(setup, game, mind, unit, pull)
    for k in range(spots.count):
        spots.score[k] -= pull * max(enough, toward[spots.hexes[k]])
        spots.gain[k] = 0.0
    spots.score[0] += _TRIFLE * (enough > 0)
    return aim


@kernel
def _sight_gun(setup: Setup, game: Game, notes: Notes, arm: Arm, other: int) -> None:
    """Raise each spot's `best` to what a shot at one enemy is worth from there."""
    spots, board, foe = notes.spots, land_of(setup).board, game.units[other]
    cover = cover_of(setup, foe)
    best_shot(setup, game, notes, arm, 0, other, cover)
    for step in range(SHIFTS):
        notes.table[step] = shot_value(setup, game, notes, arm, 1 - step, other, notes.part, cover)
    distance, views = board.distance[foe.hex], board.views[foe.hex]
    reach = arm.range // INCHES
    for k in range(spots.count):
        at = spots.hexes[k]
        value = notes.table[band_of(arm, distance[at]) + spots.hasty[k]]
        spots.best[k] = max(spots.best[k], value * (views[at] & (distance[at] <= reach)))


@kernel
def _seek_shots(setup: Setup, game: Game, notes: Notes, unit: Unit, gun: int) -> None:
    spots, arm, enemy = notes.spots, setup.kinds[unit.kind].arms[gun], setup.sides[1 - unit.side]
    has_target = False
    for other in range(enemy.first_unit, enemy.end_unit):
        foe, reach = game.units[other], arm.range + INCHES * spots.radius
        if is_within(setup, unit, foe, reach) and may_meet(setup, unit, foe, spots.radius):
            for k in range(0 if has_target else spots.count):
                spots.best[k] = 0.0
            has_target = True
            _sight_gun(setup, game, notes, arm, other)
    guns = min(_USEFUL_GUNS, unfired(unit, gun))
    for k in range(spots.count if has_target else 0):
        spots.gain[k] += spots.best[k] * guns


@kernel
def _seek_views(setup: Setup, game: Game, mind: AgentState) -> None:
    """An observer is of use where it sees an Ogre."""
    notes, enemy = notes_of(mind.scratch), setup.sides[1 - mind.side]
    spots, value = notes.spots, weights_of(mind.weights).spotting * notes.support
    for other in range(enemy.first_unit, enemy.end_unit):
        foe = game.units[other]
        for k in range(spots.count if foe.category == Category.OGRE and foe.alive else 0):
            is_near = inches_between(setup, foe.hex, spots.hexes[k]) <= OBSERVING
            spots.score[k] += value * (is_near and sees(setup, foe.hex, spots.hexes[k]))


@kernel
def plan_move(setup: Setup, game: Game, mind: AgentState, index: int) -> None:
    """It leaves the `destination` in the notes, and whether the unit `fires_first`."""
    notes, unit, w = notes_of(mind.scratch), game.units[index], weights_of(mind.weights)
    spots = notes.spots
    notes.destination, notes.fires_first = unit.hex, False
    aim = _draw_toward(setup, game, mind, index)
    if aim == NOWHERE:
        return
    fear_fire(setup, game, mind, index)
    fear_blasts(setup, game, mind, index)
    for gun in range(GUNS):
        if unfired(unit, gun) > 0:
            _seek_shots(setup, game, notes, unit, gun)
    if setup.kinds[unit.kind].designates:
        _seek_views(setup, game, mind)
    best, poise = -1e18, w.stalking if unit.category == Category.OGRE else w.poise
    for k in range(spots.count):
        score = spots.score[k] + poise * spots.gain[k] + max(spots.gain[0], spots.gain[k])
        if score > best:
            best, notes.destination = score, spots.hexes[k]
            notes.fires_first = spots.gain[0] > 0 and spots.gain[0] >= spots.gain[k]
    notes.settled[index] = aim if notes.destination == unit.hex else NOWHERE
