"""The players in a war of factories."""

from collections import Counter

import pytest

import experiments
from experiments.core.results.levels_chart import level_colors
from simcore.jit import array
from simcore.jit.addresses import at_address
from simcore.ogre.rules.stacks import place_counter
from simcore.ogre.state.codes import Step, Task, Verb
from simcore.ogre.state.events import Event
from simcore.ogre.state.sim_state import RolloutState
from tests.cases import FOUNDRY, case, engine
from tests.policies.tactical.positions import happened, turns
from tests.table import SCRIPTED, Table

LAND = "..T.....T.....T.....T.....T.....T.......\n" + ("." * 40 + "\n") * 2
BUILDS = ["infantry", "light-tank", "heavy-tank", "gev", "missile-tank", "mark-i"]


def war(red, blue, player="tactical,war.resign=0", homeland="anywhere", builds=BUILDS):
    """Red plays, and blue stands still."""
    sides = {"red": {"may_build": builds, "goals": [{"expand": homeland}], "most_built": 99}}
    sides["blue"] = {"may_build": BUILDS, "most_built": 3} if "VULCAN" in blue else {}
    rules = {"ogre_repair": True, "dig_in": True, "turn_limit": 200}
    return Table(red, blue, grid=LAND, sides=sides, players=[player, SCRIPTED], rules=rules)


def give_factory(table, side, founder, at):
    """The founder is left where it was."""
    start = table.unit(founder).hex
    table.begin(Step.MOVEMENT, side)
    place_counter(table.setup, table.game, table.index(founder), table.hex(at + 1))
    table.do(Verb.FOUND, founder, path=[at])
    place_counter(table.setup, table.game, table.index(founder), start)
    table.unit(founder).task, table.unit(founder).pace.stopped = Task.NONE, False
    table.begin(Step.MOVEMENT, "red")


@pytest.mark.parametrize(("homeland", "factories"), [("columns 1-22", 4), ("columns 1-10", 2)])
def test_a_vulcan_founds_a_factory_in_each_town_of_its_goal(homeland, factories):
    table = turns(war("v:VULCAN@1", "t:CPA@4003", homeland=homeland), 8)
    assert table.game.sides[0].factories == factories
    assert len({event["kind"] for event in happened(table, "built")}) >= 3


@pytest.mark.parametrize(("enemy", "ogres"), [("4003", True), ("0603", False)])
def test_an_ogre_is_started_only_in_a_safe_factory(enemy, ogres):
    table = war(
        "v:VULCAN@2",
        f"t:SP@{enemy} far:CPA@4002",
        "tactical,war.ogres=1,war.factories=1,war.ogre_turns=8",
    )
    turns(table, 1)
    assert [event["kind"] == "mark-i" for event in happened(table, "ordered")] == [ogres]


@pytest.mark.parametrize(("others", "ogres"), [([], True), (["heavy-tank"], False)])
def test_it_waits_for_an_ogre_only_if_it_can_build_nothing_sooner(others, ogres):
    table = turns(war("v:VULCAN@2", "t:CPA@4003", builds=["mark-iii", *others]), 1)
    assert [event["kind"] == "mark-iii" for event in happened(table, "ordered")] == [ogres]


def built_against(enemy, builds):
    table = turns(war("v:VULCAN@1", f"{enemy} c:CPA@4003", builds=builds), 8)
    return Counter(event["kind"] for event in happened(table, "ordered"))


def test_it_builds_nothing_unarmed():
    assert set(built_against("", ["lift-helicopter", "infantry"])) == {"infantry"}


@pytest.mark.parametrize(("enemy", "kind"), [("GSHIP", "missile-tank"), ("SHVY", "heavy-tank")])
def test_it_builds_what_can_fire_at_the_enemy(enemy, kind):
    built = built_against(f"a:{enemy}@4001 b:{enemy}@4002", ["heavy-tank", "missile-tank"])
    assert built[kind] > 0.75 * built.total()


@pytest.mark.parametrize(("guards", "razes"), [("", 1), ("o:MK-V@21", 0)])
def test_a_gev_raids_a_factory_that_is_not_guarded(guards, razes):
    table = war(
        "v:VULCAN@0103 u:GEV@12", f"w:VULCAN@4003 {guards}", "tactical,war.factories=0,war.resign=0"
    )
    table.leave("v", treads=0)
    give_factory(table, "blue", "w", 21)
    assert turns(table, 3).events(Event.FACTORIES_LOST, "blue") == razes


@pytest.mark.parametrize(("raider", "turns_back"), [("r:LT@0103", True), ("", False)])
def test_a_tank_turns_back_from_the_attack_for_a_factory_in_danger(raider, turns_back):
    player = "tactical,war.attack_turn=0,war.hold_odds=0,war.factories=0,war.resign=0"
    table = war("v:VULCAN@2003 u:HVY@7", f"w:VULCAN@4003 {raider}", player)
    table.leave("v", treads=0)
    give_factory(table, "red", "v", 3)
    give_factory(table, "blue", "w", 33)
    table.play()
    assert (int(table.where("u")[:2]) < 7) == turns_back


@pytest.mark.parametrize(("treads", "repairs"), [(16, 1), (44, 0)])
def test_a_battered_ogre_goes_for_repair_and_a_scratched_one_does_not(treads, repairs):
    table = war(
        "v:VULCAN@0103 o:MK-III@14", "t:CPA@4003", "tactical,war.factories=0,war.attack_odds=0"
    )
    table.leave("v", treads=0)
    table.leave("o", treads=treads, **({"main": 0, "secondary": 1} if repairs else {}))
    give_factory(table, "red", "v", 9)
    turns(table, 6).play()
    assert sum(e["unit"] == "o" and e["repaired"] for e in happened(table, "overhauled")) == repairs


@pytest.mark.parametrize(("enemy", "rearms"), [("4003", 1), ("1202", 0)])
def test_it_waits_in_a_factory_for_missiles_unless_the_enemy_is_near(enemy, rearms):
    table = war("v:VULCAN@0103 o:MK-V@9", f"t:CPA@{enemy}", "tactical,war.factories=0")
    table.leave("o", external=0)
    give_factory(table, "red", "v", 9)
    turns(table, 1).play()
    assert table.events(Event.OGRE_REARMINGS) == rearms


@pytest.mark.parametrize(("hexes", "digs"), [(10, 1), (6, 0), (20, 0)])
def test_a_mobile_howitzer_digs_in_for_targets_that_it_could_not_otherwise_reach(hexes, digs):
    enemies = " ".join(f"t{k}:CPA@{hexes:02}02" for k in range(5))
    table = Table(
        "u:MHWZ@0202", enemies, grid=LAND, players=["tactical", SCRIPTED], rules={"dig_in": True}
    )
    table.play()
    assert table.events(Event.HOWITZERS_DUG_IN) == digs


@pytest.mark.parametrize(
    ("enemy", "resigns"), [("a:MK-VI@40 b:MK-VI@40 c:MK-VI@40", 1), ("a:MK-III@40", 0)]
)
def test_it_resigns_only_a_hopeless_war(enemy, resigns):
    table = war("v:VULCAN@0603", enemy, "tactical")
    table.play()
    assert table.events(Event.RESIGNATIONS) == resigns


def test_the_early_attack_strikes_before_the_economy_does_and_founds_fewer_factories():
    razed, founded = {}, {}
    for name in ("early-attack", "economy"):
        playing = engine("rts", name, "tactical", settings=["rules.turn_limit=18"])
        totals = dict(zip(playing.case.columns, playing.play(0, 0, 6).sum(axis=0), strict=False))
        razed[name], founded[name] = totals["east.factories_lost"], totals["west.factories_built"]
    assert razed["early-attack"] > razed["economy"]
    assert founded["early-attack"] < founded["economy"]


def test_wars_are_fought_to_a_finish():
    result = experiments.run("rts", games=10, progress=False)
    assert (result.games["ending"] == "finished").mean() >= 0.8
    assert result.events.loc["factories_lost", "all sides"] > 2


def test_reaching_the_limit_of_counters_is_reported():
    result = experiments.run("rts", games=2, set={"sides.west.most_built": 6}, progress=False)
    assert result.events.loc["counter_limit_waits", "west"] > 0
    assert any("In 2 of 2 games a side reached its limit" in note for note in result.notes)


def test_a_result_of_four_sides_gives_each_seat_and_each_place_in_the_turn(tmp_path):
    keys = {
        "rules.turn_limit": 3,
        "victory.northwest-ahead.when": "events(northwest, first_moves) > 0",
    }
    result = experiments.run("rts:four-player", games=24, set=keys, out=tmp_path, progress=False)
    first = result.games["northwest.first_moves"].mean()
    assert 0 < first < 1
    assert result.turn_order["value"].tolist() == pytest.approx(
        [first + (1 - first) / 4, *[(1 - first) / 4] * 3]
    )
    assert "Score, moving fourth" in str(result)
    assert len(result.to_dict()["turn_order"]) == len(result.score) == 4
    assert (tmp_path / "levels.png").exists()
    colors = level_colors([result])
    assert list(colors) == list(result.levels.index)
    assert all(sum(colors[f"{s} conquers"]) < sum(colors[f"{s} ahead"]) for s in result.sides)


def test_lookahead_plays_alike_whatever_the_enemy_is_secretly_building():
    searching, orders = "lookahead,lookahead.contact=99,lookahead.doubt=0,lookahead.material=1", []
    for secret in ("mark-i", "superheavy"):
        table = Table.of(case(name=FOUNDRY), [searching, "tactical"])
        table.play_to(Step.RECOVERY, "east")
        table.play_to(Step.MOVEMENT, "west")
        array(table.frame.secrets.projects)[:] = list(table.case.units).index(secret)
        table.play()
        spare = at_address(RolloutState)(table.frame.minds[0].rollout).sim
        orders.append((table.told, list(spare.secrets.projects)))
    assert orders[0] == orders[1]
    assert any(orders[0][1])
