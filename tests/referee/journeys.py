"""How soon a unit can surely get to each hex, with no enemy left to stop it."""

import heapq


def can_travel(unit):
    """It is on the ground and free to move, and needs no other unit to do so."""
    is_alone = not (unit.carrier or unit.kind.fly_low or unit.kind.ferries)
    return bool(unit.hex) and unit.is_fighter and unit.is_mobile and is_alone


def _after(step, turns, spent, speed):
    """The turn and the MP spent in it, once a step is taken."""
    if spent and (step.first_only or spent + step.cost > speed):
        turns, spent = turns + 1, 0
    return turns, speed if step.effect else spent + step.cost


def turns_to_reach(game, unit):
    """By hex, the whole turns that the journey takes.

    It shuns hazards and enemy buildings, and uses no road bonus and no second move. So the unit
    may be faster than this, but is never slower.
    """
    board, found, queue = game.board, {}, [(0, unit.speed, unit.hex)]
    while queue:
        turns, spent, here = heapq.heappop(queue)
        if here in found:
            continue
        found[here] = turns
        for there in board.neighbours(here):
            step = there not in found and board.step(unit.kind.mode, here, there)
            if step and step.effect in ("", "stop") and not game.enemies_met(unit, there):
                heapq.heappush(queue, (*_after(step, turns, spent, unit.speed), there))
    return found
