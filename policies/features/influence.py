"""Influence maps: how near a force is to each hex, and how much of it. They ignore terrain."""

import numpy as np

from simcore.constants.limits import HexMap
from simcore.core.board import VECTOR, Board, Distances
from simcore.jit import Record, kernel, record

FARTHEST_GAP = 10
PRESENCE_HEXES = 6  # A counter's presence falls to nothing at this distance.
_MOST = 30_000
_MOST_WEIGHT = 63


@record
class Influence(Record):
    """One force's influence on each hex."""

    gap: Distances  # the hexes to its nearest armed counter, up to FARTHEST_GAP
    attack: HexMap  # the points of attack that could reach the hex
    foot: HexMap  # the presence of its infantry
    armor: HexMap  # and of all else


@kernel
def clear_map(board: Board, out: HexMap) -> None:
    """Set every hex of a map to zero."""
    for at in range(board.padded):
        out[at] = 0


@kernel
def clear_influence(board: Board, influence: Influence) -> None:
    """Start the maps of a force that has no counters."""
    for at in range(board.padded):
        influence.gap[at] = FARTHEST_GAP
    clear_map(board, influence.attack)
    clear_map(board, influence.foot)
    clear_map(board, influence.armor)


@kernel
def _first_block(board: Board, center: int, radius: int) -> int:
    return max(0, center - (radius + 1) * board.tallest) // VECTOR


@kernel
def _end_block(board: Board, center: int, radius: int) -> int:
    return min(board.padded - 1, center + (radius + 1) * board.tallest) // VECTOR + 1


@kernel
def add_presence(board: Board, center: int, radius: int, weight: int, presence: HexMap) -> None:
    """Add `weight` to each hex, for every hex by which it is nearer than `radius`."""
    distance = board.distance[center]
    # The casts tell the compiler that these fit in narrow vector lanes.
    reach = np.int16(radius)
    amount = np.int16(min(weight, _MOST_WEIGHT))
    for block in range(_first_block(board, center, radius), _end_block(board, center, radius)):
        for lane in range(VECTOR):
            at = block * VECTOR + lane
            nearness = np.int16(reach - min(reach, np.int16(distance[at])))
            presence[at] = min(presence[at], _MOST) + int(amount * nearness)


@kernel
def add_attack(board: Board, center: int, radius: int, attack: int, influence: Influence) -> None:
    """Add an armed counter to `gap`, and its attack to the hexes within `radius`."""
    distance = board.distance[center]
    reach = int(np.int16(radius))
    amount = min(attack, 255) & 255
    first = _first_block(board, center, FARTHEST_GAP)
    for block in range(first, _end_block(board, center, FARTHEST_GAP)):
        for lane in range(VECTOR):
            at = block * VECTOR + lane
            influence.gap[at] = min(influence.gap[at], distance[at])
    for block in range(_first_block(board, center, radius), _end_block(board, center, radius)):
        for lane in range(VECTOR):
            at = block * VECTOR + lane
            added = amount if distance[at] <= reach else 0
            influence.attack[at] = min(influence.attack[at], _MOST) + added
