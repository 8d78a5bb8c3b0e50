"""Tables of units in the counters' notation, with printed names, and pasted as Markdown."""

from pathlib import Path

import pytest

from simcore import InputError
from simcore.ogre.scenario.unit_types import bundled_units
from tests.cases import case
from tests.simcore.scenario.drafts import draft


@pytest.fixture(autouse=True)
def elsewhere(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def units(text, more=""):
    Path("units.txt").write_text(text, encoding="utf-8")
    return draft(f'unit_table = "units.txt"\n{more}').known_units


def changes(text, more=""):
    """Each figure that differs from the bundled one."""
    known = units(text, more)
    return {
        f"{name}.{key}": value
        for name, old in bundled_units().items()
        for key, value in known[name]
        if value != getattr(old, key)
    }


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Unit,Attack/Range\nMSL,5/3", {"missile-tank.attack": 5, "missile-tank.range": 3}),
        ("Unit,Range / Attack\nMSL,5 / 2", {"missile-tank.attack": 2, "missile-tank.range": 5}),
        ("Unit,Attack,Range\nMSL,5/3,", {"missile-tank.attack": 5, "missile-tank.range": 3}),
        ("Unit,Attack,Range\nMSL,5/4,4", {"missile-tank.attack": 5}),
        ("Unit,Defence\nLT,D3", {"light-tank.defense": 3}),
        ("Unit,Def.,MP\nLT,d 3,M2", {"light-tank.defense": 3, "light-tank.move": 2}),
        ("Unit,Move\nLGEV,5-2", {"light-gev.move": 5, "light-gev.second_move": 2}),
        ("Unit,Move\nLGEV,M5\u20132", {"light-gev.move": 5, "light-gev.second_move": 2}),
        ("Unit,Move\nLGEV,5+2", {"light-gev.move": 5, "light-gev.second_move": 2}),
        ('Unit,Move\nLGEV,"4, then 2"', {"light-gev.second_move": 2}),
        ("Unit,Move\nLGEV,5", {"light-gev.move": 5}),
        ("Unit,Move,Second Move\nLGEV,M4,1", {"light-gev.second_move": 1}),
        ("Unit,Move\nLGEV,4-0\nINF,3", {"light-gev.second_move": 0, "infantry.move": 3}),
        ("Unit,Counter\nGEV,3/2 D1 M4-3", {"gev.attack": 3, "gev.defense": 1}),
        ("Unit,Counter\nTruck,-/- D1 M4", {"truck.defense": 1}),
        ("Unit,Second Move\nGEV,\u2014", {"gev.second_move": 0}),
        ("Unit,Move\nLGEV,-", {"light-gev.move": 0, "light-gev.second_move": 0}),
        ("Unit,Attack/Range,Carries\nGEV-PC,-,3", {"gev-pc.attack": 0, "gev-pc.range": 0}),
        ("Unit,Attack,Defense,Treads,SP,VP\nMark III,-,-,40,-,100", {"mark-iii.treads": 40}),
        ("Unit,Mode,Based on,Laser,Note,parts.main.attack,VP\nHWZ,-,-,-,-,-,9", {"howitzer.vp": 9}),
    ],
)
def test_a_cell_sets_what_its_counter_would_mean(text, expected):
    assert changes(text) == expected


def test_a_part_takes_the_notation_too():
    main = units("Unit,parts.main.attack,parts.main.defence\nMark I,5/4,D2")["mark-i"].parts["main"]
    assert (main.attack, main.range, main.defense) == (5, 4, 2)


def test_a_dash_follows_a_unit_to_the_base_that_the_scenario_gives_it():
    table = "Unit,Based on,Attack,Second move\nDecoy,gun-truck,-,-\nGuard,INF,2,-"
    known = units(table, "units.gun-truck = { based_on = 'hovertruck', attack = 2, range = 1 }")
    assert (known["decoy"].attack, known["decoy"].second_move, known["guard"].attack) == (0, 0, 2)


def test_the_other_rule_set_reads_a_dash_and_a_move():
    Path("units.csv").write_text("Unit,Armour,ECM,Move\nHeavy Tank,D8,-,M5")
    tank = case("unit_table=units.csv", name="dirtside-assault").known_units["heavy-tank"]
    assert (tank.armor, tank.ecm, tank.move) == ("d8", "none", 5)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("Unit,Attack,Range\nHVY,5/3,2", "line 2: Range: '2' and another cell differ on `range`"),
        ("Unit,Attack/Range\nHVY,5", "line 2: Attack/Range: '5' should have 2 figures, as in 4/2"),
        ("Unit,Attack/Range,Range\nHVY,5/2,", "line 1: Attack/Range: two columns mean this"),
        ("Unit,Defense,Defence\nHVY,5,", "line 1: Defense: two columns mean this"),
        ("Unit,Move\nGEV,M5", "line 2: move: one move is given, and the unit has a second; write"),
        ("Unit,Move\nLGEV,4-3\nGEV,5", "line 3: move: one move is given"),
        ("Unit,Move\nGEV,4/3", "line 2: Move: should be a number, not '4/3'; write it like 3 or"),
        ("Unit,Attack\nGEV,D3", "line 2: Attack: should be a number, not 'D3'"),
        ("Unit,VP\nGEV,1/2", "line 2: VP: should be a number, not '1/2'"),
        ("Unit,Attack\nHVY,2-Apr", "line 2: Attack: '2-Apr' looks like a date"),
        ("Unit,Attack\nHVY,04/02", "'04/02' looks like a date that a spreadsheet made; format"),
        ("Unit,A/R/D\nHVY,4/2/2026", "line 2: A/R/D: '4/2/2026' looks like a date"),
        ("Unit,Move\nGEV,2026-04-03 00:00:00", "'2026-04-03 00:00:00' looks like a date"),
        ("Unit,Counter\nHVY,4 3 3", "cannot read '4 3 3'; write it like 4/2 D3 M4-3"),
        ("Unit,Laser\nLaser Tower,-", "line 2: laser: a dash cannot take away its 'tower'"),
        ("Unit,Cost\nHVY,1", "line 1: unknown column 'Cost'; a unit's price is its `vp`"),
        ("|Unit|VP|\n|-|-|\n|HVY|5|6|", "line 3: it has more cells than there are headings"),
        ("|Unit|VP|\n|-|-|\n|HVY|5|\n\n|GEV|7|", "line 5: this row is in no table of units"),
        ("|Unit|VP|\n|-|-|\n|HVY|5|\n\n|Tank|VP|\n|-|-|\n|LT|4|", "line 5: this row is in no"),
        ("Prices\n\n|Unit|VP|\n|-|-|\n|HVY|~~6~~ 7|", "line 5: VP: should be a number"),
    ],
)
def test_an_unclear_cell_is_refused_with_its_line(text, words):
    with pytest.raises(InputError, match=r"^units\.txt") as raised:
        units(text)
    assert words in str(raised.value)


def test_a_fault_that_shows_later_names_the_row_too():
    with pytest.raises(InputError, match=r"\(units.txt, line 3\): units.total: unknown unit"):
        units("Unit,VP\nHVY,7\nTotal,7")


def test_remarks_and_a_fence_are_skipped():
    assert changes("```csv\nUnit,VP,Remarks\nLT,4,too cheap\n```") == {"light-tank.vp": 4}


def test_three_figures_or_a_long_number_are_no_date():
    assert changes("Unit,VP\nHVY,1000.125") == {"heavy-tank.vp": 1000.125}
    assert changes("Unit,A/R/D\nHVY,4/2/5") == {"heavy-tank.defense": 5}


TABLE = r"""| Unit | Attack | Note |
|:--|--:|:-:|
| LT | 3 | |
| **GEV** | `1` | "a \| b |
"""


@pytest.mark.parametrize(
    "text",
    [
        TABLE,
        f"# House units | draft\n\nAs agreed, for now.\n{TABLE}\nComments are welcome.\n",
        f"```markdown\n{TABLE}```\n",
        TABLE.replace("\n", "\n      "),
        'Unit | Attack | Note\n--- | --- | ---\nLT | 3\nGEV | 1 | "a \\| b',
        '|Unit|Attack|\n|-|-|\n|LT|3|\n\n## Hover\n|Name|Note|A|\n|-|-|-|\n|GEV|"a \\| b|1|',
    ],
    ids=["plain", "in a post", "fenced", "indented", "no outer bars", "two tables"],
)
def test_a_markdown_table(text):
    assert changes(text) == {"light-tank.attack": 3, "gev.attack": 1, "gev.note": '"a | b'}


def test_a_rule_of_the_wrong_length_is_skipped_too():
    assert changes("| Unit | Attack |\n|---|\n| LT | 3 |") == {"light-tank.attack": 3}


@pytest.mark.parametrize(
    ("printed", "name"),
    [
        ("Combat Engineers", "engineers"),
        ("Heavy Weapons Team", "heavy-weapons"),
        ("Marine Heavy Weapons Teams", "marine-heavy-weapons"),
        ("Super Heavy Tank", "superheavy"),
        ("G.E.V.", "gev"),
        ("Light Tanks", "light-tank"),
        ("Light Artillery Drone", "artillery-drone"),
        ("Ogre Mk. III", "mark-iii"),
        ("Ogre Mark IIIB", "mark-iii-b"),
        ("Mark 5", "mark-v"),
        ("Doppels\xf6ldner", "doppelsoldner"),
    ],
)
def test_a_printed_name_finds_its_unit(printed, name):
    assert changes(f"Unit,VP\n{printed},77") == {f"{name}.vp": 77}
    assert draft(f'sides.blue.caps."{printed}" = 3').scenario.sides["blue"].caps == {name: 3}


def test_a_printed_name_is_free_for_a_unit_of_ones_own():
    own = "units.combat-engineers = { category = 'infantry', defense = 2 }"
    known = units("Unit,VP\nCombat Engineers,9", own)
    assert (known["combat-engineers"].vp, known["engineers"].vp) == (9, 4)


def test_a_unit_that_a_setting_defines_keeps_the_name_that_the_file_used():
    Path("mine.toml").write_text(
        "name = 'Mine'\nmap = 'g1'\nvictory = [{ name = 'draw' }]\n"
        "sides.red = { setup = 'row 1', force.combat-engineers = 1 }\n"
        "sides.blue = { setup = 'row 9', force.infantry = 1 }"
    )
    loaded = case("units.combat-engineers.based_on=marines", name="mine.toml")
    assert loaded.sides[0].counts == {"combat-engineers": 1}


def test_defence_is_a_spelling_in_a_scenario_too():
    assert draft("units.gev.defence = 5").units["gev"].defense == 5
