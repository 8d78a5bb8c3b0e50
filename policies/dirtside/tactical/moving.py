"""Where a Dirtside unit moves."""

from policies.dirtside.tactical.questions import Question, final_answer
from policies.dirtside.tactical.reach import (
    is_near_sight,
    is_within,
    list_moves,
    move_tables_of,
    range_band,
)
from policies.dirtside.tactical.state import (
    SHIFTS,
    ByMove,
    Scratch,
    Weights,
    scratch_of,
    weights_of,
)
from policies.dirtside.tactical.threats import (
    subtract_blast_threat,
    subtract_fire_threat,
)
from policies.dirtside.tactical.values import best_shot, shot_value
from simcore.constants.limits import NOBODY, NOWHERE
from simcore.dirtside.rules.attacks import cover_of, inches_between, sees, speed_of, unfired
from simcore.dirtside.rules.markers import OBSERVING
from simcore.dirtside.state.codes import GUNS, Aim, Category, Part
from simcore.dirtside.state.setup import INCHES, Arm, Setup, land_of
from simcore.dirtside.state.sim_state import AgentState, Game, Unit
from simcore.jit import kernel

_FAR = 1000
_RETHINK = 0.06  # the worth of a change of goal at which a unit that chose to stay thinks again
_LEAST_GAIN = 0.015  # of a tread; a guard does not trouble to move for less
_USEFUL_GUNS = 3  # of one type, on the best target


@kernel
def impatience(game: Game) -> int:
    """A factor on the pull of a goal. It is 1, until turns go by in which nothing happens."""
    return 1 + max(0, game.turn - game.last_action - 1) ** 3


@kernel
def goal_hex(setup: Setup, game: Game, side: int, aim: int, near: int) -> int:
    """The nearest hex of a unit that the side's goals name with some aim, or NOWHERE."""
    found, least = NOWHERE, _FAR
    for k in range(setup.sides[side].goal_count):
        goal = setup.sides[side].goals[k]
        at = game.units[goal.subject].hex if goal.aim == aim else NOWHERE
        if at != NOWHERE and inches_between(setup, near, at) < least:
            found, least = at, inches_between(setup, near, at)
    return found


@kernel
def nearest_foe(setup: Setup, game: Game, side: int, at: int) -> int:
    """The enemy squad, vehicle or Ogre that is nearest to a hex, or NOBODY."""
    found, least = NOBODY, _FAR
    for index in range(setup.sides[1 - side].first_unit, setup.sides[1 - side].end_unit):
        foe = game.units[index]
        if foe.hex != NOWHERE and foe.category <= Category.OGRE:
            if inches_between(setup, at, foe.hex) < least:
                found, least = index, inches_between(setup, at, foe.hex)
    return found


@kernel
def _interception_hex(setup: Setup, unit: Unit, foe: Unit, guarded: int, w: Weights) -> int:
    """A hex on a foe's way to the guarded hex, a little beyond where a unit would meet it.

    Time is on a guard's side, so no foe that can still move draws it beyond its leash.
    """
    foe_speed = speed_of(setup, foe)
    share = foe_speed / max(1, foe_speed + speed_of(setup, unit))
    ahead = w.lead + share * inches_between(setup, foe.hex, unit.hex)
    board, before = land_of(setup).board, move_tables_of(setup, foe).before[guarded]
    from_foe, from_guarded = board.distance[foe.hex], board.distance[guarded]
    at = foe.hex
    while foe_speed > 0 and before[at] != NOWHERE:
        if INCHES * from_foe[at] >= ahead and INCHES * from_guarded[at] <= w.leash:
            break
        at = before[at]
    return at


@kernel
def _hunting_hex(setup: Setup, game: Game, mind: AgentState, unit: Unit) -> int:
    """The goal of a unit whose side has nothing to destroy: the nearest enemy, or its path."""
    guarded = goal_hex(setup, game, mind.side, Aim.GUARD, unit.hex)
    foe = nearest_foe(setup, game, mind.side, unit.hex if guarded == NOWHERE else guarded)
    if foe == NOBODY:
        return unit.hex
    if guarded == NOWHERE:
        return game.units[foe].hex
    return _interception_hex(setup, unit, game.units[foe], guarded, weights_of(mind))


@kernel
def is_quiet(setup: Setup, game: Game, unit: Unit) -> bool:
    """Whether no strike is coming, no enemy sees a unit, and no half move would give it a shot."""
    enemy, kind = setup.sides[1 - unit.side], setup.kinds[unit.kind]
    half_move = (speed_of(setup, unit) // INCHES + 1) // 2
    reach = kind.arms[Part.GUN].range if kind.category == Category.VEHICLE else OBSERVING
    for index in range(enemy.first_unit, enemy.end_unit):
        foe = game.units[index]
        if is_near_sight(setup, unit, foe, half_move if is_within(setup, unit, foe, reach) else 0):
            return False
    return game.sides[0].strike_count + game.sides[1].strike_count == 0


@kernel
def _score_advance(setup: Setup, game: Game, mind: AgentState, index: int) -> int:
    """List a unit's moves, score each by how near it is to the unit's goal, and return that goal.

    It returns NOWHERE if nothing has changed since the unit last chose to stay. A side that must
    attack presses harder with each turn in which nothing has happened.
    """
    w, scratch, unit = weights_of(mind), scratch_of(mind.scratch), game.units[index]
    goal = goal_hex(setup, game, mind.side, Aim.DESTROY, unit.hex)
    pull = w.advance
    urgency = impatience(game)
    standoff = 0.0
    if goal == NOWHERE:
        goal = _hunting_hex(setup, game, mind, unit)
        pull = w.close
        if goal_hex(setup, game, mind.side, Aim.GUARD, unit.hex) != NOWHERE:
            urgency = 1
        if urgency <= 2:
            standoff = w.standoff
    last = scratch.stayed_for[index]
    is_same_goal = last != NOWHERE and pull * inches_between(setup, goal, last) <= _RETHINK
    if urgency == 1 and is_same_goal and is_quiet(setup, game, unit):
        return NOWHERE
    pull *= urgency
    list_moves(setup, game, mind, unit, pull)
    moves, to_goal = scratch.moves, move_tables_of(setup, unit).cost_to[goal]
    for k in range(moves.count):
        moves.score[k] -= pull * max(standoff, to_goal[moves.hexes[k]])
        moves.gain[k] = 0.0
    if standoff > 0:
        moves.score[0] += _LEAST_GAIN
    return goal


@kernel
def _score_shots_at(setup: Setup, game: Game, scratch: Scratch, arm: Arm, other: int) -> None:
    """Raise each move's `best` to what a shot at one enemy is worth from there."""
    moves, board, foe = scratch.moves, land_of(setup).board, game.units[other]
    cover = cover_of(setup, foe)
    best_shot(setup, game, scratch, arm, 0, other, cover)
    for step in range(SHIFTS):
        scratch.row[step] = shot_value(
            setup, game, scratch, arm, 1 - step, other, scratch.part, cover
        )
    distance, views = board.distance[foe.hex], board.views[foe.hex]
    reach = arm.range // INCHES
    for k in range(moves.count):
        at = moves.hexes[k]
        value = scratch.row[range_band(arm, distance[at]) + moves.hasty[k]]
        moves.best[k] = max(moves.best[k], value * (views[at] & (distance[at] <= reach)))


@kernel
def _score_gun(setup: Setup, game: Game, scratch: Scratch, unit: Unit, gun: int) -> None:
    """Add to each move's `gain` the best shot that one type of gun has from there."""
    moves, enemy = scratch.moves, setup.sides[1 - unit.side]
    arm = setup.kinds[unit.kind].arms[gun]
    reach = arm.range + INCHES * moves.radius
    has_target = False
    for other in range(enemy.first_unit, enemy.end_unit):
        foe = game.units[other]
        if is_within(setup, unit, foe, reach) and is_near_sight(setup, unit, foe, moves.radius):
            if not has_target:
                for k in range(moves.count):
                    moves.best[k] = 0.0
            has_target = True
            _score_shots_at(setup, game, scratch, arm, other)
    if has_target:
        guns = min(_USEFUL_GUNS, unfired(unit, gun))
        for k in range(moves.count):
            moves.gain[k] += moves.best[k] * guns


@kernel
def _score_observation(setup: Setup, game: Game, mind: AgentState) -> None:
    """Mark an observer's moves up for each Ogre that it would see."""
    scratch, enemy = scratch_of(mind.scratch), setup.sides[1 - mind.side]
    moves = scratch.moves
    value = weights_of(mind).spotting * scratch.off_table_firepower
    for other in range(enemy.first_unit, enemy.end_unit):
        foe = game.units[other]
        if not (foe.category == Category.OGRE and foe.alive):
            continue
        for k in range(moves.count):
            at = moves.hexes[k]
            if inches_between(setup, foe.hex, at) <= OBSERVING and sees(setup, foe.hex, at):
                moves.score[k] += value


@kernel
def _keep_scores(mind: AgentState, kept: ByMove) -> None:
    """Copy the moves' scores so far, for a player that may overrule."""
    if mind.overrule == 0:
        return
    moves = scratch_of(mind.scratch).moves
    for k in range(moves.count):
        kept[k] = moves.score[k]


@kernel
def plan_move(setup: Setup, game: Game, mind: AgentState, index: int) -> None:
    """Leave a unit's best `destination` in the scratch, and whether it `fires_first`."""
    scratch, unit, w = scratch_of(mind.scratch), game.units[index], weights_of(mind)
    moves = scratch.moves
    scratch.destination = unit.hex
    scratch.fires_first = False
    goal = _score_advance(setup, game, mind, index)
    if goal == NOWHERE:
        return
    _keep_scores(mind, moves.before_fire)
    subtract_fire_threat(setup, game, mind, index)
    _keep_scores(mind, moves.before_blast)
    subtract_blast_threat(setup, game, mind, index)
    _keep_scores(mind, moves.after_blast)
    for gun in range(GUNS):
        if unfired(unit, gun) > 0:
            _score_gun(setup, game, scratch, unit, gun)
    if setup.kinds[unit.kind].designates:
        _score_observation(setup, game, mind)
    poise = w.stalking if unit.category == Category.OGRE else w.poise
    pick, best = 0, -1e18
    for k in range(moves.count):
        score = moves.score[k] + poise * moves.gain[k] + max(moves.gain[0], moves.gain[k])
        moves.score[k] = score
        if score > best:
            pick, best = k, score
    pick = final_answer(setup, game, mind, Question.MOVE, index, pick)
    scratch.destination = moves.hexes[pick]
    scratch.fires_first = moves.gain[0] > 0 and moves.gain[0] >= moves.gain[pick]
    scratch.stayed_for[index] = goal if scratch.destination == unit.hex else NOWHERE
