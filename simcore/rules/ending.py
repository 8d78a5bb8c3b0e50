"""When play stops."""

from simcore.compiled import kernel
from simcore.rules.cargo import spill_cargo
from simcore.rules.facts import holds, tally_for
from simcore.rules.goals import has_destroyed_all, is_open
from simcore.rules.groups import in_play
from simcore.rules.journal import count, note
from simcore.rules.losses import remove
from simcore.rules.ogres import working
from simcore.rules.paths import will_move_again
from simcore.rules.stacks import is_enemy
from simcore.state.codes import WEAPONS, Breakdown, Category, Ending, Status, Step, Weapon
from simcore.state.events import Event
from simcore.state.frame import Frame
from simcore.state.game import Game, Unit
from simcore.state.limits import NOBODY, NOWHERE
from simcore.state.log import Note
from simcore.state.setup import Setup


@kernel
def _is_decided(setup: Setup, game: Game) -> bool:
    """A side left alone plays on until its goals are met or out of reach."""
    standing, hostile = 0, 0
    for side in range(setup.side_count):
        if game.sides[side].strength > 0:
            standing, hostile = standing | 1 << side, hostile | setup.sides[side].enemies
    if standing & hostile:
        return False
    for side in range(setup.side_count):
        for k in range(setup.sides[side].goal_count if standing >> side & 1 else 0):
            if is_open(setup, game, side, setup.sides[side].goals[k]):
                return False
    return True


@kernel
def _finish(game: Game, ending: int) -> None:
    game.ending, game.step = ending, Step.OVER


@kernel
def check_sudden_end(setup: Setup, frame: Frame) -> None:
    """The scenario's own conditions end play the moment that they hold, or after the full turn."""
    game = frame.game
    if setup.end.length > 0 and (game.full_turns == game.turn or not setup.rules.finish_turn):
        tally_for(setup, game, setup.end, frame.facts)
        if holds(setup.end, frame.facts, frame.stack):
            _finish(game, Ending.FINISHED)
    for side in range(setup.side_count if setup.rules.end_at_goal else 0):
        if has_destroyed_all(setup, game, side):
            _finish(game, Ending.FINISHED)


@kernel
def check_end(setup: Setup, frame: Frame) -> None:
    """After each step."""
    check_sudden_end(setup, frame)
    if frame.game.step != Step.OVER and _is_decided(setup, frame.game):
        _finish(frame.game, Ending.FINISHED)


@kernel
def _can_act(setup: Setup, game: Game, unit: Unit) -> bool:
    """Whether a unit might yet move or fire, if no other ever moves."""
    kind = setup.kinds[unit.kind]
    can_strike_afar = kind.becomes != NOBODY or unit.battery.parts[Weapon.CRUISE] > 0
    if unit.hex == NOWHERE or can_strike_afar or kind.air.low > 0 or will_move_again(setup, unit):
        return kind.category < Category.PACK
    reach = -1
    for weapon in range(0 if unit.breakdowns & Breakdown.GUNS else WEAPONS):
        if working(unit, weapon) > 0 or (weapon == Weapon.MISSILE and unit.loaded):
            reach = max(reach, kind.arms[weapon].range)
    for index in range(setup.unit_count):
        other = game.units[index]
        if other.hex != NOWHERE and is_enemy(setup, unit.side, other.side):
            if setup.board.distance[unit.hex][other.hex] <= reach:
                return True
    return False


@kernel
def _is_dead(setup: Setup, game: Game) -> bool:
    for index in range(setup.unit_count):
        if in_play(game.units[index]) and _can_act(setup, game, game.units[index]):
            return False
    return True


@kernel
def check_limits(setup: Setup, game: Game) -> None:
    """After each full turn: a game that goes nowhere is stalled, and a long one capped."""
    if game.turn > game.last_action and setup.end.length == 0 and _is_dead(setup, game):
        _finish(game, Ending.FINISHED)
    elif game.turn - game.last_action >= setup.rules.stall_turns:
        _finish(game, Ending.STALLED)
    elif game.turn >= setup.rules.turn_limit:
        _finish(game, Ending.CAPPED)


@kernel
def _can_still_move(setup: Setup, game: Game, side: int) -> bool:
    for index in range(game.sides[side].first_unit, game.sides[side].end_unit):
        if game.units[index].status == Status.ON_MAP and will_move_again(setup, game.units[index]):
            return True
    return False


@kernel
def capture_stuck(setup: Setup, frame: Frame) -> None:
    """Stuck vehicles are lost if the only mobile units left on the map are an enemy's."""
    game, mobile = frame.game, 0
    for side in range(setup.side_count):
        mobile |= _can_still_move(setup, game, side) << side
    for index in range(setup.unit_count):
        unit = game.units[index]
        abandoned = mobile != 0 and mobile & ~setup.sides[unit.side].enemies == 0
        stuck = unit.stuck and unit.status == Status.ON_MAP and unit.category == Category.VEHICLE
        if stuck and abandoned:
            note(frame, Note.CAPTURED, index, unit.hex, 0)
            count(game, unit.side, Event.CAPTURES)
            spill_cargo(setup, frame, unit)
            remove(setup, frame, index, Status.CAPTURED)
