"""What the parts of an Ogre are worth, and what an attack or a mine is expected to take from it."""

from typing import Annotated

from policies.features.objective import Posture, is_on_a_run
from policies.features.situation import FARTHEST_REACH
from policies.tactical.core.blackboard import blackboard_of, objective_of, situation_of
from policies.tactical.core.modifiers import race_factor
from policies.tactical.core.stance import (
    dial,
    enemy_ogre_weights,
    intent_of,
    ogre_weights,
    own_ogre_weights,
    strategy_of,
    versus_weights,
)
from policies.tactical.core.weights import weights_of
from simcore.constants.limits import NOBODY
from simcore.jit import F64, Record, Row, kernel, overlay, record
from simcore.ogre.rules.fire import ogre_result
from simcore.ogre.rules.groups import in_play
from simcore.ogre.rules.odds import HALVES, die_after_stealth, part_defense
from simcore.ogre.rules.stacks import is_enemy
from simcore.ogre.rules.weapons import part_count, speed_of
from simcore.ogre.state.codes import Breakdown, Category, Result, Weapon
from simcore.ogre.state.events import Event
from simcore.ogre.state.game import Game, Unit
from simcore.ogre.state.setup import Setup
from simcore.ogre.state.sim_state import AgentState

LEAST_WORTH = 0.25
_LOADS_COUNTED = 3  # A rack is worth no more than so many missiles.
_LOADS_KEPT = 1  # for each rack
_SPARE_MISSILE = 0.5  # the worth of keeping any beyond those
_X_AT_EVEN_ODDS = 1 / 3
_PASSING = 0.3  # the share of a lasting breakdown that one for a die of turns is worth
_MINE_TREADS = 35 / 6
_STRANDED = 0.5  # the share of their worth that an Ogre's guns lose when it cannot move
# These two serve only to price the side's own Ogre as a whole.
_OWN_GUN = 2.0
_OWN_MISSILE = 0.25
_ByPart = Annotated[Row[F64], Weapon.TREADS + 1]


@record
class OgreValues(Record):
    """What the worth of each type of part is multiplied by, in this step."""

    own_parts: _ByPart
    enemy_parts: _ByPart
    missile: F64  # the worth of keeping one of the side's own


_as_ogre_values = overlay(OgreValues)


@kernel
def ogre_values_of(mind: AgentState) -> OgreValues:
    return _as_ogre_values(blackboard_of(mind).ogre_values)


@kernel
def _price_own_parts(mind: AgentState) -> None:
    weights = weights_of(mind.weights)
    own = own_ogre_weights(mind)
    ogre_values = ogre_values_of(mind)
    for part in range(Weapon.MAIN, Weapon.TREADS):
        ogre_values.own_parts[part] = _OWN_MISSILE if part >= Weapon.EXTERNAL else _OWN_GUN
    ogre_values.own_parts[Weapon.TREADS] = own.tread
    ogre_values.missile = own.missile * dial(weights.thrift, intent_of(mind).thrift)
    if is_on_a_run(objective_of(mind)):
        ogre_values.own_parts[Weapon.TREADS] *= race_factor(mind, ogre_weights(mind).tread_by)
        ogre_values.missile *= race_factor(mind, ogre_weights(mind).missile_by)


@kernel
def price_parts(mind: AgentState) -> None:
    """Fill the `OgreValues`.

    Guns matter while they have turns in which to fire, and treads while the race is close.
    """
    weights = weights_of(mind.weights)
    versus = enemy_ogre_weights(mind)
    guns = missiles = dial(weights.disarming, intent_of(mind).disarming)
    parts = ogre_values_of(mind).enemy_parts
    treads = versus.tread
    if objective_of(mind).posture == Posture.GUARD:
        guns *= race_factor(mind, versus_weights(mind).guns_by)
        missiles *= race_factor(mind, versus_weights(mind).missiles_by)
        treads *= race_factor(mind, versus_weights(mind).treads_by)
    parts[Weapon.MAIN] = guns * versus.main
    parts[Weapon.SECONDARY] = guns * versus.secondary
    parts[Weapon.ANTIPERSONNEL] = guns * versus.spray * situation_of(mind).mix.foot_share ** 2
    parts[Weapon.EXTERNAL] = parts[Weapon.RACK] = missiles * versus.missile
    parts[Weapon.ARM] = 0.0
    parts[Weapon.TREADS] = treads
    _price_own_parts(mind)


@kernel
def battery_missile_cost(game: Game, mind: AgentState, ogre: Unit) -> float:
    """What firing a battery's missile gives up.

    An Ogre that cannot move has no better chance. One with more than its racks can fire in a turn
    would only lose the rest with them.
    """
    weights = weights_of(mind.weights)
    if ogre.category != Category.OGRE:
        return weights.support.tank_missile * dial(weights.thrift, intent_of(mind).thrift)
    last = ogre.armament.parts[Weapon.EXTERNAL] + ogre.armament.magazine == 1
    ogre_values = ogre_values_of(mind)
    objective = objective_of(mind)
    if 0 < _LOADS_KEPT * ogre.armament.parts[Weapon.RACK] < ogre.armament.magazine:
        return min(ogre_values.missile, _SPARE_MISSILE)
    if last and objective.posture == Posture.ASSAULT:
        if game.units[objective.unit].category == Category.VEHICLE:
            return ogre_values.missile * ogre_weights(mind).last_missile
    return ogre_values.missile if ogre.stock > 0 else 0.0


@kernel
def _share_in_reach(mind: AgentState, reach: int) -> float:
    """The share of its worth that a gun keeps, against a side that can fire and get beyond it."""
    least = min(1.0, enemy_ogre_weights(mind).outranged)
    situation = situation_of(mind)
    caught = situation.mix.attack_within[min(reach, FARTHEST_REACH)]
    return least + (1 - least) * caught / max(1, situation.mix.own_attack)


@kernel
def part_worth(setup: Setup, mind: AgentState, ogre: Unit, part: int) -> float:
    """The worth of one tread or weapon. A side out to kill counts at least its VP."""
    kind = setup.kinds[ogre.kind]
    strategy = strategy_of(mind)
    if part == Weapon.CRUISE:
        vp = kind.arms[part].vp if strategy.by_vp else 0
        return max(weights_of(mind.weights).cruise_missile, vp)
    ogre_values = ogre_values_of(mind)
    worth = ogre_values.own_parts[part] if ogre.side == mind.side else ogre_values.enemy_parts[part]
    if part == Weapon.TREADS:
        if ogre.side != mind.side and kind.move > 0:
            to_slow = ogre.stock * kind.move / kind.treads - (speed_of(setup, ogre) - 1)
            worth *= 1 + enemy_ogre_weights(mind).slowing * (1 - to_slow)
        return max(1.0 if strategy.by_vp else 0.0, worth)
    arm = kind.arms[part]
    worth *= arm.attack * (arm.range + 2) / 3
    if ogre.side != mind.side and part <= Weapon.SECONDARY:
        worth *= _share_in_reach(mind, speed_of(setup, ogre) + arm.range)
    if part == Weapon.RACK:
        worth *= min(ogre.armament.magazine / max(1, ogre.armament.parts[part]), _LOADS_COUNTED)
    return max(worth, arm.vp if strategy.by_vp else 0, LEAST_WORTH)


@kernel
def ogre_worth(setup: Setup, mind: AgentState, ogre: Unit) -> float:
    """The worth of all the parts that an Ogre has left."""
    total = 0.0
    for part in range(Weapon.MAIN, Weapon.TREADS + 1):
        left = ogre.stock if part == Weapon.TREADS else ogre.armament.parts[part]
        if left > 0:
            total += left * part_worth(setup, mind, ogre, part)
    return total


@kernel
def _tread_worth(setup: Setup, mind: AgentState, ogre: Unit) -> float:
    """The worth of all the treads that an Ogre can still use."""
    is_dead_weight = ogre.stuck or ogre.breakdowns & Breakdown.DRIVE != 0
    return 0.0 if is_dead_weight else ogre.stock * part_worth(setup, mind, ogre, Weapon.TREADS)


@kernel
def _core_worth(setup: Setup, mind: AgentState, ogre: Unit) -> float:
    """The worth of an X on the core: the mean over the six faces of the roll that follows."""
    whole = ogre_worth(setup, mind, ogre)
    guns = whole - ogre.stock * part_worth(setup, mind, ogre, Weapon.TREADS)
    if ogre.breakdowns & Breakdown.GUNS:
        guns = 0.0
    treads = _tread_worth(setup, mind, ogre)
    return ((1 + _PASSING) * (guns + treads) + whole) / 6


@kernel
def mine_harm(setup: Setup, mind: AgentState, ogre: Unit) -> float:
    """What one anti-Ogre mine is expected to cost an Ogre. Guns that are stuck can be avoided."""
    tread = part_worth(setup, mind, ogre, Weapon.TREADS)
    treads = _tread_worth(setup, mind, ogre)
    moving = treads / max(LEAST_WORTH, tread * setup.kinds[ogre.kind].treads)
    guns = (ogre_worth(setup, mind, ogre) - ogre.stock * tread) * moving * _STRANDED
    return min(ogre.stock / 2, _MINE_TREADS) * tread + (treads + guns) / 6


@kernel
def _mine_risk(setup: Setup, game: Game, mind: AgentState, ogre: Unit, squad: Unit) -> float:
    """An Ogre's expected loss by closing with one squad. An owner loses its mine bearers last."""
    side = setup.sides[squad.side]
    fielded = 0
    living = 0
    if side.anti_ogre_mines == 0 or squad.category != Category.INFANTRY:
        return 0.0
    for index in range(side.first_unit, side.end_unit):
        fielded += game.units[index].category == Category.INFANTRY
        living += game.units[index].category == Category.INFANTRY and in_play(game.units[index])
    unused = side.anti_ogre_mines - game.sides[squad.side].events[Event.ANTI_OGRE_MINES]
    return min(1.0, 2 * unused / (fielded + living)) * mine_harm(setup, mind, ogre)


@kernel
def expected_mine_loss(setup: Setup, game: Game, mind: AgentState, ogre: Unit, at: int) -> float:
    """What a unit expects to lose to anti-Ogre mines by fighting its way into a hex."""
    risk = 0.0
    other = game.first_here[at] if ogre.category == Category.OGRE else NOBODY
    while other != NOBODY:
        if is_enemy(setup, mind.side, game.units[other].side):
            risk += _mine_risk(setup, game, mind, ogre, game.units[other])
        other = game.units[other].next_here
    return risk


@kernel
def _worth_of_hit(setup: Setup, mind: AgentState, ogre: Unit, part: int) -> float:
    """The gain from an X on a part. One that has broken down counts only toward the kill."""
    if part == Weapon.CORE:
        return _core_worth(setup, mind, ogre)
    broken = Breakdown.DRIVE if part == Weapon.TREADS else Breakdown.GUNS
    return part_worth(setup, mind, ogre, part) * (_PASSING if ogre.breakdowns & broken else 1.0)


@kernel
def part_yield(setup: Setup, game: Game, mind: AgentState, ogre: int, part: int) -> float:
    """The most that each half of strength can gain against a type of part that it has."""
    unit = game.units[ogre]
    worth = _worth_of_hit(setup, mind, unit, part)
    defense = part_defense(setup, game, ogre, part)
    if part == Weapon.TREADS:
        return worth * max(0.5, 7 - defense - setup.kinds[unit.kind].stealth) / 6 / HALVES
    return worth * _X_AT_EVEN_ODDS / (HALVES * max(1, defense))


@kernel
def best_yield(setup: Setup, game: Game, mind: AgentState, ogre: int) -> float:
    """The most that each half of strength can gain against any part of an Ogre."""
    best = 0.0
    for part in range(Weapon.MAIN, Weapon.TREADS + 1):
        if part_count(game.units[ogre], part) > 0:
            best = max(best, part_yield(setup, game, mind, ogre, part))
    return best


@kernel
def part_gain(
    setup: Setup, game: Game, mind: AgentState, ogre: int, part: int, halves: int
) -> float:
    """The expected gain from one attack on a part of an Ogre."""
    unit = game.units[ogre]
    faces = 0
    defense = part_defense(setup, game, ogre, part)
    stealth = setup.kinds[unit.kind].stealth
    for die in range(1, 7):
        faces += (
            ogre_result(part, halves, defense, die_after_stealth(die, stealth)) == Result.DESTROYED
        )
    taken = min(halves // HALVES, unit.stock) if part == Weapon.TREADS else 1
    return faces / 6 * taken * _worth_of_hit(setup, mind, unit, part)
