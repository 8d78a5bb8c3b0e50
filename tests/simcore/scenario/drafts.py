"""A small scenario, for tests to add a few lines of TOML to."""

import tomllib

import pandas as pd
import pytest

from policies.catalog import find_player
from simcore import InputError
from simcore.core.programs import levels_of
from simcore.loading.cases import load_case
from simcore.ogre.engine import OgreEngine
from simcore.scenario.files.patches import Changes
from tests.cases import FOLDER

DRAFT = FOLDER / "draft.toml"


def draft(text="", unset=()):
    return load_case(DRAFT, Changes(tomllib.loads(text), unset))


def refusal(text, unset=()):
    """The key at fault and the cause, as the message gives them."""
    with pytest.raises(InputError) as raised:
        draft(text, unset)
    return f"{raised.value.key}: {raised.value.cause}"


def labels(loaded, hexes):
    return " ".join(sorted(map(loaded.board.grid.label, hexes)))


def games(loaded, player="rush", count=12):
    rows = OgreEngine(loaded, [find_player(player)] * len(loaded.sides)).play(1, 0, count)
    return pd.DataFrame(rows, columns=[*loaded.columns, "level"])


def level(loaded, facts):
    """The level of a game with these facts, and 0 for all others."""
    assert facts.keys() <= loaded.columns.keys()
    number = levels_of(loaded, dict.fromkeys(loaded.columns, 0) | facts, 1)[0]
    return loaded.scenario.victory[number].name
