"""How well a hex protects a unit, as a multiple of the unit's printed defence."""

from policies.features.hexes import Scores, padded_length
from simcore.constants.limits import HexList
from simcore.jit import kernel
from simcore.jit.lanes import LANES, look_up, put_lanes
from simcore.ogre.rules.odds import cover
from simcore.ogre.rules.water import is_open_water
from simcore.ogre.state.codes import Category, Water
from simcore.ogre.state.game import Game, Unit
from simcore.ogre.state.setup import Setup

SUBMERGED_SHELTER = 4
_WADING_SHELTER = 2


@kernel
def list_cover(
    setup: Setup, game: Game, unit: Unit, hexes: HexList, count: int, out: Scores
) -> None:
    """Fill `out` with what the terrain of each hex in a padded list multiplies a defence by."""
    if game.ground.changes != 0:
        for k in range(padded_length(count)):
            out[k] = cover(setup, game, unit.category, hexes[k])
        return
    on_foot = unit.category == Category.INFANTRY
    covers = setup.board.infantry_cover if on_foot else setup.board.cover
    for k in range(0, count, LANES):
        put_lanes(out, k, look_up(covers, hexes, k))


@kernel
def shelter_at(setup: Setup, game: Game, unit: Unit, at: int) -> float:
    """What a hex multiplies a counter's defence by, counting water, trenches and revetments."""
    kind = setup.kinds[unit.kind]
    terrain = setup.terrains[game.ground.terrain[at]]
    if kind.water >= Water.WADES and is_open_water(setup, game, at):
        return _WADING_SHELTER if kind.water == Water.WADES else SUBMERGED_SHELTER
    shelter = cover(setup, game, unit.category, at)
    if unit.category == Category.INFANTRY and game.ground.trench[at] > 0:
        shelter = max(shelter, terrain.trench_cover)
    in_revetment = kind.size * unit.squads <= game.ground.revetment[at]
    return shelter + in_revetment / max(1, kind.defense * unit.squads)


@kernel
def list_shelter(
    setup: Setup, game: Game, unit: Unit, hexes: HexList, count: int, out: Scores
) -> None:
    """Fill `out` with `shelter_at` for each hex in a padded list."""
    if setup.kinds[unit.kind].water < Water.WADES and setup.rules.add_ons == 0:
        list_cover(setup, game, unit, hexes, count, out)
    else:
        for k in range(padded_length(count)):
            out[k] = shelter_at(setup, game, unit, hexes[k])
