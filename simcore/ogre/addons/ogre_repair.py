"""An Ogre that rests at a factory, or with a Vulcan, is repaired or else rearmed."""

from simcore.constants.limits import MAX_UNITS, NOBODY, NOWHERE
from simcore.jit import kernel
from simcore.ogre.addons.factories import factory_in
from simcore.ogre.addons.rule import Rule, new_note
from simcore.ogre.rules.journal import count_event, note
from simcore.ogre.rules.stacks import is_enemy, refresh_hex
from simcore.ogre.rules.weapons import is_idle
from simcore.ogre.state import note_keys
from simcore.ogre.state.codes import PARTS, Category, Weapon
from simcore.ogre.state.events import Event
from simcore.ogre.state.game import Game, Unit
from simcore.ogre.state.hooks import AddOn, Hook
from simcore.ogre.state.setup import Setup
from simcore.ogre.state.sim_state import Order, SimState

_OVERHAULED = new_note(
    "overhauled",
    note_keys.HERE | {"repaired": "amount:flag"},
    {
        "": "{unit} is rearmed in {hex}",
        "repaired": "{unit} is repaired in {hex}",
    },
)


@kernel
def is_workshop(setup: Setup, game: Game, ogre: int, at: int) -> bool:
    """Whether a hex has a friendly factory, or another friendly Ogre with an arm left."""
    side, other = game.units[ogre].side, game.first_here[at]
    while other != NOBODY:
        unit = game.units[other]
        if other != ogre and unit.armament.parts[Weapon.ARM] > 0:
            if not is_enemy(setup, side, unit.side):
                return True
        other = unit.next_here
    owner = factory_in(setup, game, at)
    return owner != NOBODY and not is_enemy(setup, side, owner)


@kernel
def _is_missile(part: int) -> bool:
    return part == Weapon.EXTERNAL or part == Weapon.CRUISE


@kernel
def is_damaged(setup: Setup, unit: Unit) -> bool:
    """Whether an Ogre has a breakdown, or has lost anything but missiles."""
    kind = setup.kinds[unit.kind]
    for part in range(Weapon.MAIN, PARTS):
        if unit.armament.parts[part] < kind.arms[part].count and not _is_missile(part):
            return True
    return unit.stock < kind.treads or unit.breakdowns != 0


@kernel
def missiles_short(setup: Setup, unit: Unit) -> int:
    """How many missiles an Ogre lacks."""
    kind, parts = setup.kinds[unit.kind], unit.armament.parts
    short = kind.magazine - unit.armament.magazine
    short += kind.arms[Weapon.EXTERNAL].count - parts[Weapon.EXTERNAL]
    return short + kind.arms[Weapon.CRUISE].count - parts[Weapon.CRUISE]


@kernel
def begin_rest(setup: Setup, sim: SimState, order: Order, side: int) -> None:
    """Start the rest of each Ogre that ends its turn at a workshop, without moving or firing."""
    game = sim.game
    for index in range(game.sides[side].first_unit, game.sides[side].end_unit):
        unit = game.units[index]
        if unit.category == Category.OGRE and unit.hex != NOWHERE:
            unit.resting = is_idle(unit) and is_workshop(setup, game, index, unit.hex)


@kernel
def disturb_target(setup: Setup, sim: SimState, order: Order, subject: int) -> None:
    """End the rest of an Ogre that is attacked."""
    if order.target != NOBODY:
        sim.game.units[order.target].resting = False


@kernel
def disturb_rammed(setup: Setup, sim: SimState, order: Order, pair: int) -> None:
    """End the rest of an Ogre that is rammed."""
    sim.game.units[pair % MAX_UNITS].resting = False


@kernel
def disturb_hex(setup: Setup, sim: SimState, order: Order, at: int) -> None:
    """End the rest of the Ogres in a hex that a blast is near."""
    other = sim.game.first_here[at]
    while other != NOBODY:
        sim.game.units[other].resting = False
        other = sim.game.units[other].next_here


@kernel
def disturb_fighters(setup: Setup, sim: SimState, order: Order, subject: int) -> None:
    """End the rest of the Ogres in an overrun."""
    fight = sim.game.fight
    for k in range(fight.count):
        sim.game.units[fight.fighters[k]].resting = False


@kernel
def _overhaul(setup: Setup, sim: SimState, index: int) -> None:
    game, unit = sim.game, sim.game.units[index]
    kind = setup.kinds[unit.kind]
    repairs = is_damaged(setup, unit)
    if not repairs and missiles_short(setup, unit) == 0:
        return
    for part in range(Weapon.MAIN, PARTS):
        if _is_missile(part) != repairs:
            unit.armament.parts[part] = kind.arms[part].count
    if repairs:
        unit.stock = kind.treads
        unit.breakdowns = unit.halted_for = unit.stunned_for = 0
    else:
        unit.armament.magazine = kind.magazine
    refresh_hex(setup, game, unit.hex)
    count_event(game, unit.side, Event.OGRE_REPAIRS if repairs else Event.OGRE_REARMINGS)
    note(sim, _OVERHAULED, index, unit.hex, repairs)


@kernel
def end_rest(setup: Setup, sim: SimState, order: Order, side: int) -> None:
    """Repair or rearm each Ogre that starts its turn undisturbed, and still at a workshop."""
    game = sim.game
    for index in range(game.sides[side].first_unit, game.sides[side].end_unit):
        unit = game.units[index]
        if unit.resting and unit.hex != NOWHERE and is_workshop(setup, game, index, unit.hex):
            _overhaul(setup, sim, index)
        unit.resting = False


RULE = Rule(
    AddOn.OGRE_REPAIR,
    is_needed=lambda case: case.rules.ogre_repair and case.has_ogres,
    at={
        Hook.TURN_START: end_rest,
        Hook.BEFORE_ATTACK: disturb_target,
        Hook.EXPOSE: disturb_hex,
        Hook.ROUND_START: disturb_fighters,
        Hook.RAM: disturb_rammed,
        Hook.TURN_END: begin_rest,
    },
    events=[Event.OGRE_REPAIRS, Event.OGRE_REARMINGS],
)
