"""`tactical` under Dirtside: who activates, and what it then does."""

from policies.dirtside.area_fire import danger_at, is_observing, order_mission
from policies.dirtside.direct_fire import order_volley, thrift_of
from policies.dirtside.missiles import order_launch
from policies.dirtside.moving import plan_move
from policies.dirtside.reach import is_within, may_meet, order_move
from policies.dirtside.state import notes_of
from policies.dirtside.weights import weights_of
from simcore.constants.limits import NOBODY
from simcore.dirtside.rules.decisions import PASS
from simcore.dirtside.rules.units import is_ready, may_pass
from simcore.dirtside.state.codes import Category, Part, Verb
from simcore.dirtside.state.frame import AgentState
from simcore.dirtside.state.game import Game, Unit
from simcore.dirtside.state.setup import Setup
from simcore.jit import kernel

_RESERVE = 0.01


@kernel
def _has_shot(setup: Setup, game: Game, unit: Unit) -> bool:
    enemy, reach = setup.sides[1 - unit.side], setup.kinds[unit.kind].arms[Part.GUN].range
    for index in range(enemy.first_unit, enemy.end_unit):
        foe = game.units[index]
        if may_meet(setup, unit, foe, 0) and is_within(setup, foe, unit, reach):
            return True
    return False


@kernel
def _urgency(setup: Setup, game: Game, mind: AgentState, index: int) -> float:
    """What it gains by going now.

    With nothing to gain the weakest go first, which leaves the strongest the last word. A unit off
    the table waits to the last while it has an observer on an Ogre.
    """
    unit = game.units[index]
    if unit.category >= Category.ARTILLERY:
        return order_mission(setup, game, mind, index) or -1.0 * is_observing(
            setup, game, mind.side
        )
    if unit.category == Category.OGRE:
        shots = order_volley(setup, game, mind, index, NOBODY, False, thrift_of(game, mind, unit))
    else:
        punch = notes_of(mind.scratch).punch[unit.kind][Part.GUN]
        shots = punch if _has_shot(setup, game, unit) else -_RESERVE * punch
    if game.sides[1 - mind.side].strike_count == 0:
        return shots
    return shots + weights_of(mind.weights).dodge * danger_at(setup, game, mind, index, unit.hex)


@kernel
def _holder(setup: Setup, game: Game, mind: AgentState) -> int:
    """An Ogre that has had its activation, and now has something worth firing at; or PASS."""
    own, is_last = setup.sides[mind.side], game.sides[1 - mind.side].ready == 0
    for index in range(own.first_unit, own.end_unit):
        unit = game.units[index]
        if unit.category == Category.OGRE and unit.alive and unit.activated:
            if order_volley(setup, game, mind, index, NOBODY, False, thrift_of(game, mind, unit)):
                return index
            if order_launch(setup, game, mind, index, not is_last):
                return index
    return PASS


@kernel
def choose(setup: Setup, game: Game, mind: AgentState, subject: int) -> int:
    own, pick, best = setup.sides[mind.side], PASS, -2.0
    for index in range(own.first_unit, own.end_unit):
        if is_ready(game.units[index]):
            urgency = _urgency(setup, game, mind, index)
            if urgency > best:
                pick, best = index, urgency
    if may_pass(game, mind.side) and best < weights_of(mind.weights).patience:
        return _holder(setup, game, mind)
    return pick


@kernel
def _order_fire(setup: Setup, game: Game, mind: AgentState, index: int) -> bool:
    unit = game.units[index]
    is_ogre = unit.category == Category.OGRE
    if is_ogre and order_launch(setup, game, mind, index, False):
        return True
    hasty = game.activation.hasty and not is_ogre
    return order_volley(setup, game, mind, index, NOBODY, hasty, thrift_of(game, mind, unit)) > 0


@kernel
def act(setup: Setup, game: Game, mind: AgentState, subject: int) -> int:
    notes, unit, activation = notes_of(mind.scratch), game.units[subject], game.activation
    if unit.category >= Category.ARTILLERY:
        return activation.may_fire and order_mission(setup, game, mind, subject) > 0
    has_launched = activation.orders > 0 and mind.order.verb == Verb.LAUNCH
    if activation.may_move and (activation.orders == 0 or has_launched):
        plan_move(setup, game, mind, subject)  # again, to keep clear of its own warhead
        notes.fires_first |= has_launched
    will_move = activation.may_move and notes.destination != unit.hex
    if activation.may_fire and (not will_move or notes.fires_first):
        if _order_fire(setup, game, mind, subject):
            return 1
    if will_move:
        order_move(setup, unit, mind.order, notes.destination)
    return will_move
