"""Rams, in an overrun or under the ramming rules, and driving over infantry."""

from tests.referee import losses, moving
from tests.referee.defense import defense_of
from tests.referee.overruns import BUILDING_ROUNDS
from tests.referee.strikes import strike, suffer

RAMS_A_TURN = 2  # or one on an Ogre
BUILDING_TOLL, RAMS_TO_WRECK = 5, 3


def _can_ram(unit, victim):
    if victim.category == "building":
        return unit.building_dice > 0
    if victim.is_ogre:
        return unit.is_heavy or unit.kind.ram_treads
    return victim.category == "vehicle" and (unit.is_heavy or unit.kind.rams_vehicles)


def _check_in_overrun(game, unit, victim):
    """Once, after its side's first round against units or its last against a building."""
    fight = game.fight
    fight.check_target(victim)
    game.require(unit.is_mobile and not unit.carrier, "rams while immobile", unit)
    game.require(unit in fight.firing_now(), "rams outside its round", unit)
    if fight.at_building:
        game.require(fight.building_rounds == BUILDING_ROUNDS, "rams in the wrong round", unit)
    else:
        game.require(fight.rounds[unit.side] == 1, "rams in the wrong round", unit)
        game.require(unit.is_heavy or victim.is_ogre, "cannot ram it", unit, victim)
    game.require(unit not in fight.rammers, "rams twice in one overrun", unit)
    fight.rammers.add(unit)
    fight.rammed = fight.acted = True
    fight.idle.discard(unit.side)


def _check_charge(game, unit, victim):
    """Each ram follows a move into the hex, or 1 MP spent there."""
    game.require(game.rules["close_combat"] == "ram", "rams outside an overrun", unit)
    came_from = game.came_from if game.movers == [unit] else None
    game.collect("ram", unit)
    if unit.is_heavy and victim.is_ogre and came_from != "same hex":
        # It pays for the Ogre's hex, but stays in the one that it came from.
        game.require(game.board.distance(unit.hex, victim.hex) == 1, "must stop short", unit)
        game.require_own([unit])
        moving.check_free_to_move(game, [unit])
        hazards = dict(game.hazards)
        moving.walk(game, [unit], unit.hex, [victim.hex], leaves=False, ramming=True)
        game.hazards, unit.moved = hazards, True
    else:
        game.require(unit.hex == victim.hex and came_from, "rams without moving in", unit)
        game.require(unit not in game.hazards, "missing hazard roll", unit)
    game.came_from, game.contested = None, victim.hex


def ram(game, event):
    unit, victim = game.on_map(event["unit"]), game.on_map(event["target"])
    game.agree(event, hex=victim.hex)
    able = unit.team != victim.team and game.meets(unit, victim) and _can_ram(unit, victim)
    game.require(able, "cannot ram it", unit, victim)
    game.require(not unit.disabled, "rams while disabled", unit)
    late = game.step == "second move" and unit.side == game.side and unit.fired
    game.require(not late, "rams in the second move after firing", unit)
    if not (game.fight and game.fight.at_building):  # each overrun of a building brings its own
        game.rams[unit] += RAMS_A_TURN if victim.is_ogre else 1
    game.require(game.rams[unit] <= RAMS_A_TURN, "too many rams", unit)
    (_check_in_overrun if game.fight else _check_charge)(game, unit, victim)
    unit.grappled, victim.grappled, victim.resting = victim, unit, False
    _inflict(game, event, unit, victim)
    _pay(game, unit, victim)
    unit.on_road = False
    unit.stopped |= victim.is_ogre and unit.side == game.side


def _inflict(game, event, unit, victim):
    if victim.category == "building":
        game.owe("damage", victim, points=game.dice(event["dice"], unit.building_dice))
    elif victim.is_ogre:
        treads = game.dice(event["dice"], unit.tread_dice) + unit.kind.ram_treads
        losses.owe_treads(game, victim, treads)
    elif not unit.is_heavy:
        game.owe("ram_attack", victim, strength=2 * unit.kind.attack + len(unit.riders))
    elif victim.is_heavy and not _is_helpless(victim):
        game.owe("ram_attack", victim, strength=None)
    elif victim.cargo or not _is_helpless(victim):
        game.owe("ram_roll", victim)
    else:
        game.owe("destroyed", victim)


def _is_helpless(vehicle):
    return not vehicle.is_mobile or vehicle.kind.post


def _toll(ogre, victim):
    if victim.is_ogre:
        return 5 if victim.kind.size > ogre.kind.size else 3
    if victim.category == "building":
        return BUILDING_TOLL
    return victim.kind.defense if victim.kind.post else victim.kind.ram_toll


def _pay(game, unit, victim):
    unit.building_rams += victim.category == "building"
    sturdy = unit.kind.mode != "hover" and unit.building_rams < RAMS_TO_WRECK
    if unit.is_ogre:
        losses.owe_treads(game, unit, _toll(unit, victim))
    elif unit.is_heavy:
        game.owe("ram_attack", unit, strength=None)
    elif not (victim.category == "building" and sturdy):
        wreck(game, unit)


def wreck(game, vehicle):
    for unit in (vehicle, *vehicle.cargo):
        game.owe("destroyed", unit)


def ram_roll(game, event):
    """On 1-3 it is disabled, and its riders lose a squad and get off. On 4-6 all die."""
    victim = game.on_map(event["target"])
    game.require(game.collect("ram_roll", victim) is not None, "a roll without cause", victim)
    high = game.die(event) > 3
    result = "X" if high or _is_helpless(victim) else "D"
    game.agree(event, result=result)
    if high:
        wreck(game, victim)
        return
    suffer(game, victim, result)
    if victim.riders:
        game.owe("destroyed", *victim.riders)
    for rider in victim.riders:
        game.owe("dismounted", rider)


def ram_attack(game, event):
    """With no strength given, it is at 1-1."""
    victim = game.on_map(event["target"])
    terms = game.collect("ram_attack", victim)
    if game.require(terms, "a roll without cause", victim):
        strike(game, event, victim, terms["strength"] or defense_of(game, victim))


def crush(game, event):
    """A working antipersonnel gun kills one squad on entering, and one for each MP after."""
    unit, squad = game.on_map(event["unit"]), game.on_map(event["target"])
    paid = game.collect("crush", unit) is not None
    if not paid and game.came_from == "same hex" and game.movers == [unit]:
        paid, game.came_from = True, None
    game.require(paid and game.rules["close_combat"] == "ram", "crushes without moving", unit)
    able = unit.is_heavy and squad.is_squad and squad.team != unit.team and not squad.carrier
    game.require(able and unit.hex == squad.hex, "cannot crush it", unit, squad)
    kills = unit.parts["antipersonnel"] > 0 and not (game.is_awash(unit) or unit.cannot("fire"))
    game.agree(event, kills=kills)
    game.contested = squad.hex
    if kills:
        suffer(game, squad, "D")
