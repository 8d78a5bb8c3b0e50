"""What the tests of `tactical` share."""

from simcore.ogre.state.codes import Step

RAID = {"red": {"goals": [{"destroy": "depot"}]}, "blue": {"goals": [{"guard": "depot"}]}}


def gap(table, first, second):
    return table.case.board.grid.distance[table.unit(first).hex, table.unit(second).hex]


def fire(table, *dice, side=None):
    table.begin(Step.FIRE, side)
    table.dice(*dice)
    table.play()


def happened(table, event):
    return [entry for entry in table.happened if entry["event"] == event]


def turns(table, count):
    for _ in range(count):
        assert table.game.step != Step.OVER, "a finished game would pass any test of declining"
        table.play_to(Step.RECOVERY, "red")
    return table
