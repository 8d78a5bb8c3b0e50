"""`sweep`, and how `--vary` is read."""

import json

import pytest

import experiments as ex
from experiments.core.arguments.vary import read_keys
from tests.cases import BRAWL

ARMOR, PRICE = "sides.right.budget.armor", "units.heavy-tank.vp"


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("8..11", [8, 9, 10, 11]),
        ("1..2:0.25", [1, 1.25, 1.5, 1.75, 2]),
        ("0..1:0.3", [0, 0.3, 0.6, 0.9, 1]),
        ("0..100", list(range(0, 101, 10))),
        (" 4, 5.5 ,6", [4, 5.5, 6]),
        ("true,false", [True, False]),
        ("g1,s3", ["g1", "s3"]),
        ("0811,0912", ["0811", "0912"]),
        ('["west edge", "east edge"],"any edge"', [["west edge", "east edge"], "any edge"]),
    ],
)
def test_values(text, values):
    assert read_keys([f"map={text}"])[0].values() == values


def test_each_case_holds_the_games_of_run():
    sweep = ex.sweep(BRAWL, vary={ARMOR: range(2, 7, 2)}, side="right", games=300, seed=5)
    run = ex.run(BRAWL, set={ARMOR: 6}, games=300, seed=5)
    assert sweep.cases[2].games.equals(run.games)
    assert list(sweep.score.loc[6])[:3] == list(run.score.loc["right"])
    assert list(sweep.levels.loc[6]) == list(run.levels["share"])
    assert list(sweep.forces["right"]) == [f"{n} heavy-tank" for n in (2, 4, 6)]
    assert "nearest to even is when the right's armor budget is 4" in sweep.verdict


def test_two_keys_give_every_combination_and_a_heat_map_of_them():
    sweep = ex.sweep(BRAWL, vary=[f"{ARMOR}=3,5", f"{PRICE}=6,7,12"], games=50)
    assert sweep.forces.loc[(5, 12)].tolist() == ["2 heavy-tank", "2 heavy-tank"]
    drawn = sweep.plot().axes[0].images[0].get_array()
    assert drawn.tolist() == sweep.score["value"].unstack().to_numpy().tolist()
    assert "right.budget.armor=3 heavy-tank.vp=7: The right leaves 4 VP" in str(sweep)
    assert "\n- heavy-tank.vp=7: The left leaves 3 VP" in str(sweep)


def test_a_key_that_changes_nothing_is_said_to():
    sweep = ex.sweep(BRAWL, vary={"rules.building_cover": [True, False]}, games=50)
    assert "every game is the same" in sweep.verdict


def test_a_difference_that_the_dice_explain_is_not_reported_as_an_effect():
    sweep = ex.sweep(BRAWL, vary={"first": ["left", "right"]}, games=6)
    assert "as chance alone could" in sweep.verdict


def test_the_command_prints_json_and_plays_to_a_precision(ogresim):
    options = "--vary", f"{ARMOR}=3..4", "--precision", 0.1, "--json"
    result = json.loads(ogresim("sweep", BRAWL, *options)[1])
    assert [cell["values"] for cell in result["cells"]] == [{ARMOR: 3}, {ARMOR: 4}]
    assert 0.09 < max(cell["high"] - cell["low"] for cell in result["cells"]) <= 0.1
