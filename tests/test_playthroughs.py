"""One recorded game of each scenario, so that a change of rules or of play shows as a diff.

`make playthroughs` records them again.
"""

import os
from pathlib import Path

import pytest

import experiments
from simcore.scenario.files.reading import bundled

FOLDER = Path(__file__).parent / "playthroughs"
CASES = [*bundled("scenarios"), "forlorn-hope:advanced", "forlorn-hope:ogre"]


def path_of(case):
    return FOLDER / f"{case.replace(':', '.')}.txt"


@pytest.mark.parametrize("case", CASES)
def test_a_recorded_game_plays_the_same(case):
    """It is the shortest of the first twenty."""
    index = int(experiments.run(case, games=20, progress=False).games["turns"].idxmin())
    text = f"{experiments.replay(case, game=index, progress=False)}\n"
    if os.environ.get("RECORD_PLAYTHROUGHS"):
        path_of(case).write_text(text, encoding="utf-8")
    assert text == path_of(case).read_text(encoding="utf-8")


def test_no_recording_is_left_over():
    assert set(FOLDER.iterdir()) == set(map(path_of, CASES))
