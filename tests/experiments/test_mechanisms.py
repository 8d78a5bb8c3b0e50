"""The commands, on allies, detachments, exchanges, caps and edited boards."""

import numpy as np
import pytest

import experiments as ex
from experiments.audits.variations import flipped, other_boards
from experiments.core.arguments.cases import seat_players
from experiments.core.arguments.purchases import purchase_of, with_leftovers_spent
from experiments.core.play.fitness import Fitness
from experiments.core.play.session import Session
from experiments.curves.objective import ScoreEstimator
from experiments.forces.force_space import Constraints, ForceSpace
from experiments.pricing.offers import Offer
from experiments.pricing.rebalance import rebalance
from experiments.reports import summaries
from simcore.constants.limits import MAX_EXITS
from tests.cases import FOLDER, case

COALITION = str(FOLDER / "coalition.toml")
TANKS = "sides.raider.detachments.tanks.budget.armor"
NO_CHOICE = ["sides.raider.detachments.hover", "sides.raider.roll_for_option"]
RUSH = {"attacker": "rush", "defender": "rush"}


@pytest.fixture(scope="module")
def run():
    return ex.run(COALITION, games=300)


def test_allies_share_a_score_and_even_is_a_half(run):
    shares, score = run.levels["share"], run.score["value"]
    assert shares.min() > 0
    assert score["militia"] == score["army"] == pytest.approx(shares["allies"] + shares["draw"] / 2)
    assert score["raider"] == pytest.approx(1 - score["army"])
    assert ((summaries.margin(run) > 0) == (run.games["level"] == "allies")).all()


def test_a_search_is_not_rewarded_for_its_allys_losses():
    coalition = case(name=COALITION)
    rows = np.zeros((3, len(coalition.columns) + 1), np.int32)
    rows[1, list(coalition.columns).index("militia.lost.infantry")] = 1
    rows[2, list(coalition.columns).index("raider.lost.gev")] = 1
    none, ally, enemy = Fitness(coalition, "army").grade(rows)
    assert ally < none < enemy


def test_units_that_leave_by_an_exit_are_no_loss():
    leaving = case(*(f"sides.attacker.exits.by-{n}.by=01{n:02}" for n in range(1, MAX_EXITS)))
    rows = np.zeros((2, len(leaving.columns) + 1), np.int32)
    rows[1, :-1] = [".exited." in name for name in leaving.columns]
    assert rows[1].any()
    assert np.ptp(Fitness(leaving, "attacker").grade(rows)) == 0


def test_a_force_is_told_by_option(run):
    assert run.record.force_words("raider") == "tanks (4 heavy-tank) or hover (5 gev)"
    assert run.record.forces["army"] == {"infantry": 1, "heavy-tank": 2, "light-tank": 1}
    share = run.options["raider"]["hover"]
    assert 0.4 < share < 0.6
    fielded = summaries.losses([run])["fielded"]
    assert fielded[run.label, "raider", "gev"] == pytest.approx(5 * share)


@pytest.mark.parametrize(("name", "policy"), [(COALITION, {}), ("icepick", RUSH)])
def test_a_saved_run_on_an_edited_board_replays(name, policy, tmp_path):
    ex.run(name, games=2, policy=policy, out=tmp_path)
    again, direct = ex.replay(tmp_path, game=1), ex.replay(name, game=1, policy=policy)
    assert (again.log, again.scene["map"]) == (direct.log, direct.scene["map"])


def test_check_lists_each_detachment():
    checked = ex.check(COALITION, set={TANKS: 4.5})
    for words in (
        "militia: sets up columns 2-3 (8 hexes); ally of the army",
        "rolls for tanks or hover",
        "detachment hover: option hover; enters by east edge\n    5 x gev",
        "1 x light-tank   free",
        "t thicket",
        "turns_played",
        "The raider's tanks leaves 3 VP of its armor budget unspent.",
    ):
        assert words in str(checked)
    raider = checked.to_dict()["sides"]["raider"]
    assert raider["detachments"]["tanks"]["force"] == {"heavy-tank": 4}
    assert checked.forces.set_index("option").loc["hover", "count"] == 5
    legend = [text.get_text() for text in checked.plot().legends[0].get_texts()]
    assert "2: raider's hover enters" in legend


def test_balance_finds_a_detachments_budget():
    found = ex.balance(COALITION, vary={TANKS: (2, 6)}, side="militia", games=1200, unset=NO_CHOICE)
    assert found.target == 1 / 2
    low, high = (run.record.forces["raider"]["heavy-tank"] for run in found.cases)
    assert low <= found.value <= high == low + 1
    assert found.cases[0].label == f"raider.tanks.budget.armor={low}"


def test_leftovers_buy_at_the_exchanged_price():
    squads = case(
        "sides.army.fill={ heavy-tank = 0, infantry = 1 }",
        "sides.army.budget.armor=1.25",
        name=COALITION,
    )
    draws = purchase_of(with_leftovers_spent(squads, [("army", "armor")]), "army").draws
    assert {draw.counts["infantry"]: draw.chance for draw in draws} == {2: 0.5, 3: 0.5}


def test_evening_gives_to_the_enemy_and_not_to_the_ally():
    lopsided = case("sides.army.budget.armor=12", name=COALITION, unset=NO_CHOICE)
    evened = rebalance(
        lopsided, ScoreEstimator(Session(0, 1, False), seat_players(lopsided, {}), "militia"), 1600
    )
    assert purchase_of(evened.case, "army") == purchase_of(lopsided, "army")
    assert "the raider's tanks armor budget" in evened.note


def test_a_market_keeps_to_the_filter_the_caps_and_the_exchange():
    space, rng = ForceSpace(case(name=COALITION), "army", Constraints()), np.random.default_rng(0)
    plain = space.one_type()
    assert "howitzer" not in plain
    assert space.counts(plain["infantry"]) == {"infantry": 6}
    assert space.counts(plain["gev"]) == {"heavy-tank": 2, "gev": 1}
    force = plain["gev"]
    for _ in range(60):
        force = space.blend([space.swap(force, rng), plain["gev"]], rng)
        assert "at most" not in (space.fault(force) or "")


def test_a_mounted_force_may_have_no_squads_but_not_too_many():
    space = ForceSpace(case(name="citadel"), "attacker", Constraints())
    plain = space.one_type()
    assert space.fault(plain["gev"]) is None
    assert "must ride" in space.fault(plain["infantry"])


def test_an_offer_is_paid_by_exchange_and_keeps_to_a_cap():
    coalition = case(name=COALITION)
    squads = Offer(coalition, "army", "marines", 2)
    assert squads.prices[-1] == 5  # 15 VP of armor are 10 of infantry
    assert "may not buy" in Offer(coalition, "army", "howitzer", 1).notes()[0]
    with pytest.raises(ex.InputError, match=r"caps\.gev.*room for 1 more, not 2"):
        Offer(coalition, "army", "gev", 2)


def test_a_detachment_is_searched_and_its_enemy_answers(tmp_path):
    with pytest.raises(ex.InputError, match=r"name one of raider\.tanks, raider\.hover"):
        ex.search(COALITION, side="raider")
    ex.search(COALITION, side="raider.hover", unit="gev,light-gev", games=500, out=tmp_path)
    found = ex.load(tmp_path)
    assert (found.side, found.buyer, found.rival) == ("raider", "raider.hover", "army")
    assert 6 * found.best.get("gev", 0) + 3 * found.best.get("light-gev", 0) in (27, 30)
    assert any("takes the option hover" in note for note in found.notes)


def test_allies_are_one_side_of_a_tournament():
    played = ex.tournament(COALITION, games=5, policy={"army": ["rush"], "raider": ["random"]})
    assert played.cases[0].policies == {"militia": "rush", "army": "rush", "raider": "random"}
    assert played.sides == ["army", "raider"]
    with pytest.raises(ex.InputError, match="its ally, army"):
        ex.tournament(COALITION, policy={"militia": ["rush"]})


def test_rescore_changes_a_value_unless_play_rests_on_it(run):
    rescored = ex.rescore(run, set={"values.enough": 6})
    assert ((summaries.margin(run) > 6) == (rescored.games["level"] == "allies")).all()
    assert ex.replay(rescored, game=3).log == ex.replay(run, game=3).log
    assert ex.rescore(rescored, levels=COALITION).games.equals(run.games)
    with pytest.raises(ex.InputError, match="would change the play"):
        ex.rescore(run, set={"values.turns_played": 3})


@pytest.mark.parametrize(
    ("name", "kept"),
    [
        ("citadel", "town"),
        ("beachhead", "water"),
        ("icepick", "water"),
        ("icepick", "spanned-swamp"),
    ],
)
def test_other_boards_keep_what_the_scenario_is_built_on(name, kept):
    given = case(name=name)
    (other,) = other_boards(given, 1, np.random.default_rng(0))
    before, after = (np.array(own.board.terrain) for own in (given, other))
    assert (before != after).any()
    assert ((before == kept) == (after == kept)).all()
    assert other.regions == given.regions


def test_a_reading_is_flipped_only_under_its_rule():
    flips = {label: own for _, label, own in flipped(case(name="icepick:self-destruct"))}
    assert not any(label.startswith("critical_xx") for label in flips)
    assert flips["self_destruct_blast=table"].scenario.rules.self_destruct
    assert not flips["self_destruct=false"].scenario.rules.self_destruct
