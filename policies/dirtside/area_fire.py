"""What area fire may do to a hex, and the missions of units off the table."""

from policies.dirtside.state import Notes, notes_of
from policies.dirtside.values import (
    area_value,
    closed_attacks,
    expected_damage,
    usual_part,
    whole_worth,
    worth_now,
)
from simcore.constants.limits import NOBODY, NOWHERE
from simcore.dirtside.rules.attacks import BLAST, INNER_ZONE, OUTER_ZONE, aim_fusion
from simcore.dirtside.rules.markers import can_observe
from simcore.dirtside.rules.strikes import inches_from
from simcore.dirtside.rules.units import inches_between, is_ready, speed_of, unfired
from simcore.dirtside.state.codes import GUNS, Category, Sheaf, Verb
from simcore.dirtside.state.frame import AgentState, Warhead
from simcore.dirtside.state.game import MARKERS, MAX_STRIKES, Game, Strike, Unit
from simcore.dirtside.state.setup import Setup, land_of
from simcore.jit import kernel

_REAL_SHARE = 0.4  # between a closed sheaf's one in five and an open one's three


@kernel
def fusion_value(setup: Setup, game: Game, notes: Notes, index: int, inches: int) -> float:
    unit = game.units[index]
    if inches > OUTER_ZONE:
        return 0.0
    if inches <= INNER_ZONE:
        return whole_worth(game, notes, index)
    aim_fusion(notes.attack, inches, setup.kinds[unit.kind], usual_part(unit), unit.dug_in)
    return expected_damage(notes.attack) * worth_now(game, notes, index, usual_part(unit))


@kernel
def known_harm(
    setup: Setup, game: Game, notes: Notes, source: int, warhead: Warhead, index: int, at: int
) -> float:
    """What one of its own strikes would do to a unit in a hex."""
    inches, kind = inches_from(setup, warhead, at), setup.kinds[game.units[source].kind]
    if warhead.sheaf == Sheaf.FUSION:
        return fusion_value(setup, game, notes, index, inches)
    if inches > BLAST or (game.units[index].category == Category.OGRE and index != warhead.target):
        return 0.0
    times = 1 if warhead.sheaf == Sheaf.OPEN else closed_attacks(kind)
    return area_value(setup, game, notes, kind, index, times)


@kernel
def _feared_harm(
    setup: Setup, game: Game, notes: Notes, strike: Strike, index: int, at: int
) -> float:
    """Each marker is as likely as any other to be real."""
    kind, near = setup.kinds[game.units[strike.source].kind], 0
    if strike.count == 1 and kind.category == Category.OGRE:
        return fusion_value(setup, game, notes, index, inches_between(setup, strike.markers[0], at))
    for k in range(0 if strike.negated else strike.count):
        near += inches_between(setup, strike.markers[k], at) <= BLAST
    if near == 0:
        return 0.0
    chance = min(1.0, near * _REAL_SHARE) if strike.count == MARKERS else 1.0
    return chance * area_value(setup, game, notes, kind, index, closed_attacks(kind))


@kernel
def danger_at(setup: Setup, game: Game, mind: AgentState, index: int, at: int) -> float:
    """To one of its own units, from both sides' strikes."""
    notes, total = notes_of(mind.scratch), 0.0
    own, enemy = game.sides[mind.side], game.sides[1 - mind.side]
    for k in range(enemy.strike_count):
        total += _feared_harm(setup, game, notes, enemy.strikes[k], index, at)
    for k in range(own.strike_count):
        total += known_harm(setup, game, notes, own.strikes[k].source, mind.warheads[k], index, at)
    return total


BLAST_HEXES = 7
_DODGED = 0.1


@kernel
def staying(setup: Setup, game: Game, index: int) -> float:
    """The chance that an enemy is still there when a strike lands. One platoon can move first."""
    unit = game.units[index]
    if speed_of(setup, unit) <= BLAST:
        return 1.0
    if not setup.rules.lands_on_a_pass and game.sides[1 - unit.side].ready <= 1:
        return _DODGED if is_ready(unit) else 0.7
    if game.sides[0].ready + game.sides[1].ready == 0:  # a new turn begins first
        return _DODGED if unit.category == Category.OGRE else 0.5
    return 1.0 if not is_ready(unit) else _DODGED if unit.category == Category.OGRE else 0.4


@kernel
def stake_in(setup: Setup, game: Game, mind: AgentState, index: int) -> float:
    """The share of the harm to a unit that counts, with the strikes already aimed at it."""
    notes, unit, own = notes_of(mind.scratch), game.units[index], game.sides[mind.side]
    if unit.side == mind.side:
        return -1.0
    share = staying(setup, game, index)
    for k in range(own.strike_count):
        source = own.strikes[k].source
        harm = known_harm(setup, game, notes, source, mind.warheads[k], index, unit.hex)
        share *= max(0.0, 1 - harm / (whole_worth(game, notes, index) + 1e-9))
    return share


@kernel
def survey(setup: Setup, game: Game, mind: AgentState, source: int, times: int, depth: int) -> None:
    """List the units on the table, with what so many attacks on each would gain.

    For a source on the table, only those within `depth` hexes of what it sees.
    """
    notes, firer = notes_of(mind.scratch), game.units[source]
    targets, kind, shadow = notes.targets, setup.kinds[firer.kind], land_of(setup).dead_ground
    targets.count = 0
    for index in range(setup.unit_count):
        at = game.units[index].hex
        if at != NOWHERE and (firer.hex == NOWHERE or shadow[firer.hex][at] <= depth):
            k, stake = targets.count, stake_in(setup, game, mind, index)
            targets.value[k] = stake * area_value(setup, game, notes, kind, index, times)
            targets.units[k], targets.parts[k], targets.fresh[k] = index, notes.part, stake
            targets.count += 1


@kernel
def blast_hex(setup: Setup, middle: int, place: int) -> int:
    """The hexes of a blast, by `place` from 0 to 6. Some may be NOWHERE."""
    return middle if place == 0 else land_of(setup).board.neighbour[middle][place - 1]


@kernel
def paint_blasts(setup: Setup, game: Game, notes: Notes) -> None:
    """On and beside each unit in the survey: what a real marker there does to all but Ogres."""
    targets = notes.targets
    for is_adding in range(2):
        for k in range(targets.count):
            unit = game.units[targets.units[k]]
            value = targets.value[k] * (unit.category != Category.OGRE)
            for place in range(BLAST_HEXES):
                at = blast_hex(setup, unit.hex, place)
                if at != NOWHERE:
                    notes.blast[at] = notes.blast[at] + value if is_adding else 0.0


@kernel
def _can_be_silenced(setup: Setup, ogre: Unit, observer: Unit) -> bool:
    """The Ogre has a gun left with which to negate the strike."""
    inches = inches_between(setup, ogre.hex, observer.hex)
    for gun in range(GUNS):
        if unfired(ogre, gun) > 0 and inches <= setup.kinds[ogre.kind].arms[gun].range:
            return True
    return False


@kernel
def observer_of(setup: Setup, game: Game, side: int, index: int) -> int:
    """Of those who could bring fire down on a unit, the farthest from it; or NOBODY."""
    target, found, farthest = game.units[index], NOBODY, -1
    for own in range(setup.sides[side].first_unit, setup.sides[side].end_unit):
        unit = game.units[own]
        is_fit = target.category != Category.OGRE or setup.kinds[unit.kind].designates
        if is_fit and can_observe(setup, game, unit, target.hex):
            if target.category == Category.OGRE and _can_be_silenced(setup, target, unit):
                continue
            if inches_between(setup, target.hex, unit.hex) > farthest:
                found, farthest = own, inches_between(setup, target.hex, unit.hex)
    return found


@kernel
def is_observing(setup: Setup, game: Game, side: int) -> bool:
    """Whether a unit that designates has an enemy Ogre in sight."""
    own, enemy = setup.sides[side], setup.sides[1 - side]
    for other in range(enemy.first_unit, enemy.end_unit):
        foe = game.units[other]
        for index in range(
            own.first_unit, own.end_unit if foe.alive and foe.category == Category.OGRE else 0
        ):
            unit = game.units[index]
            if setup.kinds[unit.kind].designates and can_observe(setup, game, unit, foe.hex):
                return True
    return False


@kernel
def _has_mark(setup: Setup, game: Game, side: int) -> bool:
    for index in range(setup.sides[1 - side].first_unit, setup.sides[1 - side].end_unit):
        if game.units[index].hex == NOWHERE or staying(setup, game, index) <= _DODGED:
            continue
        if observer_of(setup, game, side, index) != NOBODY:
            return True
    return False


@kernel
def order_mission(setup: Setup, game: Game, mind: AgentState, source: int) -> float:
    """Its value, or 0 if none is worth a third of the unit's punch."""
    notes, order, kind = notes_of(mind.scratch), mind.order, game.units[source].kind
    if game.sides[mind.side].strike_count == MAX_STRIKES or not _has_mark(setup, game, mind.side):
        return 0.0
    survey(setup, game, mind, source, closed_attacks(setup.kinds[kind]), 0)
    paint_blasts(setup, game, notes)
    best = 0.0
    for k in range(notes.targets.count):
        index = notes.targets.units[k]
        unit = game.units[index]
        observer = NOBODY if unit.side == mind.side else observer_of(setup, game, mind.side, index)
        is_ogre = unit.category == Category.OGRE
        if observer != NOBODY:
            value = notes.blast[unit.hex] + notes.targets.value[k] * is_ogre
            if value > best:
                best, order.observer, order.markers[0] = value, observer, unit.hex
                order.target, order.part = index if is_ogre else NOBODY, notes.targets.parts[k]
    order.verb, order.sheaf, order.counter_battery = Verb.CALL, Sheaf.CLOSED, False
    order.count = order.real = 1
    return best if 3 * best > notes.punch[kind][0] else 0.0
