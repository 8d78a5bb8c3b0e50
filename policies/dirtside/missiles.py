"""Picks a missile's warhead, and lays its markers."""

from policies.dirtside.area_fire import BLAST_HEXES, blast_hex, fusion_value, paint_blasts, survey
from policies.dirtside.moving import boldness
from policies.dirtside.state import notes_of
from policies.dirtside.values import area_value
from policies.dirtside.weights import weights_of
from simcore.constants.limits import NOBODY, NOWHERE
from simcore.core.board import DIRECTIONS
from simcore.core.dice import below
from simcore.dirtside.rules.attacks import BLAST, CLOSED_ATTACKS
from simcore.dirtside.rules.markers import MARKER_GAP, OPEN_REALS, is_located
from simcore.dirtside.rules.units import has_part, inches_between, sees, unfired
from simcore.dirtside.state.codes import Category, Part, Sheaf, Verb
from simcore.dirtside.state.frame import AgentState, Order
from simcore.dirtside.state.game import MARKERS, MAX_STRIKES, Game, Unit
from simcore.dirtside.state.setup import INCHES, Setup, land_of
from simcore.jit import kernel

_DEEPEST = (MARKER_GAP * (MARKERS - 1) + BLAST) // INCHES  # in shadow, that a sheaf can reach


@kernel
def _in_range(setup: Setup, ogre: Unit, at: int) -> bool:
    reach = setup.kinds[ogre.kind].arms[Part.MISSILES].range
    return at != NOWHERE and inches_between(setup, ogre.hex, at) <= reach


@kernel
def _nearest_seen(setup: Setup, ogre: Unit, at: int) -> int:
    """Down the slope of the shadow. The last resort is its own hex, which is always in range."""
    land = land_of(setup)
    shadow = land.dead_ground[ogre.hex]
    for _ in range(shadow[at]):
        here = at
        for direction in range(DIRECTIONS):
            beside = land.board.neighbour[here][direction]
            at = beside if _in_range(setup, ogre, beside) and shadow[beside] < shadow[at] else at
    return at if shadow[at] == 0 else ogre.hex


@kernel
def _anchor(setup: Setup, ogre: Unit, order: Order, at: int) -> int:
    """Where a chain to a hex would start: the nearest marker, or for the first a hex in sight."""
    if order.count == 0:
        return _nearest_seen(setup, ogre, at)
    found = order.markers[0]
    for k in range(1, order.count):
        if inches_between(setup, at, order.markers[k]) < inches_between(setup, at, found):
            found = order.markers[k]
    return found


@kernel
def _links_to(setup: Setup, ogre: Unit, order: Order, at: int) -> int:
    """The dummies that it takes to bring a real marker to a hex."""
    if not _in_range(setup, ogre, at):
        return MARKERS
    if order.count == 0:
        return -(-INCHES * land_of(setup).dead_ground[ogre.hex][at] // MARKER_GAP)
    return max(0, -(-inches_between(setup, _anchor(setup, ogre, order, at), at) // MARKER_GAP) - 1)


@kernel
def _step_toward(setup: Setup, ogre: Unit, here: int, there: int) -> int:
    board = land_of(setup).board
    for direction in range(DIRECTIONS):
        at = board.neighbour[here][direction]
        if _in_range(setup, ogre, at) and board.distance[there][at] < board.distance[there][here]:
            return at
    return here


@kernel
def _add(order: Order, at: int, is_real: bool) -> None:
    order.markers[order.count], order.real = at, order.real | is_real << order.count
    order.count += 1


@kernel
def _lay(setup: Setup, ogre: Unit, order: Order, at: int) -> int:
    """A chain of dummies and then a real marker, as near to the hex as it gets. Gives its hex."""
    links, here = _links_to(setup, ogre, order, at), _anchor(setup, ogre, order, at)
    for link in range(links + 1):
        if order.count > 0:
            here = _step_toward(setup, ogre, _step_toward(setup, ogre, here, at), at)
        _add(order, here, link == links)
    return here


@kernel
def _scatter(setup: Setup, mind: AgentState, ogre: Unit, reals: int) -> None:
    """The markers that are left go by lot around the others, so that none stands out."""
    order, neighbour = mind.order, land_of(setup).board.neighbour
    while order.count < MARKERS:
        at = order.markers[below(mind.stream, order.count)]
        direction = below(mind.stream, DIRECTIONS)
        for _ in range(0 if reals > 0 else 2):
            beside = neighbour[at][direction]
            at = beside if _in_range(setup, ogre, beside) else at
        _add(order, at, reals > 0)
        reals -= 1


@kernel
def _spot_value(setup: Setup, game: Game, mind: AgentState, at: int, sheaf: int) -> float:
    notes, total = notes_of(mind.scratch), 0.0
    if sheaf != Sheaf.FUSION:
        return notes.blast[at]
    for k in range(notes.targets.count):
        index = notes.targets.units[k]
        inches = inches_between(setup, at, game.units[index].hex)
        total += notes.targets.fresh[k] * fusion_value(setup, game, notes, index, inches)
    return total


@kernel
def _best_spot(setup: Setup, game: Game, mind: AgentState, ogre: Unit, dummies: int) -> float:
    """On or beside an enemy in the survey. It leaves the hex in `order.path`, and any Ogre aimed
    at in `order.target`.
    """
    targets, order, best = notes_of(mind.scratch).targets, mind.order, 0.0
    for k in range(targets.count):
        unit = game.units[targets.units[k]]
        is_aim = unit.category == Category.OGRE and order.sheaf == Sheaf.CLOSED
        for place in range(BLAST_HEXES if targets.fresh[k] > 0 else 0):
            at = blast_hex(setup, unit.hex, place)
            if at == NOWHERE or (dummies == order.count == 0 and not sees(setup, ogre.hex, at)):
                continue
            value = _spot_value(setup, game, mind, at, order.sheaf) + targets.value[k] * is_aim
            if value > best and _links_to(setup, ogre, order, at) <= dummies:
                best, order.path[0] = value, at
                order.target, order.part = targets.units[k] if is_aim else NOBODY, targets.parts[k]
    return best


@kernel
def _strike_off(setup: Setup, game: Game, mind: AgentState, at: int) -> None:
    """Where an open sheaf's blasts overlap, a unit is attacked once."""
    targets = notes_of(mind.scratch).targets
    for k in range(targets.count):
        if inches_between(setup, at, game.units[targets.units[k]].hex) <= BLAST:
            targets.value[k] = targets.fresh[k] = 0.0


@kernel
def _order_sheaf(
    setup: Setup, game: Game, mind: AgentState, index: int, sheaf: int, bar: float
) -> float:
    """Its value; or 0, as soon as it is clear that it cannot pass the `bar`."""
    order, ogre, total = mind.order, game.units[index], 0.0
    order.sheaf, order.counter_battery, order.count, order.real = sheaf, False, 0, 0
    reals = OPEN_REALS if sheaf == Sheaf.OPEN else 1
    markers = 1 if sheaf == Sheaf.FUSION else MARKERS
    survey(setup, game, mind, index, CLOSED_ATTACKS if sheaf == Sheaf.CLOSED else 1, _DEEPEST)
    while reals > 0:
        paint_blasts(setup, game, notes_of(mind.scratch))
        value = _best_spot(setup, game, mind, ogre, markers - order.count - reals)
        if total + reals * value <= bar:
            return 0.0
        if value <= 0:
            break
        _strike_off(setup, game, mind, _lay(setup, ogre, order, order.path[0]))
        total, reals = total + value, reals - 1
    if total > 0 and markers > 1:
        _scatter(setup, mind, ogre, reals)
    return total


@kernel
def _is_marked(game: Game, mind: AgentState, index: int) -> bool:
    for k in range(game.sides[mind.side].strike_count):
        if mind.warheads[k].target == index:
            return True
    return False


@kernel
def order_counter_battery(setup: Setup, game: Game, mind: AgentState, index: int) -> float:
    """At a battery with missions left, or at racks with missiles left."""
    notes, order, ogre, best = notes_of(mind.scratch), mind.order, game.units[index], 0.0
    for other in range(setup.sides[1 - mind.side].first_unit, setup.sides[1 - mind.side].end_unit):
        unit, value = game.units[other], 0.0
        if not is_located(game, unit) or _is_marked(game, mind, other):
            continue
        if unit.hex == NOWHERE:
            value = area_value(setup, game, notes, setup.kinds[ogre.kind], other, CLOSED_ATTACKS)
            value *= min(2, unit.stock) / 2
        elif has_part(unit, Part.RACKS) and unit.magazine and _in_range(setup, ogre, unit.hex):
            value = notes.worth[other][Part.RACKS] * unit.activated / 2
        if value > best:
            best, order.target = value, other
    order.sheaf, order.counter_battery, order.part = Sheaf.CLOSED, True, Part.RACKS
    order.count = order.real = 0
    if best > 0 and game.units[order.target].hex != NOWHERE:
        _add(order, game.units[order.target].hex, True)
        _scatter(setup, mind, ogre, 0)
    return best


@kernel
def _order_warhead(
    setup: Setup, game: Game, mind: AgentState, index: int, choice: int, bar: float
) -> float:
    """`choice` is a sheaf, or NOBODY for counter-battery fire."""
    if choice == NOBODY:
        return order_counter_battery(setup, game, mind, index)
    return _order_sheaf(setup, game, mind, index, choice, bar)


@kernel
def order_launch(
    setup: Setup, game: Game, mind: AgentState, index: int, at_batteries_only: bool
) -> bool:
    """Racks fire first, as they do so only once a turn. A full magazine is spent more freely."""
    ogre, order = game.units[index], mind.order
    weapon = Part.RACKS if unfired(ogre, Part.RACKS) > 0 else Part.MISSILES
    if unfired(ogre, weapon) == 0 or game.sides[mind.side].strike_count == MAX_STRIKES:
        return False
    stock = ogre.left[Part.MISSILES] + ogre.magazine * (ogre.left[Part.RACKS] > 0)
    bar = weights_of(mind.weights).launch * 2 / (1 + stock**0.5) / boldness(game)
    pick, best = NOBODY, bar
    for choice in range(NOBODY, 0 if at_batteries_only else Sheaf.FUSION + setup.rules.fusion):
        value = _order_warhead(setup, game, mind, index, choice, best)
        if value > best:
            pick, best = choice, value
    order.verb, order.weapon = Verb.LAUNCH, weapon
    return best > bar and _order_warhead(setup, game, mind, index, pick, 0.0) > 0
