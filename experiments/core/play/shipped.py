"""The players that come with the bundled cases, already practised. `make players` writes them."""

import functools
import json
from collections.abc import Iterable
from pathlib import Path

import policies.learner
from policies.learner.trained import SUFFIX, Trained, from_file

FOLDER = Path(policies.learner.__path__[0], "shipped")
INDEX = FOLDER / "index.json"  # the name of a group of players, by the content hash of each case


@functools.cache
def _index() -> dict[str, str]:
    return dict(json.loads(INDEX.read_bytes()))


def path_of(group: str) -> Path:
    """The file of one group's players."""
    return FOLDER / f"{group}{SUFFIX}"


def shipped_for(hashes: Iterable[str]) -> Trained | None:
    """The players that have practised all the cases with these content hashes, if any ship."""
    group, *others = {_index().get(each) for each in hashes}
    return None if group is None or others else from_file(path_of(group).read_bytes())
