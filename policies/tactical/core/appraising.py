"""Fixes the prices that the player goes by in one step."""

from policies.features.objective import Posture, has_goal
from policies.tactical.core.blackboard import (
    FARTHEST_REACH,
    KEY,
    LEAST_WORTH,
    notes_of,
    ogre_manner,
    stance_of,
)
from policies.tactical.core.factors import dial
from policies.tactical.core.parts import price_parts
from policies.tactical.core.race import read_race
from policies.tactical.core.stance import intent_of, take_stance
from policies.tactical.core.strength import branch_of, fighting_worth, is_known
from policies.tactical.core.weights import CONVOY, EXPAND, Branch, weights_of
from simcore.jit import kernel
from simcore.jit.lanes import LANES, filled, places, put_lanes, where
from simcore.ogre.rules.groups import in_play
from simcore.ogre.rules.stacks import is_enemy
from simcore.ogre.rules.weapons import ranged_building_damage
from simcore.ogre.state.codes import Aim, Category
from simcore.ogre.state.game import Game
from simcore.ogre.state.setup import Setup
from simcore.ogre.state.sim_state import AgentState


@kernel
def _price_missiles(setup: Setup, game: Game, mind: AgentState) -> None:
    """In an assault a missile is dear until there are enough to level the objective."""
    notes, weights, side = notes_of(mind), weights_of(mind.weights), game.sides[mind.side]
    loaded, reloads = 0, 0
    notes.launchers = notes.packs = notes.missile_range = 0
    notes.missile_attack = 1
    for index in range(side.first_unit, side.end_unit if notes.has_missiles else 0):
        unit = game.units[index]
        kind = setup.kinds[unit.kind]
        if in_play(unit) and kind.missile_attack > 0:
            notes.launchers, loaded = notes.launchers + 1, loaded + unit.loaded
            notes.missile_attack, notes.missile_range = kind.missile_attack, kind.missile_range
        elif in_play(unit) and unit.category == Category.PACK:
            notes.packs, reloads = notes.packs + 1, reloads + unit.stock
    notes.missile_worth = stance_of(mind).own_missile * dial(weights.thrift, intent_of(mind).thrift)
    objective = notes.objective
    if (
        objective.posture == Posture.ASSAULT
        and game.units[objective.unit].category == Category.BUILDING
    ):
        points = ranged_building_damage(setup, game, notes.missile_attack, objective.hex)
        needed = game.units[objective.unit].stock / points
        supply = loaded + weights.pack * min(reloads, 2 * notes.launchers)
        notes.missile_worth *= min(1.0, weights.reserve * needed / max(supply, 1.0))


@kernel
def _price_kinds(setup: Setup, mind: AgentState) -> None:
    notes = notes_of(mind)
    notes.price_key, notes.squad_range, notes.has_missiles = KEY + notes.by_vp, 0, False
    for k in range(setup.kind_count):
        kind = setup.kinds[k]
        if kind.category == Category.INFANTRY:
            notes.squad_range = max(notes.squad_range, kind.range, kind.missile_range)
        notes.has_missiles |= kind.missile_attack > 0 or kind.category == Category.PACK
        listed = notes.by_vp and kind.category != Category.MARKER
        notes.worth[k] = max(LEAST_WORTH, kind.vp if listed else fighting_worth(kind))
        notes.branch[k] = branch_of(kind)


@kernel
def _price_charges(setup: Setup, game: Game, mind: AgentState) -> None:
    worth, notes_of(mind).price_key = notes_of(mind).worth, 0
    for index in range(setup.unit_count):
        if setup.pieces[index].escorted:
            kind = game.units[index].kind
            worth[kind] = max(worth[kind], weights_of(mind.weights).charge)


@kernel
def _weigh_friends(setup: Setup, game: Game, mind: AgentState) -> None:
    """Note the mix of the side and its allies, which decides what an Ogre's guns can do to it."""
    notes, attack, foot, lean = notes_of(mind), 0, 0, 0
    near = far = filled(0)
    for side in range(setup.side_count):
        end = game.sides[side].end_unit * (not is_enemy(setup, mind.side, side))
        for index in range(game.sides[side].first_unit, end):
            unit, kind = game.units[index], setup.kinds[game.units[index].kind]
            own = kind.attack * is_known(mind, unit)
            attack, foot = attack + own, foot + own * (unit.category == Category.INFANTRY)
            ends = min(FARTHEST_REACH, kind.range + kind.second_move)
            near = near + where(places(0) >= ends, own, 0)
            far = far + where(places(LANES) >= ends, own, 0)
            if unit.category == Category.OGRE:
                lean += 2 * own + unit.stock * is_known(mind, unit)
    put_lanes(notes.caught, 0, near)
    put_lanes(notes.caught, LANES, far)
    notes.own_attack, notes.foot_share, notes.ogre_led = (
        attack,
        foot / max(1, attack),
        lean > attack,
    )


@kernel
def appraise(setup: Setup, game: Game, mind: AgentState) -> None:
    """Fix the objective and the prices for this step. A side out to kill or expand goes by VP."""
    notes = notes_of(mind)
    take_stance(setup, game, mind)
    if setup.rules.has_multi_weapon_units:
        _weigh_friends(setup, game, mind)
    notes.by_vp = notes.stance == EXPAND
    for side in range(setup.side_count):
        notes.by_vp |= has_goal(setup, mind.side, Aim.KILL, side)
    if notes.price_key != KEY + notes.by_vp:
        _price_kinds(setup, mind)
    if notes.stance >= CONVOY:
        _price_charges(setup, game, mind)
    target = ogre_manner(mind).prey if notes.ogre_led else stance_of(mind).target
    for branch in range(Branch.FIXED + 1):
        notes.target[branch] = target[branch]
    _price_missiles(setup, game, mind)
    read_race(setup, game, mind)
    if setup.rules.has_multi_weapon_units:
        price_parts(setup, game, mind)
