"""The chance of winning: that it is calibrated, and what is read from it."""

import numpy as np
import pytest

from experiments.core.chances import onlooker as onlookers
from experiments.core.chances.learning import Effort, learn_chances
from experiments.explanations.closeness import Course, calibration_of, closeness_of
from policies.catalog import find_player
from policies.onlookers.sheet import HEADINGS, Heading
from simcore.core.engine import engine_for
from simcore.loading.cases import load_case
from simcore.scenario.files.patches import Changes
from tests.cases import ALARM, ALLIES, DUEL, FOLDER


def engine_of(name, player="tactical"):
    case = load_case(name)
    return engine_for(case, [find_player(player, case.scenario.ruleset)] * len(case.sides))


@pytest.mark.parametrize("name", ["forlorn-hope", "dirtside-assault", ALARM, ALLIES[0]])
def test_an_onlooker_changes_no_game(name):
    engine = engine_of(name)
    onlooker = onlookers.Onlooker(engine)
    for game, (*facts, level) in enumerate(engine.play(5, 0, 6)):
        rows = onlooker.rows(5, game)
        assert rows[-1, HEADINGS:][: len(facts)].tolist() == facts
        assert rows[-1, Heading.LEVEL] == level
        assert len(rows) == len(engine.narrate(5, game).step_ends)


def test_a_game_that_is_too_long_for_one_sheet_is_whole():
    case = load_case(DUEL, Changes(["end=full_turns >= 900", "units.sentry.range=0"]))
    engine = engine_for(case, [find_player("tactical")] * 2)
    turns = onlookers.Onlooker(engine).rows(0, 0)[:, Heading.TURN]
    assert np.unique(turns).tolist() == list(range(901))


def test_the_chance_is_calibrated_in_fresh_games():
    engine = engine_of(str(FOLDER / "planted.toml"), "rush")
    model, onlooker = learn_chances(engine, Effort(6000, 10**9)), onlookers.Onlooker(engine)
    courses = [Course(model.chances(onlooker.rows(1, game)), None, None) for game in range(8000)]
    tenths = calibration_of(courses, 0)
    assert len(tenths) == 10
    assert max(abs(tenth.predicted - tenth.scored) for tenth in tenths) < 0.05


def test_a_duels_chances_are_the_true_ones():
    """Whoever is to fire wins three times in four."""
    engine = engine_of(DUEL)
    model, onlooker = learn_chances(engine, Effort(4000, 10**9)), onlookers.Onlooker(engine)
    rows = next(rows for game in range(99) if len(rows := onlooker.rows(0, game)) > 9)
    assert model.chances(rows)[[0, 2, 5, 6], 0] == pytest.approx([0.75, 0.75, 0.25, 0.25], abs=0.04)


def test_threads_change_no_chance():
    engine = engine_of(DUEL)
    one, two = (learn_chances(engine, Effort(300, 10**9), threads) for threads in (1, 2))
    assert (one.weights == two.weights).all()


def course(*chances, rolled=()):
    """A game of one step a turn, from the first team's chances."""
    own = np.array(chances, float)
    turns = np.arange(len(own))
    return Course(np.column_stack([own, 1 - own]), turns, np.isin(turns, rolled))


def test_decisions_lead_changes_and_comebacks():
    steady, comeback = course(0.5, 0.95, 0.97, 0.99, 1), course(0.5, 0.8, 0.55, 0.3, 0.05, 0)
    wobbly = course(0.5, 0.45, 0.55, 0.92, 0.85, 1)
    figures = closeness_of([steady, comeback, wobbly], "red", 0, 0, None)
    assert [row.decided for row in figures.by_turn] == pytest.approx([0, *[1 / 3] * 3, 2 / 3, 1])
    assert (figures.decided_turn, figures.lead_changes) == (4, pytest.approx(1 / 3))
    assert (figures.comebacks, figures.comeback_game) == (pytest.approx(1 / 3), 1)


def test_the_dice_get_the_share_of_the_steps_with_a_roll():
    """A free choice moves the chance to 20% or 80%, which is 36% of the variance. A die ends it."""
    games = [course(0.5, 0.8, 1, rolled=[2])] * 4 + [course(0.5, 0.8, 0, rolled=[2])]
    games += [course(0.5, 0.2, 0, rolled=[2])] * 4 + [course(0.5, 0.2, 1, rolled=[2])]
    assert closeness_of(games, "red", 0, 0, None).dice_share == pytest.approx(0.64)
