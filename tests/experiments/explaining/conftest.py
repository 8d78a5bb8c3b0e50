import functools

import pytest

import experiments as ex
from tests.cases import FOLDER

PLANTED = str(FOLDER / "planted.toml")
# `tactical` would stand off in so even a fight.
RUSHING = {"red": "rush", "blue": "rush"}


@pytest.fixture(scope="session")
def planted():
    """Explains a variant of the planted scenario, once."""

    @functools.cache
    def explain(variant="", **options):
        options = {"games": 400, "progress": False} | options
        return ex.explain(PLANTED + variant, policy=RUSHING, **options)

    return explain
