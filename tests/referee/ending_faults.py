"""Breaches of the rules for the end of play and the score, and the finding that each must draw."""

from pathlib import Path

from tests.referee.planting import Fault, Spot, one_more
from tests.referee.scenario_faults import both, having, rules

DATA = Path(__file__).parents[1] / "data"
RIDGE, BREAKOUT = str(DATA / "ridge.toml"), str(DATA / "breakout.toml")
OPEN_ENDED, SPEED, LATE = f"{RIDGE}:open-ended", f"{RIDGE}:speed", f"{RIDGE}:late"
FIXED, SHORT = f"{RIDGE}:fixed", f"{RIDGE}:short"
TIMED, RELIEF = f"{BREAKOUT}:timed", f"{BREAKOUT}:relief"


def scenario(**values):
    return lambda spot: spot.scene.update(values)


def claiming(**values):
    return lambda spot: spot.claim(**values)


def is_last(spot):
    return spot.index == len(spot.log) - 1


def ends(**values):
    """The last event of a game with this outcome."""
    return lambda spot: is_last(spot) and values.items() <= spot.outcome._asdict().items()


def wipes_out(side, by_turn):
    """The end of the step in which a side loses its last unit."""

    def fits(spot):
        if is_last(spot) or spot.log[spot.index + 1]["step"] == spot["step"]:
            return False
        lost = [e["unit"] for e in spot.log[: spot.index + 1] if e["event"] == "destroyed"]
        own = [name for name in lost if spot.scene["units"][name]["side"] == side]
        fighters = [name for name in own if spot.kind(name) != "admin-building"]
        return len(fighters) == spot.outcome.facts["start_units", side] and spot["turn"] <= by_turn

    return fits


def cut_short(spot):
    del spot.log[spot.index + 1 :]
    spot.claim(ending="finished", turns=spot["turn"], full_turns=spot["turn"] - 1)


def _stop_after_turn(ending):
    def plant(spot):
        cut_short(spot)
        spot.claim(ending=ending, full_turns=spot["turn"])

    return plant


def _closes_turn(turn):
    return lambda spot: (
        spot["turn"] == turn and not is_last(spot) and spot.log[spot.index + 1]["turn"] > turn
    )


def _is_won(spot):
    return spot.outcome.level == 0


def _miscount(*fact):
    def plant(spot):
        spot.outcome.facts[fact] += 1

    return plant


def _score_by_the_hill(spot):
    spot.scene["regions"]["hill"] = ["0101"]
    cut_short(spot)


def _end_at_first_loss(spot):
    spot.scene["end"] = "lost(strong) + lost(weak) > 0"


def _is_loss_before_an_attack(spot):
    """The first loss, which a second order follows in the same step."""
    is_first = all(event["event"] != "destroyed" for event in spot.log[: spot.index])
    return is_first and spot["step"] == "fire" and spot.near(1) == "attack"


def _finish_turn_too_soon(spot):
    spot.scene["end"] = f"turns >= {spot['turn']}"
    cut_short(spot)


def _reward_speed(spot):
    """The survivor, which has nothing left to do, plays into a turn that costs it the win."""
    spot.scene["victory"][0]["when"] = f"turns <= {spot['turn']}"
    spot.claim(turns=spot["turn"] + 1, full_turns=spot["turn"])


def _move_the_hill(spot):
    spot.scene["goals"][spot["side"]][0]["hexes"] = []


def _hold_twice(spot):
    spot.insert(1, turns=spot["turns"] + 1)


def _third_waits_for(text):
    return lambda spot: spot.scene["sides"]["runner"]["detachments"]["third"].update(when=text)


def _close_first_exit(spot):
    spot.scene["exits"]["runner"]["soon"]["last"] = 1


def _has_left_soon(spot):
    return spot.outcome.facts["exited", "runner", "soon"] > 0


def _mobilize_howitzers(spot):
    spot.scene["kinds"]["howitzer"].update(move=1, mode="heavy-tracked")


def _lengthen_range(spot):
    spot.scene["kinds"]["howitzer"]["range"] = 8


def _score_by_the_clock(spot):
    spot.scene["victory"][0]["when"] = "turns >= 30"


def _depot_stands(spot):
    before = spot.log[: spot.index + 1]
    return not any(event["event"] == "destroyed" and event["unit"] == "depot" for event in before)


def _is_capped_in_a_fight(spot):
    has_loss = any(event["event"] == "destroyed" and event["turn"] == 3 for event in spot.log)
    return has_loss and ends(ending="capped")(spot)


def _is_alone_before_relief(spot):
    """Only the last of the two detachments is still to come."""
    before = spot.log[: spot.index + 1]
    arrivals = sum(event["event"] == "arrival" and event["arrives"] for event in before)
    return arrivals == 1 and wipes_out("picket", by_turn=8)(spot)


def _falls_in_mid_game(spot):
    return spot["unit"] == "depot" and spot.log[-1]["turn"] > spot["turn"]


_SCORE = {
    "a wrong level": Fault(RIDGE, None, claiming(level=1), "wrong level", ends(level=0)),
    "VP lost twice": Fault(RIDGE, None, _miscount("lost_vp", "weak"), "wrong lost_vp", is_last),
    "a unit of the lot counted at the start": Fault(
        RIDGE, None, _miscount("start_units", "strong"), "wrong start_units", is_last
    ),
    "an exit counted after its last turn": Fault(
        BREAKOUT, None, _close_first_exit, "wrong exited", both(is_last, _has_left_soon), "random"
    ),
    "a game shorter than its log": Fault(RIDGE, None, claiming(turns=2), "wrong turns", is_last),
    "a miscounted turn held": Fault(RIDGE, "held", one_more("turns"), "wrong turns"),
    "a turn held twice": Fault(RIDGE, "held", _hold_twice, "a turn held too many"),
    "a turn held and not counted": Fault(RIDGE, "held", Spot.remove, "missing held"),
    "a turn held outside the region": Fault(RIDGE, "held", _move_the_hill, "cannot hold ground"),
    "an arrival before its condition": Fault(
        RELIEF,
        "arrival",
        _third_waits_for("lost(picket) > 9"),
        "arrives before its condition",
        having(detachment="third"),
    ),
    "no arrival though its condition holds": Fault(
        RELIEF, None, _third_waits_for("true"), "missing arrival", having(turn=1)
    ),
}
_TOO_LATE = {
    "play past the last turn": Fault(
        RIDGE, None, scenario(end="full_turns >= 2"), "past its end", having(turn=3)
    ),
    "an order after the end": Fault(
        RIDGE, "destroyed", _end_at_first_loss, "past its end", _is_loss_before_an_attack, "rush"
    ),
    "a turn after the one to finish": Fault(
        LATE, None, scenario(end="turns >= 1"), "past its end", having(turn=2)
    ),
    "play past the goal": Fault(
        TIMED, "destroyed", rules(end_at_goal=True), "past its end", _falls_in_mid_game, "tactical"
    ),
    "play past the turn limit": Fault(
        SHORT, None, rules(turn_limit=1), "past the turn limit", having(turn=2)
    ),
    "a survivor that waits its win away": Fault(
        SPEED, None, _reward_speed, "loses a level to the clock", ends(level=0), "tactical"
    ),
}
_TOO_SOON = {
    "a stop while enemies stand": Fault(RIDGE, None, cut_short, "enemies stand", having(turn=1)),
    "a turn left unfinished": Fault(
        LATE, None, _finish_turn_too_soon, "enemies stand", having(turn=1)
    ),
    "a stall in a game with a last turn": Fault(
        RIDGE, None, _stop_after_turn("stalled"), "stalled while waiting", _closes_turn(7)
    ),
    "a cap in a game with a last turn": Fault(
        RIDGE, None, _stop_after_turn("capped"), "capped while waiting", _closes_turn(8)
    ),
    "a cap before a level that the clock brings": Fault(
        SHORT, None, _score_by_the_clock, "capped while waiting", ends(ending="capped")
    ),
    "a stall before a detachment is due": Fault(
        RELIEF, None, _stop_after_turn("stalled"), "stalled while waiting", _closes_turn(6)
    ),
    "an early cap": Fault(
        SHORT, None, rules(turn_limit=4), "capped before the turn limit", ends(ending="capped")
    ),
    "a stall in the midst of a fight": Fault(
        SHORT, None, claiming(ending="stalled"), "stalled too soon", _is_capped_in_a_fight
    ),
    "the last turn called a cap": Fault(
        RIDGE, None, claiming(ending="capped"), "wrong ending", ends(full_turns=12)
    ),
    "a dead position with a unit that can move": Fault(
        FIXED, None, _mobilize_howitzers, "enemies stand", is_last
    ),
    "a dead position with a target in range": Fault(
        FIXED, None, _lengthen_range, "enemies stand", is_last
    ),
    "a dead position before the last turn": Fault(
        FIXED, None, scenario(end="full_turns >= 30"), "stops while waiting", is_last
    ),
}
_WEAK_FALLS, _PICKET_FALLS = wipes_out("weak", by_turn=4), wipes_out("picket", by_turn=2)
_SURVIVORS = {
    "a wipe-out before the last turn": Fault(
        RIDGE, None, cut_short, "the clock can change", both(_WEAK_FALLS, _is_won), "tactical"
    ),
    "a wipe-out before the turns are held": Fault(
        OPEN_ENDED, None, cut_short, "the clock can change", both(_WEAK_FALLS, _is_won), "tactical"
    ),
    "a wipe-out before the region is reached": Fault(
        LATE, None, _score_by_the_hill, "a move can better", _WEAK_FALLS, "random"
    ),
    "a wipe-out before the exit": Fault(
        BREAKOUT, None, cut_short, "an exit can better", _PICKET_FALLS, "tactical"
    ),
    "a wipe-out before the arrival": Fault(
        RELIEF, None, cut_short, "an arrival can better", _is_alone_before_relief
    ),
    "a wipe-out before the goal": Fault(
        TIMED, None, cut_short, "goal within reach", both(wipes_out("picket", 6), _depot_stands)
    ),
}
ENDING_FAULTS = _SCORE | _TOO_LATE | _TOO_SOON | _SURVIVORS
