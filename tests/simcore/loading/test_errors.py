"""A wrong file or option names the file, the key and a valid name that is near."""

import pytest

from simcore import InputError
from simcore.loading.cases import load_case
from simcore.scenario.files.reading import DATA
from tests.cases import MELEE, case

FORLORN_HOPE = (DATA / "scenarios" / "forlorn-hope.toml").read_text()
A, D = "sides.attacker", "sides.defender"
WHEN = "victory.draw.when"

WRONG_SETTINGS = [
    (f"{A}.budgett.infantry=4", f"{A}.budgett", "did you mean 'budget'"),
    (f"{A}.budget.infantri=4", f"{A}.budget.infantri", "did you mean 'infantry'"),
    ("sides.atacker.budget.infantry=4", "sides.atacker", "did you mean 'attacker'"),
    (f"{D}.place.depo.sp=4", f"{D}.place.depo", "did you mean 'depot'"),
    (f"{D}.force.hevy-tank=1", f"{D}.force.hevy-tank", "did you mean 'heavy-tank'"),
    (f"{D}.fill.hevy-tank=0", f"{D}.fill.hevy-tank", "did you mean 'heavy-tank'"),
    (f'{A}.may_buy=["infantri"]', f"{A}.may_buy", "did you mean 'infantry'"),
    ("units.gevv.move=3", "units.gevv", "did you mean 'gev'"),
    ("units.gev.defnse=3", "units.gev.defnse", "did you mean 'defense'"),
    ("units.gev.mode=hovver", "units.gev.mode", "did you mean 'hover'"),
    ("units.gev.move=200", "units.gev.move", "less than or equal to 30"),
    ("units.gev.attack=2.5", "units.gev.attack", "valid integer"),
    ("units.gev.vp=nan", "units.gev.vp", "finite"),
    ("units.gev.reloads=2", "units.gev.reloads", "does not apply"),
    ("units.gev.based_on=gev", "units.gev.based_on", "based on each other"),
    ("units.gev.category=infantry", "units.gev.category", "cannot change"),
    ("units.superheavy.vp=0", f"{D}.fill.superheavy", "costs 0 VP"),
    ("units.heavy-weapons.attack=0", "units.heavy-weapons.attack", "an attack of its own"),
    ("units.infantry.missile_attack=3", "units.infantry.missile_range", "needs a range"),
    ("units.strongpoint.sp=10", "units.strongpoint.sp", "set sides.defender.place.depot.sp"),
    ("rules.building_cover=False", "rules.building_cover", "true or false"),
    ("units.infantry.move=0", f"{A}.enter", "cannot move"),
    ("rules.casualties=randum", "rules.casualties", "did you mean 'random'"),
    ("units.mark-iii.racks=2", "units.mark-iii.racks", "needs `rack_missiles`"),
    ("units.mark-i.parts.racks.vp=2", "units.mark-i.parts", "no such part"),
    ("units.superheavy.attack=7", "units.superheavy.attack", "shared equally among its 2"),
    ("units.laser-tower.silent_at=30", "units.laser-tower.silent_at", "would start silent"),
    ("units.strongpoint.attack=2", "units.strongpoint.laser", "both `laser` and an `attack`"),
    ("units.gev.after_launch=crawler", "units.gev.after_launch", "the same vehicle"),
    ("sides.attacker.camouflage=true", "sides.attacker.camouflage", "a `setup` zone"),
    ("sides.defender.force.dummy=2", "sides.defender", "needs `camouflage = true`"),
    ("victory.draw.when=events(attacker, blasts) > 0", "victory.draw.when", "cannot happen here"),
    ("rules.close_combat=melee", "rules.close_combat", "valid: overrun, ram"),
    ("rules=3", "rules", "should be a table"),
    ("format=2", "format", "reads format 1"),
    ("map=s9", "map", "no such file"),
    ("first=defendr", "first", "did you mean 'defender'"),
    (f"{D}.place.depot.hex=2423", f"{D}.place.depot.hex", "off the map; the nearest is 2323"),
    (f"{D}.place.depot.unit=gev", f"{D}.place.depot.sp", "only a building"),
    (f"{A}.force.heavy-weapons=25", f"{A}.force", "100 VP, over the infantry budget"),
    (f"{A}.force.gev=1", f"{A}.force.gev", "may buy only"),
    (f"{A}.force.reload-pack=10", f"{A}.force", "30 squads to carry them"),
    (f"{D}.force.strongpoint=1", f"{D}.force.strongpoint", "under `place`"),
    (f"{D}.setup=0811", f"{D}.setup", "too small"),
    (f"{D}.setup=within 1 of 0210", f"{D}.setup", "too small"),
    (f"{D}.setup=within 8 of depo", f"{D}.setup", "did you mean 'depot'"),
    (f"{D}.setup=rows 1-40", f"{D}.setup", "rows 1-23"),
    (f"{D}.setup=crater", f"{D}.setup", "holds no hex"),
    (f"{D}.enter=west edge", D, "not both"),
    (f"{A}.enter=east egde", f"{A}.enter", "did you mean 'east edge'"),
    (f"{A}.enter=1010", f"{A}.enter", "not on an edge"),
    (f"{A}.budget.infantry=5000", f"{A}.budget.infantry", "too many units"),
    (f"{A}.budget.infantry=1030", "sides", "too many units"),
    (f'{A}.goals=[{{destroy="depo"}}]', f"{A}.goals.1.destroy", "did you mean 'depot'"),
    (f'{A}.goals=[{{guard="depot"}}]', f"{A}.goals.1.guard", "unknown friendly unit"),
    (f'{A}.goals=[{{destory="depot"}}]', f"{A}.goals.1.destory", "did you mean 'destroy'"),
    (f"{A}.goals.destroy=depot", f"{A}.goals", "replaced whole"),
    ("victory.drew.when=turns > 1", "victory.drew", "did you mean 'draw'"),
    ("victory.draw.winner=atacker", "victory.draw.winner", "did you mean 'attacker'"),
    ("victory.decisive-defender.when=turns > 1", "victory.decisive defender", "no `when`"),
    (f"{WHEN}=damge(depot) > 1", WHEN, "did you mean 'damage'"),
    (f"{WHEN}=lost(defender, hevy-tank) > 1", WHEN, "did you mean 'heavy-tank'"),
    (f"{WHEN}=damage(depot)", WHEN, "is a number"),
    (f"{WHEN}=damage(depot) >", WHEN, "cannot read"),
    (f"{WHEN}=damage() > 1", WHEN, "write damage(building or Ogre)"),
    (f"{WHEN}=__import__('os').getcwd()", WHEN, "not allowed"),
    (f"{WHEN}={'not ' * 100}destroyed(depot)", WHEN, "nested"),
    ("variants.g1.map=g2", "variants.g1.map", "cannot change the variants"),
]


@pytest.mark.parametrize(("setting", "key", "words"), WRONG_SETTINGS)
def test_a_wrong_setting_is_explained(setting, key, words):
    with pytest.raises(InputError) as raised:
        case(setting)
    assert raised.value.source.startswith("forlorn-hope.toml")
    assert raised.value.key.startswith(key)
    assert words in raised.value.cause


def test_an_error_names_the_option_that_caused_it():
    with pytest.raises(InputError, match=r"forlorn-hope.toml \(--set units.gev.mov\): units"):
        case("units.gev.attack=3", "units.gev.mov=3")


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        (
            "may_buy",
            "maybuy",
            "sides.attacker.maybuy: unknown key 'maybuy'; did you mean 'may_buy'",
        ),
        ('name = "Forlorn Hope"', "", "name: this key is required"),
        ('hex = "0811"', "hex = 0811", "put a hex in quotes"),
        ('map = "s1"', "map = \u201cs1\u201d", "straight quotes"),
        ("force.heavy-weapons = 0", "force.heavy-wepons = 0", "did you mean 'heavy-weapons'"),
        ('map = "g3"', 'mapp = "g3"', "variants.g3.mapp: unknown key"),
        ('when = "destroyed(depot)"', "", "victory.marginal attacker: only the last"),
        ('name = "draw"', 'name = "marginal attacker"', "two levels"),
        ('setup = "within 8 of depot"', "", "sides.defender: the side needs `enter` or `setup`"),
        ("budget = { armor = 10, infantry = 8 }", "", "fill.missile-tank: it is paid for from"),
    ],
)
def test_a_wrong_file_is_explained(tmp_path, old, new, words):
    assert old in FORLORN_HOPE
    path = tmp_path / "mine.toml"
    path.write_text(FORLORN_HOPE.replace(old, new))
    with pytest.raises(InputError) as raised:
        load_case(path)
    assert str(raised.value).startswith((f"{path}: ", f"{path}, line "))
    assert words in str(raised.value)


@pytest.mark.parametrize(
    ("name", "words"),
    [("forlon-hope", "did you mean 'forlorn-hope'"), ("forlorn-hope:g1+packs", "'reload-packs'")],
)
def test_an_unknown_case_is_explained(name, words):
    with pytest.raises(InputError, match=words):
        load_case(name)


def test_unsetting_a_key_that_is_not_there_is_an_error():
    with pytest.raises(InputError, match="did you mean 'escape'"):
        case(unset=["sides.attacker.escap"])


def test_a_setting_needs_a_value():
    with pytest.raises(InputError, match="PATH=VALUE"):
        case("rules.stacking")


def test_an_exit_must_be_a_way_to_escape():
    with pytest.raises(InputError, match="`escape` must include"):
        case("sides.west.escape=west edge", name=MELEE)


def test_a_unit_cannot_be_placed_where_it_could_not_go():
    with pytest.raises(InputError, match="cannot stand in water"):
        case("sides.east.place.boss.hex=0705", name=MELEE)
