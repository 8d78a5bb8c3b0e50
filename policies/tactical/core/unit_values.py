"""What units and missiles are worth to the side. `appraise` fixes the prices for a step."""

from typing import Annotated

from policies.features.objective import Posture, has_goal, travel_map
from policies.features.situation import read_own_mix, read_race
from policies.features.strength import Branch, KindValues, branch_of, fighting_worth, unit_strength
from policies.tactical.core.blackboard import CACHE_KEY, blackboard_of, objective_of, situation_of
from policies.tactical.core.ogre_values import LEAST_WORTH, ogre_worth, price_parts
from policies.tactical.core.stance import (
    choose_stance,
    dial,
    intent_of,
    ogre_weights,
    own_ogre_weights,
    stance_weights,
    strategy_of,
)
from policies.tactical.core.weights import ByBranch, Stance, weights_of
from simcore.constants.limits import MAX_KINDS, NOBODY, NOWHERE
from simcore.jit import F64, I8, I32, I64, Bool, Record, Row, kernel, overlay, record
from simcore.ogre.rules.groups import in_play
from simcore.ogre.rules.weapons import (
    full_second_speed,
    is_silenced,
    ranged_building_damage,
    second_speed_of,
    speed_of,
)
from simcore.ogre.state.board import TRAVEL_POINT
from simcore.ogre.state.codes import Aim, Category
from simcore.ogre.state.game import Game, Unit
from simcore.ogre.state.setup import Setup
from simcore.ogre.state.sim_state import AgentState

_URGENT_HEXES = 12  # An enemy within so many hexes of the goal is worth more.


@record
class UnitValues(Record):
    """The prices that the side goes by in this step, and its stock of squads' missiles."""

    missile: F64  # the worth of keeping one
    missile_attack: I32  # the figures of the side's launchers
    missile_range: I32
    launchers: I32
    packs: I32
    target: ByBranch  # multiplies an enemy's worth
    key: I64  # what the rest were worked out for; they outlast a step
    has_missiles: Bool  # whether some kind in play is a launcher or a pack
    kinds: KindValues
    branches: Annotated[Row[I8], MAX_KINDS]


_as_unit_values = overlay(UnitValues)


@kernel
def values_of(mind: AgentState) -> UnitValues:
    return _as_unit_values(blackboard_of(mind).unit_values)


@kernel
def _price_missiles(setup: Setup, game: Game, mind: AgentState) -> None:
    """Count and price the side's missiles. An assault saves them until it can level its target."""
    weights = weights_of(mind.weights)
    side = game.sides[mind.side]
    loaded = 0
    reloads = 0
    values = values_of(mind)
    values.launchers = values.packs = values.missile_range = 0
    values.missile_attack = 1
    if values.has_missiles:
        for index in range(side.first_unit, side.end_unit):
            unit = game.units[index]
            kind = setup.kinds[unit.kind]
            if in_play(unit) and kind.missile_attack > 0:
                values.launchers += not kind.missile_repeats
                loaded += unit.loaded and not kind.missile_repeats
                values.missile_attack = kind.missile_attack
                values.missile_range = kind.missile_range
            elif in_play(unit) and unit.category == Category.PACK:
                values.packs += 1
                reloads += unit.stock
    values.missile = stance_weights(mind).own_missile * dial(weights.thrift, intent_of(mind).thrift)
    objective = objective_of(mind)
    if (
        objective.posture == Posture.ASSAULT
        and game.units[objective.unit].category == Category.BUILDING
    ):
        points = ranged_building_damage(setup, game, values.missile_attack, objective.hex)
        needed = game.units[objective.unit].stock / points
        supply = loaded + weights.pack * min(reloads, 2 * values.launchers)
        values.missile *= min(1.0, weights.reserve * needed / max(supply, 1.0))


@kernel
def _price_kinds(setup: Setup, mind: AgentState) -> None:
    values = values_of(mind)
    strategy = strategy_of(mind)
    values.key = CACHE_KEY + strategy.by_vp
    values.has_missiles = False
    for k in range(setup.kind_count):
        kind = setup.kinds[k]
        values.has_missiles |= kind.missile_attack > 0 or kind.category == Category.PACK
        listed = strategy.by_vp and kind.category != Category.MARKER
        values.kinds[k] = max(LEAST_WORTH, kind.vp if listed else fighting_worth(kind))
        values.branches[k] = branch_of(kind)


@kernel
def _price_escorted(setup: Setup, game: Game, mind: AgentState) -> None:
    values = values_of(mind)
    values.key = 0  # These prices do not outlast the stance.
    for index in range(setup.unit_count):
        if setup.pieces[index].escorted:
            kind = game.units[index].kind
            values.kinds[kind] = max(values.kinds[kind], weights_of(mind.weights).charge)


@kernel
def appraise(setup: Setup, game: Game, mind: AgentState) -> None:
    """Fix the objective, the stance and the prices for this step."""
    choose_stance(setup, game, mind)
    situation = situation_of(mind)
    if setup.rules.has_multi_weapon_units:
        read_own_mix(setup, game, mind.side, situation.mix)
    values = values_of(mind)
    strategy = strategy_of(mind)
    if values.key != CACHE_KEY + strategy.by_vp:
        _price_kinds(setup, mind)
    if strategy.stance == Stance.CONVOY or strategy.stance == Stance.WAYLAY:
        _price_escorted(setup, game, mind)
    target = own_ogre_weights(mind).prey if situation.mix.ogre_led else stance_weights(mind).target
    for branch in range(Branch.FIXED + 1):
        values.target[branch] = target[branch]
    _price_missiles(setup, game, mind)
    read_race(setup, game, mind.side, objective_of(mind), situation)
    if setup.rules.has_multi_weapon_units:
        price_parts(mind)


@kernel
def strength_of(setup: Setup, mind: AgentState, unit: Unit) -> float:
    """A unit's strength, at the side's prices."""
    return unit_strength(setup, values_of(mind).kinds, unit)


@kernel
def _prize(mind: AgentState, unit: Unit) -> float:
    """The extra worth of a unit that is to be destroyed, or guarded."""
    weights = weights_of(mind.weights)
    is_worn_down = unit.category == Category.BUILDING and not situation_of(mind).mix.ogre_led
    return 10 * weights.damage if is_worn_down else weights.prize


@kernel
def _relevance(setup: Setup, game: Game, mind: AgentState, unit: Unit) -> float:
    """What an enemy's place multiplies its worth by: more near the goal, and less once outrun."""
    situation = situation_of(mind)
    runner = situation.race.runner
    objective = objective_of(mind)
    if situation.mix.ogre_led and runner != NOBODY and game.units[runner].hex != NOWHERE:
        ogre = game.units[runner]
        kind = setup.kinds[unit.kind]
        travel = travel_map(setup, objective, setup.kinds[ogre.kind].mode)
        behind = travel[unit.hex] - travel[ogre.hex] >= TRAVEL_POINT * (kind.range - 1)
        speed = kind.move + full_second_speed(setup, unit)
        slower = speed < speed_of(setup, ogre) + second_speed_of(setup, ogre)
        return ogre_weights(mind).outrun if behind and slower else 1.0
    if objective.hex != NOWHERE:
        nearness = 1 - setup.board.distance[objective.hex][unit.hex] / _URGENT_HEXES
        return 1 + stance_weights(mind).urgency * max(0.0, nearness)
    inside = objective.posture == Posture.HOLD and setup.regions[objective.region].holds[unit.hex]
    return 1 + stance_weights(mind).urgency if inside else 1.0


@kernel
def _bare_worth(setup: Setup, mind: AgentState, unit: Unit) -> float:
    """The worth of an enemy unit, wherever it is."""
    missile = stance_weights(mind).enemy_missile
    if unit.category == Category.OGRE:
        return ogre_worth(setup, mind, unit)
    if unit.category == Category.PACK:
        return weights_of(mind.weights).pack * missile * min(unit.stock, 2) + LEAST_WORTH
    if is_silenced(setup.kinds[unit.kind], unit):
        return LEAST_WORTH
    values = values_of(mind)
    worth = values.kinds[unit.kind] * values.target[values.branches[unit.kind]]
    return worth + missile * unit.loaded


@kernel
def enemy_worth(setup: Setup, game: Game, mind: AgentState, index: int) -> float:
    """The worth of one enemy unit on the map."""
    unit = game.units[index]
    worth = _bare_worth(setup, mind, unit) * _relevance(setup, game, mind, unit)
    if setup.pieces[index].named and has_goal(setup, mind.side, Aim.DESTROY, index):
        worth += _prize(mind, unit)
    return worth


@kernel
def worth_per_point(setup: Setup, game: Game, mind: AgentState, building: int) -> float:
    """The worth of each structure point of an enemy building."""
    return enemy_worth(setup, game, mind, building) / setup.pieces[building].stock


@kernel
def own_worth(setup: Setup, game: Game, mind: AgentState, index: int) -> float:
    """The worth of one of the side's own units. What it guards is as dear to it as a prize."""
    unit = game.units[index]
    if unit.category == Category.OGRE:
        return ogre_worth(setup, mind, unit)
    guarded = setup.pieces[index].named and has_goal(setup, mind.side, Aim.GUARD, index)
    prize = _prize(mind, unit) if guarded else 0.0
    values = values_of(mind)
    return values.kinds[unit.kind] + values.missile * unit.loaded + prize


@kernel
def with_cargo(setup: Setup, game: Game, mind: AgentState, unit: Unit, worth: float) -> float:
    """Add all that one of the side's vehicles has aboard to a worth."""
    cargo = unit.cargo
    while cargo != NOBODY:
        worth += own_worth(setup, game, mind, cargo)
        cargo = game.units[cargo].next_cargo
    return worth
