"""What the clock alone will bring, if no unit does anything more."""

from tests.referee import detachments, facts, holding

LAST_TURN = 1000
TURNS, FULL_TURNS = ("turns",), ("full_turns",)


def is_clock(fact):
    return fact in (TURNS, FULL_TURNS) or fact[2:] == ("turns_held",)


def reads_clock(condition):
    return any(map(is_clock, condition.facts))


def _moments(game, known):
    """The facts at each moment from now on, in one table that changes as it goes."""
    now = facts.read(game, {TURNS, FULL_TURNS, *known})
    gains = {side: holding.regions_held(game, side) for side in game.order}
    begun = game.turns_begun
    while now[TURNS] <= LAST_TURN:
        yield now
        if now[FULL_TURNS] == now[TURNS]:
            now[TURNS] += 1
            begun = 0
        elif begun == len(game.order):
            now[FULL_TURNS] += 1
        else:
            side = game.order[begun]
            if ("events", side, "turns_held") in now:
                now["events", side, "turns_held"] += gains[side]
            begun += 1


def _ends(game, now):
    is_due = not game.finish_turn or now[FULL_TURNS] == now[TURNS]
    return is_due and game.end.value(now)


def last_moment(game):
    """The facts at the moment when `end` will hold; or None, if the game has no last turn."""
    if not reads_clock(game.end):
        return None
    moments = _moments(game, game.end.facts | game.level.facts)
    return next((now for now in moments if _ends(game, now)), None)


def coming_values(game, condition):
    """The values that the clock alone will give a condition, its present one included."""
    if not reads_clock(condition):
        return {facts.value_of(game, condition)}
    return {condition.value(now) for now in _moments(game, condition.facts)}


def turn_of_arrival(game, part):
    """The turn in which the clock alone brings a detachment, if its roll succeeds; or None."""
    earliest = max(game.turn + 1, part.arrives or 1)
    if not reads_clock(part.condition):
        return earliest if facts.value_of(game, part.condition) else None
    for now in _moments(game, part.condition.facts):
        is_in_time = now[TURNS] >= earliest and now[TURNS] > now[FULL_TURNS]
        if is_in_time and part.condition.value(now):
            return now[TURNS]
    return None


def awaited_detachments(game):
    """Those that the clock alone will bring, or roll for."""
    parts = [part for own in game.detachments.values() for part in own.values()]
    return [p for p in parts if detachments.is_to_come(game, p) and turn_of_arrival(game, p)]


def is_waiting_for_clock(game):
    if last_moment(game) or awaited_detachments(game):
        return True
    return len(coming_values(game, game.level)) > 1
