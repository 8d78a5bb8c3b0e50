"""What a club player would expect of `tactical`, in positions and in whole games."""

import numpy as np
import pytest

from simcore.ogre.rules.stacks import place_counter
from simcore.ogre.state.codes import Step
from simcore.ogre.state.events import Event
from tests.cases import engine
from tests.policies.tactical.positions import RAID, fire, gap, happened
from tests.table import SCRIPTED, Table

RAM = {"close_combat": "ram", "stacking": 1}
HUNTED = ["tactical", SCRIPTED]
RESERVE = " ".join(f"t{k}:HVY@{k:02}01" for k in (*range(1, 8), *range(9, 14)))
WIDE = ("." * 15 + "\n") * 15


@pytest.mark.parametrize(("grid", "shots"), [("..........", 0), (".......O..", 1)])
def test_a_long_gun_comes_up_only_where_terrain_keeps_the_enemy_off(grid, shots):
    table = Table("t:MSL@1", "x:INF@7 a:LGEV@9 b:LGEV@9 c:LGEV@9 d:LGEV@9", grid=grid)
    table.play(2)
    assert table.events(Event.ATTACKS) == shots


@pytest.mark.parametrize(("friends", "attacks"), [(0, False), (4, True)])
def test_tanks_go_in_together_and_not_alone(friends, attacks):
    red = " ".join(f"t{k}:HVY@03{6 + k:02}" for k in range(1 + friends))
    table = Table(red, "x:HVY@0808 y:HVY@0907 z:HVY@0908", grid=WIDE)
    table.dice(*[1] * 8)
    table.play(2)
    assert (table.events(Event.ATTACKS) > 0) == attacks


@pytest.mark.parametrize(("second_move", "treads", "reach"), [(3, 30, 4), (4, 45, 5)])
def test_gevs_strike_an_ogre_and_end_beyond_its_secondaries(second_move, treads, reach):
    blue = "depot:CP@0801 a:GEV@0807 b:GEV@0707 c:GEV@0907 " + RESERVE
    units = {"gev": {"second_move": second_move}}
    table = Table("o:MK-III@0811", blue, grid=WIDE, sides=RAID, rules=RAM, units=units)
    table.leave("o", treads=treads, main=0, external=0)
    table.begin(Step.RECOVERY, "blue")
    table.dice(*[1] * 8)
    table.play(4)
    assert table.events(Event.ATTACKS, "blue") > 0
    assert min(gap(table, name, "o") for name in "abc") > reach


def parts_attacked(ogre_at, **parts):
    blue = f"depot:CP@1 a:HWZ@{max(2, ogre_at - 7)}"
    table = Table(f"o:MK-III@{ogre_at}", blue, grid="." * 22, sides=RAID, rules=RAM)
    table.leave("o", external=0, **parts)
    fire(table, 1, side="blue")
    return [attack["part"] for attack in happened(table, "attack")]


def test_the_defence_takes_the_guns_while_they_have_time_to_fire_and_the_treads_after():
    assert parts_attacked(21) == ["main"]
    assert parts_attacked(6, main=0, treads=6) == ["treads"]


def test_fire_goes_where_it_spills_on_the_enemy():
    table = Table("gun:HWZ@4", "a:LT@1 b:LT@7 c:LT@7 d:LT@7", grid="." * 7)
    fire(table, 1, 1, 1)
    assert happened(table, "attack")[0]["target"] != "a"


def test_fire_is_kept_off_a_hex_where_it_would_spill_on_a_friend():
    table = Table("gun:HWZ@4 s:INF@2", "a:MK-I@1 b:MK-I@7", grid="." * 7, rules=RAM)
    place_counter(table.setup, table.game, table.index("s"), table.hex(1))
    table.unit("s").fired = True
    fire(table, 1, 1)
    assert [attack["target"] for attack in happened(table, "attack")] == ["b"]


def test_an_ogre_turns_aside_for_a_howitzer_that_covers_its_goal():
    ends = []
    for column in ("03", "13"):
        blue = f"depot:CP@0801 gun:HWZ@{column}06"
        table = Table("o:MK-III@0814", blue, grid=WIDE, sides=RAID, rules=RAM, players=HUNTED)
        for _ in range(3):
            table.dice(*[6] * 8)
            table.play_to(Step.MOVEMENT, "red")
        ends.append(table.state("gun"))
    assert ends == ["destroyed", "destroyed"]


def entry_columns(blue, player):
    sides = RAID | {"red": RAID["red"] | {"enter": "south edge", "force": {"mark-iii": 1}}}
    for seed in range(4):
        table = Table("", blue, grid=WIDE, sides=sides, rules=RAM, seed=seed, players=player)
        table.play()
        yield int(happened(table, "moved")[0]["path"][0][:2])


def test_an_ogre_enters_near_its_goal():
    assert max(entry_columns("depot:CP@0201", "tactical")) < 8
    assert min(entry_columns("depot:CP@1401", "tactical")) > 8


def test_a_wary_ogre_enters_away_from_the_defence():
    wary, guards = "tactical,ogre.entry_avoid=20", "depot:CP@0801 a:HVY@{0}12 b:HVY@{0}13"
    assert max(entry_columns(guards.format("11"), wary)) < 8
    assert min(entry_columns(guards.format("05"), wary)) > 8


def howitzers(player):
    """For each of a few set-ups, the hexes from each gun to the post and to the other guns."""
    settings = ["sides.defender.force.howitzer=3"]
    played = engine("mark-iii-attack", "tactical", player, settings=settings)
    grid = played.case.board.grid
    for game in range(5):
        placed = [e for e in played.narrate(0, game).log if e["event"] == "set_up"]
        (post,) = (grid.find(e["hex"]) for e in placed if e["units"] == ["post"])
        guns = [grid.find(e["hex"]) for e in placed if e["units"][0].startswith("HWZ")]
        yield grid.distance[post, guns], [grid.distance[a, b] for a in guns for b in guns if a < b]


def test_howitzers_cover_the_way_to_the_post():
    assert max(to_post.max() for to_post, _ in howitzers("tactical")) <= 8 + 3


def test_howitzers_can_be_set_apart():
    assert min(min(gaps) for _, gaps in howitzers("tactical,set_up.ambush.fixed.spacing=100")) > 3


def test_an_aggressive_defence_fires_more_in_the_opening_than_a_cautious_one():
    def attacks(style):
        playing = engine("forlorn-hope", "tactical", style)
        log = [event for game in range(30) for event in playing.narrate(0, game).log]
        fired = [
            event for event in log if (event["event"], event["side"]) == ("attack", "defender")
        ]
        return sum(event["turn"] <= 4 for event in fired)

    assert attacks("aggressive") > 1.2 * attacks("cautious")


@pytest.mark.parametrize("name", ["forlorn-hope", "mark-iii-attack", "skirmish"])
@pytest.mark.parametrize("extreme", [0.0, 1000.0])
def test_any_weights_give_legal_orders(name, extreme):
    played, noise = engine(name, "tactical"), np.random.default_rng(0)
    for game, share in enumerate([0.1, 0.1, 0.5, 0.5, 1.0]):
        weights = [np.where(noise.random(len(w)) < share, extreme, w) for w in played.weights]
        assert played.play(0, game, 1, weights)[0, -1] < len(played.case.scenario.victory)
