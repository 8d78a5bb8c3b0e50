"""Who kills what: against a duel's known chances, and against the losses of every scenario."""

from collections import Counter
from pathlib import Path

import pytest

import experiments as ex
from experiments.core.play.session import Session, Trial
from experiments.explanations.harm import HarmTally
from policies.catalog import find_player
from simcore.core.engine import engine_for
from simcore.core.log.scene import all_units, describe_scene
from simcore.loading.cases import load_case
from tests.cases import ADVANCED, ALARM, ALLIES, ARSENAL, DUEL, EVERY_CASE, FOUNDRY, SAPPERS

EXAMPLES = sorted(map(str, (Path(__file__).parents[3] / "docs/examples").glob("*.toml")))


def harm_of(name, games):
    case = load_case(name)
    players = [find_player("tactical", case.scenario.ruleset)] * len(case.sides)
    (run,) = Session(3, 1, False).runs([Trial(case, players, games)])
    engine, tally, scene = engine_for(case, players), HarmTally(case), describe_scene(case)
    for game in range(games):
        log = engine.narrate(run.seed, game).log
        tally.add(log, all_units(scene, log))
    return case, run, tally.answer(run)


def test_a_duels_kills_match_its_chances():
    kills = ex.explain(DUEL, games=3000, progress=False).to_dict()["kills"]
    assert [(k["side"], k["killer"], k["victim"]) for k in kills] == [
        ("left", "sentry", "sentry"),
        ("right", "sentry", "sentry"),
    ]
    assert [k["mean"] for k in kills] == pytest.approx([3 / 4, 1 / 4], abs=0.025)


def test_a_pooled_attack_shares_its_kill_by_strength():
    settings = {
        "units.gun": {"based_on": "howitzer", "attack": 3},
        "units.sentry.defense": 4,
        "sides.left.place.gun": {"unit": "gun", "hex": "0102"},
        "units.target": {"based_on": "sentry", "range": 0},
        "sides.right.place.theirs.unit": "target",
    }
    kills = ex.explain(DUEL, set=settings, games=50, progress=False).kills.set_index("killer")
    assert kills["mean"].to_dict() == pytest.approx({"gun": 0.75, "sentry": 0.25})


@pytest.mark.parametrize(
    "name", [*EVERY_CASE, *EXAMPLES, ARSENAL, SAPPERS, ADVANCED[0], FOUNDRY, ALLIES[2], ALARM]
)
def test_the_kills_add_up_to_the_losses(name):
    _, run, harm = harm_of(name, 2)
    killed = Counter()
    for kill in harm.kills:
        killed[kill.victim_side, kill.victim] += kill.mean
    lost = run.losses["lost"]
    assert killed == pytest.approx(lost[lost > 0].to_dict())


@pytest.mark.parametrize("name", ["mark-iii-attack", "dirtside-assault:assorted"])
def test_an_ogres_harm_is_shared_by_all_that_damage_it(name):
    """The Ogre's parts and its wreck together are its price, whoever lands the last blow."""
    case, run, harm = harm_of(name, 12)
    (ogre,) = (row for row in harm.types if case.units[row.unit].category == "ogre")
    done = [row.vp_done for row in harm.types if row.side != ogre.side and row.vp_done]
    deaths = run.losses.loc[(ogre.side, ogre.unit), "lost"]
    assert len(done) > 1
    assert sum(done) == pytest.approx(ogre.vp_taken, rel=0.1)
    assert deaths * ogre.vp_spent < ogre.vp_taken < ogre.vp_spent


def test_harm_for_each_vp_follows_from_the_losses(planted):
    result = planted()
    harm = result.harm.set_index(["side", "unit"])
    losses = result.cases[0].losses
    assert harm.loc[("red", "gev"), "vp_spent"] == 12
    assert harm["taken_per_vp"].to_dict() == pytest.approx(
        (losses["lost"] / losses["fielded"]).to_dict()
    )


def test_a_crawler_keeps_its_price_and_its_kills_once_it_has_launched():
    case, run, harm = harm_of(ARSENAL, 6)
    crawlers = [kind for kind, unit in case.units.items() if unit.after_launch]
    rows = [row for row in harm.types if row.unit in crawlers]
    assert run.events.loc["cruise_missiles", "all sides"] > 0
    assert [row.fielded for row in rows] == [run.record.forces[row.side][row.unit] for row in rows]
    assert rows
