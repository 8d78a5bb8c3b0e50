"""`price --list`, on real games."""

import csv
import json

import numpy as np
import pytest

import experiments as ex
from experiments.core.arguments.cases import seat_players
from experiments.core.arguments.purchases import purchase_of
from experiments.core.play.session import Session
from experiments.price_lists.mixes import MixSpace
from experiments.price_lists.playing import MixPlayer
from experiments.price_lists.repricing import raised_budgets
from experiments.price_lists.selection import select
from tests.cases import BRAWL, DUEL, FOLDER, case

COPIES = {f"units.{name}.based_on": "heavy-tank" for name in ("cheap", "dear")}
PLANTED = COPIES | {"units.cheap.vp": 3, "units.dear.vp": 12}
BIG = {f"sides.{side}.budget.armor": 6 for side in ("left", "right")}
LIST = {"list": True, "anchor": "heavy-tank", "progress": False}
LABEL = "=1+1"


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    folder = tmp_path_factory.mktemp("list") / "prices"
    planted = ex.Case(BRAWL, set=PLANTED | BIG, label=LABEL)
    return ex.price(planted, unit="cheap,dear", games=10_000, out=folder, **LIST), folder


def test_copies_planted_at_half_and_at_double_return_to_the_price_of_the_original(saved):
    found, _ = saved
    copies = found.prices.loc[["cheap", "dear"]]
    assert copies["vp"].tolist() == pytest.approx([6, 6], rel=0.1)
    assert ((copies["low"] < 6) & (copies["high"] > 6)).all()
    assert copies["standing"].tolist() == ["too cheap", "too dear"]
    gaps = found.gaps.loc[LABEL]
    assert gaps.loc["rounded", "high"] < gaps.loc["listed", "low"]
    assert found.manifest.games <= 10_000
    assert str(found).startswith("Verdict: With heavy-tank held at 6 VP")


def test_the_saved_unit_table_loads_and_changes_only_prices(saved):
    found, folder = saved
    settings = [f"{path}={value}" for path, value in (PLANTED | BIG).items()]
    before = case(*settings, name=BRAWL)
    (folder.parent / "planted.toml").write_text(_planted_file())
    table = (folder / "tables" / "unit-table.csv").as_posix()
    after = case(f"unit_table={table}", name=str(folder.parent / "planted.toml"))
    wanted = {
        name: card.model_copy(update={"vp": found.rounded.get(name, card.vp)}).model_dump()
        for name, card in before.known_units.items()
    }
    assert {name: card.model_dump() for name, card in after.known_units.items()} == wanted
    assert after.known_units["dear"].vp < 12


def _planted_file():
    yard = (FOLDER / "yard.toml").as_posix()
    text = (FOLDER / "brawl.toml").read_text().replace('"yard.toml"', json.dumps(yard))
    return "".join(f"{path} = {json.dumps(value)}\n" for path, value in PLANTED.items()) + text


def test_a_saved_list_loads_and_is_reported_and_its_text_stays_text(saved, tmp_path):
    found, folder = saved
    loaded = ex.load(folder)
    assert isinstance(loaded, ex.PriceList)
    assert (str(loaded), loaded.to_dict()) == (str(found), found.to_dict())
    with (folder / "tables" / "gaps.csv").open(encoding="utf-8-sig") as file:
        assert {row["case"] for row in csv.DictReader(file)} == {f"'{LABEL}"}
    assert "rounded vp" in ex.report(folder, label=found.cases[0].label, games=1)._repr_html_()


def test_the_command_line_gives_json_for_two_buyers_and_can_be_reproduced(ogresim, tmp_path):
    options = "--list --unit HVY,LT --side left --side right --games 800 --json --out"
    found = json.loads(ogresim("price", BRAWL, *options.split(), tmp_path / "list")[1])
    assert found["anchor"] == "heavy-tank"
    assert {gap["side"] for gap in found["gaps"]} == {"left", "right"}
    again = ex.reproduce(tmp_path / "list", progress=False)
    assert again.to_dict()["prices"] == found["prices"]
    assert again.notes[-1] == "Every game came out as it was saved."


def test_a_lopsided_case_is_evened_by_the_buyers_funds_and_an_even_one_is_left_alone():
    def scale(armor):
        space = space_of("HVY,LT", f"sides.right.budget.armor={armor}")
        players = {space.buyer.case.label: seat_players(space.buyer.case, ())}
        player = MixPlayer(Session(0, 1, False), players, np.random.default_rng(0))
        return player.even_scale(space, 400, was_lopsided=False)

    assert scale(4) == 1
    assert scale(8) == pytest.approx(2, rel=0.2)


def test_the_learner_practises_once_on_mixes_that_the_seed_does_not_change(monkeypatch):
    practised = []

    def practise(session, tasks, title):
        practised.append(tasks[0])
        raise KeyboardInterrupt

    monkeypatch.setattr(Session, "practise", practise)
    for seed in (1, 2):
        with pytest.raises(KeyboardInterrupt):
            ex.price(BRAWL, unit="LT", policy={"left": "learner"}, games=400, seed=seed, **LIST)
    assert practised[0].key == practised[1].key
    assert len({str(purchase_of(own, "left").counts) for own in practised[0].plan.cases}) > 5


def space_of(units, *settings, prices=()):
    selection = select([case(*settings, name=BRAWL)], None, units, None)
    return MixSpace(selection.buyers[0], selection.listed | dict(prices), selection.listed)


def test_mixes_keep_to_caps_and_to_each_budget_and_keep_other_units_of_the_force():
    settings = ["budget.infantry=3", "caps.gev=1", "force.light-tank=2"]
    space = space_of("HVY,gev,infantry", *(f"sides.left.{text}" for text in settings))
    mixes = space.spanning(10, 1, np.random.default_rng(0))
    bought = [purchase_of(mix.case, "left").counts for mix in mixes]
    kept = {"light-tank": 2, "infantry": 3}
    assert bought == [kept | {"heavy-tank": 2, "gev": 1}, kept | {"heavy-tank": 3}]


def test_a_unit_that_is_paid_for_by_exchange_costs_its_rate():
    space = space_of("HVY,infantry", "sides.left.exchange.armor=2")
    mixes = space.spanning(3, 1, np.random.default_rng(0))
    assert mixes[-1].counts == {"infantry": 8}


def test_a_new_price_holds_for_the_enemy_too_whose_fixed_force_stays_whole():
    fixed = "sides.right.force.gev=4"
    mix = space_of("HVY,gev", fixed, prices={"gev": 9}).spanning(1, 1, np.random.default_rng(0))[0]
    assert mix.case.units["gev"].vp == 9
    assert purchase_of(mix.case, "right").counts == {"gev": 4}
    assert raised_budgets(case(fixed, name=BRAWL), {"gev": 9})["right"].budget == {"armor": 6}
    assert not raised_budgets(case(fixed, name=BRAWL), {"gev": 5})


def test_notes_name_the_units_that_are_left_out_or_that_follow_a_listed_price():
    settings = ["sides.left.may_buy=['heavy-tank', 'gev', 'mark-v']", "sides.right.force.copy=1"]
    opened = case("units.copy.based_on=gev", *settings, name=BRAWL)
    selection = select([opened], None, None, None)
    assert list(selection.listed) == ["heavy-tank", "gev"]
    assert selection.notes == [
        "mark-v cannot be on the list: it costs more than the 24 VP there are for it.",
        "copy has no `vp` of its own, so it takes the new price of gev.",
    ]


def test_a_unit_with_a_budget_to_itself_is_listed_only_if_it_is_named():
    settings = ["budget.infantry=3", "fill.infantry=1", "fill.gev=1"]
    opened = case(*(f"sides.left.{text}" for text in settings), name=BRAWL)
    usual = select([opened], None, None, None)
    assert set(usual.listed) == {"heavy-tank", "gev"}
    assert usual.notes[0].startswith("infantry keeps its price")
    named = select([opened], None, "infantry,gev,HVY", None)
    assert (list(named.listed), named.anchor) == (["infantry", "gev", "heavy-tank"], "gev")


OWN_POOL = {"sides.left.budget.guns": 2, "sides.left.pools.guns.prices.gev": 1}
APART = {
    "sides.left.may_buy": ["heavy-tank", "gev"],
    "sides.right.may_buy": ["light-tank", "missile-tank"],
    "sides.right.fill": {"heavy-tank": 0, "light-tank": 1},
}


@pytest.mark.parametrize(
    ("cases", "options", "cause"),
    [
        ([BRAWL], {}, "no choice between two or more"),
        ([BRAWL], {"unit": "gev", "anchor": "hevy-tank"}, "--anchor: unknown unit"),
        ([BRAWL], {"anchor": "gev,HVY"}, "--anchor: name one unit"),
        ([BRAWL], {"unit": "gev", "anchor": "infantry"}, "--anchor: .* no infantry budget"),
        ([BRAWL], {"unit": "gev,reload-pack"}, "--unit: reload-pack .* does not fight"),
        ([BRAWL], {"unit": "gev", "set": {"units.gev.vp": 0}}, "it costs nothing"),
        ([BRAWL], {"unit": "gev", "set": {"sides.left.caps.gev": 0}}, "allow none"),
        ([BRAWL], {"unit": "gev", "set": OWN_POOL}, "`pools.guns.prices` sets its cost"),
        ([BRAWL], {"unit": "gev-pc", "set": {"rules.gev_pc_price": "old"}}, "gev_pc_price"),
        ([BRAWL], {"side": "left,right", "set": APART}, "make a list for each side"),
        ([BRAWL], {"unit": "gev", "side": "middle"}, "--side: unknown side"),
        ([BRAWL], {"unit": "gev", "games": 100}, "needs at least 400 games"),
        ([BRAWL], {"unit": "gev", "count": 2}, "--count"),
        ([BRAWL], {"unit": "gev", "precision": 1}, "--precision"),
        ([BRAWL], {"unit": "gev", "list": False}, "--anchor: it needs --list"),
        ([BRAWL], {"list": ["gev"]}, "should be True or False"),
        ([BRAWL], {"unit": "gev", "practice": 80}, "no player here practises"),
        ([DUEL], {"unit": "gev"}, "has no `budget`"),
        ([], {}, "at least one case"),
        ([BRAWL, "dirtside-assault"], {}, "different rule sets"),
        ([ex.Case(BRAWL, set=COPIES), BRAWL], {"unit": "cheap"}, "it has no unit cheap"),
    ],
)
def test_a_list_that_cannot_be_made_is_refused_before_any_play(cases, options, cause, monkeypatch):
    monkeypatch.delattr(Session, "play")
    with pytest.raises(ex.InputError, match=cause):
        ex.price(*cases, **LIST | options)
