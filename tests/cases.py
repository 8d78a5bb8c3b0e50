"""The cases that tests play, and ways to load them."""

import functools
import os
from pathlib import Path
from unittest import mock

from policies.catalog import find_player
from simcore.encode.scenario import encode
from simcore.files.changes import Changes
from simcore.files.loading import load_case
from simcore.files.reading import DATA, bundled, read_toml
from simcore.ogre_engine import OgreEngine

FOLDER = Path(__file__).parent / "data"
MELEE, CLASH = str(FOLDER / "melee.toml"), str(FOLDER / "clash.toml")
ARSENAL, DUEL = str(FOLDER / "arsenal.toml"), str(FOLDER / "duel.toml")
BRAWL, ERRANDS = str(FOLDER / "brawl.toml"), str(FOLDER / "errands.toml")
ARSENALS = [ARSENAL + suffix for suffix in ("", ":conventional", ":ram+conventional")]
SAPPERS = str(FOLDER / "sappers.toml")
ARSENALS += [SAPPERS, f"{SAPPERS}:ram"]
ADVANCED = [str(FOLDER / "advanced.toml") + suffix for suffix in ("", ":other", ":tubes")]
FOUNDRY = str(FOLDER / "foundry.toml")
ARSENALS += [*ADVANCED, FOUNDRY, f"{FOUNDRY}:depot"]
ALLIES = [str(FOLDER / "allies.toml") + suffix for suffix in ("", ":ram", ":missiles")]
_FILES = {name: read_toml(DATA / "scenarios" / f"{name}.toml") for name in bundled("scenarios")}
EVERY_CASE = [
    name + suffix
    for name, tables in _FILES.items()
    for suffix in ["", *(f":{variant}" for variant in tables.get("variants", {}))]
]
BUNDLED = [case for case in EVERY_CASE if "ruleset" not in _FILES[case.partition(":")[0]]]
# A map variant with a force variant.
COMBINED = [
    "citadel:advanced+g3",
    "citadel:ogre+s1",
    "convoy:advanced+demolition+g1",
    "convoy:ogre+s3",
    "beachhead:ogre+g2",
    "forlorn-hope:ogre-mines+g3",
]
# How many times its usual games the referee and the invariants play.
SCALE = float(os.environ.get("OGRESIM_TEST_SCALE", "1"))


def case(*settings, name="forlorn-hope", unset=()):
    return load_case(name, Changes(settings, unset))


def shortened(name):
    """Settings that keep a war of 200 turns to its first 24, unless the tests are scaled up."""
    return ["rules.turn_limit=24"] * (name.startswith("rts") and SCALE <= 1)


def players_for(name, baseline):
    """A variant meets one baseline here and the other elsewhere, unless the tests are scaled up."""
    is_variant = name in BUNDLED and ":" in name and SCALE <= 1
    return ["tactical", baseline] if is_variant else ["tactical", "rush", "random"]


@functools.lru_cache(maxsize=4)
def _encoded(name, settings):
    """The next test often needs the same `Setup` for another player."""
    loaded = case(*settings, name=name)
    return loaded, encode(loaded)


def engine(name, *players, settings=()):
    """One player's name seats it at every side."""
    loaded, setup = _encoded(name, tuple(settings))
    names = players * len(loaded.sides) if len(players) == 1 else players
    with mock.patch("simcore.ogre_engine.encode", return_value=setup):
        return OgreEngine(loaded, [find_player(player) for player in names])
