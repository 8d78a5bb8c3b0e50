"""Causes that are planted are found, and none is found where there is none."""

import numpy as np
import pytest

import experiments as ex
from experiments.explanations.choices import Choice, Sample
from experiments.explanations.contrasts import find_contrasts
from experiments.explanations.set_ups import SetUpTally
from simcore.loading.cases import load_case
from tests.cases import DUEL
from tests.experiments.explaining.conftest import PLANTED


def test_an_overwhelming_unit_is_named_first(planted):
    result = planted(":monster", games=200)
    assert result.side == "red"
    assert result.harm.set_index("unit")["done_per_vp"].idxmax() == "monster"
    assert "The blue's monster does" in result.verdict


def test_a_decisive_entry_is_found_though_the_player_never_takes_the_other():
    result = ex.explain(f"{PLANTED}:gate", side="red", games=100, progress=False)
    choices = result.tables["choices"].set_index("answer")
    assert choices["share"].to_dict() == {"east edge": 0, "west edge": 1}
    assert choices["lot_score"].to_dict() == {"east edge": 0, "west edge": 1}
    assert "the red scores 100% with 'west edge', and 0% with 'east edge'" in result.verdict


def test_a_game_that_its_first_roll_settles(planted):
    result = planted(":toss")
    figures, first = result.to_dict(), result.tables["contrasts"].iloc[0]
    assert figures["decided_turn"] == 1 < figures["turns"]
    assert figures["dice_share"] > 0.9
    assert figures["comebacks"] < 0.03
    assert first["condition"].startswith("the trigger toss had")
    assert first["score"] < 0.05 < 0.95 < first["otherwise"]


def test_the_plain_fight_is_decided_later(planted):
    assert planted().decided_turn > 1


def test_the_score_by_who_moves_first():
    result = ex.explain(DUEL, set={"first": "die roll"}, side="left", games=1500, progress=False)
    scores = result.tables["choices"].set_index("answer")["score"].to_dict()
    assert scores == pytest.approx({"left": 0.75, "right": 0.25}, abs=0.05)
    assert "The first move matters" in result.verdict


def test_facts_that_have_nothing_to_do_with_the_result_are_seldom_named():
    case, rng, found = load_case(PLANTED), np.random.default_rng(0), 0
    for _ in range(20):
        facts = {turn: rng.poisson(2, (300, len(case.columns))) for turn in (1, 2)}
        answers = [{Choice("red's entry", "red"): side} for side in rng.choice(["a", "b"], 300)]
        found += bool(find_contrasts(case, facts, Sample(answers, rng.integers(2, size=300) * 1.0)))
    assert found <= 3


def set_ups(wins_in):
    """A tank begins in any of six hexes, and wins with a chance that depends on the hex."""
    rng, tally = np.random.default_rng(1), SetUpTally(load_case(PLANTED))
    units = {"HVY1": {"side": "red", "kind": "heavy-tank", "detachment": ""}}
    hexes = rng.integers(6, size=900)
    for game, at in enumerate(hexes):
        tally.add(game, [{"event": "set_up", "units": ["HVY1"], "hex": f"010{at}"}], units)
    return tally.answer({"red": 1.0 * (rng.random(900) < np.array(wins_in)[hexes])})


def test_the_hex_that_wins_is_found():
    answer = set_ups([0.4, 0.4, 0.4, 0.75, 0.4, 0.4])
    assert [row.hex for row in answer.hexes if row.is_clear and row.gain > 0] == ["0103"]
    assert "when its heavy-tank began in 0103" in answer.sentences()[0]


def test_hexes_that_are_all_alike_stay_pale():
    answer = set_ups([0.5] * 6)
    assert max(abs(row.gain) for row in answer.hexes) < 0.05
    assert answer.sentences()[0].startswith("No hex")
