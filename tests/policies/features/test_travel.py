"""The way to an objective, counted by hand."""

from policies.features.objective import Objective, find_objective
from policies.features.travel import turns_to_goal
from simcore.jit import allocate
from tests.policies.features.positions import RAID, RED, position


def test_the_turns_to_a_goal_are_the_mean_over_the_units():
    """The heavy tank has 12 hexes to go at 3 a turn, and the missile tank 4 at 2."""
    table = position("tank:HVY@1 gun:MSL@9", "depot:SP@13", sides=RAID)
    objective = allocate(Objective)
    find_objective(table.setup, table.game, RED, objective)
    assert turns_to_goal(table.setup, table.game, RED, objective) == (4 + 2) / 2
