"""Picks a missile's warhead, and lays its markers."""

from policies.dirtside.tactical.area_fire import (
    BLAST_HEXES,
    blast_hex,
    fusion_value,
    list_area_targets,
    map_blast_values,
)
from policies.dirtside.tactical.moving import impatience
from policies.dirtside.tactical.questions import Question, final_answer
from policies.dirtside.tactical.state import scratch_of, weights_of
from policies.dirtside.tactical.values import area_value
from simcore.constants.limits import NOBODY, NOWHERE
from simcore.core.board import DIRECTIONS
from simcore.core.dice import below
from simcore.dirtside.rules.attacks import (
    BLAST,
    CLOSED_ATTACKS,
    has_part,
    inches_between,
    sees,
    unfired,
)
from simcore.dirtside.rules.markers import MARKER_GAP, OPEN_REALS, is_located
from simcore.dirtside.state.codes import Category, Part, Sheaf, Verb
from simcore.dirtside.state.setup import INCHES, Setup, land_of
from simcore.dirtside.state.sim_state import MARKERS, MAX_STRIKES, AgentState, Game, Order, Unit
from simcore.jit import kernel

# How many hexes into dead ground a sheaf can reach.
_DEEPEST = (MARKER_GAP * (MARKERS - 1) + BLAST) // INCHES
# The choices of warhead that come before the sheaves.
KEEP = -2
COUNTER_BATTERY = -1


@kernel
def _in_range(setup: Setup, ogre: Unit, at: int) -> bool:
    reach = setup.kinds[ogre.kind].arms[Part.MISSILES].range
    return at != NOWHERE and inches_between(setup, ogre.hex, at) <= reach


@kernel
def _nearest_seen(setup: Setup, ogre: Unit, at: int) -> int:
    """The nearest hex in an Ogre's sight and range; as a last resort, its own."""
    land = land_of(setup)
    dead_ground = land.dead_ground[ogre.hex]
    for _ in range(dead_ground[at]):
        here = at
        for direction in range(DIRECTIONS):
            beside = land.board.neighbour[here][direction]
            if _in_range(setup, ogre, beside) and dead_ground[beside] < dead_ground[at]:
                at = beside
    return at if dead_ground[at] == 0 else ogre.hex


@kernel
def _chain_start(setup: Setup, ogre: Unit, order: Order, at: int) -> int:
    """Where a chain to a hex would start: the nearest marker, or for the first a hex in sight."""
    if order.count == 0:
        return _nearest_seen(setup, ogre, at)
    found = order.markers[0]
    for k in range(1, order.count):
        if inches_between(setup, at, order.markers[k]) < inches_between(setup, at, found):
            found = order.markers[k]
    return found


@kernel
def _gaps_in(inches: int) -> int:
    """How many of the longest gaps between markers it takes to span a distance."""
    return (inches + MARKER_GAP - 1) // MARKER_GAP


@kernel
def _dummies_needed(setup: Setup, ogre: Unit, order: Order, at: int) -> int:
    """The dummies that it takes to bring a real marker to a hex."""
    if not _in_range(setup, ogre, at):
        return MARKERS
    if order.count == 0:
        return _gaps_in(INCHES * land_of(setup).dead_ground[ogre.hex][at])
    return max(0, _gaps_in(inches_between(setup, _chain_start(setup, ogre, order, at), at)) - 1)


@kernel
def _step_toward(setup: Setup, ogre: Unit, here: int, there: int) -> int:
    board = land_of(setup).board
    for direction in range(DIRECTIONS):
        at = board.neighbour[here][direction]
        if _in_range(setup, ogre, at) and board.distance[there][at] < board.distance[there][here]:
            return at
    return here


@kernel
def _add_marker(order: Order, at: int, is_real: bool) -> None:
    order.markers[order.count] = at
    if is_real:
        order.real |= 1 << order.count
    order.count += 1


@kernel
def _lay_chain(setup: Setup, ogre: Unit, order: Order, at: int) -> int:
    """Lay dummies and then a real marker, as near to a hex as it gets. Returns the marker's hex."""
    links = _dummies_needed(setup, ogre, order, at)
    here = _chain_start(setup, ogre, order, at)
    for link in range(links + 1):
        if order.count > 0:
            here = _step_toward(setup, ogre, _step_toward(setup, ogre, here, at), at)
        _add_marker(order, here, link == links)
    return here


@kernel
def _scatter_markers(setup: Setup, mind: AgentState, ogre: Unit, reals: int) -> None:
    """Lay the markers that are left by lot around the others, so that none stands out."""
    order, neighbour = mind.order, land_of(setup).board.neighbour
    while order.count < MARKERS:
        at = order.markers[below(mind.stream, order.count)]
        direction = below(mind.stream, DIRECTIONS)
        if reals <= 0:
            for _ in range(2):
                if _in_range(setup, ogre, neighbour[at][direction]):
                    at = neighbour[at][direction]
        _add_marker(order, at, reals > 0)
        reals -= 1


@kernel
def _marker_value(setup: Setup, game: Game, mind: AgentState, at: int, sheaf: int) -> float:
    scratch, total = scratch_of(mind.scratch), 0.0
    if sheaf != Sheaf.FUSION:
        return scratch.blast[at]
    for k in range(scratch.targets.count):
        index = scratch.targets.units[k]
        inches = inches_between(setup, at, game.units[index].hex)
        total += scratch.targets.remaining[k] * fusion_value(setup, game, scratch, index, inches)
    return total


@kernel
def _best_marker(setup: Setup, game: Game, mind: AgentState, ogre: Unit, dummies: int) -> float:
    """The value of the best real marker on or beside a target, using up to so many dummies.

    Its hex is left in `order.path`, and any Ogre that it aims at in `order.target`.
    """
    targets, order = scratch_of(mind.scratch).targets, mind.order
    needs_sight = dummies == 0 and order.count == 0
    best = 0.0
    for k in range(targets.count):
        if targets.remaining[k] <= 0:
            continue
        unit = game.units[targets.units[k]]
        is_aimed_at = unit.category == Category.OGRE and order.sheaf == Sheaf.CLOSED
        aimed_value = targets.value[k] if is_aimed_at else 0.0
        for place in range(BLAST_HEXES):
            at = blast_hex(setup, unit.hex, place)
            if at == NOWHERE or (needs_sight and not sees(setup, ogre.hex, at)):
                continue
            value = _marker_value(setup, game, mind, at, order.sheaf) + aimed_value
            if value > best and _dummies_needed(setup, ogre, order, at) <= dummies:
                best = value
                order.path[0] = at
                order.target = targets.units[k] if is_aimed_at else NOBODY
                order.part = targets.parts[k]
    return best


@kernel
def _begin_markers(order: Order, sheaf: int, is_counter_battery: bool) -> None:
    order.sheaf = sheaf
    order.counter_battery = is_counter_battery
    order.count = 0
    order.real = 0


@kernel
def _mark_as_hit(setup: Setup, game: Game, mind: AgentState, at: int) -> None:
    """Drop the targets under a blast, as a unit is attacked once where a sheaf's blasts overlap."""
    targets = scratch_of(mind.scratch).targets
    for k in range(targets.count):
        if inches_between(setup, at, game.units[targets.units[k]].hex) <= BLAST:
            targets.value[k] = 0.0
            targets.remaining[k] = 0.0


@kernel
def _order_sheaf(
    setup: Setup, game: Game, mind: AgentState, index: int, sheaf: int, threshold: float
) -> float:
    """Write a sheaf and return its value; or 0, as soon as it cannot pass the `threshold`."""
    order, ogre = mind.order, game.units[index]
    _begin_markers(order, sheaf, False)
    reals = OPEN_REALS if sheaf == Sheaf.OPEN else 1
    markers = 1 if sheaf == Sheaf.FUSION else MARKERS
    attacks = CLOSED_ATTACKS if sheaf == Sheaf.CLOSED else 1
    list_area_targets(setup, game, mind, index, attacks, _DEEPEST)
    total = 0.0
    while reals > 0:
        map_blast_values(setup, game, scratch_of(mind.scratch))
        value = _best_marker(setup, game, mind, ogre, markers - order.count - reals)
        if total + reals * value <= threshold:
            return 0.0
        if value <= 0:
            break
        _mark_as_hit(setup, game, mind, _lay_chain(setup, ogre, order, order.path[0]))
        total += value
        reals -= 1
    if total > 0 and markers > 1:
        _scatter_markers(setup, mind, ogre, reals)
    return total


@kernel
def _is_marked(game: Game, mind: AgentState, index: int) -> bool:
    for k in range(game.sides[mind.side].strike_count):
        if mind.warheads[k].target == index:
            return True
    return False


@kernel
def _order_counter_battery(setup: Setup, game: Game, mind: AgentState, index: int) -> float:
    """Write fire at a battery with missions left or racks with missiles, and return its value."""
    scratch, order, ogre = scratch_of(mind.scratch), mind.order, game.units[index]
    best = 0.0
    for other in range(setup.sides[1 - mind.side].first_unit, setup.sides[1 - mind.side].end_unit):
        unit, value = game.units[other], 0.0
        if not is_located(game, unit) or _is_marked(game, mind, other):
            continue
        if unit.hex == NOWHERE:
            value = area_value(setup, game, scratch, setup.kinds[ogre.kind], other, CLOSED_ATTACKS)
            value *= min(2, unit.stock) / 2
        elif has_part(unit, Part.RACKS) and unit.magazine and _in_range(setup, ogre, unit.hex):
            value = scratch.worth[other][Part.RACKS] / 2 if unit.activated else 0.0
        if value > best:
            best = value
            order.target = other
    _begin_markers(order, Sheaf.CLOSED, True)
    order.part = Part.RACKS
    if best > 0 and game.units[order.target].hex != NOWHERE:
        _add_marker(order, game.units[order.target].hex, True)
        _scatter_markers(setup, mind, ogre, 0)
    return best


@kernel
def order_warhead(
    setup: Setup, game: Game, mind: AgentState, index: int, choice: int, threshold: float
) -> float:
    """Write a sheaf or counter-battery fire, and return its value."""
    if choice == COUNTER_BATTERY:
        return _order_counter_battery(setup, game, mind, index)
    return _order_sheaf(setup, game, mind, index, choice, threshold)


@kernel
def missiles_left(ogre: Unit) -> int:
    """The missiles that an Ogre still has the means to fire."""
    return ogre.left[Part.MISSILES] + (ogre.magazine if ogre.left[Part.RACKS] > 0 else 0)


@kernel
def sheaves_allowed(setup: Setup) -> int:
    """How many kinds of `Sheaf` the scenario allows."""
    return Sheaf.FUSION + (1 if setup.rules.fusion else 0)


@kernel
def _can_launch(game: Game, ogre: Unit) -> bool:
    has_missile = unfired(ogre, Part.RACKS) + unfired(ogre, Part.MISSILES) > 0
    return has_missile and game.sides[ogre.side].strike_count < MAX_STRIKES


@kernel
def _best_warhead(setup: Setup, game: Game, mind: AgentState, index: int, sheaves: int) -> int:
    """The best warhead among so many sheaves, or KEEP. A full magazine is spent more freely."""
    stock = missiles_left(game.units[index])
    threshold = weights_of(mind).launch * 2 / (1 + stock**0.5) / impatience(game)
    scratch_of(mind.scratch).least_gain = threshold
    pick, best = KEEP, threshold
    for choice in range(COUNTER_BATTERY, sheaves):
        value = order_warhead(setup, game, mind, index, choice, best)
        if value > best:
            pick, best = choice, value
    return pick


@kernel
def would_launch(
    setup: Setup, game: Game, mind: AgentState, index: int, at_batteries_only: bool
) -> bool:
    """Whether `tactical` finds a target worth one of an Ogre's missiles."""
    if not _can_launch(game, game.units[index]):
        return False
    sheaves = 0 if at_batteries_only else sheaves_allowed(setup)
    pick = _best_warhead(setup, game, mind, index, sheaves)
    return pick != KEEP and order_warhead(setup, game, mind, index, pick, 0.0) > 0


@kernel
def order_launch(setup: Setup, game: Game, mind: AgentState, index: int) -> bool:
    """Order an Ogre's best missile, if it is worth one.

    Racks fire first, as they do so only once a turn.
    """
    ogre, order = game.units[index], mind.order
    if not _can_launch(game, ogre):
        return False
    pick = _best_warhead(setup, game, mind, index, sheaves_allowed(setup))
    pick = final_answer(setup, game, mind, Question.WARHEAD, index, pick)
    order.verb = Verb.LAUNCH
    order.weapon = Part.RACKS if unfired(ogre, Part.RACKS) > 0 else Part.MISSILES
    return pick != KEEP and order_warhead(setup, game, mind, index, pick, 0.0) > 0
