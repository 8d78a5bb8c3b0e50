"""`odds`, against the rules' worked examples and against the compiled engine."""

import json
import shlex
import subprocess
import sys
import tomllib
from fractions import Fraction

import pytest

import experiments as ex
from simcore.ogre.state.codes import Altitude, Category, Step, Weapon
from tests.table import SCRIPTED, Table


def chances(attacks, target, **options):
    found = ex.odds(*attacks.split(), target=target, **options).chances
    assert sum(found.values()) == 1
    return found


def written(text):
    """As in "unhurt=1/6; destroyed=5/6"."""
    return {name: Fraction(p) for name, p in (pair.split("=") for pair in text.split("; "))}


TOWN, FOREST, WATER = ({"terrain": name} for name in ("town", "forest", "water"))
OVERRUN, SPILL = {"overrun": True}, {"spillover": True}
ONE_TO_TWO = "unhurt=2/3; disabled=1/6; destroyed=1/6"
ONE_TO_ONE = "unhurt=1/3; disabled=1/3; destroyed=1/3"
TWO_TO_ONE = "unhurt=1/6; disabled=1/3; destroyed=1/2"
THIRDS = "no squad lost=1/3; 1 squad lost=1/3; 2 squads lost=1/3"

WORKED_EXAMPLES = [
    ("HVY", "MSL", {}, TWO_TO_ONE),
    ("MSL", "SHVY", {}, ONE_TO_TWO),
    ("GEV", "SHVY", {}, "unhurt=1"),
    ("HWZ", "LGEV", {}, "destroyed=1"),
    ("HWZ", "LGEV", TOWN, "disabled=1/3; destroyed=2/3"),
    ("HVY+MSL", "3xINF", TOWN, "no squad lost=2/3; 1 squad lost=1/6; 3 squads lost=1/6"),
    ("GEV GEV", "LT", {}, "unhurt=1/9; disabled=2/9; destroyed=2/3"),
    ("2xGEV", "LT", {}, TWO_TO_ONE),
    ("HVY HVY", "main", {}, "unhurt=4/9; destroyed=5/9"),
    ("HVY+HVY", "mark-iii.mb", {}, "unhurt=1/2; destroyed=1/2"),
    ("MSL", "treads", {}, "no tread lost=2/3; 3 treads lost=1/3"),
    ("MSL", "treads", TOWN, "no tread lost=5/6; 3 treads lost=1/6"),
    ("HWZ", "sb", TOWN, "unhurt=2/3; destroyed=1/3"),
    ("HWZ", "mark-iii.secondary", WATER, "unhurt=2/3; destroyed=1/3"),
    ("HWZ", "mark-iii.main", WATER, "unhurt=5/6; destroyed=1/6"),
    ("HWZ", "mark-iii.treads", WATER, "no tread lost=2/3; 3 treads lost=1/3"),
    ("4xap", "2xINF", FOREST, THIRDS),
    ("HVY", "ninja.secondary", {}, "unhurt=5/6; destroyed=1/6"),
    ("missile", "HVY", {}, TWO_TO_ONE),
    ("missile", "GEV", SPILL, "unhurt=2/3; disabled=1/3"),
    ("missile", "INF", SPILL, "no squad lost=1/3; 1 squad lost=2/3"),
    ("MSL", "HVY", SPILL, "unhurt=5/6; disabled=1/6"),
    ("MSL", "SHVY", SPILL, "unhurt=1"),
    ("INF", "HVY", OVERRUN, "unhurt=2/3; destroyed=1/3"),
    ("HVY", "INF", OVERRUN, "1 squad lost=1"),
    ("HVY", "INF", OVERRUN | TOWN, "no squad lost=1/3; 1 squad lost=2/3"),
    ("GEV", "GEV", OVERRUN, "unhurt=1/3; destroyed=2/3"),
    ("3xINF", "secondary", OVERRUN, "unhurt=1/2; destroyed=1/2"),
    (
        "HVY",
        "GEV-PC",
        {"riders": "3xINF"},
        "unhurt, no rider lost=1/6; disabled, no rider lost=1/6; disabled, 1 rider lost=1/6; "
        "destroyed, 1 rider lost=1/6; destroyed, 3 riders lost=1/3",
    ),
    ("HVY", "2xmarines", WATER, THIRDS),
    ("INF", "truck", {}, "destroyed=1"),
    ("INF", "truck", TOWN, ONE_TO_ONE),
    ("2xsecondary+main", "strongpoint", OVERRUN, "40 SP lost, 20 left=1"),
    ("HWZ", "HVY", TOWN | {"works": "small-revetment"}, ONE_TO_TWO),
]


@pytest.mark.parametrize(("attacks", "target", "options", "expected"), WORKED_EXAMPLES)
def test_a_worked_example(attacks, target, options, expected):
    assert chances(attacks, target, **options) == written(expected)


def test_the_worked_examples_that_give_a_mean_or_a_count():
    squads = ex.odds("INF", "INF", "INF", target="treads", overrun=True)
    assert squads.means == {"treads lost": 2}
    assert ex.odds("MSL", target="treads", terrain="town").means["treads lost"] == Fraction(1, 2)
    assert ex.odds("HVY", target="strongpoint").notes == ["It falls to 8 such attacks."]
    assert "15 such" in ex.odds("HVY", target="strongpoint", terrain="town").notes[0]


# Each gun by its name in `odds`, and as the table's units fire it.
GUNS = {
    "HVY": "hvy",
    "MSL+GEV": "msl gev",
    "LGEV": "lgev",
    "HWZ": "hwz",
    "SHVY": "shvy shvy",
    "superheavy.gun": "shvy",
    "2xINF": "a b",
    "HWT.missile": "hwt!",
    "HWTM.missile": "hwtm!",
    "2xCE": "c d",
    "mark-v.main": "mk.main",
    "2xmark-v.secondary": "mk.secondary mk.secondary",
    "3xmark-v.ap": "mk.antipersonnel " * 3,
    "mark-v.missile": "mk.external",
}
RED = (
    "hvy:HVY@0101 msl:MSL@0101 gev:GEV@0101 lgev:LGEV@0101 hwz:HWZ@0102 shvy:SHVY@0102 "
    "a+b:INF@0301 hwt:HWT@0301 hwtm:HWTM@0301 c+d:CE@0302 mk:MK-V@0302"
)
# Each target by its name in `odds`, as the table sets it out, and the part aimed at.
TARGETS = {
    "GEV": ("t:GEV", ""),
    "SHVY": ("t:SHVY", ""),
    "hovertruck": ("t:HT", ""),
    "3xINF": ("t+u+v:INF", ""),
    "2xMAR": ("t+u:MAR", ""),
    "reload-pack": ("t:PACK", ""),
    "admin-building": ("t:ADM", ""),
    "mark-iii.main": ("t:MK-III", "main"),
    "2xninja.secondary": ("t:NINJA", "secondary"),
    "mark-i.treads": ("t:MK-I", "treads"),
    "ninja.treads": ("t:NINJA", "treads"),
}
SERIES = [[gun] for gun in GUNS] + [["LGEV", "MSL+GEV", "HVY"], ["2xINF", "HWZ", "SHVY"]]


def harm(table, names, part):
    """A number that grows with the harm, as the outcomes of `odds` are ordered."""
    target = table.unit("t")
    if part not in ("", "treads"):
        return -target.armament.parts[Weapon[part.upper()]]
    states = [table.state(name) for name in names]
    return 2 * states.count("destroyed") + states.count("disabled") - target.stock


def played(table, series, names, part):
    """The engine's chances, mildest first; or None if it refuses an attack."""

    def fire():
        for gun in series:
            standing = [name for name in names if table.left(name)]
            if standing and (part in ("", "treads") or harm(table, names, part) < 0):
                table.attack(GUNS[gun], f"{standing[0]}.{part}".rstrip("."))

    try:
        found = table.chances(fire, lambda: harm(table, names, part))
    except ex.IllegalOrderError:
        return None
    return [found[key] for key in sorted(found)]


@pytest.mark.parametrize(
    ("target", "terrain"),
    [
        (target, terrain)
        for target in TARGETS
        for terrain in ("clear", "town", "forest", "water")
        if terrain != "water" or target not in ("reload-pack", "admin-building")
    ],
)
def test_the_chances_and_the_refusals_are_the_engines(target, terrain):
    units, part = TARGETS[target]
    symbol = {"clear": ".", "town": "T", "forest": "f", "water": "~"}[terrain]
    names, grid = units.split(":")[0].split("+"), f".{symbol}.\n...\n"
    refused = []  # Each gun is tried alone before it comes up in a longer series.
    for series in SERIES:
        # A die for each casualty as well would make a series too long to count out.
        rules = {"casualties": "owner"}
        table = Table(RED, f"{units}@0201", grid=grid, players=SCRIPTED, rules=rules)
        table.begin(Step.FIRE, "red")
        start = table.unit("t").stock
        expected = played(table, series, names, part)
        if expected is None and len(series) == 1:
            refused += series
        # `odds` refuses a series for any one illegal attack, even if the target never lasts to it.
        if illegal := [gun for gun in series if gun in refused]:
            with pytest.raises(ex.InputError) as refusal:
                ex.odds(*series, target=target, terrain=terrain)
            assert refusal.value.source == illegal[0], series
            continue
        odds = ex.odds(*series, target=target, terrain=terrain)
        assert list(odds.chances.values()) == expected, series
        if target == "admin-building" and not series[1:]:
            table.attack(GUNS[series[0]], "t")
            lost = start - table.unit("t").stock
            assert next(iter(odds.chances)).startswith((f"{lost} SP", "destroyed"))


@pytest.mark.parametrize("code", ["INF", "HVY", "LGEV", "CP", "SHVY"])
def test_overrun_strengths_are_the_engines(code):
    table = Table("t:SHVY@1", f"gun:{code}@2", grid="...", players=SCRIPTED)
    table.move("t", 2)
    shot = next(event for event in table.happened if event["event"] == "attack")
    (reading,) = ex.odds(code, target="SHVY", overrun=True).lookups
    assert (reading.strength, reading.defense) == (shot["strength"], shot["defense"])


def test_a_second_d_destroys_and_a_group_shrinks():
    assert chances("GEV", "LT", disabled=True) == written("still disabled=1/3; destroyed=2/3")
    readings = ex.odds("HVY", "HVY", target="3xINF").attacks
    assert list(readings["defense"]) == [3, 3, 2]
    assert list(readings["odds"]) == ["1-1", "1-1", "2-1"]


def test_marines_on_ice_have_no_cover_from_the_water_under_it():
    defenses = [
        ex.odds("heavy-tank", target="marines", terrain=terrain).lookups[0].defense
        for terrain in ("ice-pack", "water")
    ]
    assert defenses == [1, 2]


@pytest.mark.parametrize(
    ("casualties", "note"), [("owner", "named last"), ("random", "A die picks")]
)
def test_a_mixed_group_loses_the_squad_that_the_engine_takes(casualties, note):
    rules = {"casualties": casualties}
    keys = {"grid": ".~.", "players": SCRIPTED, "rules": rules}
    table = Table("hvy:HVY@1 lgev:LGEV@1", "t:MAR@2 u:INF@2", **keys)
    table.group("t u")
    table.answer("blue", table.index("u"))
    table.begin(Step.FIRE, "red")
    settings = {"terrain": "water", "set": {"rules.casualties": casualties}}
    odds = ex.odds("HVY", "LGEV", target="MAR+INF", **settings)
    assert list(odds.chances.values()) == played(table, ["HVY", "LGEV"], ["t", "u"], "")
    left = [reading.defense for reading in odds.lookups if reading.against == "1 squad"]
    assert sorted(left) == ([2] if casualties == "owner" else [1, 2])
    assert note in odds.notes[-1]


@pytest.mark.parametrize("terrain", ["clear", "town"])
@pytest.mark.parametrize(("guns", "attack"), [("hwz", "HWZ"), ("hvy laser", "HVY+LTUR")])
def test_spillover_on_a_carrier_and_its_riders_is_the_engines(guns, attack, terrain):
    red, grid = "hwz:HWZ@1 hvy:HVY@1 laser:LTUR@1", ".T." if terrain == "town" else "..."
    table = Table(red, "aim:ADM@2 t:GEV-PC@2 u+v:INF@2", grid=grid, players=SCRIPTED)
    table.load("u v", "t")
    table.answer("blue", table.index("v"))
    table.begin(Step.FIRE, "red")
    found = table.chances(
        lambda: table.attack(guns, "aim"), lambda: (harm(table, ["t"], ""), -table.left("u v"))
    )
    ours = chances(attack, "GEV-PC", riders="2xINF", terrain=terrain, spillover=True)
    assert list(ours.values()) == [found[key] for key in sorted(found)]


@pytest.mark.parametrize(("code", "target"), [("GEV", "MAR"), ("MAR", "GEV")])
def test_an_overrun_in_water_is_the_engines(code, target):
    table = Table(f"gun:{code}@1", f"t:{target}@2", grid="~~~", players=SCRIPTED)
    table.dice(1)
    table.move("gun", 2)
    shot = next(e for e in table.happened if e["event"] == "attack" and e["target"] == "t")
    (reading,) = ex.odds(code, target=target, terrain="water", overrun=True).lookups
    assert (reading.strength, reading.defense) == (shot["strength"], shot["defense"])


def test_a_trench_shelters_only_the_squads_that_it_holds():
    small = {"works": "entrenchment", "set": {"units.entrenchment.holds": 1}}
    assert ex.odds("HVY", target="3xINF", **small).lookups[0].defense == 4


def test_bare_numbers_and_limits():
    assert chances("4", 2) == chances("1.5+2.5", "2") == written(TWO_TO_ONE)
    assert chances("4", 2, terrain="town") == written(ONE_TO_ONE)
    assert chances("HVY HVY", "5xtreads") == written(
        "no tread lost=4/9; 4 treads lost=4/9; 5 treads lost=1/9"
    )
    assert chances("2", "INF", works="entrenchment") == written(
        "no squad lost=1/3; 1 squad lost=2/3"
    )


def test_units_changed_by_a_setting_or_a_scenario():
    assert chances("GEV", "LT", set={"units.gev.attack": 4}) == written(TWO_TO_ONE)
    depot = {"case": "forlorn-hope", "set": ["sides.defender.place.depot.sp=10"]}
    assert chances("HVY", "depot", **depot) == written("8 SP lost, 2 left=1")
    bare = {"terrain": "town", "set": ["rules.building_cover=false"]}
    assert chances("HVY", "strongpoint", **bare) == written("8 SP lost, 52 left=1")


@pytest.mark.parametrize(
    "settings",
    [
        ["units.lt.based_on=heavy-tank", "units.lt.attack=8"],
        ["units.lt={ based_on = 'heavy-tank', attack = 8 }"],
    ],
)
def test_a_new_unit_may_take_anothers_code_as_its_name(settings):
    assert chances("lt", "4", set=settings) == written(TWO_TO_ONE)
    assert chances("light-tank", "1", set=settings) == written(TWO_TO_ONE)


def test_the_result_shows_itself(ogresim):
    words = ["odds", "HVY+MSL", "gev", "--target", "3xinfantry", "--terrain", "town"]
    assert "1/6    16.7%" in ogresim(*words)[1]
    document = json.loads(ogresim(*words, "--json")[1])
    assert [row["fraction"] for row in document["outcomes"]] == ["2/3", "1/6", "1/6"]
    assert document["attacks"][0]["x_on"] == [6]
    odds = ex.odds("HVY", target="MSL")
    assert list(odds.outcomes["or_worse"]) == pytest.approx([1, 5 / 6, 1 / 2])
    assert "<table" in odds._repr_html_()
    assert len(odds.plot().axes[0].patches) == 3


def test_it_loads_no_turn_loop_and_once_warm_neither_numba_nor_pandas():
    ex.odds(4, target="main")
    code = """
import sys, experiments
from simcore.ogre.rules import apply, turn
print(experiments.odds(4, target="main"), *sys.modules)
assert not any(kernel._address for kernel in (turn.play_games, turn.advance, apply.apply_order))
"""
    out = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True)
    assert not {"numba", "pandas", "matplotlib"} & set(out.stdout.split())


@pytest.mark.parametrize(
    ("args", "words"),
    [
        ("hevy-tank --target gev", "did you mean 'heavy-tank'"),
        ("hvy+ --target gev", "join several with +"),
        ("0xhvy --target gev", "a count is from 1"),
        ("0.3 --target gev", "in halves"),
        ("4 --target 1.5", "whole number"),
        ("truck --target gev", "has no attack"),
        ("mark-iii --target gev", "name the weapon"),
        ("treads --target gev", "do not fire"),
        ("mark-i.missile --target gev", "it has main, ap, treads"),
        ("5xmark-iii.secondary --target gev", "only 4"),
        ("hvy --target mark-iii", "name a weapon or the treads"),
        ("hvy --target 2xmark-iii.main", "only 1"),
        ("hvy --target superheavy.ap", "only an Ogre"),
        ("hvy --target 4xinfantry", "at most 3"),
        ("hvy --target 2xgev", "only squads"),
        ("hvy --target mine", "cannot be attacked"),
        ("hvy+gev --target treads", "cannot pool"),
        ("4xinfantry --target treads", "cannot pool"),
        ("ninja.main+hvy --target gev", "only with each other"),
        ("ap --target gev", "AP guns harm only"),
        ("hvy --target main --terrain water", "submerged"),
        ("hvy --target hvy --terrain water", "cannot be in water"),
        ("hvy --target gev --terrain crater", "gev cannot be in crater"),
        ("hvy --target gev --terrain twon", "did you mean 'town'"),
        ("hvy --target infantry --disabled", "vehicles alone"),
        ("hvy --target 2xinfantry --overrun", "each squad"),
        ("hvy --target main --spillover", "spares Ogres"),
        ("laser-tower --target gev --terrain forest", "a tower cannot hit"),
        ("hvy --target gev --spillover --overrun", "no spillover"),
        ("hvy --target hvy --riders 2xinfantry", "room for 1"),
        ("hvy --target shvy --works small-revetment", "holds 3"),
        ("hvy --target gev --works entrenchment", "does nothing"),
        ("hvy --target gev --set map=g1", "unknown key 'map'"),
        ("hvy --target gev --set units.gev.defnse=3", "did you mean 'defense'"),
        ("hvy --target gev --unset units.gev", "needs --case"),
        ("hmt --target gev", "write heavy-missile-tank.rack"),
        ("hvy --target gunship --altitude low", "cannot fire that at an aircraft in flight"),
        ("aa --target gev --altitude low", "for one aircraft"),
        ("aa --target jet --altitude nap", "only at low altitude"),
        ("aa --target jet --altitude high", "unknown altitude"),
        ("aa --target jet --altitude low --disabled", "on the ground"),
        ("aa --target jet --altitude low --spillover", "aircraft in flight"),
        ("aa --target lift --riders 6xinfantry", "share its fate"),
        ("hvy --target landing-craft", "landing-craft cannot be in clear"),
        ("hvy --target marines --terrain water --overrun", "heavy-tank cannot be in water"),
        ("infantry --target gev --terrain water --overrun", "cannot fire that from water"),
        ("gev --target main --terrain water --overrun", "takes no part in an overrun"),
        ("hvy --target reload-pack --overrun", "takes no part in an overrun"),
        ("hvy --target mark-i.treads --works large-revetment", "does nothing"),
        ("hvy --target infantry --works entrenchment --terrain town", "can be built in town"),
        ("hvy --target 2xfat-man.tube", "only 1"),
        ("laser-turret --target gev --spillover", "lasers cause no spillover"),
        ("ap --target gev --spillover", "none of the weapons can harm"),
        (f"{'+'.join(['99xgev'] * 11)} --target gev", "at most 1,024 units"),
    ],
)
def test_a_refusal(ogresim, args, words):
    code, out, err = ogresim("odds", *shlex.split(args))
    assert (code, out) == (2, "")
    assert words in err


UNDERSEA, HARDENED = "rules.undersea_fire=true", "units.gev.ignores_d=true"


@pytest.mark.parametrize(
    ("setting", "gun", "shooter", "target", "units", "terrain"),
    [
        (UNDERSEA, "HVY", "g:HVY@0101", "2xMAR", "t+u:MAR", "water"),
        (UNDERSEA, "MAR", "g:MAR@0101", "mark-i.treads", "t:MK-I", "water"),
        (HARDENED, "HVY", "g:HVY@0101", "GEV", "t:GEV", "clear"),
        (HARDENED, "pulse-laser.gun", "g:PULSE@0101", "LT", "t:LT", "town"),
        ('units.gev.targets=["vehicle"]', "GEV", "g:GEV@0101", "LT", "t:LT", "clear"),
    ],
)
def test_special_rules_are_the_engines(setting, gun, shooter, target, units, terrain):
    grid, part = {"clear": "...", "town": ".T.", "water": ".~."}[terrain], target.partition(".")[2]
    keys = {"grid": grid, "players": SCRIPTED, **tomllib.loads(setting)}
    table = Table(shooter, f"{units}@0201", **keys)
    if gun == "MAR":  # they fire from the Ogre's own hex
        table.move("g", "0201")
    table.begin(Step.FIRE, "red")
    names = units.split(":")[0].split("+")
    found = table.chances(
        lambda: table.attack("g", f"t.{part}".rstrip(".")), lambda: harm(table, names, part)
    )
    ours = chances(gun, target, terrain=terrain, set=[setting])
    assert list(ours.values()) == [found[key] for key in sorted(found)]


def test_a_scenarios_own_terrain_and_a_vehicle_that_ignores_a_d():
    thicket = ["terrain.thicket={ based_on = 'forest', cover = 2 }"]
    assert chances("HVY", "GEV", terrain="thicket", set=thicket) == written(ONE_TO_ONE)
    close = chances("GEV", "GEV", overrun=True, set=[HARDENED])
    assert close == written("unhurt=2/3; destroyed=1/3")


@pytest.mark.parametrize(
    ("attack", "options", "cause"),
    [
        ("pulse-laser", {}, "each pulse is an attack of its own"),
        ("pulse-laser.gun+HVY", {}, "a pulse cannot pool"),
        ("pulse-laser.gun", OVERRUN, "takes no part in an overrun"),
        ("HVY+GEV", {"set": ['units.gev.targets=["infantry"]']}, "`targets` of gev leave out"),
    ],
)
def test_pulses_and_limits_on_targets_are_refused(attack, options, cause):
    with pytest.raises(ex.InputError, match=cause):
        ex.odds(attack, target="LT", **options)


@pytest.mark.parametrize("rule", ["standard", "alternate"])
@pytest.mark.parametrize("altitude", ["nap", "low"])
@pytest.mark.parametrize("code", ["AA", "MSL", "HWZ", "HVY", "INF"])
def test_fire_at_an_aircraft_in_flight_is_the_engines(code, altitude, rule):
    rules = {"anti_air": rule}
    table = Table(f"gun:{code}@1", "t:ASLT@2", grid=".T.", players=SCRIPTED, rules=rules)
    table.unit("t").altitude = Altitude[altitude.upper()]
    table.unit("t").category = Category.AIRCRAFT
    table.begin(Step.FIRE, "red")
    options = {"terrain": "town", "altitude": altitude, "set": {"rules.anti_air": rule}}
    try:
        found = table.chances(lambda: table.attack("gun", "t"), lambda: harm(table, ["t"], ""))
    except ex.IllegalOrderError:
        with pytest.raises(ex.InputError, match="cannot fire that"):
            ex.odds(code, target="ASLT", **options)
    else:
        expected = [found[key] for key in sorted(found)]
        assert list(ex.odds(code, target="ASLT", **options).chances.values()) == expected


def test_fire_ends_when_an_aircraft_is_forced_down_and_a_landed_one_is_noted():
    twice = chances("MSL MSL", "gunship", altitude="nap")
    assert twice == written("unhurt=1/9; forced down=4/9; destroyed=4/9")
    assert "taken to have landed" in ex.odds("HVY", target="gunship").notes[-1]


@pytest.mark.parametrize(
    ("printed", "ours"),
    [
        (("3xCombat Engineers", "Ground Effect Vehicle"), ("3xengineers", "gev")),
        (("Heavy Tanks", "Ogre Mk. III.main"), ("heavy-tank", "mark-iii.main")),
        (("Mark 5.secondary", "Mobile CP"), ("mark-v.secondary", "mobile-command-post")),
    ],
)
def test_a_unit_may_go_by_its_printed_name(printed, ours):
    found, expected = (ex.odds(attack, target=target) for attack, target in (printed, ours))
    assert found.chances == expected.chances


def test_an_unknown_unit_may_be_a_scenarios_own():
    with pytest.raises(ex.InputError, match="add --case"):
        ex.odds("raider", target="gev")
    with pytest.raises(ex.InputError, match=r"unknown unit 'raider'\.$"):
        ex.odds("raider", target="gev", case="forlorn-hope")
