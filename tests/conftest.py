"""The tests run the checked build. Those that start a process choose their own."""

import os

os.environ["OGRESIM_CHECKED"] = "1"
os.environ.pop("OGRESIM_MAPS", None)

# On two workers, one compiles the fast build while the other compiles the checked one. The
# other long files follow, so that none is left to run alone at the end.
FIRST = ["test_install", "test_invariants", "test_games", "test_docs", "test_notebooks"]


def pytest_collection_modifyitems(items):
    places = {name: place for place, name in enumerate(FIRST)}
    items.sort(key=lambda item: places.get(item.path.stem, len(FIRST)))
