import json

import pandas as pd
import pytest

import experiments as ex
from experiments.core.play.executors import Threads
from experiments.core.results.games import Games
from experiments.core.results.manifest import case_of
from experiments.core.results.notes import unused_equipment
from tests.cases import CLASH, FOLDER, MELEE, case

PACKS = "forlorn-hope:reload-packs"


@pytest.fixture(scope="module")
def comparison(tmp_path_factory):
    folder = tmp_path_factory.mktemp("comparison")
    return ex.compare("forlorn-hope", PACKS, games=120, seed=3, out=folder), folder


@pytest.mark.parametrize("threads", [2, 5])
def test_the_same_seed_gives_the_same_rows_on_any_threads(threads, monkeypatch):
    alone = ex.run(PACKS, games=90, seed=4, threads=1).games
    monkeypatch.setattr(Threads, "chunk_seconds", 0.003 * threads)
    pd.testing.assert_frame_equal(ex.run(PACKS, games=90, seed=4, threads=threads).games, alone)


def test_a_longer_run_begins_with_the_shorter_and_another_seed_differs():
    short = ex.run(PACKS, games=20, seed=4).games
    pd.testing.assert_frame_equal(ex.run(PACKS, games=50, seed=4).games.head(20), short)
    assert not ex.run(PACKS, games=20, seed=5).games.equals(short)


def test_a_replay_is_the_game_of_the_run():
    games = ex.run(PACKS, games=8, seed=2).games
    for game, row in games.iterrows():
        replay = ex.replay(PACKS, seed=2, game=game)
        assert (replay.level, replay.turns) == (row["level"], row["turns"])
        assert str(replay).count(" missile (") == row.filter(like=".missiles_fired").sum()
        assert str(replay).count(" reloads from ") == row["attacker.reloads"]


def test_the_figures_are_those_of_the_games(comparison):
    run = comparison[0].cases[1]
    level, figures = run.games["level"].astype(str), run.to_dict()
    wins = level.str.endswith("attacker").mean() + (level == "draw").mean() / 2
    assert figures["score"]["attacker"]["value"] == pytest.approx(wins)
    assert figures["score"]["defender"]["value"] == pytest.approx(1 - wins)
    assert {row["name"]: row["count"] for row in figures["levels"] if row["count"]} == dict(
        level.value_counts()
    )
    overruns = run.games["attacker.overruns"] + run.games["defender.overruns"]
    assert figures["events"]["overruns"] == pytest.approx(overruns.mean())
    assert (level.str.endswith("attacker") == run.games["depot.destroyed"]).all()


def test_differences_are_against_the_first_case(comparison):
    result = comparison[0]
    first, second = result.cases
    row = result.to_dict()["differences"][0]
    assert (row["case"], row["side"]) == (PACKS, "attacker")
    assert row["value"] == pytest.approx((second.score - first.score)["value"]["attacker"])
    assert row["low"] < row["value"] < row["high"]
    shares = second.levels["share"] - first.levels["share"]
    assert {level["name"]: level["value"] for level in row["levels"]} == pytest.approx(dict(shares))


def test_a_case_against_itself_shows_no_effect():
    result = ex.compare(CLASH, CLASH, games=40)
    assert (result.differences["value"] == 0).all()
    assert "no detectable effect" in str(result)


def test_a_case_can_have_settings_of_its_own():
    weak = ex.Case("forlorn-hope:assorted", set={"sides.defender.budget.armor": 1}, label="weak")
    result = ex.compare(
        "forlorn-hope:assorted", weak, games=80, set=["sides.defender.budget.infantry=6"]
    )
    assert "raises the attacker's score" in result.differences.loc[("weak", "attacker"), "verdict"]
    soldiers = result.games[["defender.lost.infantry", "defender.on_map.infantry"]].sum(axis=1)
    assert (soldiers == 6).all()


def test_a_draw_is_shared_among_three_sides():
    run = ex.run(MELEE, games=30, unset=["victory.west", "victory.east", "victory.rebels"])
    assert list(run.score["value"]) == pytest.approx([1 / 3] * 3)


def test_capped_games_are_counted_and_noted():
    figures = ex.run("forlorn-hope", games=10, set={"rules.turn_limit": 2}).to_dict()
    assert (figures["capped"], figures["stalled"], figures["turns"]) == (10, 0, 2)
    assert any("10 of 10 games" in note for note in figures["notes"])


def test_a_vulcan_is_judged_by_its_factories_only_where_its_side_builds():
    def notes(name, *settings):
        return " ".join(
            unused_equipment(case(*settings, name=name), Games(pd.DataFrame(index=[0])))
        )

    assert "vulcan and never used it: no game founded a factory" in notes("rts")
    elsewhere = notes(MELEE, "sides.west.force.vulcan=1")
    assert "vulcan and never used it: no game did an engineering task" in elsewhere


def test_notes_say_what_the_figures_rest_on():
    settings = ["sides.defender.force.light-howitzer=1", "sides.defender.budget.armor=10.5"]
    run = ex.run(PACKS, games=10, policy="attacker=rush", set=[*settings, "units.howitzer.vp=9"])
    notes = " ".join(run.notes)
    assert "S1 is a stand-in" in notes
    assert "light-howitzer are provisional" in notes
    assert "bought reload-pack and never used it" in notes
    assert "3 VP of its armor budget unspent" in notes
    assert "no side fields that unit" in notes
    assert "stand-in" not in " ".join(ex.run(MELEE, games=2).notes)


def test_saved_results_open_whole(comparison):
    result, folder = comparison
    loaded = ex.load(folder)
    assert loaded.to_dict() == result.to_dict()
    for again, run in zip(loaded.cases, result.cases, strict=True):
        pd.testing.assert_frame_equal(again.games, run.games)
    assert len(pd.read_parquet(folder / "games.parquet").query("case == @PACKS")) == 120
    assert (folder / "levels.png").read_bytes().startswith(b"\x89PNG")


def test_the_manifest_holds_all_that_was_played(comparison):
    manifest = json.loads((comparison[1] / "manifest.json").read_text())
    case = manifest["cases"][1]
    assert (manifest["format"], manifest["rules_version"], manifest["seed"]) == (2, 6, 3)
    assert case["scenario"]["sides"]["attacker"]["force"]["reload-pack"] > 0
    assert case["units"]["missile-tank"]["range"] == 4
    assert case["map"]["name"] == "S1"
    assert "~" in case["map"]["grid"]
    assert case["policies"]["defender"]["weights"]["guard.tank.pull"] > 0


def test_other_results_are_never_overwritten_unasked(tmp_path):
    ex.run(CLASH, games=5, out=tmp_path)
    ex.run(CLASH, games=5, out=tmp_path)  # the very same games
    with pytest.raises(ex.InputError, match="holds other results"):
        ex.run(CLASH, games=6, out=tmp_path)
    assert len(ex.load(tmp_path).games) == 5
    ex.run(CLASH, games=6, out=tmp_path, overwrite=True)
    assert len(ex.load(tmp_path).games) == 6


@pytest.mark.parametrize(
    ("name", "content", "words"),
    [
        ("manifest.json", '{"format": 3}', "reads format.* not 3"),
        ("manifest.json", "{", "not a result's manifest"),
        ("games.parquet", "PAR1", "games.parquet: it is damaged"),
    ],
)
def test_a_damaged_result_is_explained(tmp_path, name, content, words):
    ex.run(CLASH, games=2, out=tmp_path)
    (tmp_path / name).write_text(content)
    with pytest.raises(ex.InputError, match=words):
        ex.load(tmp_path)


def test_every_result_draws_and_displays(comparison):
    three = ex.compare(MELEE, MELEE, ex.Case(MELEE, unset="victory.west", label="$x^"), games=5)
    for result in (comparison[0], comparison[0].cases[0], three, ex.check(MELEE), ex.list()):
        assert result.plot()._repr_png_().startswith(b"\x89PNG")
        assert result._repr_html_().startswith("<")


def test_the_chart_shows_the_shares(comparison):
    run = comparison[0].cases[0]
    widths = [bar.get_width() for bar in run.plot().axes[0].patches]
    assert widths == pytest.approx(list(run.levels["share"]))


def test_a_cases_own_settings_outrank_the_shared_ones():
    path = "sides.north.force.gev"
    result = ex.compare(CLASH, ex.Case(CLASH, set={path: 5.0}, label=5), set={path: 1}, games=2)
    fielded = result.games[["north.on_map.gev", "north.lost.gev"]].sum(axis=1)
    assert (list(fielded), result.cases[1].label) == ([1, 1, 5, 5], "5")
    assert f"Changed by --set {path}=1." in result.cases[0].notes


@pytest.mark.parametrize(
    "options", [{"set": {"units.gev.vp", 3}}, {"policy": {"north": None}}, {"games": 2.5}]
)
def test_wrong_python_arguments_are_input_errors(options):
    with pytest.raises(ex.InputError):
        ex.run(CLASH, **options)


def test_check_replaces_only_its_own_picture(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("USERPROFILE", str(tmp_path))  # the home folder on Windows
    ex.check(MELEE, out="~")
    ex.check(MELEE, out=tmp_path)
    (tmp_path / "map.png").write_text("mine")
    with pytest.raises(ex.InputError, match="some other"):
        ex.check(MELEE, out="~")
    assert (tmp_path / "map.png").read_text() == "mine"


def test_a_result_of_format_1_still_opens():
    stored = ex.load(FOLDER / "result-format-1")
    assert [(run.label, len(run.games)) for run in stored.cases] == [
        ("forlorn-hope", 6),
        (PACKS, 6),
    ]
    assert stored.cases[1].games["attacker.reloads"].sum() == 27
    assert "Verdict" in str(stored)


def test_a_result_of_format_1_keeps_the_one_force_that_it_had_and_its_levels():
    stored = ex.load(FOLDER / "result-format-1")
    defender = case_of(stored.cases[0].record).sides[1]
    assert defender.counts == {"infantry": 8, "heavy-tank": 4, "missile-tank": 3, "gev": 3}
    for before, after in zip(stored.cases, ex.rescore(stored, levels=PACKS).cases, strict=True):
        assert list(after.games["level"]) == list(before.games["level"])


def test_a_note_warns_that_the_players_do_not_aim_at_a_scored_event():
    when = {"victory.draw.when": "events(attacker, overruns) > 5"}
    assert any("counts attacker.overruns" in n for n in ex.check("forlorn-hope", set=when).notes)


def test_a_note_names_a_region_that_nothing_uses():
    def idle(*settings):
        return [note for note in ex.check("skirmish", set=settings).notes if "uses it" in note]

    assert idle("regions.midle=1108") == [
        "regions.midle is set, but nothing in the case uses it. Did you mean middle?"
    ]
    assert idle("regions.far-hill=0208", "sides.west.setup=within 3 of Far Hill") == []


@pytest.mark.parametrize(("name", "is_noted"), [("Attacker wins", True), ("attacker draws", False)])
def test_a_note_names_a_sides_level_that_has_no_winner(name, is_noted):
    notes = ex.check("forlorn-hope", set={"victory.draw.name": name}).notes
    assert any("has no `winner`" in note for note in notes) == is_noted


def test_an_event_that_only_one_case_can_have_is_zero_in_the_other():
    lines = str(ex.compare("forlorn-hope", "forlorn-hope:ogre", games=20)).splitlines()
    (row,) = (line.split() for line in lines if line.startswith("treads_lost"))
    assert row[1] == "0.00" != row[2]


@pytest.mark.parametrize(("tows", "is_noted"), [(0, True), (1, False)])
def test_a_truck_that_tows_is_in_use(tows, is_noted):
    games = pd.DataFrame({"west.loaded_moves": [0], "west.tows": [tows]})
    notes = unused_equipment(case("sides.west.force.truck=1", name=MELEE), Games(games))
    assert any("west bought truck and never used it" in note for note in notes) == is_noted
