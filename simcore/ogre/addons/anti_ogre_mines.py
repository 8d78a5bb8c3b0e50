"""Mines that squads carry in secret, and plant under an Ogre that comes for them."""

from simcore.constants.codes import Status
from simcore.constants.limits import NOBODY, NOWHERE
from simcore.core.dice import roll
from simcore.jit import kernel
from simcore.ogre.addons.breakdowns import break_down
from simcore.ogre.addons.declaring import Rule, new_note
from simcore.ogre.log import keys
from simcore.ogre.rules.decisions import ask_choice, refuse
from simcore.ogre.rules.groups import in_play
from simcore.ogre.rules.journal import count, note, note_roll, roll_dice
from simcore.ogre.rules.losses import lose_treads
from simcore.ogre.rules.rounds import is_opponent
from simcore.ogre.rules.weapons import can_fire_in_round, is_manned
from simcore.ogre.state.codes import Breakdown, Category, Step, Verb, Works
from simcore.ogre.state.events import Event
from simcore.ogre.state.faults import Fault
from simcore.ogre.state.frame import Order, SimState, UnitFlags
from simcore.ogre.state.game import Game, Unit
from simcore.ogre.state.joins import AddOn, Point
from simcore.ogre.state.setup import Setup

_MINE_CARRIED = new_note(
    "mine_carried",
    keys.UNIT | {"giver": "subject:unit"},
    {
        "": "{unit} takes an anti-Ogre mine, in secret",
        "giver": "{giver} hands its anti-Ogre mine to {unit}, in secret",
    },
)
_MINE_PLANTED = new_note(
    "mine_planted",
    keys.UNIT
    | {"target": "subject:unit", "hex": "amount:hex", "die": "die", "fires": "result:flag"},
    "{unit} plants a mine under {target}, rolls {die}: it {fires}",
)


@kernel
def set_bearer(frame: SimState, squad: int, bears: bool) -> None:
    """In the secret record, and in its owner's copy."""
    frame.secrets.bearers[squad] = frame.minds[frame.game.units[squad].side].bearers[squad] = bears


@kernel
def clear_bearers(setup: Setup, frame: SimState, order: Order, subject: int) -> None:
    for index in range(setup.unit_count):
        frame.secrets.bearers[index] = False
        for side in range(setup.side_count):
            frame.minds[side].bearers[index] = False


@kernel
def can_take_mine(setup: Setup, game: Game, bearers: UnitFlags, side: int, squad: int) -> bool:
    """Any of the side's squads can carry one."""
    if not setup.sides[side].first_unit <= squad < setup.sides[side].end_unit:
        return False
    unit = game.units[squad]
    return unit.category == Category.INFANTRY and in_play(unit) and not bearers[squad]


@kernel
def _first_free(setup: Setup, frame: SimState, side: int) -> int:
    for squad in range(setup.sides[side].first_unit, setup.sides[side].end_unit):
        if can_take_mine(setup, frame.game, frame.secrets.bearers, side, squad):
            return squad
    return NOBODY


@kernel
def issue_mines(setup: Setup, frame: SimState, order: Order, side: int) -> None:
    """Once its squads are grouped. With no `choose` for this, the first squads get them."""
    game, mind = frame.game, frame.minds[side]
    address = mind.counsel[AddOn.ANTI_OGRE_MINES].choose
    for index in range(setup.sides[side].first_unit, setup.sides[side].end_unit):
        mine = game.units[index]
        if setup.kinds[mine.kind].works == Works.ANTI_OGRE_MINE and mine.status == Status.WAITING:
            squad = _first_free(setup, frame, side)
            if squad == NOBODY:  # the option that its side took has too few
                mine.status = Status.USED_UP
                continue
            squad = squad if address == 0 else ask_choice(setup, frame, mind, address, index)
            able = can_take_mine(setup, game, frame.secrets.bearers, side, squad)
            refuse(frame, side, Fault.NONE if able else Fault.NO_MINE)
            set_bearer(frame, squad, True)
            mine.status = Status.USED_UP
            note(frame, _MINE_CARRIED, squad, NOBODY, 0)


@kernel
def hand_over_fault(setup: Setup, game: Game, bearers: UnitFlags, order: Order) -> int:
    """The two squads share a hex, and neither has moved this turn."""
    if game.step != Step.MOVEMENT:
        return Fault.WRONG_STEP
    can_take = can_take_mine(setup, game, bearers, game.side, order.target)
    if not bearers[order.units[0]] or not can_take:
        return Fault.NO_MINE
    giver, taker = game.units[order.units[0]], game.units[order.target]
    if giver.hex != taker.hex or giver.hex == NOWHERE:
        return Fault.NOT_TOGETHER
    return Fault.NOT_IDLE if giver.moved or taker.moved else Fault.NONE


@kernel
def hand_over(setup: Setup, frame: SimState, order: Order, subject: int) -> None:
    game = frame.game
    refuse(frame, game.side, hand_over_fault(setup, game, frame.secrets.bearers, order))
    set_bearer(frame, order.units[0], False)
    set_bearer(frame, order.target, True)
    count(game, game.side, Event.MINES_HANDED_OVER)
    note(frame, _MINE_CARRIED, order.target, order.units[0], 0)


@kernel
def is_minable(game: Game, squad: Unit, ogre: Unit) -> bool:
    """An Ogre that has come for the squad's hex, and that has treads to lose."""
    if ogre.category != Category.OGRE or ogre.hex != squad.hex or ogre.stock == 0:
        return False
    overruns = game.fight.hex == NOWHERE or is_opponent(game, squad.side, ogre)
    return ogre.side == game.side != squad.side and overruns


@kernel
def _plant(setup: Setup, frame: SimState, squad: int, ogre: int) -> None:
    """A 4 takes two dice of treads, and a 5 or 6 four. A 6 also leaves the Ogre stuck."""
    game, die = frame.game, roll(frame.dice)
    set_bearer(frame, squad, False)
    game.units[squad].fired_in_round = True
    count(game, game.units[squad].side, Event.ANTI_OGRE_MINES)
    note(frame, _MINE_PLANTED, squad, ogre, game.units[squad].hex)
    note_roll(frame, 0, die, die > 3)
    lose_treads(setup, frame, ogre, roll_dice(frame, 0 if die <= 3 else 2 if die == 4 else 4))
    if die == 6 and game.units[ogre].status == Status.ON_MAP:
        break_down(frame, ogre, Breakdown.DRIVE)


@kernel
def _offer(setup: Setup, frame: SimState, squad: int, ogre: int) -> None:
    """The owner is asked, with the Ogre in `game.fight.intruder`. With no `choose` it plants."""
    game, unit = frame.game, frame.game.units[squad]
    if not frame.secrets.bearers[squad] or not is_minable(game, unit, game.units[ogre]):
        return
    mind, game.fight.intruder = frame.minds[unit.side], ogre
    address = mind.counsel[AddOn.ANTI_OGRE_MINES].choose
    answer = 1 if address == 0 else ask_choice(setup, frame, mind, address, squad)
    game.fight.intruder = NOBODY
    refuse(frame, unit.side, Fault.NONE if 0 <= answer <= 1 else Fault.BAD_ANSWER)
    if answer == 1:
        _plant(setup, frame, squad, ogre)


@kernel
def plant_in_round(setup: Setup, frame: SimState, order: Order, side: int) -> None:
    """A defender's mines open its round, each in place of its squad's shot."""
    game, fight = frame.game, frame.game.fight
    for k in range(fight.count):
        if can_fire_in_round(setup, game, side, game.units[fight.fighters[k]]):
            for other in range(fight.count):
                _offer(setup, frame, fight.fighters[k], fight.fighters[other])


@kernel
def plant_before_crush(setup: Setup, frame: SimState, order: Order, squad: int) -> None:
    """Under the ramming rules, any squad of the group that is driven over."""
    while squad != NOBODY:
        if is_manned(setup, frame.game, frame.game.units[squad]):
            _offer(setup, frame, squad, order.units[0])
        squad = frame.game.units[squad].next_squad


RULE = Rule(
    AddOn.ANTI_OGRE_MINES,
    is_needed=lambda case: case.has("is_carried_mine"),
    at={
        Point.NEW_GAME: clear_bearers,
        Point.SIDE_SET_UP: issue_mines,
        Point.ROUND_START: plant_in_round,
        Point.BEFORE_CRUSH: plant_before_crush,
    },
    verbs={Verb.HAND_OVER: hand_over},
    events=[Event.ANTI_OGRE_MINES, Event.MINES_HANDED_OVER],
)
