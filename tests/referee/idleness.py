"""Whether a game has stalled, and whether its position is dead.

Both err on the side of the engine: they count only what is surely not idle.
"""

from tests.referee import weapons
from tests.referee.charts import HOPELESS, odds_of
from tests.referee.defense import defense_of

_HARM = ("destroyed", "treads_lost", "part_lost")
_USING_UP = ("launched", "bombardment", "tube_fired", "reloaded")


def _is_progress(game, event):
    """Something is harmed in combat, used up, enters or escapes."""
    name = event["event"]
    if name == "moved":
        return event["start"] is None or event["leaves"]
    if name == "disabled":
        return game.log[game.index - 1]["event"] != "hazard"
    if name == "damage":
        return event["points"] > 0
    if name == "attack":
        return any(shot["weapon"] in ("missile", "missiles", "racks") for shot in event["shots"])
    return name in _HARM or name in _USING_UP


def note_progress(game, event):
    if game.busy_turn < game.turn and _is_progress(game, event):
        game.busy_turn = game.turn


def _last_turn_of_waiting(game, side):
    """The last turn in which a side that means to leave had to wait for its way out to open."""
    means_to_leave = any(goal["aim"] in ("exit", "escort") for goal in game.goals[side])
    if means_to_leave and any(unit.hex and unit.is_mobile for unit in game.forces[side]):
        return game.sides[side]["escape_turns"]["first"] - 1
    return 0


def idle_turns(game):
    """The most full turns for which the game can have been idle."""
    waits = [_last_turn_of_waiting(game, side) for side in game.sides]
    return game.full_turns - max(game.busy_turn, *waits)


def _can_move(game, unit):
    """A disabled unit will recover."""
    if not unit.speed or unit.stuck or "move" in unit.broken or unit.carrier:
        return False
    return any(
        game.board.step(unit.kind.mode, unit.hex, at) for at in game.board.neighbours(unit.hex)
    )


def _can_fire(game, unit, target):
    """With its gun alone, at a squad or a vehicle on dry land."""
    if unit.team == target.team or target.is_ogre or not target.is_counter:
        return False
    if game.rules["line_of_sight"] or game.board.is_open_water(target.hex):
        return False
    is_able = weapons.is_manned(game, unit) and weapons.may_target(unit, "gun", target)
    is_near = game.board.distance(unit.hex, target.hex) <= unit.kind.range
    has_chance = (
        unit.kind.attack and odds_of(unit.kind.attack, defense_of(game, target)) != HOPELESS
    )
    return is_able and is_near and has_chance


def is_dead(game):
    """Whether a turn has been idle, and nothing left can move, fire on an enemy or build."""
    if game.full_turns < game.turn or idle_turns(game) < 1:
        return False
    units = [unit for unit in game.units.values() if unit.hex and unit.is_fighter]
    if any(factory.kind for factory in game.factories.values()):
        return False
    if any(_can_move(game, unit) for unit in units):
        return False
    return not any(_can_fire(game, unit, target) for unit in units for target in units)
