"""Dirtside's `learner` keeps the rules, sees no secret, and gains by practice."""

import numpy as np
import pytest

import experiments as ex
from policies.bundled import learner_of
from simcore.core.log.scene import describe_scene
from simcore.dirtside.rule_set import DirtsideEngine
from simcore.jit import array, raw
from tests.cases import FOLDER, case
from tests.data.wild_learner import learner_with, wild_networks
from tests.simcore.dirtside.referee import Referee
from tests.simcore.dirtside.table import TACTICAL, Table, fire, launch

MELEE = str(FOLDER / "dirtside-melee.toml")
SMALL = "dirtside-assault:mark-i"
WILD = learner_with(wild_networks([0.03, 0.08, 0.2]), learner_of("dirtside"))


def engine(name, player=WILD):
    return DirtsideEngine(case(name=name), [player] * 2)


@pytest.mark.parametrize("name", [MELEE, f"{MELEE}:conventional", f"{MELEE}:mire", SMALL])
def test_whatever_its_networks_say_it_keeps_the_rules_and_forgets_each_game(name):
    playing = engine(name)
    rows = playing.play(0, 0, 9)
    assert not np.array_equal(rows, engine(name, TACTICAL).play(0, 0, 9))
    assert np.array_equal(engine(name).play(0, 8, 1)[0], rows[-1])
    for game in range(3):
        Referee(describe_scene(playing.case)).read(playing.narrate(0, game).log)


@pytest.mark.parametrize("seed", range(4))
def test_it_does_the_same_whichever_marker_is_real(seed):
    player, logs = learner_with(wild_networks([0.2], seed), learner_of("dirtside")), []
    for markers in ("4603* 4403 4203 4003 3803", "4603 4403 4203 4003 3803*"):
        tanks = {"one": "medium-tank 4603", "other": "medium-tank 3803", "far": "infantry 5201"}
        table = Table({"ogre": "mark-iii 0103"}, tanks, player=player)
        table.go("ogre", launch("closed", markers))
        logs.append(table.think("defender"))
    assert logs[0]
    assert logs[0] == logs[1]


@pytest.mark.parametrize("target", ["ogre.treads", "ogre.secondary"])
def test_the_luck_of_a_shot_is_nothing_on_average(target):
    table = Table({"ogre": "mark-iii 0103"}, {"tank": "heavy-tank 0303", "far": "infantry 5201"})
    table.frame.tells_luck = True
    fresh, lucks = raw(table.game).copy(), []
    for _ in range(1500):
        raw(table.game)[:] = fresh
        table.go("tank", fire(f"gun {target}"), dice=None)
        lucks.append(array(table.frame.minds[0].luck).sum())
        array(table.frame.minds[0].luck)[:] = 0
    assert np.std(lucks) > 0.1
    assert abs(np.mean(lucks)) < 3.5 * np.std(lucks) / np.sqrt(len(lucks))


def test_practice_makes_both_sides_stronger_than_tactical():
    player = ex.train(SMALL, practice=24_000, progress=False).player
    scores = [
        ex.run(SMALL, policy={own: player, other: "tactical"}, games=600).score.loc[own, "value"]
        for own, other in (("attacker", "defender"), ("defender", "attacker"))
    ]
    assert sum(scores) > 1.1


def test_players_of_one_rule_set_are_refused_by_the_other(tmp_path):
    file = tmp_path / "players.npz"
    for trained, played in ((SMALL, "mark-iii-attack"), ("mark-iii-attack", SMALL)):
        ex.train(trained, practice=4, save=file, overwrite=True, progress=False)
        with pytest.raises(ex.InputError, match=r"trained under the \w+ rules"):
            ex.run(played, policy={"attacker": file}, games=1)


def test_cases_of_two_rule_sets_are_not_practised_together():
    with pytest.raises(ex.InputError, match="different rule sets"):
        ex.train(SMALL, "mark-iii-attack", practice=4)
