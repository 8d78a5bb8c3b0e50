"""Missiles in flight: launches, tries at them, and where they come down."""

import itertools
from collections import Counter

from tests.referee import weapons
from tests.referee.position import FoulError
from tests.referee.sight import sees_missile
from tests.referee.units import MISSILES

FRATRICIDE_RANGE, BURSTS_ON = 6, 6
LONG_FLIGHTS = (11, 16, 21)  # each makes a try easier by 1; a flight from off the map is all three
LASER_NEEDS, PULSE_NEEDS = 10, 6  # against an Ogre's missile


class Flight:
    def __init__(self, game, path, start=None):
        for a, b in itertools.pairwise([start, *path] if start else path):
            game.require(game.board.distance(a, b) == 1, "hexes do not touch", a, b)
        self.path, self.from_off_map = path, start is None
        self.ends_in, self.is_hit, self.tries = path[-1] if path else start, False, Counter()

    def easings(self, at):
        """A path may pass a hex more than once."""
        flown = [n for n, other in enumerate(self.path, 1) if other == at]
        return {sum(self.from_off_map or n >= far for far in LONG_FLIGHTS) for n in flown}


def launched(game, event):
    crawler = game.on_map(event["unit"])
    game.require_own([crawler])
    ready = crawler.kind.after_launch == event["becomes"] and not crawler.disabled
    game.require(ready, "cannot launch", crawler)
    game.flight = Flight(game, event["path"], crawler.hex)
    crawler.kind = game.kinds[event["becomes"]]


def bombardment(game, event):
    terms = game.sides[game.side]["cruise_missiles"]
    if not terms or event["owner"] != game.side:
        raise FoulError("has no missiles off the map")
    has_units = any(unit.kind.fights and not unit.gone for unit in game.forces[game.side])
    has_factory = any(factory.owner == game.side for factory in game.factories.values())
    game.require(has_units or has_factory, "a side with no units calls a missile")
    calls = game.calls[game.side]
    calls.append(game.turn)
    within = calls.count(game.turn) <= terms["per_turn"] and len(calls) <= terms["stock"]
    game.require(within, "a cruise missile too many")
    game.require(event["path"][0] in terms["enter"], "enters outside its zone", event["path"][0])
    game.flight = Flight(game, event["path"])


def _flight(game):
    if not game.flight:
        raise FoulError("no missile is in flight")
    return game.flight


def _needs(unit, weapon):
    if unit.kind.laser or weapon in MISSILES:
        return 9
    if weapon in ("main", "secondary"):
        return 10
    return 11 if unit.is_squad or unit.kind.attack >= 3 else 12


def _try_for_cruise_missile(game, event, unit):
    flight, weapon = _flight(game), event["weapon"]
    game.require(not flight.is_hit, "the missile is already hit", unit)
    needs = {_needs(unit, weapon) - easing for easing in flight.easings(event["hex"])}
    game.require(event["needs"] in needs, "wrong needs", event["needs"])
    if weapon not in MISSILES:
        flight.tries[unit, weapon] += 1
        pulses = unit.kind.guns if unit.is_pulse_laser else 1
        most = pulses if weapon == "gun" else unit.parts[weapon] * (weapon != "antipersonnel")
        game.require(flight.tries[unit, weapon] <= most, "a try too many", unit)
    if event["hit"]:
        flight.is_hit, flight.ends_in = True, event["hex"]


def _try_for_ogre_missile(game, event, unit):
    game.require(unit.kind.laser and not game.fight, "cannot stop an Ogre's missile", unit)
    game.agree(event, needs=PULSE_NEEDS if unit.is_pulse_laser else LASER_NEEDS)
    game.stopped_missiles += event["hit"]


def interception(game, event):
    """A pulse is one die against an Ogre's missile, and comes off the next turn's attacks."""
    unit, weapon, at = game.on_map(event["unit"]), event["weapon"], event["hex"]
    game.require(unit.team != game.team, "intercepts its own missile", unit)
    game.require(not unit.disabled, "fires while disabled", unit)
    game.require(weapons.is_manned(game, unit), "in no state to fire", unit)
    in_range = game.board.distance(unit.hex, at) <= weapons.figures(unit, weapon)[1]
    game.require(in_range, "out of range", unit, weapon)
    if unit.kind.laser:
        game.require(sees_missile(game.board, unit, at, event["cruise"]), "no line of fire", unit)
        weapons.drain(game, unit)
    unit.given_away = True
    (_try_for_cruise_missile if event["cruise"] else _try_for_ogre_missile)(game, event, unit)
    dice = 1 if unit.is_pulse_laser and not event["cruise"] else 2
    game.agree(event, hit=game.dice(event["dice"], dice) >= event["needs"])
    if weapon in MISSILES:
        weapons.spend_missile(game, unit, weapon)
        if unit.is_ogre and not unit.treads and not unit.firepower:
            game.owe("destroyed", unit)


def _is_near_blast(game, at):
    return any(game.board.distance(at, blast) <= FRATRICIDE_RANGE for blast in game.blasts)


def missile_down(game, event):
    flight = _flight(game)
    if event["fate"] == "fratricide":
        lost = _is_near_blast(game, event["hex"]) or _is_near_blast(game, flight.ends_in)
        game.require(lost, "no blast is near")
    else:
        game.require(flight.is_hit, "the missile was not hit")
        fate = "bursts" if game.die(event) == BURSTS_ON else "shot down"
        game.agree(event, hex=flight.ends_in, fate=fate)
    flight.is_hit = False
    if event["fate"] != "bursts":
        game.flight = None


def explode(game, event):
    flight = _flight(game)
    game.agree(event, hex=flight.ends_in)
    game.require(not flight.is_hit, "missing missile_down")
    is_spoilt = flight.path and _is_near_blast(game, event["hex"])
    game.require(not is_spoilt, "explodes too near an earlier blast")
    game.blasts.append(event["hex"])
    game.flight = None
