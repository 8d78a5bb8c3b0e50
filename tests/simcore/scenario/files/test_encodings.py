"""Every kind of file is read in each encoding that Windows and spreadsheets save."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from experiments.batches.grid import StudyFile, find_study
from experiments.rescoring.command import _read_levels
from policies.shared.weight_files import read_weights
from simcore import InputError
from simcore.loading.cases import load_case
from simcore.loading.map_loader import load_map
from simcore.scenario.files.reading import read_text
from tests.cases import FOLDER
from tests.simcore.scenario.drafts import DRAFT, draft

ENCODINGS = ["cp1252", "utf-8", "utf-8-sig", "utf-16"]
TITLE = "Zo\xeb\u2019s raid \u2013 5\u20ac"


@pytest.fixture(autouse=True)
def elsewhere(tmp_path, monkeypatch):
    shutil.copytree(FOLDER / "tiled", tmp_path, dirs_exist_ok=True)
    shutil.copy(FOLDER / "valley.toml", tmp_path)
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("encoding", ENCODINGS)
def test_the_shortest_file_with_any_letter_of_windows_1252(encoding):
    path = Path("short.txt")
    for letter in bytes(range(0x80, 0x100)).decode("cp1252", "ignore"):
        for text in (letter, f"a{letter}", f"{letter}\n", f'a="{letter}"'):
            path.write_bytes(text.encode(encoding))
            assert read_text(path) == text


def _traced():
    board = json.loads(Path("ford.tmj").read_text())
    return json.dumps(board, ensure_ascii=False).replace("Ford", TITLE)


KINDS = {
    "scenario.toml": (
        lambda: DRAFT.read_text().replace("Draft", TITLE),
        lambda path: load_case(path).scenario.name,
    ),
    "map.toml": (
        lambda: Path("valley.toml").read_text().replace("Valley", TITLE),
        lambda path: load_map(path).file.name,
    ),
    "map.tmj": (_traced, lambda path: load_map(path).file.name),
    "study.toml": (
        lambda: f'name = "{TITLE}"\ncases = ["skirmish"]',
        lambda path: find_study(path).validated(StudyFile).name,
    ),
    "weights.toml": (
        lambda: f'policy = "tactical"\ndescription = "{TITLE}"\nweights.haste = 2',
        lambda path: read_weights(path).description,
    ),
    "levels.toml": (
        lambda: f'[[victory]]\nname = "{TITLE}"',
        lambda path: _read_levels(path)["victory"][0]["name"],
    ),
    "units.csv": (
        lambda: f"unit,note\ngev,{TITLE}",
        lambda path: draft(f"unit_table = '{path}'").units["gev"].note,
    ),
}


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16"])
@pytest.mark.parametrize("name", KINDS)
def test_each_kind_of_file(name, encoding):
    text, title_in = KINDS[name]
    Path(name).write_bytes(text().replace("\n", "\r\n").encode(encoding))
    assert title_in(Path(name)) == TITLE


def test_a_byte_that_windows_1252_lacks_is_refused_in_a_value_and_harmless_in_a_comment(caplog):
    Path("mine.toml").write_bytes(b"# \x81\n" + DRAFT.read_bytes())
    assert load_case("mine.toml").scenario.name == "Draft"
    Path("mine.toml").write_bytes(DRAFT.read_bytes().replace(b"Draft", b"\x81"))
    with pytest.raises(InputError, match=r"line 2: name: .* control character"):
        load_case("mine.toml")
    assert not caplog.records


def test_a_bundled_case_imports_none_of_the_readers():
    code = (
        "import sys; from simcore.loading.cases import load_case; load_case('skirmish');"
        "print({'bs4', 'markdown_it', 'openpyxl', 'rapidfuzz'} & {*sys.modules})"
    )
    done = subprocess.run(
        [sys.executable, "-c", code], capture_output=True, text=True, cwd=FOLDER.parents[1]
    )
    assert done.stdout == "set()\n"
