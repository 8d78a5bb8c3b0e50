"""Whatever its networks say, the learner gives only legal orders, and its games are repeatable."""

from pathlib import Path

import numpy as np
import pytest

from policies.learner.network import WIDTH
from policies.tactical.core.questions import Question
from simcore.ogre.engine import OgreEngine
from tests.cases import ALLIES, ARSENALS, BUNDLED, COMBINED, CROWDED, ENDINGS, MELEE, case, engine
from tests.data.wild_learner import learner_with, wild_networks


@pytest.mark.parametrize(
    "name",
    [*BUNDLED, *COMBINED, MELEE, *ARSENALS, *ALLIES, *CROWDED, *ENDINGS],
    ids=lambda name: Path(name).name,
)
def test_its_orders_are_legal_and_no_game_depends_on_those_before(name):
    played = engine(name, "wild")
    games = 2 if name.startswith(("rts", "beachhead")) else 12
    rows = played.play(0, 0, games)
    assert np.array_equal(engine(name, "wild").play(0, games - 1, 1)[0], rows[-1])


def test_the_yes_or_no_head_has_a_feature_for_each_question_and_suggestion():
    assert 2 * Question.ENTRY <= WIDTH


def test_the_order_of_keys_makes_no_difference():
    player, games = learner_with(wild_networks([0.1])), []
    for force in ("{gev=3,heavy-tank=3,infantry=6}", "{infantry=6,heavy-tank=3,gev=3}"):
        loaded = case(f"sides.defender.force={force}")
        games.append(OgreEngine(loaded, [player] * 2).play(0, 0, 20))
    assert np.array_equal(*games)
