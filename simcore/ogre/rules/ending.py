"""When play stops."""

from simcore.constants.codes import Ending, Status
from simcore.constants.limits import MAX_TURNS, NOBODY, NOWHERE
from simcore.core.forecast import level_will_change
from simcore.jit import kernel
from simcore.ogre.rules.cargo import spill_cargo
from simcore.ogre.rules.facts import is_met
from simcore.ogre.rules.forecasting import (
    awaits_arrival,
    forecast_end,
    has_last_turn,
    open_forecast,
    turn_limit,
)
from simcore.ogre.rules.goals import has_destroyed_all
from simcore.ogre.rules.groups import in_play
from simcore.ogre.rules.journal import count, note
from simcore.ogre.rules.losses import remove
from simcore.ogre.rules.ogres import working
from simcore.ogre.rules.paths import will_move_again
from simcore.ogre.rules.stacks import is_enemy
from simcore.ogre.rules.survivor import is_mopped_up, is_settled
from simcore.ogre.state.codes import WEAPONS, Breakdown, Category, Step, Weapon
from simcore.ogre.state.events import Event
from simcore.ogre.state.frame import SimState
from simcore.ogre.state.game import Game, Unit
from simcore.ogre.state.log import Note
from simcore.ogre.state.setup import Setup


@kernel
def _finish(game: Game, ending: int) -> None:
    game.ending, game.step = ending, Step.OVER


@kernel
def check_sudden_end(setup: Setup, frame: SimState) -> None:
    """The scenario's own conditions end play the moment that they hold, or after the full turn."""
    game = frame.game
    if setup.end.length > 0 and is_met(setup, frame, setup.end):
        game.end_has_held = True
    if game.end_has_held and (game.full_turns == game.turn or not setup.rules.finish_turn):
        _finish(game, Ending.FINISHED)
    for side in range(setup.side_count if setup.rules.end_at_goal else 0):
        if has_destroyed_all(setup, game, side):
            _finish(game, Ending.FINISHED)


@kernel
def check_end(setup: Setup, frame: SimState) -> None:
    """After each step."""
    check_sudden_end(setup, frame)
    if frame.game.step != Step.OVER and is_mopped_up(setup, frame.game):
        if is_settled(setup, frame, False):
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
    """Whether nothing can ever move, fire or be built again."""
    for index in range(setup.unit_count):
        if in_play(game.units[index]) and _can_act(setup, game, game.units[index]):
            return False
    for side in range(setup.side_count):
        has_missiles = game.sides[side].launched_in_all < setup.sides[side].missile_stock
        if game.sides[side].factories > 0 or (has_missiles and game.sides[side].strength > 0):
            return False
    return True


@kernel
def _waits_for_arrival(setup: Setup, frame: SimState) -> bool:
    if not setup.rules.has_clock or frame.game.turn > MAX_TURNS:
        return False
    forecast_end(setup, frame)
    return awaits_arrival(setup, frame)


@kernel
def _waits_for_clock(setup: Setup, frame: SimState) -> bool:
    """Whether time alone will bring the scenario's end, an arrival or another victory level."""
    if not setup.rules.has_clock or frame.game.turn > MAX_TURNS:
        return False
    forecast_end(setup, frame)
    if has_last_turn(setup, frame.forecast) or awaits_arrival(setup, frame):
        return True
    open_forecast(setup, frame)
    return level_will_change(setup.facts, setup.levels, setup.level_count, frame.forecast)


@kernel
def check_limits(setup: Setup, frame: SimState) -> None:
    """After each full turn, apply the safety nets, unless the game is waiting for the clock."""
    game = frame.game
    is_dead = game.turn > game.last_action and _is_dead(setup, game)
    is_quiet = game.turn - max(game.last_action, game.last_progress) >= setup.rules.stall_turns
    if not (is_dead or is_quiet or game.turn >= turn_limit(setup, game)):
        return
    is_idle = (is_dead or is_quiet) and not _waits_for_arrival(setup, frame)
    if is_idle and is_mopped_up(setup, game) and is_settled(setup, frame, True):
        _finish(game, Ending.FINISHED)
    elif not _waits_for_clock(setup, frame):
        ending = Ending.STALLED if is_quiet else Ending.CAPPED
        _finish(game, Ending.FINISHED if is_dead else ending)


@kernel
def _can_still_move(setup: Setup, game: Game, side: int) -> bool:
    for index in range(game.sides[side].first_unit, game.sides[side].end_unit):
        if game.units[index].status == Status.ON_MAP and will_move_again(setup, game.units[index]):
            return True
    return False


@kernel
def capture_stuck(setup: Setup, frame: SimState) -> None:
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
