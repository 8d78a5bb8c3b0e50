"""Aircraft, their passengers, and fire at them."""

import dataclasses
from fractions import Fraction

import pytest

from simcore.messages.errors import IllegalOrderError, InputError
from simcore.ogre.state.codes import Altitude, Step, Verb
from simcore.ogre.state.events import Event
from simcore.ogre.state.faults import Fault
from simcore.ogre.state.hooks import AddOn
from tests.cases import case
from tests.simcore.ogre.addons.positions import CORRIDOR
from tests.table import PASS, SCRIPTED, Table

NAP, LOW = Altitude.NAP, Altitude.LOW
PILOT = dataclasses.replace(SCRIPTED, hooks={AddOn.AIRCRAFT: {"fly": SCRIPTED.decisions["move"]}})


def airfield(red, blue, grid=CORRIDOR, **keys):
    return Table(red, blue, grid=grid, players=PILOT, **keys)


def fly(table, name, *path, at=LOW, lands=False, leaves=False, dice=()):
    """In the air phase of red's movement step, which then begins again."""
    verb, side = Verb.TOUCH_DOWN if lands else Verb.FLY, table.sides[table.unit(name).side]
    order = table.order(verb, name, path=path, leaves=leaves, part=at)
    table.begin(Step.MOVEMENT, "red")
    table.script(side, *[PASS] * (side == "red"), order)
    table.dice(*dice)
    table.play()
    table.begin(Step.MOVEMENT, "red")


def aloft(red, blue, name, at=LOW, grid=CORRIDOR, **keys):
    table = airfield(red, blue, grid, **keys)
    fly(table, name, at=at)
    return table


def can_fly(table, name, *path, **how):
    try:
        fly(table, name, *path, **how)
    except IllegalOrderError:
        return False
    return True


def test_aircraft_move_in_every_movement_step_of_both_sides_and_the_phasing_ones_last():
    table = airfield("ours:GSHIP@1 gev:GEV@1", "theirs:GSHIP@30 hover:GEV@30")
    for side, name, hexes in (("red", "ours", (2, 3, 4, 5)), ("blue", "theirs", (29, 28, 27, 26))):
        flights = [table.order(Verb.FLY, name, path=[at], part=LOW) for at in hexes]
        own = [PASS, flights[0], PASS, PASS, PASS, flights[1], PASS, flights[2], PASS, flights[3]]
        later = [flights[0], PASS, flights[1], PASS, PASS, flights[2], PASS, PASS, PASS, flights[3]]
        table.script(side, *(own if side == "red" else later))
    table.play_to(Step.RECOVERY, "red")
    flown = [(e["side"], e["step"], e["unit"]) for e in table.happened if e["event"] == "flew"]
    assert flown == [
        (side, step, unit)
        for side, order in (("red", ("theirs", "ours")), ("blue", ("ours", "theirs")))
        for step in ("movement", "second move")
        for unit in order
    ]
    assert table.events(Event.AIRCRAFT_MOVES) == 4


@pytest.mark.parametrize(("code", "nap", "low"), [("GSHIP", 2, 3), ("VTOL", 3, 4)])
def test_the_points_for_each_mode_and_one_less_to_take_off(code, nap, low):
    for at, points in ((NAP, nap), (LOW, low)):
        table = airfield(f"u:{code}@1", "t:CP@30")
        assert not can_fly(table, "u", *range(2, 2 + points), at=at)
        assert can_fly(table, "u", *range(2, 1 + points), at=at)
        assert not can_fly(table, "u", *range(1 + points, 2 + 2 * points), at=at)
        assert can_fly(table, "u", *range(1 + points, 1 + 2 * points), at=at)


def test_nap_of_earth_goes_as_a_gev_but_for_streams_and_the_road_bonus():
    board = {"streams": ["0201-0301"], "roads": ["0301 0401 0501 0601"]}
    table = aloft("u:GSHIP@1", "t:CP@9", "u", NAP, ".......T.", board=board)
    assert can_fly(table, "u", 2, 3, at=NAP)
    assert not can_fly(table, "u", 4, 5, 6, at=NAP)
    fly(table, "u", 4, 5, 6)
    assert not can_fly(table, "u", 7, 8, at=NAP)


def test_a_forest_may_bring_it_down_and_the_forced_landing_may_kill_it():
    table = aloft("u:GSHIP@1", "t:CP@3", "u", NAP, ".f.")
    chances = table.chances(
        lambda: fly(
            table, "u", 2, at=NAP, dice=table.frame.dice.forced[: table.frame.dice.forced_count]
        ),
        lambda: table.state("u"),
    )
    assert chances == {
        "ok": Fraction(2, 3),
        "disabled": Fraction(2, 9),
        "destroyed": Fraction(1, 9),
    }


@pytest.mark.parametrize(
    ("ground", "fate"), [(".", "disabled"), ("T", "disabled"), ("~", "destroyed")]
)
def test_a_disabled_aircraft_lands_where_it_is(ground, fate):
    table = airfield("t:MSL@1", "u:GSHIP@3", f".{ground}.")
    fly(table, "u", 2)
    table.begin(Step.FIRE)
    table.dice(3)
    table.attack("t", "u")
    assert (table.state("u"), table.events(Event.FORCED_LANDINGS, "blue")) == (fate, 1)
    assert fate == "destroyed" or table.unit("u").altitude == Altitude.GROUND
    fly(table, "u", 3)
    assert table.events(Event.AIRCRAFT_MOVES, "blue") == 1, "it is not asked again"


@pytest.mark.parametrize(
    ("at", "line"),
    [(NAP, "3:4 is 1-2, rolls 1, no effect"), (LOW, "3:2 is 1-1, rolls 1 plus 1, no effect")],
)
def test_nap_of_earth_has_a_towns_cover_and_low_altitude_adds_to_the_die(at, line):
    table = aloft("t:MSL@1", "u:GSHIP@2", "u", at, ".T")
    table.begin(Step.FIRE)
    table.dice(1)
    table.attack("t", "u")
    assert table.told[0].endswith(line)


def strength(code, weapon, target_flies=True, rule="standard"):
    table = airfield(f"t:{code}@1", "u:JET@2", rules={"anti_air": rule})
    if target_flies:
        fly(table, "u")
    table.begin(Step.FIRE)
    table.dice(1)
    try:
        table.attack(f"t{weapon}", "u")
    except IllegalOrderError:
        return 0
    assert table.events(Event.ANTI_AIR_ATTACKS) == target_flies
    return next(event["strength"] for event in table.happened if event["event"] == "attack")


@pytest.mark.parametrize(
    ("code", "weapon", "standard", "alternate", "landed"),
    [
        ("AA", "", 6, 6, 3),
        ("MAA", "", 6, 6, 3),
        ("LAA", "", 4, 4, 2),
        ("MSL", "", 3, 1.5, 3),
        ("MGEV", "", 3, 1.5, 3),
        ("MK-III", ".external", 6, 6, 6),
        ("MK-III", ".main", 0, 2, 4),
        ("HMT", ".rack", 6, 6, 6),
        ("INF", "", 1, 1, 1),
        ("HWI", "!", 3, 3, 3),
        ("HWZ", "", 3, 6, 6),
        ("LHWZ", "", 2, 4, 4),
        ("HVY", "", 0, 2, 4),
        ("GSHIP", "", 0, 1.5, 3),
        ("VTOL", "", 3, 3, 3),
    ],
)
def test_the_strength_of_each_weapon_on_aircraft(code, weapon, standard, alternate, landed):
    found = [strength(code, weapon), strength(code, weapon, rule="alternate")]
    assert [*found, strength(code, weapon, False)] == [standard, alternate, landed]


def test_in_flight_it_neither_stacks_nor_fights_overruns_nor_shares_spillover():
    table = aloft("a:LT@1 gun:HWZ@1", "u:GSHIP@2 v:LT@4", "u", rules={"stacking": 2})
    table.move("a", 2)
    assert table.events(Event.OVERRUNS) == 0
    fly(table, "u", 3, 4)
    table.begin(Step.FIRE)
    table.dice(1)
    table.attack("gun", "v")
    assert table.events(Event.SPILLOVER_ATTACKS) == 0
    assert table.game.sides[1].load[table.hex(4)] == 3


def test_a_landed_aircraft_can_be_overrun():
    table = airfield("t:HVY@1", "u:LIFT@2 other:CP@9")
    table.dice(6)
    table.move("t", 2)
    assert table.state("u") == "destroyed"


def test_a_plane_must_keep_up_its_speed_and_with_no_order_climbs_away():
    table = aloft("u:JET@1 other:CP@1", "t:CP@30", "u")
    for path in ((2, 3), (2, 3, 4, 3)):
        with table.refuses(Fault.TOO_SLOW):
            fly(table, "u", *path)
    with table.refuses(Fault.CANNOT_FLY):
        fly(table, "u", 2, 3, 4, at=NAP)
    assert can_fly(table, "u", 2, 3, 4)
    table.dice(2)
    table.play()
    assert table.state("u") == "escaped"


def test_high_altitude_is_a_way_out_from_low_altitude_with_one_chance_in_six_of_being_lost():
    for die, fate in ((1, "destroyed"), (2, "escaped")):
        table = airfield("u:LIFT@5 a:INF@5 other:CP@1", "t:CP@30")
        table.do(Verb.EMBARK, "a", "u")
        assert not can_fly(table, "u", at=NAP, leaves=True)
        fly(table, "u", leaves=True, dice=[die])
        assert (table.state("u"), table.state("a")) == (fate, fate)
        assert table.events(Event.CLIMBS_OUT) == 1


@pytest.mark.parametrize(
    ("code", "ground", "lands"),
    [("LIFT", ".", True), ("LIFT", "T", True), ("LIFT", "f", False), ("LIFT", "~", False),
     ("CARGO", ".", True), ("CARGO", "T", False)],
)  # fmt: skip
def test_where_each_may_land(code, ground, lands):
    table = airfield(f"u:{code}@1", "t:CP@3", f".{ground}.")
    assert can_fly(table, "u", 2, lands=True) == lands == table.events(Event.AIRCRAFT_LANDINGS)


def test_none_lands_among_the_enemy():
    table = airfield("u:LIFT@1", "t:CP@2")
    with table.refuses(Fault.NO_AIRSTRIP):
        fly(table, "u", 2, lands=True)


@pytest.mark.parametrize(
    ("code", "load", "most"),
    [
        *[("LIFT", light, 1) for light in ("LT", "LGEV", "HT", "LHWZ")],
        *[("LIFT", "MSL", 0), ("LIFT", "INF", 6), ("ASLT", "INF", 3), ("ASLT", "LT", 0)],
        *[("GSHIPT", "INF", 3), ("GSHIP", "INF", 0), ("CARGO", "INF", 12), ("CARGO", "HVY", 2)],
        *[("CARGO", "SHVY", 1), ("HCARGO", "INF", 24), ("HCARGO", "HVY", 4), ("HCARGO", "MK-I", 0)],
    ],
)
def test_what_each_carries(code, load, most):
    loads = " ".join(f"n{k}:{load}@{1 + 2 * (k % 2)}" for k in range(most + 1))
    table = airfield(f"u:{code}@2 {loads}", "t:CP@30")
    for k in range(most):
        table.do(Verb.EMBARK, f"n{k}", "u")
    with pytest.raises(IllegalOrderError):
        table.do(Verb.EMBARK, f"n{most}", "u")
    assert table.left(" ".join(f"n{k}" for k in range(most + 1))) == 1


def test_passengers_get_off_a_landed_aircraft_in_a_later_turn_and_move_no_more():
    table = airfield("u:ASLT@1 a+b:INF@1", "t:CP@5")
    table.do(Verb.EMBARK, "a", "u")
    with table.refuses(Fault.CANNOT_RIDE):
        table.do(Verb.DISEMBARK, "a", path=[1])
    fly(table, "u", 2, 3)
    table.play_to(Step.MOVEMENT, "red")
    with table.refuses(Fault.CANNOT_RIDE):
        table.do(Verb.DISEMBARK, "a", path=[3])
    fly(table, "u", lands=True)
    table.do(Verb.DISEMBARK, "a", path=[4])
    assert (table.where("b"), table.events(Event.AIRLIFTS)) == ("0401", 1)
    assert not table.can_move("a", 3)
    table.begin(Step.FIRE)
    table.attack("a", "t")
    assert table.state("t") == "destroyed"


def test_passengers_die_with_their_aircraft():
    table = airfield("u:ASLT@1 a+b:INF@1 other:CP@1", "t:AA@5")
    table.do(Verb.EMBARK, "a", "u")
    fly(table, "u", 2)
    table.begin(Step.FIRE, "blue")
    table.dice(6)
    table.attack("t", "u")
    assert [table.state(name) for name in "uab"] == ["destroyed"] * 3
    assert table.game.sides[0].strength == 1


def test_the_log_tells_a_take_off_from_a_flight():
    table = airfield("u:GSHIP@1", "t:CPA@9")
    fly(table, "u", 2)
    assert "u takes off and flies at low altitude: 0101 > 0201" in table.told
    fly(table, "u", 3)
    assert "u flies at low altitude: 0201 > 0301" in table.told


@pytest.mark.parametrize(
    ("setting", "words"),
    [
        ("move=5", "gunship.move: does not apply to an aircraft"),
        ("second_move=3", "gunship.second_move: does not apply to an aircraft"),
        ("fly_low=0", "gunship.fly_low: at 0 it is no aircraft"),
    ],
)
def test_figures_that_do_not_fit_an_aircraft_are_refused(setting, words):
    with pytest.raises(InputError, match=words):
        case(f"units.gunship.{setting}", name="skirmish:air")
