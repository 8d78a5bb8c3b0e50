"""`odds` under Dirtside, against known figures and against the engine's own dice."""

from collections import Counter
from fractions import Fraction

import pytest
from scipy import stats

import experiments as ex
from experiments.attack_odds.dirtside import DirtsideTarget
from simcore.dirtside.rules.odds import expected_damage
from simcore.dirtside.state.codes import Category, Effect, Part
from simcore.dirtside.state.setup import Kind
from simcore.dirtside.state.sim_state import Attack
from simcore.jit import allocate, raw
from tests.simcore.dirtside.table import Table, call, fire, launch, move


def odds(*attacks, target, **options):
    return ex.odds(*attacks, target=target, case="dirtside-assault", **options)


def test_a_main_battery_destroys_a_d12_system_26_percent_of_the_time():
    chances = odds("mark-v.main", target="mark-iii.main", hit=True).chances
    assert f"{float(chances['1 lost']):.1%}" == "26.0%"


@pytest.mark.parametrize("attack", ["medium-tank", "d8/d6"])
def test_a_hel_3_removes_2_09_treads_on_average(attack):
    assert (
        round(float(odds(attack, target="mark-iii.treads", hit=True).means["treads lost"]), 2)
        == 2.09
    )


def test_a_shot_is_its_chance_to_hit_times_that():
    given, whole = (odds("MED", target="mark-iii.treads", hit=hit) for hit in (True, False))
    assert whole.means["treads lost"] == given.means["treads lost"] * Fraction(22, 32)
    assert "d8 to d4" in str(whole)
    assert "provisional reconstruction" in whole.notes[0]


def test_only_a_vehicle_with_a_weapon_can_have_it_jammed():
    cart = {"category": "vehicle", "mode": "tracked", "move": 8, "size": 2, "armor": "d6"}
    unarmed = {"units.cart": cart}
    assert "weapon jammed" not in odds("d8/d6", target="cart", set=unarmed).chances
    assert "weapon jammed" in odds("d8/d6", target="medium-tank").chances


def _fate(table, part):
    unit, kind = table["foe"], table.engine.setup.kinds[table["foe"].kind]
    if part == "treads":
        return f"{kind.stock - unit.stock} treads lost"
    if part:
        return f"{kind.arms[Part[part.upper()]].count - unit.left[Part[part.upper()]]} lost"
    fates = {"destroyed": not unit.alive, "disabled": unit.disabled_until}
    fates |= {"immobilized": unit.immobilized, "weapon jammed": unit.jams[Part.GUN]}
    return next((fate for fate, is_so in fates.items() if is_so), "unharmed")


CLOSED = launch("closed", "1103* 1103 1103 1103 1103")
ON_AP = launch("closed", "1103* 1103 1103 1103 1103", "foe.antipersonnel")


@pytest.mark.parametrize(
    ("attack", "target", "options", "orders"),
    [
        ("medium-tank", "mark-iii.treads", {}, [fire("gun foe.treads")]),
        ("heavy-tank", "ninja.antipersonnel", {}, [fire("gun foe.antipersonnel")]),
        ("missile-carrier", "mark-v.treads", {"terrain": "forest"}, [fire("gun foe.treads")]),
        (
            "light-tank",
            "heavy-tank",
            {"hasty": True},
            [move("0203 0303 0202 0102 0101"), fire("gun foe")],
        ),
        ("mark-iii.main", "medium-tank", {"terrain": "town"}, [fire("main foe")]),
        ("mark-iii.ap", "infantry", {"dug_in": True}, [fire("antipersonnel foe")]),
        ("mark-iii.closed", "heavy-tank", {"inches": None}, [CLOSED]),
        ("mark-iii.closed", "mark-v.antipersonnel", {"inches": None}, [ON_AP]),
        ("artillery", "mark-i.treads", {"inches": None}, [call("1103", "eye", "foe.treads")]),
    ],
)
def test_simulated_rates_agree(attack, target, options, orders):
    (firer, *_), (unit, _, part) = attack.split("."), target.partition(".")
    ours = {"firer": firer + " 0103" * (firer != "artillery"), "eye": "observer 0105"}
    theirs = {"foe": f"{unit} 1103", "far": "infantry 5203"}
    symbol = {"forest": "f", "town": "T"}.get(options.get("terrain"), ".")
    table, seen = Table(ours, theirs, {symbol: "1103"}), Counter()
    start, table.frame.log.on = raw(table.game).copy(), False
    for _ in range(3000):
        raw(table.game)[:] = start
        table.go("firer", *orders, dice=None)
        table.go("eye", dice=None)
        seen[_fate(table, part)] += 1
    chances = odds(attack, target=target, **{"inches": 20} | options).chances
    assert seen.keys() <= chances.keys()
    for outcome, chance in chances.items():
        assert stats.binomtest(seen[outcome], seen.total(), float(chance)).pvalue > 1e-4, outcome


@pytest.mark.parametrize(
    ("effect", "part"),
    [(Effect.KILL, Part.GUN), (Effect.SYSTEM, Part.MAIN), (Effect.TREADS, Part.TREADS)],
)
def test_the_players_estimate_is_the_exact_mean(effect, part):
    kind = allocate(Kind)
    kind.category = Category.INFANTRY if part == Part.GUN else Category.OGRE
    kind.stock, kind.arms[Part.MAIN].count = 60, 1
    attack = allocate(Attack)
    attack.control, attack.signature, attack.cover, attack.pds = 12, 6, 10, 4
    attack.power, attack.impact, attack.armor, attack.effect = 10, 6, 8, effect
    most = 99 if effect == Effect.TREADS else 1
    spread = DirtsideTarget(kind, part).distribution_of(attack)
    mean = sum(min(most, harm) * chance for harm, chance in spread.items())
    assert expected_damage(attack) == pytest.approx(float(mean))


@pytest.mark.parametrize(
    ("attack", "target", "options", "outcome"),
    [
        ("mark-iii.open", "mark-v.treads", {}, "0 treads lost"),
        ("mark-iii.closed", "post", {}, "unharmed"),
        ("mark-iii.fusion", "post", {"inches": 2}, "destroyed"),
        ("mark-iii.fusion", "infantry", {"inches": 12}, "unharmed"),
    ],
)
def test_what_is_certain(attack, target, options, outcome):
    assert odds(attack, target=target, **options).chances == {outcome: 1}


@pytest.mark.parametrize(
    ("attack", "target", "options", "cause"),
    [
        ("gev", "infantry", {}, "gev: unknown unit"),
        ("MED", "mark-iii", {}, "--target mark-iii: name a part"),
        ("MED", "mark-i.secondary", {}, "it has main, ap, treads"),
        ("mark-iii", "MED", {}, "name a weapon"),
        ("mark-i.closed", "MED", {}, "has no missiles"),
        ("MED+MED", "MED", {}, "does not pool"),
        ("MED", "MED", {"inches": 62}, "its range is 60 inches"),
        ("MED", "artillery", {}, "off the table"),
        ("mark-i.ram", "infantry", {}, "cannot be rammed"),
        ("mark-i.main", "MED", {"hasty": True}, "--hasty: it changes none"),
        ("artillery", "MED", {"terrain": "town"}, "--terrain: it changes none"),
        ("MED", "MED", {"overrun": True}, "--overrun: it does not apply"),
    ],
)
def test_what_is_refused(attack, target, options, cause):
    with pytest.raises(ex.InputError, match=cause):
        odds(attack, target=target, **options)


@pytest.mark.parametrize(("attack", "options"), [("d8/d6", {}), ("gev", {"inches": 0})])
def test_the_board_game_refuses_what_is_dirtsides(attack, options):
    with pytest.raises(ex.InputError, match="add a --case"):
        ex.odds(attack, target="gev", **options)
