"""How `tactical` reads the victory levels, and plays for them."""

import pytest

from simcore.constants.codes import Ending
from simcore.ogre.rules.losses import destroy
from simcore.ogre.state.codes import Step
from simcore.ogre.state.events import Event
from tests.cases import engine
from tests.policies.tactical.positions import RAID, gap
from tests.table import SCRIPTED, Table

RAIDERS = RAID | {"red": RAID["red"] | {"escape": "west edge"}}
AFRAID = "tactical,caution=100,contest.caution_by.odds=1,contest.caution_by.ground=1"
GUARDS = "depot:SP@20 a:HVY@18 b:HVY@18 c:HVY@18 d:HVY@19 e:HVY@19 f:HVY@19 g:HVY@19"


def levels(*rows):
    keys = ("winner", "when")
    return [
        {"name": f"level {k}"} | {key: value for key, value in zip(keys, row, strict=True) if value}
        for k, row in enumerate(rows)
    ]


SURVIVAL = levels(("red", "destroyed(depot)"), ("blue", "units(red) > 0"), ("blue", None))
ALL_OR_NOTHING = levels(("red", "destroyed(depot)"), ("blue", None))


@pytest.mark.parametrize(
    ("name", "ranks"),
    [("forlorn-hope", [2, 1, 0, -1, -2]), ("mark-iii-attack", [3, 2, 1, -1, -2, -3])],
)
def test_levels_are_ranked_from_one_sides_best_to_the_others(name, ranks):
    first, second = engine(name, "tactical").setup.sides[:2]
    assert first.ranks[: len(ranks)] == ranks
    assert second.ranks[: len(ranks)] == [-rank for rank in ranks]


@pytest.mark.parametrize(("victory", "fate"), [(SURVIVAL, "escaped_early"), (ALL_OR_NOTHING, "ok")])
def test_a_hopeless_raid_is_given_up_only_if_that_is_a_smaller_defeat(victory, fate):
    table = Table("t:LT@2 u:LT@2", GUARDS, grid="." * 20, sides=RAIDERS, victory=victory)
    destroy(table.engine.setup, table.frame, table.index("u"))
    table.play()
    assert table.state("t") == fate


@pytest.mark.parametrize("raider", ["LT", "MK-I"])
def test_a_side_that_has_lost_nothing_does_not_accept_a_defeat(raider):
    table = Table(f"t:{raider}@2", GUARDS, grid="." * 20, sides=RAIDERS, victory=SURVIVAL)
    table.play()
    assert gap(table, "t", "depot") < 18


def test_a_raid_that_has_a_chance_goes_on():
    table = Table("t:HVY@2", "depot:SP@20 a:HVY@19", grid="." * 20, sides=RAIDERS, victory=SURVIVAL)
    table.play()
    assert gap(table, "t", "depot") < 18


@pytest.mark.parametrize(("damage", "fate"), [(30, "escaped_early"), (0, "ok")])
def test_the_weaker_side_leaves_with_a_win_in_hand(damage, fate):
    victory = levels(("red", "damage(depot) >= 30 and units(red) > 0"), ("blue", None))
    blue = "depot:SP@20 a:HVY@19 b:HVY@19"
    table = Table("t:HVY@2", blue, grid="." * 20, sides=RAIDERS, victory=victory)
    table.unit("depot").stock -= damage
    table.play()
    assert table.state("t") == fate


@pytest.mark.parametrize(("treads", "goes_on"), [(45, True), (4, False)])
def test_a_crippled_ogre_turns_back(treads, goes_on):
    table = Table("o:MK-III@3", GUARDS, grid="." * 20, sides=RAIDERS, victory=SURVIVAL)
    table.leave("o", treads=treads)
    table.play()
    assert (gap(table, "o", "depot") < 17) == goes_on


@pytest.mark.parametrize(("best", "stays"), [("units(blue) == 0", True), ("turns > 9999", False)])
def test_a_strong_side_stays_only_for_a_greater_win(best, stays):
    victory = levels(("red", best), ("red", "destroyed(depot)"), ("blue", None))
    table = Table(
        "o:MK-III@3",
        "depot:CP@4 x:INF@10",
        grid="." * 12,
        sides=RAIDERS,
        victory=victory,
        players=["tactical", SCRIPTED],
    )
    table.play_to(Step.OVER)
    assert (table.state("depot"), table.state("x") == "destroyed") == ("destroyed", stays)


def test_a_side_that_is_afraid_of_the_region_still_goes_there_in_the_last_turn():
    table = Table(
        "g:GEV@1",
        "a:HVY@12 b:HVY@12 c:HVY@12",
        grid="." * 12,
        regions={"goal": "0801 0901"},
        sides={"red": {"goals": [{"hold": "goal"}]}},
        end="full_turns >= 3",
        players=[AFRAID, SCRIPTED],
    )
    table.play_to(Step.MOVEMENT, "red")
    assert gap(table, "g", "a") > 5
    table.play_to(Step.OVER)
    assert table.where("g") in ("0801", "0901")


@pytest.mark.parametrize(("last_turn", "goes_in"), [(9, True), (40, False)])
def test_an_assault_stops_waiting_while_there_is_still_time(last_turn, goes_in):
    table = Table(
        "t:HVY@1",
        "depot:SP@14 h:HWZ@14",
        grid="." * 14,
        sides=RAID,
        end=f"full_turns >= {last_turn}",
        players=["tactical,caution=1000,assault.impatience=0", SCRIPTED],
    )
    while table.game.turn < 8:
        table.play()
    assert (gap(table, "t", "depot") <= 8) == goes_in


def test_two_sides_that_hunt_come_to_blows():
    table = Table("a:HVY@0101 b:HVY@0101", "x:HVY@0909 y:HVY@0909")
    table.play_to(Step.OVER)
    assert table.game.ending == Ending.FINISHED


def test_a_guard_that_wins_by_waiting_does_not_attack_in_a_lull():
    raiders = " ".join(f"r{k}:HVY@{1 + k // 3}" for k in range(6))
    table = Table(
        raiders,
        "depot:SP@20 a+b+c:INF@19",
        grid="." * 18 + "TT",
        sides=RAID,
        victory=ALL_OR_NOTHING,
        end="full_turns >= 30",
        players=[SCRIPTED, "tactical"],
    )
    table.play_to(Step.OVER)
    assert (table.game.turn, table.events(Event.ATTACKS, "blue")) == (30, 0)


def test_holders_do_not_all_leave_their_region_in_the_last_turn():
    holders = " ".join(f"h{k}:GEV@{1 + k // 3}" for k in range(6))
    table = Table(
        "x:HWZ@8 y:HWZ@8",
        holders,
        grid="." * 8,
        regions={"goal": "0101 0201"},
        sides={"blue": {"goals": [{"hold": "goal"}]}},
        first="red",
        end="full_turns >= 1",
        players=[SCRIPTED, "tactical"],
    )
    table.play_to(Step.OVER)
    assert sum(table.where(f"h{k}") in ("0101", "0201") for k in range(6)) >= 3
