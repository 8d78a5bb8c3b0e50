"""Who can ram whom, and what the collision does to both."""

from simcore.constants.limits import MAX_UNITS, NOBODY
from simcore.core.dice import roll
from simcore.jit import kernel
from simcore.ogre.rules.cargo import riders_of, spill_riders
from simcore.ogre.rules.defense import target_defense
from simcore.ogre.rules.joins import join
from simcore.ogre.rules.journal import count, note, note_roll, roll_dice
from simcore.ogre.rules.losses import damage_building, destroy_with_cargo, lose_treads, suffer
from simcore.ogre.rules.odds import HALVES
from simcore.ogre.rules.ogres import is_muzzled
from simcore.ogre.rules.paths import is_mobile
from simcore.ogre.rules.stacks import is_enemy
from simcore.ogre.rules.strikes import strike
from simcore.ogre.rules.water import can_meet, is_awash
from simcore.ogre.state.codes import Category, Disabled, Result, Step, Weapon
from simcore.ogre.state.events import Event
from simcore.ogre.state.frame import SimState
from simcore.ogre.state.game import Game, Unit
from simcore.ogre.state.joins import Point
from simcore.ogre.state.kinds import Kind
from simcore.ogre.state.log import Note
from simcore.ogre.state.setup import Setup

RAMS_A_TURN = 2  # a ram on an Ogre counts as both
BUILDING_TOLL = 5  # treads
_OGRE_TOLL, _BIGGER_OGRE_TOLL = 3, 5
RAMS_TO_WRECK = 3  # on buildings, for a tank


@kernel
def is_heavy(kind: Kind) -> bool:
    """An Ogre or a superheavy: it survives its rams, and drives over infantry."""
    return kind.ram.dice > 0


@kernel
def _rams_needed(game: Game, victim: Unit) -> int:
    """Each overrun of a building allows a ram on it, however many the turn has seen."""
    if victim.category == Category.BUILDING and game.fight.building != NOBODY:
        return 0
    return RAMS_A_TURN if victim.category == Category.OGRE else 1


@kernel
def _is_stopped_by_infantry(setup: Setup, game: Game, unit: Unit, at: int) -> bool:
    """Under `infantry_stops_ogres` it takes an antipersonnel gun to drive in among enemy squads."""
    if not setup.rules.infantry_stops_ogres or at == unit.hex:
        return False
    if not is_heavy(setup.kinds[unit.kind]) or unit.battery.parts[Weapon.ANTIPERSONNEL] > 0:
        return False
    other = game.first_here[at]
    while other != NOBODY:
        squad = game.units[other]
        is_on_foot = squad.category == Category.INFANTRY and squad.carrier == NOBODY
        if is_on_foot and is_enemy(setup, unit.side, squad.side):
            return True
        other = squad.next_here
    return False


@kernel
def can_ram(setup: Setup, game: Game, unit: Unit, victim: Unit) -> bool:
    """Whatever the way there. Driving over infantry counts as a ram here, but has no limit."""
    kind, category = setup.kinds[unit.kind], victim.category
    if not is_mobile(setup, unit) or unit.disabled != Disabled.NO or category >= Category.PACK:
        return False
    if game.step == Step.SECOND_MOVE and unit.fired and unit.side == game.side:
        return False
    if _is_stopped_by_infantry(setup, game, unit, victim.hex):
        return False
    if category == Category.INFANTRY:
        return is_heavy(kind) and can_meet(setup, game, unit, victim)
    needed = _rams_needed(game, victim)
    if not can_meet(setup, game, unit, victim) or unit.rams + needed > RAMS_A_TURN:
        return False
    if category == Category.BUILDING:
        return kind.ram.building_dice > 0
    if category == Category.OGRE:
        return is_heavy(kind) or kind.ram.treads > 0
    return is_heavy(kind) or (kind.ram.vehicles and category == Category.VEHICLE)


@kernel
def ram_toll(setup: Setup, unit: Unit, victim: Unit) -> int:
    """The treads that an Ogre loses by ramming."""
    kind = setup.kinds[victim.kind]
    if victim.category == Category.OGRE:
        return _BIGGER_OGRE_TOLL if kind.size > setup.kinds[unit.kind].size else _OGRE_TOLL
    if victim.category == Category.BUILDING:
        return BUILDING_TOLL
    return kind.defense if kind.is_post else kind.ram.toll


@kernel
def is_sitting_duck(setup: Setup, unit: Unit) -> bool:
    """Whether a heavy unit's ram destroys this vehicle with no roll."""
    helpless = unit.disabled != Disabled.NO or not is_mobile(setup, unit)
    return helpless or setup.kinds[unit.kind].is_post


@kernel
def _run_down(setup: Setup, frame: SimState, index: int) -> None:
    """On 1-3 a vehicle is disabled and its riders lose a squad and get off; on 4-6 all die."""
    victim = frame.game.units[index]
    if is_heavy(setup.kinds[victim.kind]) and not is_sitting_duck(setup, victim):
        halves = HALVES * target_defense(setup, frame.game, index, 0)
        strike(setup, frame, index, halves, Note.RAM_ATTACK)
        return
    doomed, riders, die = is_sitting_duck(setup, victim), riders_of(frame.game, victim), 0
    if not doomed or victim.cargo != NOBODY:
        die = roll(frame.dice)
        note(frame, Note.RAM_ROLL, index, victim.hex, 0)
        note_roll(frame, 0, die, Result.DESTROYED if doomed or die > 3 else Result.DISABLED)
    if die > 3:
        destroy_with_cargo(setup, frame, index)
        return
    if riders != NOBODY:
        suffer(setup, frame, riders, Result.DISABLED)
        spill_riders(setup, frame, victim)
    suffer(setup, frame, index, Result.DESTROYED if doomed else Result.DISABLED)


@kernel
def _inflict(setup: Setup, frame: SimState, rammer: int, index: int) -> None:
    game = frame.game
    unit, victim = game.units[rammer], game.units[index]
    kind, riders = setup.kinds[unit.kind], riders_of(game, unit)
    dice = kind.ram.dice if victim.category == Category.OGRE else 0
    total = roll_dice(
        frame, kind.ram.building_dice if victim.category == Category.BUILDING else dice
    )
    note(frame, Note.RAM, rammer, index, victim.hex)
    if victim.category == Category.BUILDING:
        damage_building(setup, frame, index, total)
    elif victim.category == Category.OGRE:
        lose_treads(setup, frame, index, total + kind.ram.treads)
    elif is_heavy(kind):
        _run_down(setup, frame, index)
    else:
        strength = 2 * kind.attack + (0 if riders == NOBODY else game.units[riders].squads)
        strike(setup, frame, index, HALVES * strength, Note.RAM_ATTACK)


@kernel
def collide(setup: Setup, frame: SimState, rammer: int, index: int) -> None:
    """An Ogre pays in treads, and a superheavy takes a 1-1 attack. Lighter rammers die.

    But a tracked one survives two rams on buildings.
    """
    game = frame.game
    unit, victim = game.units[rammer], game.units[index]
    kind, toll = setup.kinds[unit.kind], ram_toll(setup, unit, victim)
    count(game, unit.side, Event.RAMS)
    join(setup, frame, Point.RAM, rammer * MAX_UNITS + index)
    unit.rams += _rams_needed(game, victim)
    unit.wear += victim.category == Category.BUILDING and not is_heavy(kind)
    unit.pace.stopped |= victim.category == Category.OGRE and unit.side == game.side
    _inflict(setup, frame, rammer, index)
    if unit.category == Category.OGRE:
        lose_treads(setup, frame, rammer, toll)
    elif is_heavy(kind):
        strike(
            setup, frame, rammer, HALVES * target_defense(setup, game, rammer, 0), Note.RAM_ATTACK
        )
    elif victim.category != Category.BUILDING or kind.is_hover or unit.wear >= RAMS_TO_WRECK:
        destroy_with_cargo(setup, frame, rammer)


@kernel
def can_crush(setup: Setup, game: Game, unit: Unit, at: int) -> bool:
    """It takes a working antipersonnel gun, though none is fired."""
    has_gun = unit.battery.parts[Weapon.ANTIPERSONNEL] > 0 and not is_muzzled(unit)
    return has_gun and not is_awash(setup, game, unit, at)


@kernel
def crush(setup: Setup, frame: SimState, rammer: int, group: int) -> None:
    """One squad dies, with no roll."""
    unit = frame.game.units[rammer]
    kills = can_crush(setup, frame.game, unit, unit.hex)
    note(frame, Note.CRUSH, rammer, group, kills)
    if kills:
        count(frame.game, unit.side, Event.SQUADS_CRUSHED)
        suffer(setup, frame, group, Result.DISABLED)
