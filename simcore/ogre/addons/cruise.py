"""Cruise missiles: the launch, the flight, and the enemy's tries at it."""

from enum import auto

from simcore.constants.limits import MAX_PATH, NOBODY
from simcore.core.dice import roll
from simcore.jit import Code, kernel
from simcore.ogre.addons.blasts import BLAST_HEXES, explode
from simcore.ogre.addons.declaring import Rule, new_note
from simcore.ogre.addons.interception import can_track, intercept, wants_to_intercept
from simcore.ogre.log import keys
from simcore.ogre.rules.decisions import refuse
from simcore.ogre.rules.journal import count, note, note_roll
from simcore.ogre.rules.losses import inspect_ogre
from simcore.ogre.rules.paths import NO_CROSSING, crossing_between
from simcore.ogre.rules.shots import expend
from simcore.ogre.rules.stacks import is_enemy, nth_after
from simcore.ogre.rules.weapons import attack_of, can_fire, rest_battery, shots_left
from simcore.ogre.state.codes import WEAPONS, Category, Sight, Step, Verb, Weapon
from simcore.ogre.state.events import Event
from simcore.ogre.state.faults import Fault
from simcore.ogre.state.frame import Order, SimState
from simcore.ogre.state.game import Game, Unit
from simcore.ogre.state.joins import AddOn
from simcore.ogre.state.log import Note
from simcore.ogre.state.setup import Setup

_OFF_MAP = 20  # the hexes behind a missile from off the map, which make it as easy as any to hit

_LAUNCHED = new_note(
    "launched",
    keys.HERE | {"path": "list:path", "becomes": "amount:kind"},
    "{unit} launches: {route}",
)
_MISSILE_DOWN = new_note(
    "missile_down",
    keys.HEX | {"fate": "amount:fate", "die": "die:die"},
    {
        "shot down": "  the missile rolls {die}, and is gone",
        "bursts": "  the missile rolls {die}, and bursts",
        "fratricide": "  the missile is lost in {hex}, too near an earlier blast",
    },
)


class Fate(Code):
    """How a flight ends short of its target."""

    SHOT_DOWN = 0
    BURSTS = auto()
    FRATRICIDE = auto()


@kernel
def path_fault(setup: Setup, game: Game, order: Order, here: int) -> int:
    if not 1 <= order.steps <= MAX_PATH:
        return Fault.BAD_COUNT
    for k in range(order.steps):
        if crossing_between(setup, game, here, order.path[k]) == NO_CROSSING:
            return Fault.NOT_ADJACENT
        here = order.path[k]
    return Fault.NONE


@kernel
def launch_fault(setup: Setup, game: Game, order: Order) -> int:
    """A loaded crawler traces any path. The missile is aimed at its last hex."""
    unit = game.units[order.units[0]]
    if game.step != Step.FIRE:
        return Fault.WRONG_STEP
    if setup.kinds[unit.kind].becomes == NOBODY or not can_fire(setup, game, unit):
        return Fault.CANNOT_FIRE
    return path_fault(setup, game, order, unit.hex)


@kernel
def roll_to_intercept(setup: Setup, unit: Unit, weapon: int, flown: int) -> int:
    """What two dice must reach. A long flight makes it easier."""
    kind = setup.kinds[unit.kind]
    if kind.sight != Sight.ANY or weapon >= Weapon.EXTERNAL:
        needs = 9
    elif weapon != Weapon.GUN:
        needs = 10
    else:
        is_heavy = kind.arms[weapon].count * kind.arms[weapon].attack >= 3
        needs = 11 if unit.category == Category.INFANTRY or is_heavy else 12
    return needs - min(3, max(0, (flown - 6) // 5))


@kernel
def _tries_left(setup: Setup, unit: Unit, weapon: int) -> int:
    """An Ogre has one for each gun and missile, and any other armed unit one in all."""
    if weapon == Weapon.MISSILE or weapon == Weapon.ANTIPERSONNEL:
        return 0
    if unit.category == Category.OGRE:
        return shots_left(setup, unit, weapon)
    return weapon == Weapon.GUN and attack_of(setup, unit, weapon) > 0 and not unit.fired_in_round


@kernel
def _is_hit_by(setup: Setup, frame: SimState, index: int) -> bool:
    game, unit, flight = frame.game, frame.game.units[index], frame.game.flight
    for weapon in range(WEAPONS):
        flight.weapon = weapon
        while _tries_left(setup, unit, weapon) > 0 and can_track(setup, game, unit, weapon):
            if not wants_to_intercept(setup, frame, AddOn.CRUISE_MISSILES, index):
                break
            unit.fired_in_round = True
            if unit.category == Category.OGRE:
                expend(game, unit, weapon)
            hit = intercept(
                setup, frame, index, 2, roll_to_intercept(setup, unit, weapon, flight.flown)
            )
            if weapon >= Weapon.EXTERNAL:
                inspect_ogre(setup, frame, index)
            if hit:
                return True
    return False


@kernel
def is_sky_clear(setup: Setup, game: Game, at: int) -> bool:
    """No missile survives within six hexes of a blast of the same player-turn."""
    for k in range(game.flight.blast_count):
        if setup.board.distance[at][game.flight.blasts[k]] <= BLAST_HEXES:
            return False
    return True


@kernel
def _fly(setup: Setup, frame: SimState, order: Order) -> bool:
    """Returns whether it explodes, in `flight.hex`. One that is hit does so on a 6."""
    game, flight, aim = frame.game, frame.game.flight, order.path[order.steps - 1]
    if not is_sky_clear(setup, game, aim):
        note(frame, _MISSILE_DOWN, NOBODY, aim, Fate.FRATRICIDE)
        return False
    for k in range(order.steps):
        flight.hex, flight.flown = order.path[k], k + 1 + _OFF_MAP * (order.verb == Verb.BOMBARD)
        if not is_sky_clear(setup, game, flight.hex):
            note(frame, _MISSILE_DOWN, NOBODY, flight.hex, Fate.FRATRICIDE)
            return False
        for place in range(setup.unit_count):
            index = nth_after(setup, game.side, place)
            if is_enemy(setup, game.side, game.units[index].side) and _is_hit_by(
                setup, frame, index
            ):
                die = roll(frame.dice)
                fate = Fate.BURSTS if die == 6 else Fate.SHOT_DOWN
                note(frame, _MISSILE_DOWN, NOBODY, flight.hex, fate)
                note_roll(frame, 0, die, 0)
                return die == 6
    return True


@kernel
def note_flight(frame: SimState, order: Order) -> None:
    for k in range(order.steps):
        note(frame, Note.HEX, NOBODY, order.path[k], 0)


@kernel
def burst(setup: Setup, frame: SimState, at: int) -> None:
    flight = frame.game.flight
    flight.blasts[flight.blast_count] = at
    flight.blast_count += 1
    explode(setup, frame, at)


@kernel
def send_missile(setup: Setup, frame: SimState, order: Order) -> None:
    game, flight = frame.game, frame.game.flight
    game.last_action, flight.is_cruise = game.turn, True
    count(game, game.side, Event.CRUISE_MISSILES)
    for index in range(setup.unit_count):
        if game.units[index].side != game.side:
            game.units[index].fired_in_round = False
            rest_battery(game.units[index])
    if _fly(setup, frame, order):
        burst(setup, frame, flight.hex)


@kernel
def launch(setup: Setup, frame: SimState, order: Order, subject: int) -> None:
    game, crawler = frame.game, frame.game.units[order.units[0]]
    refuse(frame, game.side, launch_fault(setup, game, order))
    game.sides[game.side].launches[crawler.kind] += 1
    crawler.kind, crawler.fired = setup.kinds[crawler.kind].becomes, True
    note_flight(frame, order)
    note(frame, _LAUNCHED, order.units[0], crawler.hex, crawler.kind)
    send_missile(setup, frame, order)


RULE = Rule(
    AddOn.CRUISE_MISSILES,
    is_needed=lambda case: (
        case.has("after_launch")
        or case.has("cruise_missiles")
        or any(side.cruise_missiles for side in case.sides)
    ),
    verbs={Verb.LAUNCH: launch},
    events=[Event.CRUISE_MISSILES, Event.BLASTS, Event.INTERCEPTIONS, Event.MISSILES_STOPPED],
    changes_ground=True,
)
