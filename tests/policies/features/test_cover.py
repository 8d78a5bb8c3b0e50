"""Cover, against the rulebook's multiples."""

import pytest

from policies.features.hexes import shelter_at
from tests.policies.features.positions import position


@pytest.mark.parametrize(("name", "shelter"), [("squad", [1, 2, 3]), ("tank", [1, 1, 2])])
def test_shelter_in_the_open_in_forest_and_in_town(name, shelter):
    table = position("squad:INF@1 tank:HVY@1", "x:HVY@9", grid=".fT......")
    hexes = [table.hex(column) for column in (1, 2, 3)]
    assert [shelter_at(table.setup, table.game, table.unit(name), at) for at in hexes] == shelter
