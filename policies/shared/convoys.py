"""Where the units of an `escort` goal are, and where they are going."""

from policies.shared.hexes import nth_about
from simcore.jit import kernel
from simcore.ogre.rules.detachments import detachment_of, entry_of
from simcore.ogre.rules.goals import FAR
from simcore.ogre.rules.groups import in_play
from simcore.ogre.rules.paths import will_move_again
from simcore.ogre.rules.stacks import is_enemy
from simcore.ogre.state.board import DIRECTIONS
from simcore.ogre.state.codes import Aim
from simcore.ogre.state.frame import AgentState
from simcore.ogre.state.game import Game
from simcore.ogre.state.limits import NOBODY, NOWHERE
from simcore.ogre.state.setup import Setup


@kernel
def convoy_exit(setup: Setup, game: Game, side: int) -> int:
    """The region that a side's escorted units make for, as far as it is shown; or NOWHERE."""
    own, state = setup.sides[side], game.sides[side]
    for k in range(own.goal_count):
        if own.goals[k].aim == Aim.ESCORT:
            if own.goals[k].subject != NOWHERE:
                return own.goals[k].subject
            return state.far_side if state.route == NOBODY else own.routes[state.route].exit
    return NOWHERE


@kernel
def whereabouts(setup: Setup, game: Game, index: int) -> int:
    """A unit's hex, or the middle of where it will take the field; NOWHERE if that is not known."""
    region = entry_of(setup, game, index)
    region = detachment_of(setup, index).zone if region == NOWHERE else region
    if game.units[index].hex != NOWHERE or region == NOWHERE:
        return game.units[index].hex
    return setup.regions[region].middle


@kernel
def lead_charge(setup: Setup, game: Game, side: int) -> int:
    """The escorted unit that is nearest its exit and can move, or NOBODY."""
    own, way, best, least = setup.sides[side], convoy_exit(setup, game, side), NOBODY, FAR
    for index in range(own.first_unit, 0 if way == NOWHERE else own.end_unit):
        unit = game.units[index]
        if setup.pieces[index].escorted and in_play(unit) and will_move_again(setup, unit):
            travel = setup.regions[way].travel[setup.kinds[unit.kind].mode]
            to_go = FAR - 1 if unit.hex == NOWHERE else travel[unit.hex]
            best, least = (index, to_go) if to_go < least else (best, least)
    return best


@kernel
def enemy_charge(setup: Setup, game: Game, side: int) -> int:
    for seat in range(1, setup.side_count):
        other = (side + seat) % setup.side_count
        lead = lead_charge(setup, game, other) if is_enemy(setup, side, other) else NOBODY
        if lead != NOBODY:
            return lead
    return NOBODY


@kernel
def down_the_road(setup: Setup, game: Game, mind: AgentState, charge: int, hexes: int) -> int:
    """Where an escorted unit will be after so many hexes, or NOWHERE."""
    unit, at = game.units[charge], whereabouts(setup, game, charge)
    travel = setup.regions[convoy_exit(setup, game, unit.side)].travel[setup.kinds[unit.kind].mode]
    for _ in range(0 if at == NOWHERE else hexes):
        here = at
        for k in range(DIRECTIONS):
            there = nth_about(setup, mind, here, k)
            at = there if there != NOWHERE and travel[there] < travel[at] else at
    return at
