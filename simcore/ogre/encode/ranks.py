"""How good each victory level is for a side, under either rule set."""

from simcore.scenario.schema import Scenario


def _heights(winners: list[str | None]) -> list[int]:
    """How great a win each level is, from 1 up; 0 for a draw.

    Levels run from one side's best to the other's. So a side's first win is its greatest, unless
    its wins together close the list.
    """
    heights = []
    for k, winner in enumerate(winners):
        closes = set(winners[winners.index(winner) :]) == {winner} != set(winners)
        heights.append((winners[: k + 1] if closes else winners[k:]).count(winner) * bool(winner))
    return heights


def ranks_of(scenario: Scenario, side: str) -> list[int]:
    """For each level: from 1 up for the side's wins, 0 for a draw, and from -1 down for losses."""
    winners, team = [level.winner for level in scenario.victory], scenario.teams[side]
    return [
        height if winner == team else -height
        for winner, height in zip(winners, _heights(winners), strict=True)
    ]
