"""The commands and the scenario file, under the second rule set."""

import json
import re

import pytest

import experiments as ex
import policies
from simcore.core.log.position import Position
from simcore.dirtside.rule_set import RECONSTRUCTED
from tests.cases import FOLDER

CASE, MELEE = "dirtside-assault:mark-i", str(FOLDER / "dirtside-melee.toml")
ARMOR = "sides.defender.budget.armor"


@pytest.fixture(autouse=True)
def elsewhere(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize(
    "command",
    [
        f"check {CASE}",
        f"run {CASE} --games 20",
        f"compare {CASE} {CASE}+tanks-only --games 20",
        f"replay {CASE} --typical --games 20",
        f"sweep {CASE} --vary units.medium-tank.armor=2..4 --games 10",
        f"price {CASE} --unit heavy-tank --games 200",
        f"search {CASE} --side defender --games 500 --top 1",
        f"tournament {CASE} --games 2",
        f"audit {CASE} --games 4 --tune-games 0 --boards 1",
        f"odds d8/d6 --target ninja.treads --case {CASE}",
    ],
)
def test_every_result_says_that_the_tables_are_reconstructed(ogresim, command):
    status, out, _ = ogresim(*command.split(), "--json")
    assert status == 0
    assert RECONSTRUCTED in json.dumps(json.loads(out))


def test_balance_finds_a_budget_at_which_the_game_is_even():
    found = ex.balance(f"{CASE}+tanks-only", vary={ARMOR: (2, 20)}, games=1500)
    less, more = (
        ex.run(f"{CASE}+tanks-only", set={ARMOR: round(found.value + step)}, games=200).score[
            "value"
        ]
        for step in (-2, 2)
    )
    assert less["attacker"] > 0.5 > more["attacker"]
    assert RECONSTRUCTED in found.notes


def test_a_saved_run_loads_replays_rescores_and_reports():
    run = ex.run(MELEE, games=20, policy={"west": "cautious,hold=0.5"}, out="saved")
    assert ex.load("saved").games.equals(run.games)
    assert ex.replay("saved", game=3).level == run.games["level"][3]
    assert ex.rescore("saved", levels=MELEE).games.equals(run.games)
    report = ex.report("saved", games=2)
    assert RECONSTRUCTED in report.notes
    assert report.tables["board"]["entered"].sum() > 0
    assert "opportunity_shots" in run.events.index


def test_tuned_weights_are_saved_and_used():
    ex.tune(CASE, side="defender", games=500, confirm_games=5, only=["caution"], save="mine.toml")
    assert (
        ex.run(CASE, games=2, policy={"defender": "mine.toml"}).policies["defender"] == "mine.toml"
    )


@pytest.mark.parametrize(
    ("player", "cause"),
    [
        ("lookahead", "unknown policy 'lookahead'"),
        ("mine.py:move", "a player is one of tactical"),
        (policies.player("rush"), "a player is one of tactical"),
        ("tactical,haste=2", "unknown weight 'haste'"),
    ],
)
def test_the_board_games_players_are_refused(player, cause):
    with pytest.raises(ex.InputError, match=cause):
        ex.run(CASE, policy={"attacker": player})


@pytest.mark.parametrize(
    ("setting", "cause"),
    [
        ("ruleset=dirtsid", "did you mean 'dirtside'"),
        ("rules.close_combat=ram", "unknown key 'close_combat'"),
        ("units.medium-tank.attack=4", "unknown key 'attack'"),
        ("units.medium-tank.armor=6", "a class from 1 to 5"),
        ("units.medium-tank.impact=d7", "unknown value 'd7'"),
        ("units.medium-tank.missions=2", "does not apply to a unit of category 'vehicle'"),
        ("units.observer.range=12", "a weapon needs `power`, `impact` and `range`"),
        ("units.mark-i.move=4", "its speeds must fall from the `move`, 4, to 0"),
        ("units.mark-i.racks=1", "go together"),
        ("units.mark-i.parts.secondary.range=10", "no such part"),
        ("units.mark-i.parts.treads.range=10", "does not apply to treads"),
        ("units.mine.category=vehicle", "a new vehicle needs this key"),
        ("sides.attacker.force.gev=1", "unknown unit 'gev'"),
        ("sides.attacker.escape=west edge", "escape: does not apply under the Dirtside rules"),
        ("sides.attacker.goals=[{hold='town'}]", "hold: does not apply"),
        ("sides.attacker.goals=[{capture='post'}]", "(valid: destroy, guard, kill)"),
        ("sides.attacker.exit=1", "free, enter, setup, goals, place)"),
        ("sides.attacker.goals=[{destroy='depot'}]", "unknown enemy unit"),
        ("sides.defender.place.post.sp=9", "sp: does not apply"),
        ("sides.defender.place.post.hex=2210", "cannot stand in water"),
        ("sides.defender.place.guns={unit='artillery',hex='3001'}", "stays off the table"),
        ("sides.defender.setup=4001", "the zone is too small"),
        ("sides.third.force.infantry=1", "at most 2"),
        (f"{ARMOR}=500", "too many units"),
        ("terrain.forest.cost.ogre=2", "unknown key 'cost'"),
        ("end=strength(attacker) == 0", "unknown function 'strength'"),
    ],
)
def test_a_wrong_key_is_named(setting, cause):
    with pytest.raises(ex.InputError, match=re.escape(cause)):
        ex.check(CASE, set=[setting])


def test_a_scenario_changes_units_and_terrain_as_data():
    settings = {"terrain.bocage": {"based_on": "forest", "going": {"ogre": "impassable"}}}
    settings |= {"board.paint.bocage": "column 8", "units.mark-i.parts.main.range": 2}
    run = ex.run(CASE, set=settings | {"sides.defender.setup": "columns 44-45"}, games=5)
    assert run.record.units["mark-i"]["parts"]["main"]["range"] == 2
    log = ex.replay(run, game=0).log
    crossings = {at for e in log if e["event"] == "moved" for at in e["path"] if at[:2] == "08"}
    assert crossings
    assert crossings <= {at for pair in ex.replay(run).scene["map"]["roads"] for at in pair}


def test_the_two_games_keep_their_record_sheets_apart():
    lists = ex.list().to_dict()["rulesets"]
    assert "gev" not in lists["dirtside"]["units"]
    assert "medium-tank" not in lists["ogre"]["units"]
    assert "48 treads" in str(ex.check("dirtside-assault"))
    assert "45 treads" in str(ex.check("mark-iii-attack"))


def test_the_page_shows_markers_blasts_and_the_tread_track(visit):
    replay = ex.replay(f"{MELEE}:conventional")
    page, names = visit(replay.to_html()), [event["event"] for event in replay.log]
    launched = next(k for k, e in enumerate(replay.log, 1) if e["event"] == "missile" and e["real"])
    page.locator("#slider").fill(str(launched))
    ground = Position(replay.scene, replay.log[:launched])
    markers = [is_real for state in ground.hexes.values() for _, is_real in state.markers]
    assert page.locator("#map circle.marker").count() == len(markers) >= 5
    assert page.locator("#map circle.marker.real").count() == sum(markers)
    speeds = page.locator('.sheet[data-unit="NINJA-1"] .treads small').all_text_contents()
    assert speeds == [f"M{speed}" for speed in (12, 11, 10, 8, 7, 6, 4, 2)]
    page.locator("#slider").fill(str(names.index("strike") + 1))
    assert page.locator("#map .blast").count() == len(replay.log[names.index("strike")]["real"])
    for name in dict.fromkeys(names):
        page.locator("#slider").fill(str(names.index(name) + 1))
    assert "NaN" not in page.locator("#map").inner_html()
    assert "undefined" not in page.locator("main").inner_text()
