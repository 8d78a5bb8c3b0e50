"""The other cases that an audit tries: each rule switch flipped, and other boards."""

import contextlib
import dataclasses
import re
import typing
from collections import Counter
from collections.abc import Iterator
from typing import Any

import numpy as np

from simcore.core.case import Case
from simcore.loading.cases import resolve
from simcore.messages.errors import InputError
from simcore.ogre.features import OPTIONAL_RULES
from simcore.ogre.scenario.schema import READINGS
from simcore.scenario.files.reading import Table, validate
from simcore.scenario.files.toml_text import inline_value
from simcore.scenario.maps.grid_map import Map, build_map
from simcore.scenario.schema import Scenario


def _other_values(rules: Table, name: str) -> list[Any]:
    """The other values to try for a switch. A ruling that is a number of turns is doubled."""
    value = getattr(rules, name)
    if isinstance(value, bool):
        return [not value]
    if choices := typing.get_args(type(rules).model_fields[name].annotation):
        return [choice for choice in choices if choice != value]
    return [] if name in OPTIONAL_RULES else [2 * value]


def _board_under(scenario: Scenario, board: Map) -> Map:
    """The board under a scenario's terrain chart, which one of the switches changes."""
    chart = scenario.chart()
    return board if chart == board.chart else build_map(board.file, chart)


def flipped(case: Case) -> Iterator[tuple[str, str, Case | InputError]]:
    """Each switch's name, a label for another value of it, and the case with that or its error.

    A reading is tried only under its rule, and goes when its rule does. A switch that has
    nothing to act on is not tried.
    """
    rules = case.scenario.rules.model_dump()
    idle = case.rule_set.idle_switches(case, list(case.units.values()))
    for name in rules:
        if name in idle or (name in READINGS and not rules[READINGS[name]]):
            continue
        kept = {key: own for key, own in rules.items() if READINGS.get(key) != name}
        for other in _other_values(case.scenario.rules, name):
            label = f"{name}={other if isinstance(other, str) else inline_value(other)}"
            try:
                update = {"rules": validate(type(case.scenario.rules), kept | {name: other})}
                scenario = case.scenario.model_copy(update=update)
                yield name, label, resolve(label, scenario, _board_under(scenario, case.board))
            except InputError as error:
                yield name, label, error


_TRIES = 20  # for each board that is wanted


def _neighbours(board: Map, at: int) -> list[int]:
    return [other for other in board.grid.neighbours(at) if other is not None]


def _patches(board: Map, hexes: set[int]) -> Iterator[tuple[str, int]]:
    """The terrain and the size of each wood, town, lake and the like among these hexes."""
    left = set(hexes)
    while left:
        start = min(left)
        left.remove(start)
        terrain = board.terrain[start]
        patch = [start]
        for at in patch:
            joined = [
                k for k in _neighbours(board, at) if k in left and board.terrain[k] == terrain
            ]
            left -= set(joined)
            patch += joined
        yield terrain, len(patch)


def _grown(board: Map, free: set[int], size: int, rng: np.random.Generator) -> list[int]:
    """A clump of free hexes. If it is hemmed in, it goes on somewhere else."""
    patch: list[int] = []
    while len(patch) < size:
        edge = [k for at in patch for k in _neighbours(board, at) if k in free and k not in patch]
        patch.append(int(rng.choice(edge or sorted(free - set(patch)))))
    return patch


def reshuffled(board: Map, held: set[int], name: str, rng: np.random.Generator) -> Map:
    """A board on which every patch of terrain is grown again, to its size, in a new place.

    Roads, railways, streams and ridges stay. So does the terrain of the `held` hexes, of bridges
    and of ramps, and nothing that would block a road lands on one.
    """
    held = held | {at for at in board.linked if board.is_water(at)} | set().union(*board.ramps)
    free = set(range(len(board.terrain))) - held
    background = max(board.mix(), key=Counter(board.terrain[at] for at in free).__getitem__)
    patches = list(_patches(board, {at for at in free if board.terrain[at] != background}))
    passable = {board.terrain[at] for at in board.open_to("heavy-tracked") - board.linked}
    terrain = [background if at in free else kind for at, kind in enumerate(board.terrain)]
    for kind, size in sorted(patches, key=lambda patch: (patch[0] in passable, -patch[1])):
        for at in _grown(board, free if kind in passable else free - board.linked, size, rng):
            terrain[at] = kind
            free.remove(at)
    grid = dataclasses.replace(board, terrain=tuple(terrain)).text()
    return build_map(board.file.model_copy(update={"name": name, "grid": grid}), board.chart)


def _regions_named(case: Case) -> Iterator[str]:
    """Every region that the scenario writes."""
    yield from case.scenario.regions.values()
    for part in case.detachments:
        yield from (part.table.setup or "", *part.enter)
    for side in case.scenario.sides.values():
        yield from (side.escape or "", side.cruise_missiles.enter if side.cruise_missiles else "")
        yield from (way.by for way in side.exits.values())
        yield from (limit.region for limit in side.setup_limits)
        yield from (goal.hold or goal.exit or "" for goal in side.goals)


def _fixed_hexes(case: Case) -> set[int]:
    """The hexes that the scenario is built on.

    They are those that it gives by number, and all of a terrain that it paints or makes a region
    of. The water stays too if a region is of land, or if landing craft must cross it.
    """
    board = case.board
    text = " ".join(" ".join(_regions_named(case)).split())
    words = {*re.findall(r"(?<!except )(?<![\w-])[\w-]+", text), *case.scenario.board.paint}
    has_coast = "land" in words or any(part.table.craft for part in case.detachments)
    return {piece.hex for piece in case.pieces if piece.hex is not None} | {
        at
        for at, terrain in enumerate(board.terrain)
        if terrain in words or board.grid.label(at) in words or (has_coast and board.is_water(at))
    }


def other_boards(case: Case, count: int, rng: np.random.Generator) -> list[Case]:
    """The case on up to so many boards. One on which a side cannot start is drawn again."""
    held = _fixed_hexes(case)
    cases = list[Case]()
    for _ in range(count * _TRIES):
        if len(cases) == count:
            break
        label = f"board {len(cases) + 1}"
        board = reshuffled(case.board, held, f"{case.board.file.name}, {label}", rng)
        if board.terrain != case.board.terrain:
            with contextlib.suppress(InputError):
                cases.append(resolve(label, case.scenario, board))
    return cases
