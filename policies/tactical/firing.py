"""The fire step and the rounds of an overrun: lists who can fire at what, for `volleys`."""

from policies.tactical.notes import notes_of
from policies.tactical.prospects import list_prospects, profile_of, score_fire
from policies.tactical.supply import carrying_gain, missile_cost
from policies.tactical.survey import list_foes
from policies.tactical.volleys import next_attack, open_volley, rate_again
from policies.tactical.worth import appraise, enemy_worth, size_up
from simcore.compiled import kernel
from simcore.rules.fire import can_fire, is_target
from simcore.rules.odds import (
    HALVES,
    attack_of,
    defense_at,
    is_swimming,
    overrun_defense,
    overrun_halves,
)
from simcore.rules.orders import add_unit, begin, order_task
from simcore.rules.overrun import can_fire_in_round, is_opponent
from simcore.rules.stacks import is_enemy
from simcore.state.codes import Verb, Weapon
from simcore.state.frame import Mind
from simcore.state.game import Game
from simcore.state.limits import NOBODY, NOWHERE
from simcore.state.setup import Setup

_MISSILE_KEPT = 0.4  # in an overrun, a missile saved is often lost with its squad
_SILENCING = 0.5  # the worth of each half of strength that no longer fires back


@kernel
def _add_shooter(setup: Setup, game: Game, mind: Mind, index: int, gun: int, missile: int) -> None:
    notes, unit = notes_of(mind), game.units[index]
    kind, shooter = setup.kinds[unit.kind], notes.shooters[notes.shooter_count]
    notes.shooter_count += 1
    shooter.unit, shooter.hex, shooter.gun, shooter.missile = index, unit.hex, gun, missile
    shooter.range, shooter.missile_range, shooter.pooled = kind.range, kind.missile_range, False
    shooter.keeping = missile_cost(game, mind, unit.hex) if missile > 0 else 0.0


@kernel
def plan_fire(setup: Setup, game: Game, mind: Mind) -> None:
    notes = notes_of(mind)
    appraise(setup, game, mind)
    list_foes(setup, game, mind)
    notes.volley_open, notes.shelled = False, NOWHERE


@kernel
def _order_drop(setup: Setup, game: Game, mind: Mind) -> bool:
    """Carriers put their pack down when their shot is worth more than having it along."""
    notes = notes_of(mind)
    for index in range(setup.sides[mind.side].first_unit, setup.sides[mind.side].end_unit):
        unit = game.units[index]
        if unit.pack == NOBODY or unit.hex == NOWHERE:
            continue
        profile_of(setup, game, mind, index)
        list_prospects(setup, game, mind, 0)
        notes.own_hexes[0] = unit.hex
        score_fire(setup, mind, notes.own_hexes, 1)
        afloat = is_swimming(setup, game, unit.category, unit.hex)
        if notes.firing[0] > carrying_gain(setup, game, mind, unit.pack) and not afloat:
            return order_task(mind.order, Verb.DROP, index, NOBODY)
    return False


@kernel
def _list_shooters(setup: Setup, game: Game, mind: Mind) -> None:
    notes_of(mind).shooter_count = 0
    for index in range(setup.sides[mind.side].first_unit, setup.sides[mind.side].end_unit):
        unit = game.units[index]
        if can_fire(setup, game, unit):
            gun, missile = (
                attack_of(setup, unit, Weapon.GUN),
                attack_of(setup, unit, Weapon.MISSILE),
            )
            _add_shooter(setup, game, mind, index, HALVES * gun, HALVES * missile)


@kernel
def _review(setup: Setup, game: Game, mind: Mind, at: int) -> None:
    """An attack and its spillover change only the counters in one hex."""
    notes = notes_of(mind)
    for k in range(notes.foe_count):
        if notes.foes[k].hex == at:
            notes.foes[k].hex, notes.foes[k].rating = NOWHERE, 0.0
    slot, other = 0, game.first_here[at]
    while other != NOBODY:
        if is_target(game, other) and is_enemy(setup, mind.side, game.units[other].side):
            while slot < notes.foe_count and notes.foes[slot].hex != NOWHERE:
                slot += 1
            notes.foe_count = max(notes.foe_count, slot + 1)
            size_up(setup, game, mind, other, notes.foes[slot])
            notes.foes[slot].defense = defense_at(setup, game, other, at)
            rate_again(notes.foes[slot])
        other = game.units[other].next_here


@kernel
def fire(setup: Setup, game: Game, mind: Mind) -> bool:
    notes = notes_of(mind)
    # The objective may have fallen, or spillover may have hit the side's own shooters.
    if notes.shelled != NOWHERE and (notes.shelled == notes.objective.hex or notes.friends_there):
        plan_fire(setup, game, mind)
    if not notes.volley_open:
        if notes.packs > 0 and _order_drop(setup, game, mind):
            return True
        _list_shooters(setup, game, mind)
        open_volley(setup, mind)
        notes.volley_open = True
    else:
        _review(setup, game, mind, notes.shelled)
    foe = next_attack(setup, game, mind)
    if foe != NOBODY:
        notes.shelled = notes.foes[foe].hex
        notes.friends_there = game.sides[mind.side].load[notes.shelled] > 0
    return foe != NOBODY


@kernel
def _order_demolition(setup: Setup, game: Game, mind: Mind) -> bool:
    """All guns at the building. Missiles do as much in the fire step, on top of these rounds."""
    begin(mind.order, Verb.ATTACK, game.fight.building)
    for k in range(game.fight.count):
        unit = game.units[game.fight.fighters[k]]
        if can_fire_in_round(setup, game, mind.side, unit) and setup.kinds[unit.kind].attack > 0:
            add_unit(mind.order, game.fight.fighters[k])
    return mind.order.count > 0


@kernel
def _add_opponent(setup: Setup, game: Game, mind: Mind, index: int) -> None:
    notes, unit = notes_of(mind), game.units[index]
    foe = notes.foes[notes.foe_count]
    notes.foe_count += 1
    foe.unit, foe.hex, foe.is_building = index, unit.hex, False
    foe.defense = overrun_defense(setup, game, unit, unit.role)
    silenced = _SILENCING * overrun_halves(setup, unit, Weapon.GUN)
    foe.kill = foe.hit = enemy_worth(setup, game, mind, index) + silenced


@kernel
def overrun_fire(setup: Setup, game: Game, mind: Mind) -> bool:
    if game.fight.building != NOBODY:
        return _order_demolition(setup, game, mind)
    notes = notes_of(mind)
    notes.shooter_count = notes.foe_count = 0
    for k in range(game.fight.count):
        index = game.fight.fighters[k]
        unit = game.units[index]
        if can_fire_in_round(setup, game, mind.side, unit):
            gun = overrun_halves(setup, unit, Weapon.GUN)
            _add_shooter(setup, game, mind, index, gun, overrun_halves(setup, unit, Weapon.MISSILE))
    if notes.shooter_count == 0:
        return False
    appraise(setup, game, mind)
    notes.missile_worth *= _MISSILE_KEPT
    for k in range(game.fight.count):
        if is_opponent(game, mind.side, game.units[game.fight.fighters[k]]):
            _add_opponent(setup, game, mind, game.fight.fighters[k])
    open_volley(setup, mind)
    return next_attack(setup, game, mind) != NOBODY
