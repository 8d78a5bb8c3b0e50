"""Picks the shooters for one attack, and says what it gains for the strength that it uses."""

from policies.orders.attacks import begin_attack
from policies.tactical.core.blackboard import call_score_hooks, notes_of
from policies.tactical.core.parts import part_gain
from policies.tactical.core.sketches import Foe, Shooter
from policies.tactical.core.targets import expected_gain
from simcore.constants.limits import GROUP, NOBODY, NOWHERE
from simcore.jit import kernel
from simcore.jit.lanes import LANES, bits, first_bit, lanes_of, look_up
from simcore.ogre.rules.odds import HALVES
from simcore.ogre.rules.orders import add_shot
from simcore.ogre.rules.shots import may_pool
from simcore.ogre.rules.sight import sees
from simcore.ogre.rules.weapons import halves_on, ranged_building_damage
from simcore.ogre.state.codes import Category, Weapon
from simcore.ogre.state.game import Game
from simcore.ogre.state.hooks import ScoreHook
from simcore.ogre.state.setup import Setup
from simcore.ogre.state.sim_state import AgentState, Order


@kernel
def _strength_on(setup: Setup, game: Game, shooter: Shooter, slot: int, foe: Foe) -> int:
    if game.fight.hex == NOWHERE and not sees(setup, game, game.units[shooter.unit], foe.hex):
        return 0
    return halves_on(setup, game, shooter.unit, shooter.weapons[slot], game.units[foe.unit])


@kernel
def _bring_to_bear(setup: Setup, game: Game, shooter: Shooter, foe: Foe) -> None:
    hexes = setup.board.distance[foe.hex][shooter.hex] - shooter.vantage
    gun = shooter.gun * (hexes <= shooter.range)
    missile = shooter.missile * (hexes <= shooter.missile_range)
    if shooter.is_choosy or foe.submerged or foe.aloft:
        gun = gun and _strength_on(setup, game, shooter, Weapon.GUN, foe)
        missile = missile and _strength_on(setup, game, shooter, Weapon.MISSILE, foe)
    shooter.bears[Weapon.GUN], shooter.bears[Weapon.MISSILE] = gun, missile


@kernel
def take_aim(setup: Setup, game: Game, mind: AgentState, foe: Foe) -> int:
    """List the shooters that can reach a foe, and return all the strength that they have."""
    notes, halves, missiles, listed = notes_of(mind), 0, 0, 0
    call_score_hooks(setup, game, mind, ScoreHook.AIM, foe.unit)
    for first in range(0, notes.shooter_count, LANES):
        hexes = look_up(setup.board.distance[foe.hex], notes.ready_hexes, first)
        near = bits(hexes <= lanes_of(notes.ready_ranges, first))
        while near != 0:
            pick, near = notes.ready[first + first_bit(near)], near & (near - 1)
            _bring_to_bear(setup, game, notes.shooters[pick], foe)
            bears = notes.shooters[pick].bears
            gun, missile = bears[Weapon.GUN], bears[Weapon.MISSILE]
            notes.in_range[listed], listed = pick, listed + (gun + missile > 0)
            halves, missiles = halves + max(gun, missile), missiles + missile
    notes.in_range_count, notes.missiles_bear = listed, missiles > 0
    return halves


@kernel
def _may_join(setup: Setup, game: Game, order: Order, shooter: Shooter) -> bool:
    at_treads = order.part == Weapon.TREADS
    if shooter.blind >> at_treads & 1:
        if order.count == 0 or game.units[order.units[0]].category == Category.OGRE:
            return False
    return order.count == 0 or may_pool(setup, game, order.units[0], shooter.unit, at_treads)


@kernel
def join_attack(mind: AgentState, pick: int, slot: int) -> Shooter:
    notes = notes_of(mind)
    shooter = notes.shooters[pick]
    notes.pool[mind.order.count] = pick
    add_shot(mind.order, shooter.unit, shooter.weapons[slot])
    return shooter


@kernel
def _best_fit(setup: Setup, game: Game, mind: AgentState, wanted: int, weapon: int) -> int:
    """The cheapest shooter that supplies what is wanted alone, or else the strongest."""
    notes, best, most = notes_of(mind), NOBODY, 0.0
    for k in range(notes.in_range_count):
        shooter = notes.shooters[notes.in_range[k]]
        merit = 1000.0 * min(shooter.bears[weapon] * (not shooter.pooled), wanted) - shooter.cost
        if notes.is_fussy and merit > most and not _may_join(setup, game, mind.order, shooter):
            continue
        pick = notes.in_range[k]
        best, most = pick if merit > most else best, max(most, merit)
    return best


@kernel
def _backlash(mind: AgentState, foe: Foe, halves: int) -> float:
    """Those who fire from the target's own hex are spared the spillover."""
    notes = notes_of(mind)
    for k in range(mind.order.count if foe.backlash > 0 else 0):
        if notes.shooters[notes.pool[k]].hex == foe.hex:
            return 0.0
    return foe.backlash * halves


@kernel
def _pool(
    setup: Setup, game: Game, mind: AgentState, foe: Foe, part: int, wanted: int, weapon: int
) -> float:
    """Write an attack of at least `wanted` halves, and return its gain for each unit of cost.

    With `weapon` a missile, it uses missiles first and makes up the rest with guns.
    """
    notes, order = notes_of(mind), mind.order
    halves, cost, spent = 0, 0.0, 0.0
    begin_attack(order, foe.unit, part)
    while halves < wanted:
        pick = _best_fit(setup, game, mind, wanted - halves, weapon)
        if pick == NOBODY and (weapon == Weapon.GUN or halves == 0):
            break
        if pick == NOBODY:
            weapon = Weapon.GUN
            continue
        shooter = join_attack(mind, pick, weapon)
        shooter.pooled = True
        halves += shooter.bears[weapon]
        cost += shooter.cost
        spent += shooter.keeping * (weapon == Weapon.MISSILE)
    for k in range(order.count):
        notes.shooters[notes.pool[k]].pooled = False
    if halves < wanted:
        return 0.0
    if foe.is_building:
        gain = foe.kill * ranged_building_damage(setup, game, halves // HALVES, foe.hex)
        return (gain - (0.0 if foe.unit == notes.objective.unit else spent)) / cost
    spent += _backlash(mind, foe, halves)
    gain = (
        part_gain(setup, game, mind, foe.unit, part, halves)
        if foe.is_ogre
        else expected_gain(foe, halves)
    )
    return (gain - spent) / cost


@kernel
def _pool_on_treads(setup: Setup, game: Game, mind: AgentState, foe: Foe, slot: int) -> float:
    """Write an attack by the first shooter that bears, with any squads that may join it."""
    notes, order, halves, cost, spent = notes_of(mind), mind.order, 0, 0.0, 0.0
    begin_attack(order, foe.unit, Weapon.TREADS)
    for k in range(notes.in_range_count):
        shooter = notes.shooters[notes.in_range[k]]
        if shooter.bears[slot] >= HALVES and (order.count > 0 or shooter.blind == 0):
            if order.count == GROUP or not _may_join(setup, game, order, shooter):
                break
            join_attack(mind, notes.in_range[k], slot)
            halves, cost = halves + shooter.bears[slot], cost + shooter.cost
            spent += shooter.keeping * (slot == Weapon.MISSILE)
    if halves == 0:
        return 0.0
    spent += _backlash(mind, foe, halves)
    return (part_gain(setup, game, mind, foe.unit, Weapon.TREADS, halves) - spent) / cost


@kernel
def write_attack(
    setup: Setup, game: Game, mind: AgentState, foe: Foe, part: int, wanted: int, slot: int
) -> float:
    if part == Weapon.TREADS:
        return _pool_on_treads(setup, game, mind, foe, slot)
    return _pool(setup, game, mind, foe, part, wanted, slot)
