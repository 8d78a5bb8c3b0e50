"""The fire step and the rounds of an overrun: lists who can fire at what, for `volleys`."""

from policies.orders.attacks import add_guns, order_required_shot
from policies.tactical.core.appraising import appraise
from policies.tactical.core.blackboard import notes_of
from policies.tactical.core.parts import missile_keeping
from policies.tactical.core.prospects import list_prospects, profile_of, score_fire
from policies.tactical.core.rams import order_round_ram
from policies.tactical.core.sketches import Shooter
from policies.tactical.core.supply import carrying_gain, missile_cost
from policies.tactical.core.survey import list_targets
from policies.tactical.core.targets import size_up
from policies.tactical.core.volleys import next_attack, open_volley, rate_again
from policies.tactical.core.worth import enemy_worth
from simcore.constants.limits import MAX_UNITS, NOBODY, NOWHERE
from simcore.jit import kernel
from simcore.jit.lanes import pad
from simcore.ogre.rules.fire import is_target
from simcore.ogre.rules.odds import HALVES, overrun_defense
from simcore.ogre.rules.orders import begin_order, order_task
from simcore.ogre.rules.overrun import is_opponent
from simcore.ogre.rules.stacks import is_enemy
from simcore.ogre.rules.water import is_submerged, is_swimming_or_submerged
from simcore.ogre.rules.weapons import (
    attack_of,
    can_fire,
    can_fire_in_round,
    overrun_halves,
    range_of,
    shots_left,
)
from simcore.ogre.state.codes import WEAPONS, Category, Sight, Verb, Water, Weapon
from simcore.ogre.state.game import Game, Unit
from simcore.ogre.state.hooks import AddOn
from simcore.ogre.state.setup import Setup
from simcore.ogre.state.sim_state import AgentState

_MISSILE_KEPT = 0.4  # in an overrun, a missile saved is often lost with its squad
_SETTLED = (
    "MINES ENGINEERING FACTORIES OGRE_REPAIR DIG_IN TOWING REARMING SIGHT ROOFTOPS SUPPRESSION"
)
# The add-ons by which an attack may change more than its own hex.
_UNSETTLING = ~sum(1 << AddOn[name] for name in _SETTLED.split())
_SILENCING = 0.5  # the worth of each half of strength that no longer fires back


@kernel
def _halves_of(setup: Setup, game: Game, unit: Unit, weapon: int) -> int:
    if game.fight.hex != NOWHERE:
        return overrun_halves(setup, unit, weapon)
    return HALVES * attack_of(setup, unit, weapon)


@kernel
def _add_shooter(
    setup: Setup, game: Game, mind: AgentState, index: int, gun: int, missile: int
) -> Shooter:
    """`gun` and `missile` are the weapons for its two slots."""
    notes, unit = notes_of(mind), game.units[index]
    shooter = notes.shooters[notes.shooter_count]
    notes.shooter_count += 1
    shooter.unit, shooter.hex, shooter.pooled, shooter.keeping = index, unit.hex, False, 0.0
    shooter.vantage = shooter.blind = 0
    shooter.weapons[Weapon.GUN], shooter.weapons[Weapon.MISSILE] = gun, missile
    shooter.gun, shooter.missile = (
        _halves_of(setup, game, unit, gun),
        _halves_of(setup, game, unit, missile),
    )
    shooter.range, shooter.missile_range = (
        range_of(setup, unit, gun),
        range_of(setup, unit, missile),
    )
    kind = setup.kinds[unit.kind]
    shooter.is_choosy = gun == Weapon.ANTIPERSONNEL or kind.sight != Sight.ANY
    shooter.is_choosy |= kind.arms[gun].cannot_hit | kind.arms[missile].cannot_hit != 0
    shooter.is_choosy |= setup.rules.undersea_fire and kind.water == Water.SINKS
    return shooter


@kernel
def _add_weapons(setup: Setup, game: Game, mind: AgentState, index: int) -> None:
    """A battery gives a shooter for each weapon. Its other slot holds nothing."""
    notes, unit = notes_of(mind), game.units[index]
    if not setup.kinds[unit.kind].is_multi_weapon:
        shooter = _add_shooter(setup, game, mind, index, Weapon.GUN, Weapon.MISSILE)
        shooter.keeping = missile_cost(game, mind, unit.hex) if shooter.missile > 0 else 0.0
        return
    notes.is_fussy |= setup.kinds[unit.kind].stealth > 0
    notes.is_fussy |= setup.kinds[unit.kind].sight == Sight.PULSE
    for weapon in range(WEAPONS):
        for _ in range(min(shots_left(setup, unit, weapon), MAX_UNITS - notes.shooter_count)):
            if weapon >= Weapon.EXTERNAL:
                shooter = _add_shooter(setup, game, mind, index, Weapon.GUN, weapon)
                shooter.gun, shooter.keeping = 0, missile_keeping(game, mind, unit)
            else:
                _add_shooter(setup, game, mind, index, weapon, Weapon.MISSILE)


@kernel
def plan_fire(setup: Setup, game: Game, mind: AgentState) -> None:
    notes = notes_of(mind)
    appraise(setup, game, mind)
    list_targets(setup, game, mind)
    notes.volley_open, notes.shelled = False, NOWHERE


@kernel
def _order_drop(setup: Setup, game: Game, mind: AgentState) -> bool:
    """Carriers put their pack down when their shot is worth more than having it along."""
    notes = notes_of(mind)
    for index in range(game.sides[mind.side].first_unit, game.sides[mind.side].end_unit):
        unit = game.units[index]
        if unit.pack == NOBODY or unit.hex == NOWHERE:
            continue
        profile_of(setup, game, mind, index)
        list_prospects(setup, game, mind, 0)
        pad(notes.samples, 0, unit.hex)
        score_fire(setup, mind, notes.samples, 1)
        afloat = is_swimming_or_submerged(setup, game, unit, unit.hex)
        if notes.firing[0] > carrying_gain(setup, game, mind, unit.pack) and not afloat:
            return order_task(mind.order, Verb.DROP, index, NOBODY)
    return False


@kernel
def list_shooters(setup: Setup, game: Game, mind: AgentState) -> None:
    notes = notes_of(mind)
    notes.shooter_count, notes.is_fussy = 0, False
    for index in range(game.sides[mind.side].first_unit, game.sides[mind.side].end_unit):
        if can_fire(setup, game, game.units[index]) and notes.shooter_count < MAX_UNITS:
            _add_weapons(setup, game, mind, index)


@kernel
def _review(setup: Setup, game: Game, mind: AgentState, at: int) -> None:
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
            rate_again(notes.foes[slot])
        other = game.units[other].next_here


@kernel
def fire(setup: Setup, game: Game, mind: AgentState) -> bool:
    notes = notes_of(mind)
    # The objective may have fallen, or spillover or an add-on may have changed the shooters.
    if notes.shelled != NOWHERE and (notes.shelled == notes.objective.hex or notes.friends_there):
        plan_fire(setup, game, mind)
    if notes.foe_count == 0:
        return False
    if not notes.volley_open:
        if notes.packs > 0 and _order_drop(setup, game, mind):
            return True
        list_shooters(setup, game, mind)
        open_volley(setup, mind)
        notes.volley_open = True
    else:
        _review(setup, game, mind, notes.shelled)
    foe = next_attack(setup, game, mind)
    if foe != NOBODY:
        notes.shelled = notes.foes[foe].hex
        notes.friends_there = (
            game.sides[mind.side].load[notes.shelled] > 0 or setup.rules.add_ons & _UNSETTLING != 0
        )
    return foe != NOBODY


@kernel
def _order_storming_fire(setup: Setup, game: Game, mind: AgentState) -> bool:
    """All guns at the building. Missiles do as much in the fire step, on top of these rounds."""
    begin_order(mind.order, Verb.ATTACK, game.fight.building)
    for k in range(game.fight.count):
        unit = game.units[game.fight.fighters[k]]
        if can_fire_in_round(setup, game, mind.side, unit):
            add_guns(setup, game, mind.order, game.fight.fighters[k])
    return mind.order.count > 0


@kernel
def _add_opponent(setup: Setup, game: Game, mind: AgentState, index: int) -> None:
    notes, unit = notes_of(mind), game.units[index]
    foe = notes.foes[notes.foe_count]
    notes.foe_count += 1
    if unit.category >= Category.OGRE:
        size_up(setup, game, mind, index, foe)
        return
    foe.unit, foe.hex, foe.is_building, foe.is_ogre = index, unit.hex, False, False
    foe.submerged, foe.company, foe.backlash = is_submerged(setup, game, unit), 0.0, 0.0
    foe.aloft = False
    foe.defense = overrun_defense(setup, game, index, unit.role)
    silenced = _SILENCING * overrun_halves(setup, unit, Weapon.GUN)
    foe.kill = foe.hit = enemy_worth(setup, game, mind, index) + silenced


@kernel
def _order_round_fire(setup: Setup, game: Game, mind: AgentState) -> bool:
    notes = notes_of(mind)
    notes.shooter_count, notes.foe_count, notes.is_fussy = 0, 0, False
    for k in range(game.fight.count):
        index = game.fight.fighters[k]
        if (
            can_fire_in_round(setup, game, mind.side, game.units[index])
            and notes.shooter_count < MAX_UNITS
        ):
            _add_weapons(setup, game, mind, index)
    if notes.shooter_count == 0:
        return False
    for k in range(game.fight.count):
        if is_opponent(game, mind.side, game.units[game.fight.fighters[k]]):
            _add_opponent(setup, game, mind, game.fight.fighters[k])
    open_volley(setup, mind)
    return next_attack(setup, game, mind) != NOBODY or order_required_shot(setup, game, mind)


@kernel
def overrun_fire(setup: Setup, game: Game, mind: AgentState) -> bool:
    ready = game.fight.may_ram and (
        setup.rules.has_multi_weapon_units or game.fight.building != NOBODY
    )
    for k in range(game.fight.count):
        ready = ready or can_fire_in_round(
            setup, game, mind.side, game.units[game.fight.fighters[k]]
        )
    if not ready:
        return False
    appraise(setup, game, mind)
    notes_of(mind).missile_worth *= _MISSILE_KEPT
    if game.fight.building != NOBODY:
        fires = _order_storming_fire(setup, game, mind)
    else:
        fires = _order_round_fire(setup, game, mind)
    return fires or order_round_ram(setup, game, mind)
