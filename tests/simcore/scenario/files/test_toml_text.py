"""What is written as TOML reads back the same, and stays easy for a person to read."""

import math
import tomllib

import pytest

from simcore.scenario.files.patches import parse_setting
from simcore.scenario.files.toml_text import Grid, Paragraphs, file_text, inline_value


@pytest.mark.parametrize(
    ("value", "text"),
    [
        (3, "3"),
        (1e-7, "1e-07"),
        (math.inf, "inf"),
        (True, "true"),
        ('größe "a" \\\n', r'"größe \"a\" \\\n"'),
        ("\x1b\x7f", r'"\u001b\u007f"'),
        ([{"destroy": "depot"}, [1.5]], '[{ "destroy" = "depot" }, [1.5]]'),
    ],
)
def test_a_value_in_a_label_reads_back(value, text):
    assert inline_value(value) == text
    assert parse_setting(f"key={text}") == ("key", value)


def test_a_file_has_dotted_keys_and_inline_tables():
    values = {"ogre.pull": 1.5, "größe": 2, "prey": {"foot": 0.5}}
    text = file_text(("", {"format": 1}), ("weights", values), comment="Fitted.")
    assert text.splitlines() == [
        *("# Fitted.", "format = 1", "", "[weights]"),
        *("ogre.pull = 1.5", '"größe" = 2', "prey = { foot = 0.5 }"),
    ]
    assert tomllib.loads(text)["weights"]["ogre"] == {"pull": 1.5}


def test_a_grid_keeps_its_columns_and_a_long_road_is_wrapped():
    grid, road = '01 . \\ "\n02 # . .', " ".join(["0101"] * 60)
    text = file_text(("", {"grid": Grid(grid), "roads": Paragraphs([road])}))
    assert f"'''\n{grid}\n'''" in text
    assert max(map(len, text.splitlines())) <= 100
    read = tomllib.loads(text)
    assert (read["grid"], read["roads"][0].split()) == (grid + "\n", road.split())
