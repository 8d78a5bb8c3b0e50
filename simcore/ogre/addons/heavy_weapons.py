"""Heavy weapon infantry: where its missile may not be fired, and what is left once it is."""

from simcore.constants.limits import NOBODY, NOWHERE
from simcore.jit import kernel
from simcore.ogre.addons.declaring import Rule, new_note
from simcore.ogre.log import keys
from simcore.ogre.rules.journal import count, note
from simcore.ogre.state.codes import Category, Role
from simcore.ogre.state.events import Event
from simcore.ogre.state.frame import Order, SimState
from simcore.ogre.state.game import Game, Unit
from simcore.ogre.state.joins import AddOn, Point
from simcore.ogre.state.setup import Setup

_REPLACED = new_note(
    "replaced", keys.HERE | {"becomes": "amount:kind"}, "  {unit} is now {becomes}"
)


@kernel
def _is_indoors(setup: Setup, game: Game, unit: Unit) -> bool:
    """In the hex of one of its side's command posts or buildings."""
    other = game.first_here[unit.hex]
    while other != NOBODY:
        host = game.units[other]
        kind = setup.kinds[host.kind]
        is_house = (kind.is_post and kind.directs == 0) or host.category == Category.BUILDING
        if is_house and host.side == unit.side:
            return True
        other = host.next_here
    return False


@kernel
def _is_hampered(setup: Setup, game: Game, unit: Unit) -> bool:
    """In an overrun only defenders use the missile, and not in their first round."""
    is_too_close = unit.role == Role.ATTACKING or (unit.role != Role.NONE and game.fight.may_ram)
    return is_too_close or _is_indoors(setup, game, unit)


@kernel
def review_squads(setup: Setup, frame: SimState, order: Order, subject: int) -> None:
    """A squad that has fired its missile, and cannot be rearmed, is regular infantry."""
    game = frame.game
    for index in range(setup.unit_count):
        unit = game.units[index]
        kind = setup.kinds[unit.kind]
        if not kind.is_heavy_infantry or unit.hex == NOWHERE:
            continue
        unit.hampered = unit.loaded and _is_hampered(setup, game, unit)
        if not unit.loaded and kind.turns_into != NOBODY:
            game.sides[unit.side].conversions[unit.kind] += 1
            unit.kind = kind.turns_into
            count(game, unit.side, Event.SQUADS_REPLACED)
            note(frame, _REPLACED, index, unit.hex, unit.kind)


RULE = Rule(
    AddOn.HEAVY_WEAPONS,
    is_needed=lambda case: case.has("after_missile"),
    at=dict.fromkeys((Point.MOVES_OVER, Point.AFTER_ATTACK, Point.ROUND_START), review_squads),
)
