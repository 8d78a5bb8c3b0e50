"""Area fire lands."""

from simcore.constants.limits import NOBODY, NOWHERE
from simcore.dirtside.rules.attacks import (
    BLAST,
    CLOSED_ATTACKS,
    INNER_ZONE,
    aim_area,
    aim_fusion,
    has_part,
    inches_between,
)
from simcore.dirtside.rules.damage import count_attack, destroy, resolve_attack
from simcore.dirtside.rules.fire import draw_fire
from simcore.dirtside.rules.journal import count, note, note_in_full, roll_attack_die
from simcore.dirtside.state.codes import Category, Effect, Event, Note, Part, Role, Sheaf
from simcore.dirtside.state.setup import Setup
from simcore.dirtside.state.sim_state import SimState, Strike, Warhead
from simcore.jit import kernel

ZAD_DIE = 10  # rule 5: superior
_FAR = 1000


@kernel
def inches_from(setup: Setup, warhead: Warhead, at: int) -> int:
    """The inches to the nearest real marker, so that overlapping blasts attack a unit once."""
    least = _FAR
    for k in range(warhead.count):
        least = min(least, inches_between(setup, warhead.real[k], at))
    return least


@kernel
def _attack_repeatedly(
    setup: Setup, frame: SimState, source: int, index: int, part: int, times: int
) -> bool:
    """Roll `frame.attack` so many times, or until its one target is gone.

    Return whether it was rolled at all.
    """
    if frame.attack.effect == Effect.NONE:
        return False
    game = frame.game
    unit = frame.game.units[index]
    rolled = False
    systems = unit.left[part]
    for _ in range(times):
        if unit.alive and has_part(unit, part) and unit.left[part] == systems:
            count_attack(setup, game, game.units[source].side, unit, part)
            note_in_full(frame, Note.AREA, source, index, part, 0)
            rolled = resolve_attack(frame, NOBODY, 0, index, part)
    return rolled


@kernel
def _fusion_attack(
    setup: Setup, frame: SimState, source: int, warhead: Warhead, index: int
) -> bool:
    """Attack one unit with a fusion blast, and return whether the blast caught it.

    Beyond the inner zone, an Ogre takes its one attack on the system named, or on its treads.
    """
    unit = frame.game.units[index]
    inches = inches_from(setup, warhead, unit.hex)
    part = int(Part.GUN)
    if inches <= INNER_ZONE:
        destroy(frame, index)
        return True
    if unit.category == Category.OGRE:
        part = warhead.part if index == warhead.target else Part.TREADS
    aim_fusion(frame.attack, inches, setup.kinds[unit.kind], part, unit.dug_in)
    return _attack_repeatedly(setup, frame, source, index, part, 1)


@kernel
def _sheaf_attack(setup: Setup, frame: SimState, source: int, warhead: Warhead, index: int) -> bool:
    """Attack one unit with a sheaf, and return whether the sheaf caught it.

    Rules 6 and 9: of Ogres, only the one that a closed sheaf names is harmed.
    """
    unit = frame.game.units[index]
    kind = setup.kinds[frame.game.units[source].kind]
    if unit.category == Category.OGRE and index != warhead.target:
        return False
    part = warhead.part if unit.category == Category.OGRE else Part.GUN
    times = CLOSED_ATTACKS if kind.category == Category.OGRE else kind.attacks
    aim_area(frame.attack, kind, setup.kinds[unit.kind], part)
    return _attack_repeatedly(
        setup, frame, source, index, part, 1 if warhead.sheaf == Sheaf.OPEN else times
    )


@kernel
def _explode(setup: Setup, frame: SimState, source: int, warhead: Warhead) -> bool:
    """Attack all that a warhead reaches, friends too, and return whether it caught anything."""
    if warhead.count == 0:
        return _sheaf_attack(setup, frame, source, warhead, warhead.target)
    caught = False
    for index in range(setup.unit_count):
        at = frame.game.units[index].hex
        if at != NOWHERE and warhead.sheaf == Sheaf.FUSION:
            caught |= _fusion_attack(setup, frame, source, warhead, index)
        elif at != NOWHERE and inches_from(setup, warhead, at) <= BLAST:
            caught |= _sheaf_attack(setup, frame, source, warhead, index)
    return caught


@kernel
def _is_turned_back(setup: Setup, frame: SimState, aircraft: int, at: int) -> bool:
    """Fire at an aircraft, and return whether that turns it back.

    Rule 5: ZAD is always on, and costs nothing. Rule 8: batteries may then fire as well.
    """
    game = frame.game
    flier = frame.game.units[aircraft]
    enemy = setup.sides[1 - flier.side]
    for index in range(enemy.first_unit, enemy.end_unit):
        unit = game.units[index]
        reach = setup.kinds[unit.kind].zad
        if reach > 0 and unit.hex != NOWHERE and inches_between(setup, unit.hex, at) <= reach:
            count(game, unit.side, Event.ZAD_ROLLS)
            lock = roll_attack_die(frame, Role.CONTROL, ZAD_DIE)
            is_locked = lock > roll_attack_die(frame, Role.SIGNATURE, setup.kinds[flier.kind].ecm)
            note_in_full(frame, Note.ZAD, index, aircraft, 0, is_locked)
            if is_locked:
                return True
    return draw_fire(setup, frame, aircraft, at)


@kernel
def _land_strike(setup: Setup, frame: SimState, strike: Strike, warhead: Warhead) -> None:
    game = frame.game
    source = frame.game.units[strike.source]
    if strike.negated:
        count(game, source.side, Event.STRIKES_NEGATED)
        note_in_full(frame, Note.NEGATED, strike.source, strike.observer, 0, 0)
    elif source.category == Category.AIRCRAFT and (
        not source.alive or _is_turned_back(setup, frame, strike.source, strike.markers[0])
    ):
        game.sides[source.side].events[Event.AIRCRAFT_TURNED_BACK] += source.alive
        note(frame, Note.TURNED_BACK, strike.source, source.alive)
    else:
        note(frame, Note.LANDED, strike.source, 0)
        # Not counted at the launch, when the count would tell the enemy which sheaf it is.
        kind = (
            Event.COUNTER_BATTERY if warhead.counter_battery else Event.OPEN_SHEAVES + warhead.sheaf
        )
        game.sides[source.side].events[kind] += source.category == Category.OGRE
        if not _explode(setup, frame, strike.source, warhead):
            count(game, source.side, Event.STRIKES_MISSED)


@kernel
def land_strikes(setup: Setup, frame: SimState, side: int) -> None:
    """Land a side's strikes, in the order in which they were sent."""
    state = frame.game.sides[side]
    for k in range(state.strike_count):
        _land_strike(setup, frame, state.strikes[k], frame.warheads[side][k])
    state.strike_count = 0
