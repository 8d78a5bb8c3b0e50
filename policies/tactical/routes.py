"""The way to the objective. Infantry in an assault goes round by cover where that is worth it."""

from policies.shared.objective import Posture, travel_map
from policies.tactical.notes import notes_of
from policies.tactical.weights import weights_of
from simcore.compiled import kernel
from simcore.encode.travel import FULL_GOING, spread
from simcore.state.codes import Category
from simcore.state.frame import Mind
from simcore.state.limits import MAX_HEXES, MAX_TERRAINS, HexMap
from simcore.state.setup import Setup

_KEY = 0x5EED << 48  # junk is most unlikely to pass for a key


@kernel
def _plot_route(setup: Setup, mind: Mind, mode: int) -> None:
    notes, liking = notes_of(mind), weights_of(mind.weights).route_cover
    for terrain in range(MAX_TERRAINS):
        shelter = max(1, setup.terrains[terrain].infantry_cover)
        notes.search.going[terrain] = int(FULL_GOING / (1 + liking * (shelter - 1)))
    for at in range(setup.board.hexes):
        notes.search.queued[at] = False
    spread(setup.board, setup.modes[mode], notes.objective.hex, notes.search, notes.route)


@kernel
def way_to_objective(setup: Setup, mind: Mind, category: int, mode: int) -> HexMap:
    """The travel from each hex, for an objective that `has_place`."""
    notes = notes_of(mind)
    if category != Category.INFANTRY or notes.objective.posture != Posture.ASSAULT:
        return travel_map(setup, notes.objective, mode)
    key = _KEY + int(1e6 * weights_of(mind.weights).route_cover) * MAX_HEXES + notes.objective.hex
    if notes.route_key != key:
        _plot_route(setup, mind, mode)
        notes.route_key = key
    return notes.route
