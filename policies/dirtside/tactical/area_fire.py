"""What area fire may do, and the missions of units off the table.

The player knows where the enemy's markers lie, but not which of them are real.
"""

from policies.dirtside.tactical.state import Scratch, scratch_of
from policies.dirtside.tactical.values import (
    area_value,
    closed_attacks,
    usual_part,
    whole_worth,
    worth_now,
)
from simcore.constants.limits import NOBODY, NOWHERE
from simcore.dirtside.rules.attacks import (
    BLAST,
    INNER_ZONE,
    OUTER_ZONE,
    aim_fusion,
    inches_between,
    is_ready,
    speed_of,
    unfired,
)
from simcore.dirtside.rules.markers import can_observe
from simcore.dirtside.rules.odds import expected_damage
from simcore.dirtside.rules.strikes import inches_from
from simcore.dirtside.state.codes import GUNS, Category, Part, Sheaf, Verb
from simcore.dirtside.state.setup import Setup, land_of
from simcore.dirtside.state.sim_state import (
    MARKERS,
    MAX_STRIKES,
    AgentState,
    Game,
    Strike,
    Unit,
    Warhead,
)
from simcore.jit import kernel

BLAST_HEXES = 7

# The share of markers that are real, between a closed sheaf's one in five and an open one's three.
_REAL_SHARE = 0.4
_DODGED = 0.1  # the chance that a unit stays under a strike which it is free to dodge


@kernel
def fusion_value(setup: Setup, game: Game, scratch: Scratch, index: int, inches: int) -> float:
    """The worth that a fusion warhead destroys in a unit so many inches away."""
    unit = game.units[index]
    if inches > OUTER_ZONE:
        return 0.0
    if inches <= INNER_ZONE:
        return whole_worth(game, scratch, index)
    aim_fusion(scratch.attack, inches, setup.kinds[unit.kind], usual_part(unit), unit.dug_in)
    return expected_damage(scratch.attack) * worth_now(game, scratch, index, usual_part(unit))


@kernel
def own_strike_damage(
    setup: Setup, game: Game, scratch: Scratch, source: int, warhead: Warhead, index: int, at: int
) -> float:
    """The worth that one of the side's own strikes would destroy in a unit in a hex."""
    inches, kind = inches_from(setup, warhead, at), setup.kinds[game.units[source].kind]
    if warhead.sheaf == Sheaf.FUSION:
        return fusion_value(setup, game, scratch, index, inches)
    if inches > BLAST or (game.units[index].category == Category.OGRE and index != warhead.target):
        return 0.0
    times = 1 if warhead.sheaf == Sheaf.OPEN else closed_attacks(kind)
    return area_value(setup, game, scratch, kind, index, times)


@kernel
def _enemy_strike_damage(
    setup: Setup, game: Game, scratch: Scratch, strike: Strike, index: int, at: int
) -> float:
    """The worth that an enemy's strike may destroy, if each marker is as likely to be real."""
    kind = setup.kinds[game.units[strike.source].kind]
    if strike.count == 1 and kind.category == Category.OGRE:
        return fusion_value(
            setup, game, scratch, index, inches_between(setup, strike.markers[0], at)
        )
    if strike.negated:
        return 0.0
    near = 0
    for k in range(strike.count):
        if inches_between(setup, strike.markers[k], at) <= BLAST:
            near += 1
    if near == 0:
        return 0.0
    chance = min(1.0, near * _REAL_SHARE) if strike.count == MARKERS else 1.0
    return chance * area_value(setup, game, scratch, kind, index, closed_attacks(kind))


@kernel
def strike_damage_at(setup: Setup, game: Game, mind: AgentState, index: int, at: int) -> float:
    """The worth that one of the side's units may lose in a hex, to the strikes of both sides."""
    scratch, total = scratch_of(mind.scratch), 0.0
    own, enemy = game.sides[mind.side], game.sides[1 - mind.side]
    for k in range(enemy.strike_count):
        total += _enemy_strike_damage(setup, game, scratch, enemy.strikes[k], index, at)
    for k in range(own.strike_count):
        total += own_strike_damage(
            setup, game, scratch, own.strikes[k].source, mind.warheads[k], index, at
        )
    return total


@kernel
def _chance_to_stay(setup: Setup, game: Game, index: int) -> float:
    """The chance that an enemy is still there when a strike lands. One platoon can move first."""
    unit = game.units[index]
    if speed_of(setup, unit) <= BLAST:
        return 1.0
    if not setup.rules.lands_on_a_pass and game.sides[1 - unit.side].ready <= 1:
        return _DODGED if is_ready(unit) else 0.7
    if game.sides[0].ready + game.sides[1].ready == 0:  # A new turn begins first.
        return _DODGED if unit.category == Category.OGRE else 0.5
    if not is_ready(unit):
        return 1.0
    return _DODGED if unit.category == Category.OGRE else 0.4


@kernel
def _share_that_counts(setup: Setup, game: Game, mind: AgentState, index: int) -> float:
    """The share of the damage to a unit that is a gain, with the strikes already aimed at it.

    Damage to a friend is a loss, so its share is -1.
    """
    scratch, unit, own = scratch_of(mind.scratch), game.units[index], game.sides[mind.side]
    if unit.side == mind.side:
        return -1.0
    share = _chance_to_stay(setup, game, index)
    for k in range(own.strike_count):
        source = own.strikes[k].source
        damage = own_strike_damage(setup, game, scratch, source, mind.warheads[k], index, unit.hex)
        share *= max(0.0, 1 - damage / (whole_worth(game, scratch, index) + 1e-9))
    return share


@kernel
def list_area_targets(
    setup: Setup, game: Game, mind: AgentState, source: int, times: int, depth: int
) -> None:
    """List the units on the table, with what so many attacks on each would gain.

    For a source on the table, only those within `depth` hexes of what it sees.
    """
    scratch, firer = scratch_of(mind.scratch), game.units[source]
    targets, kind = scratch.targets, setup.kinds[firer.kind]
    dead_ground = land_of(setup).dead_ground
    targets.count = 0
    for index in range(setup.unit_count):
        at = game.units[index].hex
        if at != NOWHERE and (firer.hex == NOWHERE or dead_ground[firer.hex][at] <= depth):
            k = targets.count
            share = _share_that_counts(setup, game, mind, index)
            targets.value[k] = share * area_value(setup, game, scratch, kind, index, times)
            targets.units[k] = index
            targets.parts[k] = scratch.part
            targets.remaining[k] = share
            targets.count += 1


@kernel
def blast_hex(setup: Setup, middle: int, place: int) -> int:
    """One of the hexes of a blast, by `place` from 0 to 6. It may be NOWHERE."""
    return middle if place == 0 else land_of(setup).board.neighbour[middle][place - 1]


@kernel
def map_blast_values(setup: Setup, game: Game, scratch: Scratch) -> None:
    """Fill `blast`, on and beside each target, with a real marker's value against all but Ogres."""
    targets = scratch.targets
    for k in range(targets.count):
        for place in range(BLAST_HEXES):
            at = blast_hex(setup, game.units[targets.units[k]].hex, place)
            if at != NOWHERE:
                scratch.blast[at] = 0.0
    for k in range(targets.count):
        unit = game.units[targets.units[k]]
        if unit.category == Category.OGRE:
            continue
        for place in range(BLAST_HEXES):
            at = blast_hex(setup, unit.hex, place)
            if at != NOWHERE:
                scratch.blast[at] += targets.value[k]


@kernel
def _can_be_silenced(setup: Setup, ogre: Unit, observer: Unit) -> bool:
    """Whether an Ogre has a gun left with which to negate an observer's strike."""
    inches = inches_between(setup, ogre.hex, observer.hex)
    for gun in range(GUNS):
        if unfired(ogre, gun) > 0 and inches <= setup.kinds[ogre.kind].arms[gun].range:
            return True
    return False


@kernel
def _best_observer(setup: Setup, game: Game, side: int, index: int) -> int:
    """The farthest friend that could bring fire down on a unit, or NOBODY."""
    target = game.units[index]
    found, farthest = NOBODY, -1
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
        if not (foe.alive and foe.category == Category.OGRE):
            continue
        for index in range(own.first_unit, own.end_unit):
            unit = game.units[index]
            if setup.kinds[unit.kind].designates and can_observe(setup, game, unit, foe.hex):
                return True
    return False


@kernel
def _has_target(setup: Setup, game: Game, side: int) -> bool:
    for index in range(setup.sides[1 - side].first_unit, setup.sides[1 - side].end_unit):
        if game.units[index].hex == NOWHERE or _chance_to_stay(setup, game, index) <= _DODGED:
            continue
        if _best_observer(setup, game, side, index) != NOBODY:
            return True
    return False


@kernel
def order_mission(setup: Setup, game: Game, mind: AgentState, source: int) -> float:
    """Write the best fire mission and return its value; or 0, if under a third of the firepower."""
    scratch, order, kind = scratch_of(mind.scratch), mind.order, game.units[source].kind
    if game.sides[mind.side].strike_count == MAX_STRIKES or not _has_target(setup, game, mind.side):
        return 0.0
    list_area_targets(setup, game, mind, source, closed_attacks(setup.kinds[kind]), 0)
    map_blast_values(setup, game, scratch)
    best = 0.0
    for k in range(scratch.targets.count):
        index = scratch.targets.units[k]
        unit = game.units[index]
        if unit.side == mind.side:
            continue
        observer = _best_observer(setup, game, mind.side, index)
        if observer == NOBODY:
            continue
        is_ogre = unit.category == Category.OGRE
        value = scratch.blast[unit.hex] + (scratch.targets.value[k] if is_ogre else 0.0)
        if value > best:
            best = value
            order.observer = observer
            order.markers[0] = unit.hex
            order.target = index if is_ogre else NOBODY
            order.part = scratch.targets.parts[k]
    order.verb = Verb.CALL
    order.sheaf = Sheaf.CLOSED
    order.counter_battery = False
    order.count = 1
    order.real = 1
    return best if 3 * best > scratch.firepower[kind][Part.GUN] else 0.0
