"""Practice as the commands do it: its cache, its files, and the results that keep its players."""

import json
import shutil
from pathlib import Path

import numpy as np
import pytest

import experiments as ex
import policies
from experiments.core.play import practising
from experiments.core.statistics.practices import Seat
from policies.learner.practice import Trainer
from policies.learner.trained import trained_from
from simcore.jit import cache
from simcore.ogre.engine import OgreEngine
from simcore.ogre.rules.new_game import new_game
from tests.cases import BRAWL, FOLDER, MELEE, case
from tests.data.wild_learner import wild_networks
from tests.experiments.training.watching import no_practice

BOTH = {"left": "learner", "right": "learner"}
PLAIN = {"left": "tactical", "right": "tactical"}
SHORT = {"practice": 400, "progress": False}


def digest(*cases, **options):
    return ex.train(*cases, **SHORT | options)._trained.digest


def test_with_no_practice_the_learner_is_tactical(monkeypatch):
    no_practice(monkeypatch)
    run = ex.run(BRAWL, policy=BOTH, practice=0, games=200)
    assert run.policies == ex.run(BRAWL, practice=0, games=1).policies == BOTH
    assert run.games.equals(ex.run(BRAWL, policy=PLAIN, games=200).games)


def test_the_players_depend_on_the_practice_seed_and_not_on_threads(kept):
    one = digest(BRAWL, threads=1)
    kept.clear()
    assert one == digest(BRAWL, threads=3) != digest(BRAWL, practice_seed=1)


def test_practice_is_cached_by_what_the_cases_hold(monkeypatch):
    for name in ("brawl.toml", "yard.toml"):
        shutil.copy(FOLDER / name, ".")
    other = ex.Case(BRAWL, set={"first": "right"})
    alone, together = digest(BRAWL), digest(BRAWL, other)
    assert alone not in (together, digest(other))
    no_practice(monkeypatch)
    assert digest("brawl.toml", set={"name": "Renamed"}) == alone
    assert digest(other, BRAWL) == together
    swept = ex.sweep(BRAWL, vary={"first": ["die roll", "right"]}, policy=BOTH, games=400, **SHORT)
    assert {each.digest for run in swept.cases for each in run.record.learned} == {together}
    assert swept.score["low"].tolist() == [run.score["low"].iloc[0] for run in swept.cases]
    for seed in (0, 5):
        run = ex.run(BRAWL, policy={"right": "tactical"}, games=10, seed=seed, **SHORT)
        assert [each.digest for each in run.record.learned] == [alone]
    result = ex.compare(BRAWL, other, policy=BOTH, games=10, **SHORT)
    assert {each.digest for run in result.cases for each in run.record.learned} == {together}


def test_the_real_cache_keeps_a_practice_and_survives_damage(monkeypatch):
    monkeypatch.setattr(practising, "cache", cache)
    task = practising.self_play([case(name=BRAWL)], practising.PracticeOptions(400))
    first = digest(BRAWL)
    cache._path(task.name).write_bytes(b"damaged")
    assert task.result() is None
    assert digest(BRAWL) == first == task.result().digest


def test_a_practice_that_is_stopped_goes_on_to_the_same_players(kept, monkeypatch):
    whole, usual, asked = digest(BRAWL, practice=2000), Trainer.advance, []
    kept.clear()

    def advance(trainer, progress, updates):
        asked.append(progress.games)
        if len(asked) == 10:
            raise KeyboardInterrupt
        return usual(trainer, progress, updates)

    monkeypatch.setattr(Trainer, "advance", advance)
    with pytest.raises(KeyboardInterrupt):
        digest(BRAWL, practice=2000, threads=1)
    assert digest(BRAWL, practice=2000, threads=1) == whole
    assert min(asked[10:]) > 0
    assert len(kept) == 1


def test_three_sides_practise_and_the_statistics_know_who_played_each_game():
    player = ex.train(MELEE, practice=40, progress=False).player
    played = OgreEngine(case(name=MELEE), [player, policies.player("rush"), player])
    frame, seated = played.new_frame(), []
    for index in range(40):
        new_game(played.setup, frame, 0, index)
        seated.append([frame.minds[0].practice, frame.minds[2].practice])
    names = [side.name for side in played.case.sides]
    seats = [Seat(sorted(names).index(names[side]), 4) for side in (0, 2)]
    assert np.array_equal(np.transpose(seated), [s.practice_in(np.arange(40)) for s in seats])


def test_intervals_count_the_spread_between_practices(ogresim):
    networks = np.array([wild_networks([0, 0.05, 0.1, 0.5], seed) for seed in range(2)])
    Path("wild.npz").write_bytes(trained_from(list(BOTH), networks, 200_000, np.zeros(0)).file)
    seats = ["--policy", "left=wild.npz", "--policy", "right=wild.npz", "--json"]
    fewer = Path("fewer.toml")
    fewer.write_text(Path(BRAWL).read_text().replace("armor = 4", "armor = 1", 1))
    shutil.copy(FOLDER / "yard.toml", ".")
    result = json.loads(ogresim("compare", BRAWL, fewer, "--games", 4000, *seats)[1])
    for figure in (result["cases"][0]["score"]["left"], result["differences"][0]):
        assert figure["low"] < figure["dice_low"] < figure["dice_high"] < figure["high"]
    assert "practised for 200,000 games" in " ".join(result["notes"])
    run = ex.run(BRAWL, policy=PLAIN | {"left": "wild.npz"}, precision=0.03)
    assert run.count < 10_000
    assert "--precision 0.03. More games cannot help" in run.notes[-1]


def test_a_saved_result_replays_and_rescores_with_no_practice(kept, monkeypatch):
    run = ex.run(BRAWL, policy=BOTH, games=50, out="a", **SHORT)
    assert ex.run(BRAWL, policy=BOTH, games=50, out="a", **SHORT).save_error is None
    with pytest.raises(ex.InputError, match="holds other results"):
        ex.run(BRAWL, policy=BOTH, games=50, out="a", practice=404)
    kept.clear()
    assert ex.reproduce("a").notes[-1] == "Every game came out as it was saved."
    log = ex.replay(BRAWL, policy=BOTH, game=7, **SHORT).log
    kept.clear()
    no_practice(monkeypatch)
    ex.rescore("a", levels=BRAWL, out="b")
    for folder in ("a", "b"):
        assert ex.load(folder).score.equals(run.score)
        assert ex.replay(folder, game=7).log == log
    (file,) = Path("a/players").iterdir()
    file.write_bytes(b"damaged")
    assert ex.load("a").score.equals(run.score)
    with pytest.raises(ex.InputError, match="missing or damaged"):
        ex.replay("a")


def test_a_trained_file_is_a_player(ogresim, kept, monkeypatch):
    code, out, _ = ogresim("train", BRAWL, "--practice", 400, "--save", "deep/mine.npz")
    assert (code, "--policy left=deep/mine.npz --policy right=deep/mine.npz" in out) == (0, True)
    assert Path("deep/mine.png").read_bytes().startswith(b"\x89PNG")
    practised = ex.run(BRAWL, policy=BOTH, games=50, **SHORT)
    kept.clear()
    no_practice(monkeypatch)

    def fire(setup, game, mind):
        return policies.INHERIT

    own = policies.player("deep/mine.npz", fire=fire, python=True)
    run = ex.run(BRAWL, policy={"left": own, "right": "deep/mine.npz"}, games=50, out="a")
    assert run.games.equals(practised.games)
    Path("deep/mine.npz").unlink()
    assert ex.reproduce("a").games.equals(run.games)


def test_train_replaces_only_its_own_files(monkeypatch):
    ex.train(BRAWL, save="own.npz", **SHORT)
    with pytest.raises(ex.InputError, match="add --overwrite"):
        ex.train(BRAWL, save="own.npz", **SHORT)
    assert ex.train(BRAWL, save="own.npz", overwrite=True, **SHORT).path == Path("own.npz")
    no_practice(monkeypatch)
    for name in ("data.npz", "photo.png"):
        Path(name).write_bytes(b"the user's")
        with pytest.raises(ex.InputError, match="did not write it"):
            ex.train(BRAWL, save=Path(name).with_suffix(".npz"), overwrite=True)
        assert Path(name).read_bytes() == b"the user's"


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"format": 3}, "format 3"),
        ({"sides": np.array([{}, {}])}, "not a file that `ogresim train` wrote"),
        ({"sides": ["north", "south"]}, "trained for the sides north, south"),
        ({"networks": np.zeros(3, np.float16)}, "wrong shape"),
        ({"games": -5}, "negative"),
        ({"curves": np.zeros(1 << 20)}, "too large"),
    ],
)
def test_a_bad_file_is_refused(change, words):
    with np.load(ex.train(BRAWL, save="good.npz", **SHORT).path) as file:
        np.savez_compressed("bad.npz", **{**file, **change})
    with pytest.raises(ex.InputError, match=words):
        ex.run(BRAWL, policy=PLAIN | {"left": "bad.npz"})


@pytest.mark.parametrize(
    ("args", "words"),
    [
        ("run --policy left=rush --policy right=rush --practice 100", "no player here practises"),
        ("run --policy left=rush --policy right=rush --practice-seed 1", "no player here"),
        ("run --policy left=learner --practice 2", "at least 4"),
        ("run --policy left=learner --practice 0 --practice-seed 1", "there is no practice"),
        ("run --policy left=absent.npz", "absent.npz"),
        ("price --unit gev --games 3", "--games"),
        ("search --top 0", "--top"),
        ("audit --boards -1", "--boards"),
        ("tune --side left --policy left=learner", "it learns by practice"),
        ("train --practice 0", "nothing to keep"),
        ("train --save mine.toml", "should end in .npz"),
        ("train --overwrite", "it needs --save"),
        ("train skirmish", "its sides are not those"),
    ],
)
def test_bad_input_is_refused_before_any_practice(ogresim, monkeypatch, args, words):
    no_practice(monkeypatch)
    code, out, err = ogresim(*args.split(), BRAWL)
    assert (code, out) == (2, "")
    assert words in err


def test_the_order_of_keys_does_not_change_the_practice():
    forces = ("{gev=1,light-tank=1}", "{light-tank=1,gev=1}")
    cases = [case(f"sides.left.force={force}", name=BRAWL) for force in forces]
    assert len({practising.self_play([c], practising.PracticeOptions()).key for c in cases}) == 1


def test_a_file_of_format_1_still_plays(monkeypatch):
    no_practice(monkeypatch)
    run = ex.run(BRAWL, policy=PLAIN | {"left": FOLDER / "trained-format-1.npz"}, games=400)
    assert [each.games for each in run.record.learned] == [8]
    assert 0.3 < run.score.loc["left", "value"] < 0.6


def test_a_learning_curve_does_not_end_on_a_last_update_of_a_few_games():
    updates = np.array([[32, 0.25], [64, 0.5], [96, 0.75], [100, 0.0]])
    points = np.unique(practising._thinned(updates), axis=0)
    assert points == pytest.approx(np.array([[32, 0.25], [64, 0.5], [100, 0.75 * 32 / 36]]))
