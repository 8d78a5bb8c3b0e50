"""An Ogre's run is a race between its treads and the way that it has to go. Both sides read it."""

from policies.features.objective import Posture, is_on_a_run, travel_map
from policies.tactical.core.blackboard import notes_of
from policies.tactical.core.factors import doublings, raised
from policies.tactical.core.weights import Race
from simcore.constants.limits import NOBODY, NOWHERE
from simcore.jit import kernel
from simcore.ogre.rules.goals import FAR
from simcore.ogre.rules.ogres import longest_range, speed_of
from simcore.ogre.rules.stacks import is_enemy
from simcore.ogre.state.board import TRAVEL_POINT
from simcore.ogre.state.codes import Category
from simcore.ogre.state.game import Game, Unit
from simcore.ogre.state.setup import Setup
from simcore.ogre.state.sim_state import AgentState

_TREADS_A_POINT = 0.1  # lost in a turn to each point of attack, of which some is out of range
_MIDWAY = 3.0  # turns to go at which time has no effect


@kernel
def _find_runner(setup: Setup, game: Game, mind: AgentState) -> int:
    """The side's own Ogre if it is on a run, or else the enemy's nearest to what it guards."""
    objective, best, least = notes_of(mind).objective, NOBODY, FAR
    ours = is_on_a_run(objective)
    for seat in range(setup.side_count if ours or objective.posture == Posture.GUARD else 0):
        side = (mind.side + seat) % setup.side_count
        may_run = side == mind.side if ours else is_enemy(setup, mind.side, side)
        for index in range(game.sides[side].first_unit, game.sides[side].end_unit * may_run):
            unit = game.units[index]
            if unit.category == Category.OGRE and unit.hex != NOWHERE:
                travel = travel_map(setup, objective, setup.kinds[unit.kind].mode)[unit.hex]
                best, least = (index, travel) if travel < least else (best, least)
    return best


@kernel
def _mileage(setup: Setup, mind: AgentState, ogre: Unit) -> float:
    """The hexes that an Ogre would cover before it lost its last tread."""
    notes, kind, speed = notes_of(mind), setup.kinds[ogre.kind], speed_of(setup, ogre)
    attack = 1 + (notes.enemy_attack if ogre.side == mind.side else notes.own_attack)
    step = kind.treads / max(1, kind.move)
    tread_hexes = speed * (ogre.stock - step * (speed - 1) / 2)
    return tread_hexes / (_TREADS_A_POINT * attack)


@kernel
def read_race(setup: Setup, game: Game, mind: AgentState) -> None:
    notes, outlook = notes_of(mind), notes_of(mind).outlook
    outlook.runner = (
        _find_runner(setup, game, mind) if setup.rules.has_multi_weapon_units else NOBODY
    )
    outlook.time = outlook.margin = 0.0
    if outlook.runner != NOBODY:
        ogre = game.units[outlook.runner]
        travel = travel_map(setup, notes.objective, setup.kinds[ogre.kind].mode)[ogre.hex]
        shoots = notes.objective.posture != Posture.LEAVE
        hexes = max(1.0, travel / TRAVEL_POINT - shoots * longest_range(setup, ogre))
        outlook.time = doublings(hexes / max(0.5, speed_of(setup, ogre)) / _MIDWAY)
        outlook.mileage = _mileage(setup, mind, ogre) / hexes
        outlook.margin = doublings(outlook.mileage)


@kernel
def by_race(mind: AgentState, race: Race) -> float:
    outlook = notes_of(mind).outlook
    return raised(race.time, outlook.time) * raised(race.margin, outlook.margin)
