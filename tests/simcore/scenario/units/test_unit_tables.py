"""Units from a spreadsheet's CSV."""

from pathlib import Path

import pytest

from simcore import InputError
from tests.cases import case
from tests.simcore.scenario.drafts import draft

AS_TOML = """
sides.red.force = { raider = 1, heavy-tank = 1, mark-i = 1 }
units.heavy-tank = { vp = 6.5, attack = 5 }
units.mark-i.parts.main.attack = 3
[units.raider]
based_on = "light-gev"
code = "R2"
second_move = 1
provisional = true
targets = ["infantry", "vehicle"]
note = "Fast, thin; cheap"
"""
PLAIN = """unit,based_on,code,vp,attack,second_move,provisional,targets,parts.main.attack,note
heavy-tank,,,6.5,5,,,,,
mark-i,,,,,,,,3,
raider,light-gev,R2,,,1,true,"infantry,vehicle",,"Fast, thin; cheap"
"""
EUROPEAN = """sep=;
Unit, weapons and prices;;;;;;;;;;

Name;Based On;Code;VP;Attack;Second Move;Provisional;Targets;Parts.Main.Attack;Note;# Why
HVY;;;6,50;5,0E+00;;;;;;too cheap
;;;;;;;;;;
 Mark I ;;;;;;;;3
Raider;LGEV;R2;;;1;YES;Infantry + Vehicle;;"Fast, thin; cheap";

"""
TABS = PLAIN.replace(",", "\t").replace("Fast\t", "Fast,").replace("infantry\t", "infantry,")


@pytest.fixture(autouse=True)
def elsewhere(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def from_table(text, more=""):
    Path("units.csv").write_bytes(text if isinstance(text, bytes) else text.encode())
    return draft(
        f'unit_table = "units.csv"\nsides.red.force = {{ R2 = 1, HVY = 1, MK-I = 1 }}\n{more}'
    )


@pytest.mark.parametrize(
    "data",
    [
        PLAIN,
        PLAIN.replace("6.5", '"6,5"'),
        EUROPEAN.replace("\n", "\r\n").encode("utf-8-sig"),
        TABS.encode("utf-16"),
    ],
    ids=["plain", "a quoted comma", "European", "Unicode text"],
)
def test_a_table_gives_the_units_that_toml_would(data):
    assert from_table(data).units == draft(AS_TOML).units


def test_a_files_own_units_change_those_of_its_table_and_a_later_table_changes_both():
    Path("units.csv").write_text(PLAIN)
    Path("later.csv").write_text("unit;vp\nHVY;9")
    text = Path(__file__).parents[3].joinpath("data/duel.toml").read_text()
    own = 'unit_table = "units.csv"\nunits.HVY.attack = 6\nmap = "ogre"'
    Path("mine.toml").write_text(text.replace('map = "yard.toml"', own))
    for settings, vp in (([], 6.5), (["unit_table=later.csv"], 9)):
        tank = case(*settings, name="mine.toml").known_units["heavy-tank"]
        assert (tank.attack, tank.vp) == (6, vp)


def test_a_table_serves_the_other_rule_set():
    Path("units.csv").write_text("Unit,Armor,ECM\nMedium Tank,D10,Superior")
    tank = case("unit_table=units.csv", name="dirtside-assault").known_units["medium-tank"]
    assert (tank.armor, tank.ecm) == ("d10", "superior")


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("unit,atack\ngev,3", "line 1: unknown column 'atack'; did you mean 'attack'"),
        ("unit,vp\n\ngev,2,5", "line 3: '5' is under no heading; a number with a decimal comma"),
        ("unit;vp\ngev;1.250", "line 2: vp: 1.250 may be 1250 or about 1.2; write 1250, or 1.2500"),
        ("unit,move\ngev,2.5", "line 2: move: should be a valid integer"),
        ("unit,light\ngev,maybe", "line 2: light: should be yes or no"),
        ("unit,vp\ngev,5\nGEV,6", "line 3: gev: this unit has two rows"),
        ("unit,vp,VP\ngev,5,6", "line 1: vp: two columns mean this"),
        ("unit,vp\n,5", "line 2: the row has no unit's name"),
        ("unit,vp\nArmor,", "line 2: armor: the row has a name and no figures"),
        ('unit,note\nmsl,"long gun\ngev,fast', "line 2: unexpected end of data; close its quotes"),
        ("unit,vp\nHVY,5\nHeavy Tank,6", "is given twice, in two spellings"),
        ("gev,5", "no row has the heading `unit`"),
        (b"PK\x03\x04\0\0", "it is not plain text; save the file as UTF-8"),
    ],
)
def test_a_wrong_table_is_explained(text, words):
    with pytest.raises(InputError, match=r"^units\.csv") as raised:
        from_table(text)
    assert words in str(raised.value)
