"""The threat to a hex, against sums worked out by hand.

A missile tank has attack 3, range 4 and move 2. A heavy tank has attack 4, range 2 and move 3.
"""

import pytest

from policies.features.threat import THREAT_SCALE, Threats, map_threats
from simcore.constants.limits import NOWHERE
from simcore.jit import allocate
from tests.policies.features.positions import RED, position, surveyed


def threat_along(table, columns, layer="on_armor", **model):
    """The points of attack that threaten red, in each of some columns."""
    threats = allocate(Threats)
    for name, value in model.items():
        setattr(threats.model, name, value)
    mind = table.frame.minds[RED]
    map_threats(table.setup, table.game, mind, surveyed(table), NOWHERE, threats)
    return [getattr(threats, layer)[table.hex(column)] / THREAT_SCALE for column in columns]


def test_a_threat_reaches_as_far_as_a_move_and_a_shot():
    table = position("tank:HVY@8", "x:MSL@15")
    assert threat_along(table, [8, 9, 11]) == [0, 3, 3]


def test_the_threats_of_two_enemies_add_up():
    table = position("tank:HVY@8", "x:MSL@15 y:HVY@15")
    assert threat_along(table, [8, 9, 10]) == [0, 3, 7]


def test_ground_that_stops_an_enemy_shortens_its_threat():
    table = position("tank:HVY@8", "x:MSL@15", grid="." * 13 + "~" + "." * 6)
    assert threat_along(table, [10, 11]) == [0, 3]


def test_infantry_threatens_an_overrun_as_far_as_it_can_walk():
    """Three squads walk 2 hexes and shoot 1. An overrun adds 3 on armor, and half on infantry."""
    table = position("tank:HVY@8 a:INF@9", "x+y+z:INF@13")
    assert threat_along(table, [9, 10, 11]) == [0, 3, 6]
    assert threat_along(table, [9, 10, 11], "on_foot") == [0, 3, 4.5]


@pytest.mark.parametrize(("sharing", "threat"), [(0, 3), (1, 1.5), (2, 1)])
def test_a_friend_in_reach_draws_a_share_of_the_fire(sharing, threat):
    table = position("one:HVY@10 two:HVY@11", "x:MSL@15")
    assert threat_along(table, [10], sharing=sharing) == [threat]


def test_an_enemy_under_fire_is_discounted_by_the_odds_against_it():
    """The heavy tank can attack it at 4 to 2, so its 3 is divided by 1 + 2."""
    table = position("tank:HVY@10", "x:MSL@15")
    assert threat_along(table, [10], suppression=1) == [1]


def test_infantry_that_may_not_overrun_threatens_only_its_fire():
    table = position("tank:HVY@8", "x+y+z:INF@13", sides={"blue": {"may_not": ["overrun"]}})
    assert threat_along(table, [9, 10, 11]) == [0, 3, 3]


def test_an_ogre_that_may_not_ram_threatens_no_ram():
    def threat_of_ram(bans):
        keys = {"sides": {"blue": {"may_not": bans}}, "rules": {"close_combat": "ram"}}
        table = position("tank:HVY@12", "x:mark-iii@14", **keys)
        with_ram, without = (threat_along(table, [12], ogre=1, ogre_ram=k)[0] for k in (4, 0))
        return with_ram - without

    assert [threat_of_ram(bans) for bans in ([], ["ram"])] == [4, 0]


@pytest.mark.parametrize(("laser", "in_forest"), [("LTWR", 0), ("LTUR", 2)])
def test_a_laser_threatens_no_hex_in_smoke_and_a_tower_none_in_cover(laser, in_forest):
    table = position("a:HVY@1", f"l:{laser}@20", grid="..f" + "." * 17, rules={"smoke": True})
    table.game.ground.smoke[table.hex(2)] = table.game.player_turn + 2
    assert threat_along(table, [1, 2, 3]) == [2, 0, in_forest]
