"""`tactical` under Dirtside: who activates, and what it then does."""

from policies.dirtside.tactical.area_fire import is_observing, order_mission, strike_damage_at
from policies.dirtside.tactical.direct_fire import hold_threshold, list_targets, order_volley
from policies.dirtside.tactical.missiles import order_launch, would_launch
from policies.dirtside.tactical.moving import plan_move
from policies.dirtside.tactical.questions import Question, final_answer
from policies.dirtside.tactical.reach import is_near_sight, is_within, order_move
from policies.dirtside.tactical.state import scratch_of, weights_of
from simcore.constants.limits import NOBODY
from simcore.dirtside.rules.attacks import is_ready, may_pass
from simcore.dirtside.rules.decisions import PASS
from simcore.dirtside.state.codes import Category, Part, Verb
from simcore.dirtside.state.setup import Setup
from simcore.dirtside.state.sim_state import AgentState, Game, Unit
from simcore.jit import kernel

_RESERVE = 0.01  # the urgency lost for each point of firepower, by a unit with no shot


@kernel
def _has_shot(setup: Setup, game: Game, unit: Unit) -> bool:
    enemy, reach = setup.sides[1 - unit.side], setup.kinds[unit.kind].arms[Part.GUN].range
    for index in range(enemy.first_unit, enemy.end_unit):
        foe = game.units[index]
        if is_near_sight(setup, unit, foe, 0) and is_within(setup, foe, unit, reach):
            return True
    return False


@kernel
def _volley_value(setup: Setup, game: Game, mind: AgentState, index: int) -> float:
    """The value of the direct fire that `tactical` would give an Ogre now."""
    list_targets(setup, game, mind, index, NOBODY, False)
    threshold = hold_threshold(game, mind, game.units[index])
    return order_volley(setup, game, mind, index, threshold, False)


@kernel
def _urgency(setup: Setup, game: Game, mind: AgentState, index: int) -> float:
    """What a unit gains by activating now.

    With nothing to gain the weakest go first, which leaves the strongest the last word. A unit off
    the table waits to the last while it has an observer on an Ogre.
    """
    unit = game.units[index]
    if unit.category >= Category.ARTILLERY:
        value = order_mission(setup, game, mind, index)
        return -1.0 if value == 0 and is_observing(setup, game, mind.side) else value
    if unit.category == Category.OGRE:
        shots = _volley_value(setup, game, mind, index)
    else:
        firepower = scratch_of(mind.scratch).firepower[unit.kind][Part.GUN]
        shots = firepower if _has_shot(setup, game, unit) else -_RESERVE * firepower
    if game.sides[1 - mind.side].strike_count == 0:
        return shots
    return shots + weights_of(mind).dodge * strike_damage_at(setup, game, mind, index, unit.hex)


@kernel
def _ogre_with_held_fire(setup: Setup, game: Game, mind: AgentState) -> int:
    """An Ogre that has had its activation, and now has something worth firing at; or PASS."""
    own, is_last = setup.sides[mind.side], game.sides[1 - mind.side].ready == 0
    for index in range(own.first_unit, own.end_unit):
        unit = game.units[index]
        if unit.category == Category.OGRE and unit.alive and unit.activated:
            if _volley_value(setup, game, mind, index):
                return index
            if would_launch(setup, game, mind, index, not is_last):
                return index
    return PASS


@kernel
def choose(setup: Setup, game: Game, mind: AgentState, subject: int) -> int:
    """The unit to activate, an Ogre with fire to spend, or PASS."""
    own = setup.sides[mind.side]
    final_answer(setup, game, mind, Question.PLAN, NOBODY, NOBODY)
    pick, best = PASS, -2.0
    for index in range(own.first_unit, own.end_unit):
        if is_ready(game.units[index]):
            urgency = _urgency(setup, game, mind, index)
            scratch_of(mind.scratch).urgency[index] = urgency
            if urgency > best:
                pick, best = index, urgency
    if may_pass(game, mind.side) and best < weights_of(mind).patience:
        pick = PASS
    pick = final_answer(setup, game, mind, Question.ACTIVATION, NOBODY, pick)
    if pick == PASS and may_pass(game, mind.side):
        return _ogre_with_held_fire(setup, game, mind)
    return pick


@kernel
def _order_fire(setup: Setup, game: Game, mind: AgentState, index: int) -> bool:
    unit = game.units[index]
    is_ogre = unit.category == Category.OGRE
    if is_ogre and order_launch(setup, game, mind, index):
        return True
    hasty = game.activation.hasty and not is_ogre
    list_targets(setup, game, mind, index, NOBODY, hasty)
    order_volley(setup, game, mind, index, hold_threshold(game, mind, unit), True)
    return mind.order.count > 0


@kernel
def act(setup: Setup, game: Game, mind: AgentState, subject: int) -> int:
    """Write the active unit's next order, and return whether it has one."""
    scratch, unit, activation = scratch_of(mind.scratch), game.units[subject], game.activation
    if unit.category >= Category.ARTILLERY:
        return activation.may_fire and order_mission(setup, game, mind, subject) > 0
    has_launched = activation.orders > 0 and mind.order.verb == Verb.LAUNCH
    if activation.may_move and (activation.orders == 0 or has_launched):
        # After a launch the move is planned again, to keep clear of the unit's own warhead.
        plan_move(setup, game, mind, subject)
        if has_launched:
            scratch.fires_first = True
    will_move = activation.may_move and scratch.destination != unit.hex
    if activation.may_fire and (not will_move or scratch.fires_first):
        if _order_fire(setup, game, mind, subject):
            return 1
    if will_move:
        order_move(setup, unit, mind.order, scratch.destination)
    return will_move
