"""Where area fire is worth the most, and the missions of units off the table."""

from policies.dirtside.blasts import known_harm
from policies.dirtside.notes import Notes, notes_of
from policies.dirtside.worth import area_value, closed_attacks, whole_worth
from simcore.dirtside.rules.attacks import BLAST
from simcore.dirtside.rules.markers import can_observe
from simcore.dirtside.rules.units import inches_between, is_ready, speed_of, unfired
from simcore.dirtside.state.codes import GUNS, Category, Sheaf, Verb
from simcore.dirtside.state.frame import AgentState
from simcore.dirtside.state.game import MAX_STRIKES, Game, Unit
from simcore.dirtside.state.setup import Setup, land_of
from simcore.jit import kernel
from simcore.ogre.state.limits import NOBODY, NOWHERE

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
    targets, kind, shadow = notes.targets, setup.kinds[firer.kind], land_of(setup).shadow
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
