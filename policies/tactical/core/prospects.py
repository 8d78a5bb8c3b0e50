"""What one counter is, and what its fire would gain from each hex."""

from policies.tactical.core.blackboard import notes_of, ogre_manner, stance_of
from policies.tactical.core.parts import missile_keeping
from policies.tactical.core.sketches import Foe, Profile
from policies.tactical.core.supply import missile_cost
from policies.tactical.core.targets import expected_gain
from policies.tactical.core.weights import Branch
from policies.tactical.core.worth import own_worth, with_cargo
from simcore.constants.limits import NOBODY, NOWHERE, HexList
from simcore.jit import kernel
from simcore.jit.lanes import (
    LANES,
    filled,
    lanes_of,
    larger,
    look_up,
    put_lanes,
    smaller,
    where,
)
from simcore.ogre.rules.odds import HALVES
from simcore.ogre.rules.ogres import firepower, has_gun_breakdown, longest_range, working_weapons
from simcore.ogre.rules.paths import mode_of
from simcore.ogre.rules.weapons import is_soft, range_of, ranged_building_damage, shots_left
from simcore.ogre.state.codes import WEAPONS, Category, Step, Water, Weapon
from simcore.ogre.state.game import Game
from simcore.ogre.state.setup import Setup
from simcore.ogre.state.sim_state import AgentState


@kernel
def profile_of(setup: Setup, game: Game, mind: AgentState, counter: int) -> Profile:
    """Describe a counter. Squads that have spent their turn bring no fire."""
    notes, leader = notes_of(mind), game.units[counter]
    own = notes.profile
    own.counter, own.mode = counter, mode_of(setup, game, counter)
    own.branch = min(notes.branch[leader.kind], Branch.GUN)
    own.is_ogre = leader.category == Category.OGRE
    own.on_foot, own.worth = leader.category == Category.INFANTRY, 0.0
    own.defense = own.guns = own.spare_guns = own.range = own.empty = 0
    own.missiles = own.missile_attack = own.missile_range = 0
    squad = counter
    while squad != NOBODY:
        unit = game.units[squad]
        kind = setup.kinds[unit.kind]
        own.worth += own_worth(setup, game, mind, squad)
        own.defense += kind.defense
        own.range = max(
            own.range, longest_range(setup, unit) if kind.is_multi_weapon else kind.range
        )
        own.empty += kind.missile_attack > 0 and not unit.loaded
        if not unit.fired:
            own.guns += firepower(setup, unit)
            own.spare_guns += 0 if unit.loaded else kind.attack
            own.missiles += unit.loaded
            own.missile_attack += kind.missile_attack * unit.loaded
            own.missile_range = max(own.missile_range, kind.missile_range * unit.loaded)
        squad = unit.next_squad
    own.worth = with_cargo(setup, game, mind, leader, own.worth)
    return own


@kernel
def shot_gain(setup: Setup, game: Game, mind: AgentState, foe: Foe, attack: int) -> float:
    if foe.is_building:
        return foe.kill * min(
            ranged_building_damage(setup, game, attack, foe.hex), game.units[foe.unit].stock
        )
    if foe.is_ogre:
        return foe.kill * HALVES * attack
    if 0 < HALVES * attack < foe.defense:
        share = HALVES * attack / foe.defense
        return stance_of(mind).pooling * share * foe.fresh * expected_gain(foe, foe.defense)
    return foe.fresh * expected_gain(foe, HALVES * attack)


@kernel
def list_prospects(setup: Setup, game: Game, mind: AgentState, move: int) -> None:
    """The foes that the profiled counter might reach after moving up to `move` hexes."""
    notes = notes_of(mind)
    own, start = notes.profile, game.units[notes.profile.counter].hex
    notes.prospect_count, keeping = 0, missile_cost(game, mind, start)
    for k in range(notes.foe_count):
        foe = notes.foes[k]
        if not foe.is_near or foe.aloft:  # an aircraft moves again before the fire step
            continue
        gap = 0 if start == NOWHERE else setup.board.distance[start][foe.hex] - move
        if gap > max(own.range, own.missile_range):
            continue
        prospect = notes.prospects[notes.prospect_count]
        prospect.foe, prospect.hex, prospect.gun, prospect.missile = k, foe.hex, 0.0, 0.0
        if gap <= own.range:
            prospect.gun = shot_gain(setup, game, mind, foe, own.guns)
        if own.missiles > 0:
            cost = 0.0 if foe.unit == notes.objective.unit else own.missiles * keeping
            prospect.missile = shot_gain(setup, game, mind, foe, own.missile_attack) - cost
        kind, prospect.range = setup.kinds[game.units[own.counter].kind], own.range
        arms = kind.arms
        prospect.gun *= not arms[Weapon.GUN].cannot_hit >> game.units[foe.unit].category & 1
        if foe.submerged:
            can_dive = setup.rules.undersea_fire and kind.water == Water.WADES
            prospect.range *= not can_dive
            prospect.gun *= 1.0 if can_dive else arms[Weapon.GUN].underwater / HALVES
            prospect.missile *= arms[Weapon.MISSILE].underwater / HALVES
        notes.prospect_count += prospect.gun > 0 or prospect.missile > 0


@kernel
def score_fire(setup: Setup, mind: AgentState, hexes: HexList, count: int) -> None:
    """Fill `firing` with the best use of the counter's guns and missiles from each hex listed."""
    notes, own = notes_of(mind), notes_of(mind).profile
    for k in range(0, count, LANES):
        guns = missiles = filled(0.0)
        for p in range(notes.prospect_count):
            prospect = notes.prospects[p]
            distance = look_up(setup.board.distance[prospect.hex], hexes, k)
            guns = larger(guns, where(distance <= prospect.range, prospect.gun, 0.0))
            if own.missiles > 0:
                gain = where(distance <= own.missile_range, prospect.missile, 0.0)
                missiles = larger(missiles, gain)
        if own.missiles > 0:
            guns = larger(guns, missiles + guns * (own.spare_guns / max(1, own.guns)))
        put_lanes(notes.firing, k, guns)


@kernel
def _weapon_gain(setup: Setup, game: Game, mind: AgentState, foe: Foe, weapon: int) -> float:
    """For one of the deciding Ogre's guns or missiles; for all its antipersonnel guns together."""
    ogre = game.units[notes_of(mind).profile.counter]
    arm = setup.kinds[ogre.kind].arms[weapon]
    if weapon == Weapon.ANTIPERSONNEL:
        soft = is_soft(setup, game.units[foe.unit])
        return (
            shot_gain(setup, game, mind, foe, arm.attack * working_weapons(ogre, weapon))
            if soft
            else 0.0
        )
    gain = shot_gain(setup, game, mind, foe, arm.attack) * (
        arm.underwater / HALVES if foe.submerged else 1
    )
    return gain - (missile_keeping(game, mind, ogre) if weapon >= Weapon.EXTERNAL else 0.0)


@kernel
def _list_ogre_prospects(
    setup: Setup, game: Game, mind: AgentState, weapon: int, count: int
) -> int:
    """For `count` weapons of one type: the gain from one as `gun`, and from all as `missile`."""
    notes, reach, listed = notes_of(mind), notes_of(mind).reach, 0
    farthest = range_of(setup, game.units[notes.profile.counter], weapon) + reach.pace.points + 1
    for f in range(notes.foe_count):
        foe = notes.foes[f]
        if foe.is_near and not foe.aloft:
            if reach.start == NOWHERE or setup.board.distance[reach.start][foe.hex] <= farthest:
                prospect, gain = (
                    notes.prospects[listed],
                    _weapon_gain(setup, game, mind, foe, weapon),
                )
                prospect.hex, prospect.gun = foe.hex, max(0.0, gain)
                prospect.missile = prospect.gun * (count if foe.is_building or foe.is_ogre else 1)
                listed += gain > 0
    return listed


@kernel
def _score_battery(setup: Setup, game: Game, mind: AgentState, weapon: int, count: int) -> None:
    """Each type of weapon gains from as many foes as it has weapons."""
    notes, reach = notes_of(mind), notes_of(mind).reach
    farthest = range_of(setup, game.units[notes.profile.counter], weapon)
    listed = _list_ogre_prospects(setup, game, mind, weapon, count)
    count = 1 if weapon == Weapon.ANTIPERSONNEL else count
    spare = min(1.0, ogre_manner(mind).spare_guns)
    for k in range(0, reach.count if listed > 0 else 0, LANES):
        total = best = filled(0.0)
        for p in range(listed):
            prospect = notes.prospects[p]
            bears = look_up(setup.board.distance[prospect.hex], reach.hexes, k) <= farthest
            total = total + where(bears, prospect.missile, 0.0)
            best = larger(best, where(bears, prospect.gun, 0.0))
        most = count * best
        gain = smaller(total, most) + spare * larger(0.0, most - total)
        put_lanes(notes.firing, k, lanes_of(notes.firing, k) + gain)


@kernel
def score_ogre_fire(setup: Setup, game: Game, mind: AgentState) -> None:
    """Fill `firing` for an Ogre."""
    notes = notes_of(mind)
    ogre = game.units[notes.profile.counter]
    for k in range(0, notes.reach.count, LANES):
        put_lanes(notes.firing, k, filled(0.0))
    fires = game.step == Step.MOVEMENT and not has_gun_breakdown(ogre)
    for weapon in range(Weapon.MAIN, WEAPONS if fires else 0):
        count = shots_left(setup, ogre, weapon)
        if count > 0:
            _score_battery(setup, game, mind, weapon, count)


@kernel
def promise_fire(setup: Setup, mind: AgentState, at: int) -> None:
    """Mark down the foe that the counter will fire at, so that the next looks elsewhere."""
    notes, distance = notes_of(mind), setup.board.distance[at]
    own, best, most = notes.profile, NOBODY, 0.0
    for k in range(notes.prospect_count):
        prospect = notes.prospects[k]
        hexes = distance[prospect.hex]
        gain = max(
            prospect.gun * (hexes <= prospect.range),
            prospect.missile * (hexes <= own.missile_range),
        )
        best, most = k if gain > most else best, max(most, gain)
    best = NOBODY if best == NOBODY else notes.prospects[best].foe
    if best != NOBODY and not (notes.foes[best].is_building or notes.foes[best].is_ogre):
        foe = notes.foes[best]
        foe.fresh = max(0.0, foe.fresh - most / (foe.kill + foe.company * foe.hit))
