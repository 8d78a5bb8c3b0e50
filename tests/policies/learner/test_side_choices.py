"""What each doctrine changes, and that the network decides what a factory builds."""

import io
from collections import Counter

import numpy as np
import pytest

from policies.learner import building, planning
from policies.learner.network import PARAMETERS, WIDTH, Head, Network, as_networks
from policies.learner.player import LEARNER
from policies.learner.trained import from_file, trained_from, with_training
from policies.tactical.core.doctrines import Doctrine
from simcore.jit.addresses import at_address
from simcore.ogre.state.codes import Step
from tests.policies.tactical.positions import RAID, happened
from tests.table import SCRIPTED, Table

LONG = "." * 30
SEA = ("~" * 12 + "." * 4 + "\n") * 3


def learner_liking(head, *features):
    """A learner that otherwise keeps close to `tactical`."""
    networks = as_networks(np.zeros((1, PARAMETERS)))
    for feature in features:
        at_address(Network)(networks.ctypes.data).actor.heads[head].bias[feature] = 10
    trained = trained_from(["blue", "red"], np.array([networks] * 2), 0, np.zeros((1, 1, 3)))
    return with_training(LEARNER, trained)


def played(turns, player, red="", blue="", side=None, **keys):
    """Red has played so many turns against an enemy that stands still."""
    sides = {"red": side or {}, "blue": {}}
    table = Table(red, blue, sides=sides, players=[player, SCRIPTED], **keys)
    while table.game.step != Step.OVER and table.game.turn <= turns:
        table.play()
    return table


def without_and_with(doctrine, *arguments, **keys):
    turns, *rest = arguments
    liked = (), (planning.Feature.DOCTRINE + doctrine,)
    return [played(turns, learner_liking(Head.PLAN, *own), *rest, **keys) for own in liked]


def column_of(table, name):
    return int(table.where(name)[:2])


def entering(force, **keys):
    return RAID["red"] | {"enter": "west edge", "force": force} | keys


def test_the_heads_have_room_for_every_doctrine_and_every_feature_of_a_kind():
    assert planning.Feature.DOCTRINE + len(Doctrine) <= WIDTH
    assert max(building.Feature) < WIDTH


def test_mounted_launchers_take_the_seats_from_packs():
    side = entering({"truck": 1, "reload-pack": 1, "heavy-weapons": 1, "infantry": 3})
    tables = without_and_with(Doctrine.MOUNTED_LAUNCHERS, 0, "", "depot:SP@30", side, grid=LONG)
    firsts = [happened(table, "mounted")[0]["unit"] for table in tables]
    assert firsts == ["PACK1", "HWT1"]


def test_with_no_formation_a_fast_unit_leaves_the_slow_ones_behind():
    red = "g:GEV@1 a+b+c:INF@1 d+e+f:INF@2 h+i+j:INF@3"
    tables = without_and_with(Doctrine.NO_FORMATION, 3, red, "depot:SP@30", RAID["red"], grid=LONG)
    kept, free = (column_of(table, "g") for table in tables)
    assert free > kept + 3


def test_with_slow_units_first_a_fast_one_waits_off_the_map_and_then_comes_on():
    side = entering({"gev": 1, "infantry": 3}, may_wait=True)
    tables = without_and_with(Doctrine.SLOW_UNITS_FIRST, 9, "", "depot:SP@14", side, grid=LONG)
    at_once, later = (
        min(move["turn"] for move in happened(table, "moved") if move["units"] == ["GEV1"])
        for table in tables
    )
    assert at_once == 1
    assert 2 < later <= 6


def test_with_guns_first_a_tank_turns_from_a_nearer_enemy():
    tables = without_and_with(Doctrine.GUNS_FIRST, 1, "t:HVY@15", "a:LT@5 h:HWZ@30", grid=LONG)
    assert [column_of(table, "t") > 15 for table in tables] == [False, True]


def test_an_escort_sets_out_with_the_fleet():
    side = entering({"heavy-tank": 1, "gev": 1}, craft="landing-craft", may_wait=True)
    tables = without_and_with(Doctrine.ESCORTED_FLEET, 1, "", "depot:SP@16", side, grid=SEA)
    movers = [[move["units"] for move in happened(table, "moved")] for table in tables]
    assert [["GEV1"] in own for own in movers] == [False, True]


def test_a_dispersed_fleet_does_not_stack_under_a_laser():
    side = entering({"heavy-tank": 2, "marine-engineers": 1}, craft="landing-craft")
    keys = {"grid": SEA, "rules": {"smoke": True}}
    tables = without_and_with(
        Doctrine.DISPERSED_FLEET, 2, "", "l:LTUR@15 depot:SP@16", side, **keys
    )
    assert [table.where("HVY1") == table.where("HVY2") for table in tables] == [True, False]


@pytest.mark.parametrize(
    ("feature", "kind"), [(building.Feature.RANGE, "missile-tank"), (building.Feature.SPEED, "gev")]
)
def test_a_factory_builds_what_the_network_likes(feature, kind):
    side = {"may_build": ["heavy-tank", "gev", "missile-tank"], "goals": [{"expand": "anywhere"}]}
    player = learner_liking(Head.SITE, feature)
    table = played(8, player, "v:VULCAN@1", "c:CPA@30", side, grid="..T" + LONG)
    orders = Counter(event["kind"] for event in happened(table, "ordered"))
    assert set(orders) == {kind}
    assert orders[kind] > 3


def test_players_in_the_first_format_follow_no_doctrine():
    """With no lean either way, about one game in five would start with launchers mounted."""
    side = entering({"truck": 1, "reload-pack": 1, "heavy-weapons": 1, "infantry": 3})
    keys = {"sides": ["blue", "red"], "games": 10**6, "curves": np.zeros((1, 1, 3))}
    keys |= {"networks": np.zeros((2, 1, PARAMETERS), np.float16)}

    def first_riders(**version):
        np.savez(file := io.BytesIO(), **keys, **version)
        player = with_training(LEARNER, from_file(file.getvalue()))
        tables = (played(0, player, "", "depot:SP@30", side, grid=LONG, seed=k) for k in range(20))
        return {happened(table, "mounted")[0]["unit"] for table in tables}

    assert first_riders(format=1) == {"PACK1"}
    assert first_riders(format=2, ruleset=LEARNER.ruleset) == {"PACK1", "HWT1"}
