"""Fire potential: what one counter's fire is expected to gain from each hex.

Gains are in the units of the prices that the caller has put on the survey's foes.
"""

import inspect
from typing import Annotated

import numpy as np

from policies.features.hexes import Scores
from policies.features.strength import Branch, branch_in_play
from policies.features.survey import Foe, Survey
from simcore.constants.limits import MAX_UNITS, NOBODY, NOWHERE, HexList
from simcore.jit import F64, I16, I32, Bool, Record, Row, kernel, record
from simcore.jit.lanes import (
    LANES,
    Reals,
    filled,
    lanes_of,
    larger,
    look_up,
    put_lanes,
    smaller,
    where,
)
from simcore.ogre.rules.odds import HALVES, odds_column, result_of
from simcore.ogre.rules.paths import mode_of
from simcore.ogre.rules.weapons import (
    firepower,
    has_gun_breakdown,
    is_soft,
    longest_range,
    range_of,
    ranged_building_damage,
    shots_left,
    working_weapons,
)
from simcore.ogre.state.board import Reach
from simcore.ogre.state.codes import WEAPONS, Category, Column, Result, Step, Water, Weapon
from simcore.ogre.state.game import Game, Unit
from simcore.ogre.state.setup import Setup

MEAN_DIE = 3.5
_RESULTS = [[inspect.unwrap(result_of)(odds, die) for die in range(1, 7)] for odds in Column]
_CHANCES = np.array([[faces.count(result) / 6 for result in Result] for faces in _RESULTS])


@record
class Profile(Record):
    """A counter's figures, summed over its squads. Attacks are in points."""

    counter: I16
    on_foot: Bool
    is_ogre: Bool
    branch: I16  # never FIXED, which counts as GUN
    mode: I16
    defense: I16  # as printed
    guns: I16  # the attack of the guns that have not fired
    spare_guns: I16  # the part of that from squads with no missile
    range: I16
    missiles: I16  # how many its squads can fire
    one_shots: I16  # how many of those are used up by firing
    missile_attack: I16  # of all of them together
    missile_range: I16
    empty_launchers: I16
    worth: F64  # a price, for the caller to fill in


@record
class FireModel(Record):
    """What the caller assumes about the counter's fire. All may be 0, but for `objective`."""

    pooling: F64  # the chance that others will join a shot that is too weak to count alone
    missile_cost: F64  # what firing one missile gives up
    objective: I32  # the unit that squads' missiles are kept for, so cost nothing on; or NOBODY
    spare_guns: F64  # from 0 to 1, the use of an Ogre's gun that has no target of its own


@record
class Shot(Record):
    """What the counter would gain by firing at one foe."""

    foe: I16  # its number in the survey
    hex: I16
    range: I16  # of the guns, on this foe
    gun: F64
    missile: F64


@record
class _BatteryShot(Record):
    """What an Ogre's weapons of one type would gain by firing at one foe."""

    hex: I16
    one_weapon: F64
    all_weapons: F64


@record
class FirePotential(Record):
    """The shots that one counter might have after its move. The caller fills `model`."""

    model: FireModel
    count: I32
    shots: Annotated[Row[Shot], MAX_UNITS]
    battery_shots: Annotated[Row[_BatteryShot], MAX_UNITS]


@kernel
def chance_of(odds: int, result: int) -> float:
    """The chance of a `Result` in a `Column` of the combat table."""
    return float(_CHANCES[odds, result])


@kernel
def expected_gain(foe: Foe, halves: int) -> float:
    """The expected gain from an attack of so many halves, on any foe but a building or an Ogre."""
    odds = odds_column(halves, foe.defense)
    hits = chance_of(odds, Result.DISABLED)
    if foe.stackmates > 0:  # An X from spillover counts as a D.
        hits += foe.stackmates * chance_of(odds_column(halves // 2, foe.defense), Result.DESTROYED)
    return chance_of(odds, Result.DESTROYED) * foe.kill + hits * foe.hit


@kernel
def describe_counter(setup: Setup, game: Game, counter: int, profile: Profile) -> None:
    """Fill a profile, but for its `worth`. Squads that have spent their turn bring no fire."""
    leader = game.units[counter]
    profile.counter = counter
    profile.mode = mode_of(setup, game, counter)
    profile.branch = min(branch_in_play(setup, leader), Branch.GUN)
    profile.is_ogre = leader.category == Category.OGRE
    profile.on_foot = leader.category == Category.INFANTRY
    profile.defense = profile.guns = profile.spare_guns = profile.range = 0
    profile.missiles = profile.missile_attack = profile.missile_range = profile.empty_launchers = 0
    profile.one_shots = 0
    squad = counter
    while squad != NOBODY:
        unit = game.units[squad]
        kind = setup.kinds[unit.kind]
        farthest = longest_range(setup, unit) if kind.is_multi_weapon else kind.range
        profile.defense += kind.defense
        profile.range = max(profile.range, farthest)
        profile.empty_launchers += kind.missile_attack > 0 and not unit.loaded
        if not unit.fired:
            profile.guns += firepower(setup, unit)
            if unit.loaded:
                profile.missiles += 1
                profile.one_shots += not kind.missile_repeats
                profile.missile_attack += kind.missile_attack
                profile.missile_range = max(profile.missile_range, kind.missile_range)
            else:
                profile.spare_guns += kind.attack
        squad = unit.next_squad


@kernel
def shot_gain(setup: Setup, game: Game, foe: Foe, attack: int, pooling: float) -> float:
    """The expected gain from so many points of attack on a foe. See `FireModel.pooling`."""
    if foe.is_building:
        damage = ranged_building_damage(setup, game, attack, foe.hex)
        return foe.kill * min(damage, game.units[foe.unit].stock)
    if foe.is_ogre:
        return foe.kill * HALVES * attack
    if 0 < HALVES * attack < foe.defense:
        share = HALVES * attack / foe.defense
        return pooling * share * foe.unclaimed * expected_gain(foe, foe.defense)
    return foe.unclaimed * expected_gain(foe, HALVES * attack)


@kernel
def list_shots(
    setup: Setup, game: Game, survey: Survey, profile: Profile, move: int, fire: FirePotential
) -> None:
    """List the shots that any counter but an Ogre might have after moving up to `move` hexes."""
    model = fire.model
    start = game.units[profile.counter].hex
    kind = setup.kinds[game.units[profile.counter].kind]
    fire.count = 0
    for k in range(survey.foe_count):
        foe = survey.foes[k]
        if not foe.is_near or foe.aloft:  # An aircraft moves again before the fire step.
            continue
        gap = 0 if start == NOWHERE else setup.board.distance[start][foe.hex] - move
        if gap > max(profile.range, profile.missile_range):
            continue
        shot = fire.shots[fire.count]
        shot.foe = k
        shot.hex = foe.hex
        shot.range = profile.range
        shot.gun = shot.missile = 0.0
        is_immune = kind.arms[Weapon.GUN].cannot_hit >> game.units[foe.unit].category & 1
        if gap <= profile.range and not is_immune:
            shot.gun = shot_gain(setup, game, foe, profile.guns, model.pooling)
        if profile.missiles > 0:
            cost = 0.0 if foe.unit == model.objective else profile.one_shots * model.missile_cost
            shot.missile = shot_gain(setup, game, foe, profile.missile_attack, model.pooling) - cost
        if foe.submerged:
            if setup.rules.undersea_fire and kind.water == Water.WADES:
                shot.range = 0  # It dives, and fires at full strength from the foe's own hex.
            else:
                shot.gun *= kind.arms[Weapon.GUN].underwater / HALVES
            shot.missile *= kind.arms[Weapon.MISSILE].underwater / HALVES
        fire.count += shot.gun > 0 or shot.missile > 0


@kernel
def best_fire(setup: Setup, profile: Profile, fire: FirePotential, hexes: HexList, k: int) -> Reals:
    """The gain from the best use of the listed shots, from the `k`th hex of a padded list on."""
    guns = missiles = filled(0.0)
    for s in range(fire.count):
        shot = fire.shots[s]
        distance = look_up(setup.board.distance[shot.hex], hexes, k)
        guns = larger(guns, where(distance <= shot.range, shot.gun, 0.0))
        if profile.missiles > 0:
            missiles = larger(missiles, where(distance <= profile.missile_range, shot.missile, 0.0))
    if profile.missiles > 0:
        guns = larger(guns, missiles + guns * (profile.spare_guns / max(1, profile.guns)))
    return guns


@kernel
def score_fire(
    setup: Setup, profile: Profile, fire: FirePotential, hexes: HexList, count: int, out: Scores
) -> None:
    """Fill `out` with the gain from the best use of the listed shots, from each hex listed."""
    for k in range(0, count, LANES):
        put_lanes(out, k, best_fire(setup, profile, fire, hexes, k))


@kernel
def _weapon_gain(
    setup: Setup, game: Game, ogre: Unit, weapon: int, foe: Foe, model: FireModel
) -> float:
    """The gain from one of an Ogre's guns or missiles, or from all its antipersonnel guns."""
    arm = setup.kinds[ogre.kind].arms[weapon]
    if weapon == Weapon.ANTIPERSONNEL:
        if not is_soft(setup, game.units[foe.unit]):
            return 0.0
        return shot_gain(
            setup, game, foe, arm.attack * working_weapons(ogre, weapon), model.pooling
        )
    gain = shot_gain(setup, game, foe, arm.attack, model.pooling)
    if foe.submerged:
        gain *= arm.underwater / HALVES
    return gain - model.missile_cost if weapon >= Weapon.EXTERNAL else gain


@kernel
def _list_battery_shots(
    setup: Setup,
    game: Game,
    survey: Survey,
    ogre: Unit,
    weapon: int,
    reach: Reach,
    fire: FirePotential,
) -> int:
    """List the shots of an Ogre's weapons of one type, and return how many there are."""
    weapons = shots_left(setup, ogre, weapon)
    listed = 0
    farthest = range_of(setup, ogre, weapon) + reach.pace.points + 1
    for k in range(survey.foe_count):
        foe = survey.foes[k]
        if not foe.is_near or foe.aloft:
            continue
        if reach.start == NOWHERE or setup.board.distance[reach.start][foe.hex] <= farthest:
            gain = _weapon_gain(setup, game, ogre, weapon, foe, fire.model)
            shot = fire.battery_shots[listed]
            shot.hex = foe.hex
            shot.one_weapon = max(0.0, gain)
            shot.all_weapons = shot.one_weapon * (weapons if foe.is_building or foe.is_ogre else 1)
            listed += gain > 0
    return listed


@kernel
def score_ogre_fire(
    setup: Setup,
    game: Game,
    survey: Survey,
    ogre: Unit,
    reach: Reach,
    fire: FirePotential,
    out: Scores,
) -> None:
    """Fill `out` with the gain from an Ogre's fire, from each hex in its reach.

    Each type of weapon gains from as many foes as the Ogre has such weapons.
    """
    for k in range(0, reach.count, LANES):
        put_lanes(out, k, filled(0.0))
    if game.step != Step.MOVEMENT or has_gun_breakdown(ogre):
        return
    for weapon in range(Weapon.MAIN, WEAPONS):
        weapons = shots_left(setup, ogre, weapon)
        if weapons <= 0:
            continue
        listed = _list_battery_shots(setup, game, survey, ogre, weapon, reach, fire)
        if listed == 0:
            continue
        attacks = 1 if weapon == Weapon.ANTIPERSONNEL else weapons
        farthest = range_of(setup, ogre, weapon)
        for k in range(0, reach.count, LANES):
            total = best = filled(0.0)
            for s in range(listed):
                shot = fire.battery_shots[s]
                in_range = look_up(setup.board.distance[shot.hex], reach.hexes, k) <= farthest
                total = total + where(in_range, shot.all_weapons, 0.0)
                best = larger(best, where(in_range, shot.one_weapon, 0.0))
            most = attacks * best
            gain = smaller(total, most) + fire.model.spare_guns * larger(0.0, most - total)
            put_lanes(out, k, lanes_of(out, k) + gain)


@kernel
def claim_target(
    setup: Setup, profile: Profile, fire: FirePotential, at: int, survey: Survey
) -> None:
    """Discount the foe that a counter will fire at from a hex, so that the next looks elsewhere."""
    distance = setup.board.distance[at]
    best = NOBODY
    most = 0.0
    for k in range(fire.count):
        shot = fire.shots[k]
        gun = shot.gun if distance[shot.hex] <= shot.range else 0.0
        missile = shot.missile if distance[shot.hex] <= profile.missile_range else 0.0
        if max(gun, missile) > most:
            best = shot.foe
            most = max(gun, missile)
    if best == NOBODY:
        return
    foe = survey.foes[best]
    if not foe.is_building and not foe.is_ogre:
        foe.unclaimed = max(0.0, foe.unclaimed - most / (foe.kill + foe.stackmates * foe.hit))
