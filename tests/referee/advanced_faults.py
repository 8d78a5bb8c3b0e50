"""Breaches of the Advanced GEV Rules and of RTS, and the finding that each must draw."""

from pathlib import Path

from tests.referee.planting import Fault, Spot, one_more, setting
from tests.referee.scenario_faults import figures, having, rules

DATA = Path(__file__).parents[1] / "data"
ADVANCED, FOUNDRY = str(DATA / "advanced.toml"), str(DATA / "foundry.toml")
TUBES = f"{ADVANCED}:tubes"


def _change_kind(key, **values):
    """Change the figures of the unit that the event names under a key."""
    return lambda spot: figures(spot.kind(spot[key]), **values)(spot)


def _lands_safely(spot):
    return spot.near(1) != "destroyed"


def _takes_a_seat(spot):
    return spot.scene["kinds"][spot.kind(spot["units"][0])]["category"] == "infantry"


def _flies_far(spot):
    return len(spot["path"]) >= 2


ADVANCED_FAULTS = {
    "a tow by a vehicle that cannot": Fault(
        ADVANCED, "towed", _change_kind("tower", tows=False), "cannot tow"
    ),
    "rearming without the rule": Fault(
        ADVANCED, "rearmed", rules(rearming=False), "no source of supply"
    ),
    "a loss with no lot drawn": Fault(ADVANCED, "casualty", Spot.remove, "missing casualty"),
    "blind fire": Fault(ADVANCED, "directed", Spot.remove, "no line of sight"),
    "a post that sees too far": Fault(
        ADVANCED, "directed", _change_kind("unit", spots=0), "too far to spot"
    ),
    "a round of smoke too many": Fault(ADVANCED, "smoke_round", one_more("left"), "wrong left"),
    "suppression in cover": Fault(ADVANCED, "suppressed", one_more("defense"), "wrong defense"),
    "a flight too far": Fault(
        ADVANCED, "flew", _change_kind("unit", fly_low=1, fly_nap=1), "too far", _flies_far
    ),
    "a second flight": Fault(ADVANCED, "flew", Spot.repeat, "flies twice"),
    "a disabled aircraft that stays up": Fault(
        ADVANCED, "forced_down", Spot.remove, "missing forced_down", _lands_safely
    ),
    "an aircraft with no seats": Fault(
        ADVANCED, "embarked", _change_kind("aircraft", seats=0), "no room aboard", _takes_a_seat
    ),
    "a second launch": Fault(TUBES, "tube_fired", Spot.repeat, "cannot launch"),
    "a second factory in a town": Fault(
        FOUNDRY, "founded", Spot.repeat, "not a free resource area"
    ),
    "a late delivery": Fault(FOUNDRY, "ordered", one_more("due"), "wrong due"),
    "a delivery that never comes": Fault(FOUNDRY, "built", Spot.remove, "missing delivery"),
    "a factory that is spared": Fault(FOUNDRY, "razed", Spot.remove, "missing razing"),
    "missiles before repairs": Fault(
        FOUNDRY, "overhauled", setting(repaired=False), "wrong repaired", having(repaired=True)
    ),
}
