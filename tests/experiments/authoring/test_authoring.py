"""`new`, `map` and `schema`."""

import itertools
import json
import tomllib
from pathlib import Path

import jsonschema
import pytest

import experiments as ex
from experiments.authoring.schemas import KINDS, key_sections, table_at
from experiments.batches.grid import bundled_studies
from simcore.scenario.files.reading import DATA, bundled, read_toml
from tests.cases import FOLDER

ROOT = Path(__file__).parents[3]


@pytest.fixture(autouse=True)
def elsewhere(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_the_starters_play_as_they_stand_and_replace_nothing(ogresim):
    assert ogresim("new", "plans/raid")[:2] == (
        0,
        "Wrote plans/raid.toml. Edit it, and then: ogresim check plans/raid.toml\n",
    )
    plain, reinforced = ex.compare("plans/raid.toml", "plans/raid.toml:reinforced", games=150).cases
    assert 0.8 > plain.score["value"]["attacker"] > reinforced.score["value"]["attacker"] > 0.05
    assert len(ex.batch(ex.new("grid.toml", kind="Study"), dry_run=True, games=1).cells) == 24
    Path("plans/raid.toml").write_text("mine")
    for file in ("plans/raid.toml", "raid.txt", ""):
        assert ogresim("new", file)[0] == 2
    assert Path("plans/raid.toml").read_text() == "mine"


def test_a_picture_numbers_every_hex_and_replaces_only_its_own_kind(ogresim):
    texts = {text.get_text() for text in ex.map("Ogre").plot().axes[0].texts}
    assert {*ex.map("ogre").hexes.index, "O"} <= texts
    for _ in range(2):
        assert ogresim("map", FOLDER / "yard.toml")[0] == 0
    Path("map.png").write_bytes(b"a scan")
    assert (ogresim("map", "ogre")[0], Path("map.png").read_bytes()) == (2, b"a scan")
    assert "name a .png" in ogresim("map", "ogre", "--out", "ogre.gif")[2]
    assert "is a map" in ogresim("map", "ogre", "--set", "map=g1")[2]
    assert "did you mean 'ogre'" in ogresim("map", "orge")[2]


def test_a_case_gives_its_board_as_edited_and_a_broken_road_shows():
    assert len(ex.map("rts").hexes) > 1.9 * len(ex.map("s1").hexes)
    cut = ex.map("forlorn-hope", set={"board.erase.roads": "0713"})
    assert cut.to_dict()["dead_ends"]["roads"] == ["0712", "0714"]
    assert "dead ends at 0712 0714" in str(cut)


@pytest.mark.parametrize("name", [*bundled("maps"), "rts"])
@pytest.mark.parametrize("suffix", ["toml", "tmx"])
def test_a_map_comes_back_from_its_file_unchanged(name, suffix):
    written = ex.map(name, out=f"own/board.{suffix}")
    assert ex.map(written.files[-1]).to_dict() == written.to_dict()
    with pytest.raises(ex.InputError, match="that file exists"):
        ex.map(name, out=written.files[-1])


@pytest.mark.parametrize("kind", KINDS)
def test_the_published_schema_is_the_current_one(kind):
    """After a change of keys, run `make schemas`."""
    assert json.loads((ROOT / f"schemas/{kind}.json").read_text()) == ex.schema(kind)
    jsonschema.Draft202012Validator.check_schema(ex.schema(kind))


def listed_keys(node):
    """Yield the name and the schema of each key, at any depth of a schema."""
    if isinstance(node, dict):
        yield from node.get("properties", {}).items()
        node = list(node.values())
    if isinstance(node, list):
        for child in node:
            yield from listed_keys(child)


@pytest.mark.parametrize("kind", KINDS)
def test_every_key_has_a_description_without_links(kind):
    """Describe a new key in experiments/authoring/keys.toml."""
    texts = [(name, key.get("description", "")) for name, key in listed_keys(ex.schema(kind))]
    assert [name for name, text in texts if not text.endswith(".") or "](" in text] == []


def test_no_description_is_left_over_or_given_twice():
    schemas = {kind: ex.schema(kind) for kind in KINDS}
    described = set()
    for section in key_sections():
        assert section.files, section.intro
        assert section.tables, section.intro
        for kind, path in itertools.product(section.files, section.tables):
            keys = table_at(schemas[kind], path)["properties"]
            for name in section.keys:
                assert id(keys[name]) not in described, (kind, path, name)
                described.add(id(keys[name]))


def test_every_file_that_we_ship_fits_its_schema():
    checkers = {kind: jsonschema.Draft202012Validator(ex.schema(kind)) for kind in KINDS}
    folders = DATA / "maps", DATA / "scenarios", FOLDER, ROOT / "docs/examples"
    paths = [path for folder in folders for path in folder.glob("[!w]*.toml")]
    for path in [*paths, *bundled_studies().values(), ex.new("a"), ex.new("b", kind="study")]:
        tables = read_toml(path)
        kind = "map" if "grid" in tables else "study" if "cases" in tables else "scenario"
        assert not list(checkers[tables.get("ruleset", kind)].iter_errors(tables)), path


@pytest.mark.parametrize(
    "line",
    [
        "rules.stackng = 3",
        "rules.close_combat = 'melee'",
        "units.gev.move = 99",
        "variants.mine.rules.stackng = 3",
        "variants.mine.victory.red.whn = 'turns > 1'",
    ],
)
def test_the_schema_finds_a_slip(line):
    tables = tomllib.loads(f"{line}\n{(FOLDER / 'draft.toml').read_text()}")
    assert not jsonschema.Draft202012Validator(ex.schema()).is_valid(tables)
