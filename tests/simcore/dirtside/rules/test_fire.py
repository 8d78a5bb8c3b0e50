"""Direct fire, with the dice forced: rules 2, 3, 5, 7 and 10, and the Ninja."""

import pytest

from simcore import IllegalOrderError
from simcore.dirtside.scenario.units import bundled_units
from simcore.dirtside.state.codes import Part
from tests.simcore.dirtside.table import Table, dice_of, fire, move, only, row

OGRE = {"ogre": "mark-iii 0103"}
HIT = (8, 1)


def duel(unit="medium-tank", column=16, ogre="mark-iii", **more):
    return Table({"ogre": f"{ogre} 0103"}, {"foe": f"{unit} {column:02}03"}, **more)


def shot(table, who, order, *before):
    return dice_of(only(table.go(who, *before, fire(order), dice=None), "attack")[0])


def test_the_articles_example_4_and_6_against_4_removes_2_treads():
    table = duel()
    log = table.go("foe", fire("gun ogre.treads"), dice=(*HIT, 4, 6, 4))
    assert dice_of(log[1]) == {"control": 8, "signature": 4, "power": 8, "impact": 6, "armor": 6}
    assert (table["ogre"].stock, table.count("treads_lost")) == (46, 2)


@pytest.mark.parametrize(("dice", "lost"), [((8, 1, 1), 7), ((4, 4, 4), 0), ((2, 3, 6), 0)])
def test_treads_go_by_the_margin_of_the_higher_die_and_a_tie_does_nothing(dice, lost):
    table = duel()
    table.go("foe", fire("gun ogre.treads"), dice=(*HIT, *dice))
    assert table["ogre"].stock == 48 - lost


@pytest.mark.parametrize(("dice", "left"), [((6, 6, 5), 3), ((8, 5, 5), 4), ((5, 6, 5), 4)])
def test_both_dice_must_beat_a_systems_armor(dice, left):
    table = duel()
    table.go("foe", fire("gun ogre.secondary"), dice=(8, 1, 1, *dice))
    assert table["ogre"].left[Part.SECONDARY] == left
    assert (table.count("weapon_attacks", "defender"), table.count("weapons_lost")) == (1, 4 - left)


@pytest.mark.parametrize("dice", [(5, 5, 1), (5, 1, 5)])
def test_fire_control_must_beat_both_the_signature_and_the_cover(dice):
    assert duel().go("foe", fire("gun ogre.main"), dice=dice)[-1]["outcome"] == "miss"


@pytest.mark.parametrize(("symbol", "cover"), [(".", None), ("f", 6), ("T", 10)])
def test_a_system_is_always_hull_down_and_treads_have_the_terrains_cover(symbol, cover):
    terrain = {symbol: "0103"}
    assert shot(duel(terrain=terrain), "foe", "gun ogre.treads").get("cover") == cover
    dice = shot(duel(terrain=terrain), "foe", "gun ogre.main")
    assert (dice["signature"], dice["cover"]) == (8, 10)


@pytest.mark.parametrize("aim", ["ogre", "ogre.racks"])
def test_an_attack_on_an_ogre_names_a_system_that_it_has(aim):
    with pytest.raises(IllegalOrderError, match="foe: fire: an attack on an Ogre"):
        duel().go("foe", fire(f"gun {aim}"))


@pytest.mark.parametrize(("column", "die"), [(11, 10), (12, 8), (21, 8), (22, 6), (31, 6)])
def test_fire_control_shifts_by_thirds_of_the_range(column, die):
    assert shot(duel(column=column), "foe", "gun ogre.treads")["control"] == die


def test_nothing_fires_beyond_its_range_or_through_forest_and_town():
    with pytest.raises(IllegalOrderError, match="out of range"):
        duel(column=32).go("foe", fire("gun ogre.treads"))
    for symbol in "fT":
        with pytest.raises(IllegalOrderError, match="no line of sight"):
            duel(column=15, terrain={symbol: "0903"}).go("foe", fire("gun ogre.treads"))


@pytest.mark.parametrize(("end", "die"), [(17, 8), (16, 6)])
def test_a_move_of_more_than_half_shifts_fire_control_down(end, die):
    assert shot(duel(column=20), "foe", "gun ogre.treads", move(row(19, end)))["control"] == die


def test_an_ogre_has_superior_fire_control_however_far_it_moves():
    assert shot(duel(column=20), "ogre", "main foe", move(row(2, 5)))["control"] == 10


def test_a_guided_missile_meets_superior_ecm_and_pds():
    dice = shot(duel("missile-carrier"), "foe", "gun ogre.treads")
    assert (dice["signature"], dice["pds"]) == (10, 10)
    table = duel("missile-carrier")
    table.go("foe", fire("gun ogre.treads"), dice=(9, 1, 9))
    assert (table["ogre"].stock, table.count("guided_shots", "defender")) == (48, 1)


def test_every_die_that_attacks_a_ninja_shifts_down_to_a_d4_at_the_least():
    table = duel("light-tank", 20, "ninja", set={"units.light-tank.impact": "d4"})
    log = table.go("foe", fire("gun ogre.treads"), dice=(4, 1, 1, 1, 1))
    assert dice_of(log[1]) == {"control": 4, "signature": 4, "power": 4, "impact": 4, "armor": 6}
    assert table.count("shifted_attacks", "defender") == 1
    log = duel("heavy-tank", ogre="ninja").go("foe", fire("gun ogre.treads"), dice=(*HIT, 1, 1, 1))
    assert [dice_of(log[1])[role] for role in ("control", "power", "impact")] == [8, 8, 8]


@pytest.mark.parametrize(
    ("dice", "alive"), [((5, 1, 4), False), ((1, 5, 4), False), ((3, 3, 4), True)]
)
def test_a_vehicle_dies_if_either_die_beats_its_armor(dice, alive):
    table = duel()
    table.go("ogre", fire("main foe"), dice=(*HIT, *dice))
    assert table["foe"].alive == alive


@pytest.mark.parametrize(
    ("face", "event", "unit"),
    [
        (1, "jammed", "ogre"),
        (2, "disabled", "foe"),
        (6, "disabled", "foe"),
        (7, "immobilized", "foe"),
        (8, "immobilized", "foe"),
        (9, "jammed", "foe"),
        (10, "jammed", "foe"),
    ],
)
def test_a_tie_with_a_vehicle_is_settled_by_a_d10(face, event, unit):
    last = duel().go("ogre", fire("main foe"), dice=(*HIT, 4, 2, 4, face))[-1]
    assert (last["event"], last["unit"]) == (event, unit)


@pytest.mark.parametrize(
    ("face", "who", "order", "refusal"),
    [
        (1, "ogre", "main foe", "no such weapon"),
        (2, "foe", "gun ogre.treads", "has had its activation"),
        (9, "foe", "gun ogre.treads", "no such weapon"),
    ],
)
def test_a_jam_or_a_disabling_lasts_through_the_next_turn(face, who, order, refusal):
    def after(turns):
        table = duel()
        table.go("ogre", fire("main foe"), dice=(*HIT, 4, 2, 4, face))
        for _ in range(turns):
            table.next_turn()
        return table.go(who, fire(order), dice=(1, 1))

    with pytest.raises(IllegalOrderError, match=refusal):
        after(1)
    assert only(after(2), "attack")


def test_an_immobilized_vehicle_fires_and_never_moves():
    table = duel()
    table.go("ogre", fire("main foe"), dice=(*HIT, 4, 2, 4, 7))
    for _ in range(3):
        table.next_turn()
    with pytest.raises(IllegalOrderError, match="foe: move: it cannot move"):
        table.go("foe", fire("gun ogre.treads"), move("1703"), dice=(1, 1))


@pytest.mark.parametrize(
    ("weapon", "settings", "symbol", "dice"),
    [
        ("antipersonnel", {}, ".", (8, 4, 12)),
        ("main", {"dug_in": False}, ".", (6, 8, 12)),
        ("main", {"dug_in": False, "troops": "line"}, "f", (6, 6, 10)),
        ("main", {"dug_in": False, "troops": "militia"}, "T", (6, 4, 8)),
    ],
)
def test_against_infantry_the_dice_are_power_and_cover_to_the_troops(
    weapon, settings, symbol, dice
):
    table = duel("infantry", 6, terrain={symbol: "0603"}, set={"units.infantry": settings})
    rolled = dice_of(table.go("ogre", fire(f"{weapon} foe"), dice=(*HIT, 4, 4, 4))[1])
    assert (rolled["power"], rolled["impact"], rolled["armor"]) == dice
    assert "cover" not in rolled
    assert table["foe"].alive


# Main, secondary, AP, missiles, racks, their missiles; then the speed from each number of treads.
SHEETS = {
    "mark-i": ((1, 0, 4, 0, 0, 0), {18: 8, 13: 6, 8: 4, 3: 2}),
    "mark-ii": ((1, 2, 6, 0, 0, 0), {30: 8, 25: 7, 20: 6, 15: 5, 10: 4, 5: 2}),
    "mark-iii": ((1, 4, 8, 2, 0, 0), {48: 8, 40: 7, 32: 6, 24: 5, 16: 4, 8: 2}),
    "mark-iii-b": ((2, 4, 8, 4, 0, 0), {48: 8, 40: 7, 32: 6, 24: 5, 16: 4, 8: 2}),
    "fencer": ((0, 2, 8, 0, 4, 20), {48: 8, 40: 7, 32: 6, 24: 5, 16: 4, 8: 2}),
    "mark-iv": ((1, 2, 8, 0, 3, 15), {56: 12, 49: 11, 42: 10, 35: 8, 28: 7, 21: 6, 14: 4, 7: 2}),
    "mark-v": ((2, 6, 12, 6, 0, 0), {60: 8, 50: 7, 40: 6, 30: 5, 20: 4, 10: 2}),
    "doppelsoldner": ((2, 8, 12, 0, 3, 20), {60: 8, 50: 7, 40: 6, 30: 5, 20: 4, 10: 2}),
    "mark-vi": ((3, 6, 16, 0, 2, 20), {72: 8, 60: 7, 48: 6, 36: 5, 24: 4, 12: 2}),
    "ninja": ((1, 2, 8, 2, 1, 4), {40: 12, 35: 11, 30: 10, 25: 8, 20: 7, 15: 6, 10: 4, 5: 2}),
}


def test_there_are_ten_ogres():
    assert {n for n, unit in bundled_units().items() if unit.category == "ogre"} == SHEETS.keys()


@pytest.mark.parametrize("name", SHEETS)
def test_a_record_sheet_and_its_speed_with_any_treads(name):
    (weapons, rows), table = SHEETS[name], duel(ogre=name)
    ogre = table["ogre"]
    assert (*ogre.left[Part.MAIN : Part.TREADS], ogre.magazine, ogre.stock) == (*weapons, max(rows))
    speeds = [rows[min(top for top in rows if top >= left)] for left in range(1, max(rows) + 1)]
    assert table.engine.setup.kinds[ogre.kind].speed[: max(rows) + 1] == [0, *speeds]


def test_an_ogre_is_destroyed_once_it_has_neither_treads_nor_weapons():
    table = duel(ogre="mark-i")
    table["ogre"].stock, table["ogre"].left[Part.ANTIPERSONNEL] = 1, 0
    table.go("foe", fire("gun ogre.treads"), dice=(*HIT, 8, 1, 1))
    assert (table["ogre"].alive, table["ogre"].stock, table.count("treads_lost")) == (True, 0, 1)
    table.next_turn()
    log = table.go("foe", fire("gun ogre.main"), dice=(8, 1, 1, 2, 2, 1))
    assert log[-1]["event"] == "destroyed"
