"""What practice learns, on small games whose best play is known and on a bundled one."""

import numpy as np
import pytest

import experiments as ex
from policies.catalog import find_player
from policies.learner.network import Outcome, position_layer, predict, rectify
from policies.learner.observation import look_over
from policies.learner.practice import UNLIMITED, Plan, Trainer, new_lesson, start
from policies.learner.self_play import practise_games
from policies.learner.workspace import Workspace, network_of
from simcore.jit.addresses import at_address
from simcore.ogre.engine import OgreEngine
from simcore.ogre.rules.new_game import new_game
from simcore.ogre.rules.turn import advance
from simcore.ogre.state.codes import Step
from tests.cases import BRAWL, DUEL, FOLDER, case
from tests.data.wild_learner import learner_with

HIDE_AND_SEEK, LATE_LAUNCH = str(FOLDER / "hide-and-seek.toml"), str(FOLDER / "late-launch.toml")
TWO_HUTS = str(FOLDER / "two-huts.toml")


def self_play(name, practice):
    sides = case(name=name).scenario.sides
    policy = dict.fromkeys(sides, "learner")
    return ex.run(name, policy=policy, practice=practice, games=8000, progress=False)


def test_it_finds_a_mixed_strategy():
    run = self_play(HIDE_AND_SEEK, 128_000)
    assert run.score.loc["hider", "value"] == pytest.approx(2 / 3, abs=0.02)
    north = run.games[["hider.inside.north", "seeker.inside.north"]].mean()
    assert north.tolist() == pytest.approx([1 / 3, 1 / 3], abs=0.1)


def test_it_learns_to_wait():
    assert ex.run(LATE_LAUNCH, games=100).score.loc["gunner", "value"] == 0
    assert self_play(LATE_LAUNCH, 128_000).score.loc["gunner", "value"] >= 0.98


def test_it_learns_which_goal_to_take_first():
    assert ex.run(TWO_HUTS, games=100).score.loc["raider", "value"] == 0
    assert self_play(TWO_HUTS, 64_000).score.loc["raider", "value"] >= 0.98


def test_a_guard_shares_its_force_among_its_goals_and_goes_to_the_one_in_danger():
    guards = ["sides.owner.setup=column 8", "sides.owner.force={gev=4}"]
    regions = ["regions.north=rows 1-8", "regions.south=rows 14-21"]

    def guards_in_the_south(player, turns, *more):
        run = ex.run(
            TWO_HUTS,
            set=[*guards, *regions, f"end=turns >= {turns}", *more],
            policy={"raider": "tactical", "owner": player},
            practice=4 if player == "learner" else 0,
            games=200,
            progress=False,
        )
        return run.games["owner.inside.south"].mean() - 1  # less the depot

    assert guards_in_the_south("tactical", 1) == 0
    assert 1 < guards_in_the_south("learner", 1) < 3
    raid = "sides.raider.setup=0121", "sides.raider.force={infantry=1}", "units.infantry.move=1"
    assert guards_in_the_south("learner", 4, *raid) > 3


def test_it_plays_a_duel_to_its_value_and_learns_the_chance_of_winning():
    assert self_play(DUEL, 40_000).score.loc["left", "value"] == pytest.approx(3 / 4, abs=0.02)
    player = ex.train(DUEL, practice=40_000, progress=False).player
    played = OgreEngine(case(name=DUEL), [player] * 2)
    frame = played.new_frame()
    new_game(played.setup, frame, 0, 0)
    while frame.game.step != Step.FIRE:
        advance(played.setup, frame)
    mind = frame.minds[0]
    look_over(played.setup, frame.game, mind)
    workspace, critic = at_address(Workspace)(mind.workspace), network_of.function(mind).critic
    position_layer(workspace.position, critic.from_position, workspace.hidden)
    rectify(workspace.hidden)
    chance = predict(critic, workspace.position, workspace.hidden, Outcome.SCORE)
    assert chance == pytest.approx(3 / 4, abs=0.04)


def test_a_short_practice_gains_on_tactical():
    plan = Plan(
        [case(name="mark-iii-attack")], 0, 5000, fixed={"defender": find_player("tactical")}
    )
    learned = Trainer(plan).advance(start(plan, 0), 1000).average[:1]
    before, after = (
        ex.run("mark-iii-attack", policy={"attacker": "tactical"}, games=600),
        OgreEngine(plan.cases[0], [learner_with(learned), find_player("tactical")]).play(0, 0, 600),
    )
    winners = np.array([level.winner for level in plan.cases[0].scenario.victory])
    assert np.mean(winners[after[:, -1]] == "attacker") > before.score["value"].iloc[0] + 0.1


def test_stretches_make_no_difference():
    plan = Plan([case(name=BRAWL)], 3, 700)
    trainer = Trainer(plan)
    whole, pieces = trainer.advance(start(plan, 1), 100), start(plan, 1)
    while pieces.share_of(plan) < 1:
        pieces = trainer.advance(pieces, 3)
    assert (whole.games, len(whole.curve)) == (700, 22)
    assert np.array_equal(whole.average, pieces.average)
    assert not np.array_equal(whole.average, start(plan, 1).average)


def test_work_bounds_a_practice_whatever_the_size_of_its_case():
    games = {}
    for name in (BRAWL, "citadel:assorted"):
        plan = Plan([case(name=name)], 0, work=1_000_000)
        done = Trainer(plan).advance(start(plan, 0), 10_000)
        games[name] = done.games
        assert 1_000_000 <= done.work < 1_300_000
    assert games[BRAWL] > 10 * games["citadel:assorted"]


def test_decided_games_stop_early_and_score_about_as_they_would_have():
    player = ex.train("mark-iii-attack", progress=False).player
    played = OgreEngine(case(name="mark-iii-attack"), [player] * 2)
    frame, found = played.new_frame(), {}
    for side in range(2):
        at_address(Workspace)(frame.minds[side].workspace).trace.is_kept = True
    for decided in (0.0, 0.3):
        lesson = new_lesson(played, player.learning)
        lesson.decided = decided
        practise_games(played.setup, frame, lesson, 0, 400, UNLIMITED)
        found[decided] = lesson.work, lesson.scores[0] / 400
        assert lesson.scores[0] + lesson.scores[1] == pytest.approx(400)
    assert found[0.3][0] < 0.85 * found[0.0][0]
    assert found[0.3][1] == pytest.approx(found[0.0][1], abs=0.03)
