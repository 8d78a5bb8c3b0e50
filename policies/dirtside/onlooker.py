"""The onlooker of Dirtside, which adds to the facts where each side is and what it has left."""

from enum import auto

from policies.onlookers.sheet import HEADINGS, Heading, Sheet, has_room, new_row
from simcore.constants.limits import NOWHERE
from simcore.dirtside.rules.ending import fact_of, judge, must_destroy
from simcore.dirtside.rules.turn import call_advance
from simcore.dirtside.state.codes import GUNS, Category, Part, Step
from simcore.dirtside.state.setup import SIDES, Setup, land_of
from simcore.dirtside.state.sim_state import Game, SimState
from simcore.jit import Code, kernel

_FARTHEST = 40  # hexes


class Feature(Code):
    """The features of one side."""

    # These four are means over its units on the table.
    COLUMN = 0
    HEIGHT = auto()
    TO_ENEMY = auto()
    COVER = auto()
    TO_TARGET = auto()  # from its nearest unit
    DISABLED_VP = auto()
    OGRE_GUNS = auto()
    OGRE_MISSILES = auto()
    OGRE_SPEED = auto()
    STRIKES = auto()


_OF_A_SIDE = len(Feature)
FEATURES = SIDES * _OF_A_SIDE


@kernel
def _gap(setup: Setup, game: Game, index: int, targets_only: bool) -> int:
    """The hexes from a unit to the nearest enemy, or to the nearest that it must destroy."""
    unit = game.units[index]
    enemy = setup.sides[1 - unit.side]
    least = _FARTHEST
    for other in range(enemy.first_unit, enemy.end_unit):
        there = game.units[other].hex
        if there != NOWHERE and (not targets_only or must_destroy(setup, unit.side, other)):
            least = min(least, land_of(setup).board.distance[unit.hex][there])
    return least


@kernel
def _write_features(setup: Setup, game: Game, side: int, sheet: Sheet, at: int) -> None:
    land = land_of(setup)
    cells = sheet.cells
    count = 0
    to_target = _FARTHEST
    for index in range(setup.sides[side].first_unit, setup.sides[side].end_unit):
        unit = game.units[index]
        if unit.hex == NOWHERE or unit.category > Category.OGRE:
            continue
        kind = setup.kinds[unit.kind]
        count += 1
        to_target = min(to_target, _gap(setup, game, index, True))
        cells[at + Feature.COLUMN] += land.board.column[unit.hex]
        cells[at + Feature.HEIGHT] += land.board.height[unit.hex]
        cells[at + Feature.TO_ENEMY] += _gap(setup, game, index, False)
        cells[at + Feature.COVER] += land.cover[unit.hex]
        cells[at + Feature.DISABLED_VP] += kind.vp * (unit.disabled_until >= game.turn)
        if unit.category == Category.OGRE:
            for gun in range(GUNS):
                cells[at + Feature.OGRE_GUNS] += unit.left[gun] * kind.arms[gun].power
            cells[at + Feature.OGRE_MISSILES] += unit.left[Part.MISSILES] + unit.magazine
            cells[at + Feature.OGRE_SPEED] += kind.speed[unit.stock]
    for k in range(Feature.COVER + 1):
        cells[at + k] /= max(1, count)
    cells[at + Feature.TO_TARGET] = to_target
    cells[at + Feature.STRIKES] = game.sides[side].strike_count


@kernel
def watch(setup: Setup, frame: SimState, sheet: Sheet) -> bool:
    """Play on, with a row for each go, until the sheet is full. Returns whether play is over."""
    game = frame.game
    sheet.rows = 0
    while game.step != Step.OVER and has_room(sheet):
        at = new_row(sheet)
        sheet.cells[at + Heading.TURN] = 0 if game.step == Step.SET_UP else game.turn
        dice = frame.dice.stream.counter
        call_advance(frame.advance, setup, frame)
        sheet.cells[at + Heading.ROLLED] = frame.dice.stream.counter != dice
        sheet.cells[at + Heading.LEVEL] = judge(setup, frame)
        sheet.cells[at + Heading.NEXT_SIDE] = game.side
        sheet.cells[at + Heading.NEXT_STEP] = game.step
        at += HEADINGS
        for k in range(setup.fact_count):
            sheet.cells[at + k] = fact_of(setup, game, setup.facts[k])
        for side in range(SIDES):
            _write_features(setup, game, side, sheet, at + setup.fact_count + side * _OF_A_SIDE)
    return game.step == Step.OVER
