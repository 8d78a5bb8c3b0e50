"""What the parts of an Ogre are worth."""

from policies.features.objective import Posture, is_on_a_run
from policies.tactical.core.blackboard import (
    FARTHEST_REACH,
    LEAST_WORTH,
    notes_of,
    ogre_manner,
    ogre_weights,
    versus_of,
    versus_weights,
)
from policies.tactical.core.factors import dial
from policies.tactical.core.race import by_race
from policies.tactical.core.stance import intent_of
from policies.tactical.core.weights import weights_of
from simcore.constants.limits import NOBODY
from simcore.jit import kernel
from simcore.ogre.rules.fire import ogre_result
from simcore.ogre.rules.groups import in_play
from simcore.ogre.rules.odds import HALVES, die_after_stealth, part_defense
from simcore.ogre.rules.ogres import part_count, speed_of
from simcore.ogre.rules.stacks import is_enemy
from simcore.ogre.state.codes import Breakdown, Category, Result, Weapon
from simcore.ogre.state.events import Event
from simcore.ogre.state.game import Game, Unit
from simcore.ogre.state.setup import Setup
from simcore.ogre.state.sim_state import AgentState

_LOADS_COUNTED = 3  # a rack is worth no more than so many missiles
_X_AT_EVEN_ODDS = 1 / 3
_PASSING = 0.3  # the share of a lasting breakdown that one for a die of turns is worth
_MINE_TREADS = 35 / 6
_STRANDED = 0.5  # the share of their worth that an Ogre's guns lose when it cannot move
_OWN_GUN, _OWN_MISSILE = 2.0, 0.25  # these only price the side's own Ogre as a whole


@kernel
def _price_own_parts(setup: Setup, game: Game, mind: AgentState) -> None:
    notes, weights, manner = notes_of(mind), weights_of(mind.weights), ogre_manner(mind)
    for part in range(Weapon.MAIN, Weapon.TREADS):
        notes.own_parts[part] = _OWN_MISSILE if part >= Weapon.EXTERNAL else _OWN_GUN
    notes.own_parts[Weapon.TREADS] = manner.tread
    notes.ogre_missile = manner.missile * dial(weights.thrift, intent_of(mind).thrift)
    if is_on_a_run(notes.objective):
        notes.own_parts[Weapon.TREADS] *= by_race(mind, ogre_weights(mind).tread_by)
        notes.ogre_missile *= by_race(mind, ogre_weights(mind).missile_by)


@kernel
def price_parts(setup: Setup, game: Game, mind: AgentState) -> None:
    """Guns matter while they have turns in which to fire, and treads while the race is close."""
    notes, weights, versus = notes_of(mind), weights_of(mind.weights), versus_of(mind)
    guns = missiles = dial(weights.disarming, intent_of(mind).disarming)
    parts, treads = notes.enemy_parts, versus.tread
    if notes.objective.posture == Posture.GUARD:
        guns *= by_race(mind, versus_weights(mind).guns_by)
        missiles *= by_race(mind, versus_weights(mind).missiles_by)
        treads *= by_race(mind, versus_weights(mind).treads_by)
    parts[Weapon.MAIN] = guns * versus.main
    parts[Weapon.SECONDARY] = guns * versus.secondary
    parts[Weapon.ANTIPERSONNEL] = guns * versus.spray * notes.foot_share**2
    parts[Weapon.EXTERNAL] = parts[Weapon.RACK] = missiles * versus.missile
    parts[Weapon.ARM], parts[Weapon.TREADS] = 0.0, treads
    _price_own_parts(setup, game, mind)


@kernel
def missile_keeping(game: Game, mind: AgentState, ogre: Unit) -> float:
    """What firing a battery's missile gives up. An Ogre that cannot move has no better chance."""
    notes, weights = notes_of(mind), weights_of(mind.weights)
    if ogre.category != Category.OGRE:
        return weights.support.tank_missile * dial(weights.thrift, intent_of(mind).thrift)
    last = ogre.armament.parts[Weapon.EXTERNAL] + ogre.armament.magazine == 1
    if last and notes.objective.posture == Posture.ASSAULT:
        if game.units[notes.objective.unit].category == Category.VEHICLE:
            return notes.ogre_missile * ogre_weights(mind).last_missile
    return notes.ogre_missile * (ogre.stock > 0)


@kernel
def _bearing_share(mind: AgentState, reach: int) -> float:
    """A gun matters less to a side that can fire and end its turn beyond the gun's reach."""
    notes, least = notes_of(mind), min(1.0, versus_of(mind).outranged)
    return least + (1 - least) * notes.caught[min(reach, FARTHEST_REACH)] / max(1, notes.own_attack)


@kernel
def part_worth(setup: Setup, mind: AgentState, ogre: Unit, part: int) -> float:
    """One tread or weapon. A side out to kill counts at least the VP that it scores."""
    notes, kind = notes_of(mind), setup.kinds[ogre.kind]
    if part == Weapon.CRUISE:
        return max(weights_of(mind.weights).cruise_missile, kind.arms[part].vp * notes.by_vp)
    worth = notes.own_parts[part] if ogre.side == mind.side else notes.enemy_parts[part]
    if part == Weapon.TREADS:
        if ogre.side != mind.side and kind.move > 0:
            to_slow = ogre.stock * kind.move / kind.treads - (speed_of(setup, ogre) - 1)
            worth *= 1 + versus_of(mind).slowing * (1 - to_slow)
        return max(notes.by_vp, worth)
    arm = kind.arms[part]
    worth *= arm.attack * (arm.range + 2) / 3
    if ogre.side != mind.side and part <= Weapon.SECONDARY:
        worth *= _bearing_share(mind, speed_of(setup, ogre) + arm.range)
    if part == Weapon.RACK:
        worth *= min(ogre.armament.magazine / max(1, ogre.armament.parts[part]), _LOADS_COUNTED)
    return max(worth, arm.vp * notes.by_vp, LEAST_WORTH)


@kernel
def ogre_worth(setup: Setup, mind: AgentState, ogre: Unit) -> float:
    total = 0.0
    for part in range(Weapon.MAIN, Weapon.TREADS + 1):
        left = ogre.stock if part == Weapon.TREADS else ogre.armament.parts[part]
        total += left * part_worth(setup, mind, ogre, part) if left > 0 else 0.0
    return total


@kernel
def tread_worth(setup: Setup, mind: AgentState, ogre: Unit) -> float:
    """Of all the treads that it can still use."""
    is_dead_weight = ogre.stuck or ogre.breakdowns & Breakdown.DRIVE != 0
    return 0.0 if is_dead_weight else ogre.stock * part_worth(setup, mind, ogre, Weapon.TREADS)


@kernel
def core_worth(setup: Setup, mind: AgentState, ogre: Unit) -> float:
    """Of an X on the core: the mean over the six faces of the roll that follows."""
    whole = ogre_worth(setup, mind, ogre)
    guns = whole - ogre.stock * part_worth(setup, mind, ogre, Weapon.TREADS)
    guns *= ogre.breakdowns & Breakdown.GUNS == 0
    treads = tread_worth(setup, mind, ogre)
    return ((1 + _PASSING) * (guns + treads) + whole) / 6


@kernel
def mine_harm(setup: Setup, mind: AgentState, ogre: Unit) -> float:
    """What one anti-Ogre mine is expected to cost an Ogre. Guns that are stuck can be avoided."""
    tread = part_worth(setup, mind, ogre, Weapon.TREADS)
    moving = tread_worth(setup, mind, ogre) / max(
        LEAST_WORTH, tread * setup.kinds[ogre.kind].treads
    )
    guns = (ogre_worth(setup, mind, ogre) - ogre.stock * tread) * moving * _STRANDED
    return min(ogre.stock / 2, _MINE_TREADS) * tread + (tread_worth(setup, mind, ogre) + guns) / 6


@kernel
def _mine_risk(setup: Setup, game: Game, mind: AgentState, ogre: Unit, squad: Unit) -> float:
    """For an Ogre that closes with one enemy squad. An owner loses its bearers last."""
    side, fielded, living = setup.sides[squad.side], 0, 0
    if side.anti_ogre_mines == 0 or squad.category != Category.INFANTRY:
        return 0.0
    for index in range(side.first_unit, side.end_unit):
        fielded += game.units[index].category == Category.INFANTRY
        living += game.units[index].category == Category.INFANTRY and in_play(game.units[index])
    unused = side.anti_ogre_mines - game.sides[squad.side].events[Event.ANTI_OGRE_MINES]
    return min(1.0, 2 * unused / (fielded + living)) * mine_harm(setup, mind, ogre)


@kernel
def mines_met(setup: Setup, game: Game, mind: AgentState, ogre: Unit, at: int) -> float:
    """What a unit expects to lose to anti-Ogre mines by fighting its way into a hex."""
    risk, other = 0.0, game.first_here[at] if ogre.category == Category.OGRE else NOBODY
    while other != NOBODY:
        if is_enemy(setup, mind.side, game.units[other].side):
            risk += _mine_risk(setup, game, mind, ogre, game.units[other])
        other = game.units[other].next_here
    return risk


@kernel
def _worth_of_hit(setup: Setup, mind: AgentState, ogre: Unit, part: int) -> float:
    """What has broken down counts only toward finishing the Ogre off."""
    if part == Weapon.CORE:
        return core_worth(setup, mind, ogre)
    broken = Breakdown.DRIVE if part == Weapon.TREADS else Breakdown.GUNS
    return part_worth(setup, mind, ogre, part) * (_PASSING if ogre.breakdowns & broken else 1.0)


@kernel
def part_yield(setup: Setup, game: Game, mind: AgentState, ogre: int, part: int) -> float:
    """The most that each half of strength can gain against a type of part that it has."""
    unit = game.units[ogre]
    worth, defense = _worth_of_hit(setup, mind, unit, part), part_defense(setup, game, ogre, part)
    if part == Weapon.TREADS:
        return worth * max(0.5, 7 - defense - setup.kinds[unit.kind].stealth) / 6 / HALVES
    return worth * _X_AT_EVEN_ODDS / (HALVES * max(1, defense))


@kernel
def best_yield(setup: Setup, game: Game, mind: AgentState, ogre: int) -> float:
    best = 0.0
    for part in range(Weapon.MAIN, Weapon.TREADS + 1):
        if part_count(game.units[ogre], part) > 0:
            best = max(best, part_yield(setup, game, mind, ogre, part))
    return best


@kernel
def part_gain(
    setup: Setup, game: Game, mind: AgentState, ogre: int, part: int, halves: int
) -> float:
    """The expected gain from one attack."""
    unit, faces = game.units[ogre], 0
    defense, stealth = part_defense(setup, game, ogre, part), setup.kinds[unit.kind].stealth
    for die in range(1, 7):
        faces += (
            ogre_result(part, halves, defense, die_after_stealth(die, stealth)) == Result.DESTROYED
        )
    taken = min(halves // HALVES, unit.stock) if part == Weapon.TREADS else 1
    return faces / 6 * taken * _worth_of_hit(setup, mind, unit, part)
