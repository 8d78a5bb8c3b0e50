"""The rulings and the boards of `audit`."""

from collections import Counter

import numpy as np
import pytest

import experiments as ex
from experiments.audits.variations import flipped, other_boards
from simcore.ogre.features import RuleSwitches
from tests.cases import case

PLAIN = {"attacker": "rush", "defender": "rush"}


@pytest.fixture(scope="module")
def audit():
    return ex.audit("forlorn-hope", games=40, tune_games=0, boards=2)


@pytest.mark.parametrize("board", ["", ":g1", ":g2", ":g3", ":s3"])
def test_a_generated_board_keeps_the_mix_of_terrain_and_the_ground_under_the_depot(board):
    given = case(name=f"forlorn-hope{board}")
    others = [own.board for own in other_boards(given, 3, np.random.default_rng(1))]
    depot = next(piece.hex for piece in given.pieces if piece.hex is not None)
    assert len({given.board.terrain, *(other.terrain for other in others)}) == 4
    for other in others:
        assert Counter(other.terrain) == Counter(given.board.terrain)
        assert other.terrain[depot] == given.board.terrain[depot]
        assert other.linked == given.board.linked


def test_every_ruling_is_flipped_alone():
    rules = ["rules.self_destruct=true", "rules.undersea_fire=true"]
    given = case(*rules, name="forlorn-hope:ogre-criticals")
    before, tried = given.scenario.rules.model_dump(), set()
    for name, _, other in flipped(given):
        after = other.scenario.rules.model_dump()
        assert [key for key in before if before[key] != after[key]] == [name]
        tried.add(name)
    idle = {"anti_air", "thick_ice", "builds_per", "build_tiers", "ogre_repair", "dig_in"}
    idle |= {"rearming", "gev_pc_price", "elevation", "riders_stack", "infantry_stops_ogres"}
    assert RuleSwitches.model_fields.keys() - tried == {"stacking", *idle}


def test_a_flipped_ruling_plays_the_games_of_run(audit):
    trial = next(run for run in audit.cases if run.label == "casualties=owner")
    settings = {"rules.casualties": "owner"}
    run = ex.run("forlorn-hope", games=40, set=settings)
    assert trial.games.equals(run.games)


def test_the_players_the_rulings_and_the_map_are_ranked_by_their_largest_move(audit):
    moves, trials = audit.ranking["move"], audit.trials["change"].abs()
    assert moves.is_monotonic_decreasing
    sources = {"players": "styles", "rulings": "rulings", "map": "map"}
    assert moves.to_dict() == {name: trials[source].max() for name, source in sources.items()}
    counted = audit.trials[audit.trials["counts"]]
    is_clear = counted.eval("change_low > 0 or change_high < 0").any()
    assert ("moved most by" in audit.verdict) == is_clear


def test_its_report_goes_into_the_trials_that_the_verdict_names(audit):
    shown = list(ex.report(audit, games=1).tables["length"].index)
    assert shown == [audit.cases[0].label, *audit.ranking["by"]]


def test_a_generated_board_is_stored_and_replays(audit):
    run = audit.cases[-1]
    assert (run.label, ex.replay(run, game=3).level) == ("board 2", run.games["level"][3])


@pytest.mark.parametrize(("name", "boards"), [("forlorn-hope", 6), ("mark-iii-attack", 0)])
def test_only_a_stand_in_gets_other_boards_unasked(name, boards):
    audit = ex.audit(name, games=1, tune_games=0, switches=False, policy=PLAIN)
    assert sum(run.label.startswith("board ") for run in audit.cases) == boards
