"""`tournament`, `tune` and `audit`, on real games."""

import dataclasses
import json
from pathlib import Path

import pandas as pd
import pytest

import experiments as ex
from experiments.core.play.session import Session
from experiments.tuning.result import WeightsPath
from policies.bundled import STYLES
from policies.catalog import find_player
from tests.cases import MELEE

CASE = "mark-iii-attack"
TUNE = {"side": "defender", "games": 600, "confirm_games": 30, "only": ["caution", "h*"]}


@pytest.fixture(autouse=True)
def elsewhere(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("studies")


@pytest.fixture(scope="module")
def tournament(folder):
    policy = {"attacker": ["rush", "random"]}
    return ex.tournament(CASE, games=10, seed=3, policy=policy, out=folder / "tournament")


@pytest.fixture(scope="module")
def tuning(folder):
    return ex.tune(CASE, **TUNE, spoil=1, seed=3, threads=1, out=folder / "tuning")


@pytest.fixture(scope="module")
def audit(folder):
    policy = {"attacker": "rush", "defender": "tactical,caution=3"}
    return ex.audit(
        CASE, games=10, tune_games=500, switches=False, policy=policy, out=folder / "audit"
    )


def with_wins(study, *wins):
    """The same study of 1,000 games a run, of which the attacker won the first so many."""
    runs = []
    for run, won in zip(study.cases, wins, strict=True):
        names = [level.name for level in run.record.levels]
        levels = pd.Categorical([names[0]] * won + [names[-1]] * (1000 - won), names)
        runs.append(
            ex.Run(
                run.record,
                run.seed,
                pd.DataFrame({"level": levels, "ending": "finished", "turns": 1}),
            )
        )
    return type(study)(study.manifest, runs)


@pytest.mark.parametrize("name", ["tournament", "tuning", "audit"])
def test_a_study_is_stored_shown_and_never_overwritten(name, folder, request):
    study, loaded = request.getfixturevalue(name), ex.load(folder / name)
    assert json.dumps(loaded.to_dict(), allow_nan=False) == json.dumps(study.to_dict())
    assert study.verdict in str(loaded)
    assert "<table" in loaded._repr_html_()
    pd.testing.assert_frame_equal(loaded.games, study.games)
    assert (folder / name / "chart.png").stat().st_size > 10_000
    for command in (ex.tournament, ex.audit, ex.run):
        with pytest.raises(ex.InputError, match="--overwrite"):
            command(CASE, out=folder / name)


def test_a_damaged_manifest_is_refused(folder, audit):
    Path("games.parquet").write_bytes((folder / "audit/games.parquet").read_bytes())
    manifest = json.loads((folder / "audit/manifest.json").read_text())
    for damage in ({"study": {}}, {"cases": []}, {"format": 99}):
        Path("manifest.json").write_text(json.dumps(manifest | damage))
        with pytest.raises(ex.InputError, match=r"manifest\.json"):
            ex.load(".")


def test_a_cell_holds_the_games_of_run(tournament):
    assert tournament.policies == {"attacker": ["rush", "random"], "defender": [*STYLES, "rush"]}
    run = ex.run(CASE, games=10, seed=3, policy={"attacker": "rush", "defender": "rush"})
    pd.testing.assert_frame_equal(tournament.cases[len(STYLES)].games, run.games)
    assert list(tournament.cells.loc["rush", "rush"]) == list(run.score.loc["attacker"])


def test_a_tournament_names_the_mixes(tournament):
    planted = with_wins(tournament, 800, 900, 900, 200, 400, 900, 900, 600)
    assert planted.value.value == pytest.approx(0.5)
    assert "it mixes random (75%) and rush (25%)" in planted.verdict
    assert list(planted.mixes["against_mix"]) == pytest.approx([0.5, 0.5, 0.5, 0.1, 0.1, 0.5])


def test_a_tournament_names_a_player_that_lost_its_place_by_the_dice(tournament):
    close = with_wins(tournament, 500, 505, 900, 900, 100, 100, 100, 100)
    assert f"cannot rule out the defender's {STYLES[1]}." in close.verdict
    assert "rule out" not in with_wins(tournament, 500, 900, 900, 900, 100, 100, 100, 100).verdict


def test_the_saved_weights_play_the_confirmed_games(tuning, folder):
    assert tuning.path == str(folder / "tuning/tuned-defender.toml")
    for run, policy in zip(tuning.cases[::2], ("tactical", tuning.path), strict=True):
        again = ex.run(CASE, games=30, seed=3, policy={"defender": policy})
        assert again.record.policies == run.record.policies
        pd.testing.assert_frame_equal(again.games, run.games)
    shipped, tuned = find_player("tactical").weights, tuning.player.weights
    moved = {name for name in shipped if tuned[name] != shipped[name]}
    assert {"caution", "haste"} <= moved
    assert all(name == "caution" or name[0] == "h" for name in moved)
    assert (tuning.weights["after"] != tuning.weights["before"]).any()


def test_threads_change_nothing_and_an_earlier_file_is_kept(tuning):
    Path("tuned-defender.toml").write_text("mine")
    again = ex.tune(CASE, **TUNE, spoil=1, seed=3, threads=3)
    assert again.to_dict() == tuning.to_dict() | {"path": "tuned-defender-2.toml"}
    assert Path("tuned-defender.toml").read_text() == "mine"
    assert len(list(Path().iterdir())) == 2


@pytest.mark.parametrize(
    ("attacker_wins", "words"),
    [
        ((500, 900, 580), "Tuning raises the defender's score from 10.0% to 42.0%"),
        ((500, 900, 580), "regained 80% of the loss"),
        ((500, 501, 500), "The gain is not significant"),
        ((500, 501, 500), "spoiling cost nothing"),
        ((500, 600, 700), "Keep the old weights"),
    ],
)
def test_the_verdict_on_a_tuning(tuning, attacker_wins, words):
    assert words in with_wins(tuning, *attacker_wins).verdict


@pytest.mark.parametrize(
    ("attacker_wins", "is_advised"),
    [((500, 900, 400), True), ((500, 500, 499), False), ((500, 900, 580), False)],
)
def test_weights_are_advised_only_if_they_beat_the_given_ones(tuning, attacker_wins, is_advised):
    planted = with_wins(tuning, *attacker_wins)
    for text in (str(planted), planted._repr_html_()):
        assert ("Play these weights" in text) == is_advised
        assert ("Keep the given weights" in text) != is_advised


def test_a_file_may_replace_the_one_that_it_started_from():
    Path("deep").mkdir()
    Path("first.toml").write_text('policy = "cautious"\n[weights]\nhuddle = 7')
    Path("deep/next.toml").write_text('policy = "../first.toml"\n[weights]\nthrift = 5')
    start = find_player("deep/next.toml,haste=2")
    tuned = dataclasses.replace(start, weights={**start.weights, "caution": 0.0})
    file = WeightsPath(Path("deep/next.toml"), start, named=True, replaces=True)
    Path("deep/next.toml").write_bytes(file.contents(tuned, ""))
    Path("first.toml").unlink()
    assert find_player("deep/next.toml").weights == tuned.weights


def test_no_file_passes_off_another_player_as_tactical():
    tactical = find_player("tactical")
    other = dataclasses.replace(tactical, decisions=find_player("rush").decisions)
    assert not WeightsPath(Path("a.toml"), other, named=False, replaces=False).usable
    renamed = dataclasses.replace(tactical, name="mine")
    assert WeightsPath(Path("a.toml"), renamed, named=False, replaces=False).usable


def audit_with_wins(audit, given, first_style, second_style, tuned):
    """The three other players do just as the given ones do."""
    return with_wins(audit, given, first_style, second_style, given, given, given, tuned)


def test_an_audit_turns_the_given_dials_and_says_what_it_left_out(audit, folder):
    replaced = ["attacker replaced", "defender replaced"]
    assert list(audit.doubts.index) == ["dice", "styles", *replaced, "defender tuned"]
    others = ["attacker tactical", "defender tactical", "defender rush"]
    assert [run.label for run in audit.cases[3:-1]] == others
    cautions = [run.record.policies["defender"].weights["caution"] for run in audit.cases[:3]]
    assert cautions == [3 * find_player(style).weights["caution"] for style in STYLES]
    assert sum("attacker's rush has no" in note for note in audit.notes) == 2
    assert audit.cases[-1].record.policies["defender"] != audit.cases[0].record.policies["defender"]
    assert ex.replay(folder / "audit", label="defender tuned", game=4).game == 4


@pytest.mark.parametrize(
    ("wins", "span", "words"),
    [
        ((600, 580, 700, 400), (0.4, 0.7), "the players (20.0 points, with defender tuned)"),
        ((600, 580, 700, 400), (0.4, 0.7), "cannot say who is favoured"),
        ((600, 580, 700, 900), (0.58, 0.7), "10.0 points. The attacker is above even"),
        ((500, 505, 495, 499), (0.495, 0.505), "further than that. An even game cannot be ruled"),
    ],
)
def test_the_verdict_of_an_audit(audit, wins, span, words):
    planted = audit_with_wins(audit, *wins)
    others = planted.doubts.drop("dice")
    assert (others["low"].min(), others["high"].max()) == pytest.approx(span)
    assert words in planted.verdict


def test_an_audit_blames_no_trial_for_a_move_that_the_dice_could_make(audit):
    planted = audit_with_wins(audit, 500, 500, 500, 500)
    reversed_games = audit_with_wins(audit, 540, 500, 500, 500).cases[0].games[::-1]
    runs = list(planted.cases)
    runs[1] = ex.Run(runs[1].record, runs[1].seed, reversed_games.reset_index(drop=True))
    assert "to 54.0%, but none clearly moved it" in type(audit)(audit.manifest, runs).verdict


def test_an_audit_pairs_the_styles_of_two_sides_and_changes_one_of_three_at_a_time():
    two = ex.audit(CASE, games=1, tune_games=0, switches=False)
    assert len(two.trials.loc["styles"]) == len(STYLES) ** 2 - 1
    three = ex.audit(MELEE, side="rebels", games=2, tune_games=0, switches=False)
    assert len(three.trials.loc["styles"]) == 3 * (len(STYLES) - 1)
    assert three.score.value == three.cases[0].score["value"]["rebels"]


def test_an_audit_of_rush_tries_only_tactical_and_one_that_tried_nothing_says_so(ogresim):
    ex.run(CASE, games=1, out="old")
    options = (
        "--policy attacker=rush --policy defender=rush --no-switches --out old --overwrite --json"
    )
    result = json.loads(ogresim("audit", CASE, "--games", 5, *options.split())[1])
    assert [doubt["source"] for doubt in result["doubts"]] == [
        "dice",
        "attacker replaced",
        "defender replaced",
    ]
    saved = ex.load("old")
    saved.manifest.study["doubts"] = []  # as a result of format 1 may have
    assert "unmeasured" in type(saved)(saved.manifest, saved.cases[:1]).verdict


@pytest.mark.parametrize(
    ("args", "words"),
    [
        ("tournament --policy attacker=rush --policy attacker=rush", "listed twice"),
        ("tournament --policy atacker=rush", "did you mean 'attacker'"),
        ("tournament --policy rush", "SIDE=NAME"),
        ("tournament --overwrite", "needs --out"),
        ("tournament --games 0", "--games"),
        ("tune", "--side"),
        ("tune --side atacker", "did you mean 'attacker'"),
        ("tune --side attacker --games 10", "--games: should be from 500"),
        ("tune --side attacker --confirm-games 0", "--confirm-games"),
        ("tune --side attacker --policy attacker=rush", "no weights"),
        ("tune --side attacker --only cauton", "'caution'"),
        ("tune --side attacker --spoil nan", "--spoil"),
        ("tune --side attacker --save held.toml", "--overwrite"),
        ("tune --side attacker --save held.toml/new.toml", "cannot write there"),
        ("tune --side attacker --save new.txt", "ends in .toml"),
        ("tune --side attacker --save a,b=1.toml", "would read a weight"),
        ("tune --side attacker --overwrite", "needs --out or --save"),
        ("audit --tune-games 7", "--tune-games: should be from 500"),
        ("audit --side nobody", "unknown side"),
        ("audit --out held.toml", "cannot write there"),
    ],
)
def test_bad_input_is_refused_before_any_play(ogresim, monkeypatch, args, words):
    monkeypatch.delattr(Session, "open_executor")
    Path("held.toml").touch()
    code, out, err = ogresim(*args.split(), CASE)
    assert (code, out) == (2, "")
    assert words in err


def test_a_tournament_needs_two_sides():
    with pytest.raises(ex.InputError, match="between 2 sides, and this has 3"):
        ex.tournament(MELEE)


def test_a_weight_that_nothing_reads_is_left_alone(monkeypatch):
    idle = dataclasses.replace(find_player("rush"), weights={"idle": 2.0})
    monkeypatch.setattr("experiments.core.arguments.cases.seat_players", lambda *_: [idle] * 3)
    small = {"games": 500, "confirm_games": 2, "save": False}
    result = ex.tune(MELEE, side="rebels", policy={"rebels": "rush"}, out="idle", **small)
    assert "No weight changed any game" in str(result)
    assert (result.player.weights, result.to_dict()["weights"]) == (idle.weights, [])
