"""The network's inputs for the unit that a decision is about."""

from enum import auto

from policies.features.influence import (
    FARTHEST_GAP,
)
from policies.features.strength import unit_strength
from policies.learner.network import Role, clear
from policies.learner.observation import (
    cover_of,
    east_of,
    exposure,
    south_of,
    team_of,
    travel_to_goal,
)
from policies.learner.workspace import (
    memory_of,
    workspace_of,
)
from simcore.constants.limits import GROUP, NOBODY, NOWHERE
from simcore.jit import Code, kernel
from simcore.ogre.rules.stacks import is_enemy
from simcore.ogre.rules.weapons import speed_of
from simcore.ogre.state.codes import Weapon
from simcore.ogre.state.game import Game, Unit
from simcore.ogre.state.setup import Setup
from simcore.ogre.state.sim_state import AgentState


class Subject(Code):
    """The inputs for the unit that a decision is about."""

    ROLE = 0  # a flag for each, up to BUILDING
    IS_ENEMY = Role.BUILDING + 1
    STRENGTH = auto()
    SQUADS = auto()
    DEFENSE = auto()
    RANGE = auto()
    SPEED = auto()
    MISSILES = auto()
    EMPTY = auto()
    CARRIES = auto()
    IS_SPECIAL = auto()  # it is named or escorted
    STOCK = auto()  # the share of its treads or SP that is left
    OFF_MAP = auto()
    EAST = auto()
    SOUTH = auto()
    TO_GOAL = auto()
    TO_ENEMY = auto()
    EXPOSURE = auto()
    AHEAD = auto()  # how much nearer to the other force it is than the middle of its own
    FRIENDS = auto()
    COVER = auto()
    PLAN = auto()
    IN_OVERRUN = auto()
    # Each kind of decision fills these as it needs.
    OPPORTUNITY = auto()
    DANGER = auto()


@kernel
def _observe_place(setup: Setup, game: Game, mind: AgentState, unit: Unit) -> None:
    board = setup.board
    workspace = workspace_of(mind)
    subject = workspace.subject
    which = team_of(setup, mind, unit.side)
    own = workspace.teams[which]
    other = workspace.teams[1 - which]
    subject[Subject.EAST] = east_of(board, unit.hex)
    subject[Subject.SOUTH] = south_of(board, unit.hex)
    subject[Subject.TO_GOAL] = travel_to_goal(setup, own, unit) / 10
    subject[Subject.TO_ENEMY] = 2 - 2 * other.influence.gap[unit.hex] / FARTHEST_GAP
    subject[Subject.EXPOSURE] = 2 * exposure(setup, game, unit, other)
    friends = own.influence.foot[unit.hex] + own.influence.armor[unit.hex]
    subject[Subject.FRIENDS] = 2 * friends / (friends + 150)
    subject[Subject.COVER] = (cover_of(setup, unit) - 1) / 2
    if own.middle != NOWHERE and other.middle != NOWHERE:
        ahead = board.distance[other.middle][own.middle] - board.distance[other.middle][unit.hex]
        subject[Subject.AHEAD] = max(-6, min(6, ahead)) / 3


@kernel
def observe_subject(setup: Setup, game: Game, mind: AgentState, counter: int) -> None:
    """Fill the inputs for the counter that a decision is about, which may be NOBODY."""
    workspace = workspace_of(mind)
    subject = workspace.subject
    clear(subject)
    subject[Subject.PLAN] = memory_of(mind).plan
    subject[Subject.IN_OVERRUN] = game.fight.hex != NOWHERE
    workspace.role = Role.NO_UNIT
    if counter == NOBODY:
        return
    unit = game.units[counter]
    kind = setup.kinds[unit.kind]
    piece = setup.pieces[counter]
    workspace.role = workspace.roles[unit.kind]
    subject[Subject.ROLE + workspace.role] = 1.0
    subject[Subject.IS_ENEMY] = is_enemy(setup, mind.side, unit.side)
    strength = unit_strength(setup, workspace.values, unit) * unit.squads
    subject[Subject.STRENGTH] = 2 * strength / (strength + 8)
    subject[Subject.SQUADS] = unit.squads / GROUP
    subject[Subject.DEFENSE] = min(kind.defense, 6) / 3
    subject[Subject.RANGE] = min(kind.range, 8) / 4
    subject[Subject.SPEED] = min(speed_of(setup, unit), 6) / 3
    subject[Subject.CARRIES] = unit.pack != NOBODY or unit.cargo != NOBODY
    subject[Subject.IS_SPECIAL] = piece.named or piece.escorted
    subject[Subject.STOCK] = unit.stock / piece.stock if piece.stock > 0 else 0.0
    missiles = unit.armament.parts[Weapon.EXTERNAL] + unit.armament.magazine
    subject[Subject.MISSILES] = min(missiles, 4) / 2 if kind.is_multi_weapon else 0.0
    squad = counter
    while squad != NOBODY:
        member = game.units[squad]
        subject[Subject.MISSILES] += member.loaded / 2
        is_empty = setup.kinds[member.kind].missile_attack > 0 and not member.loaded
        subject[Subject.EMPTY] += is_empty / 2
        squad = member.next_squad
    if unit.hex == NOWHERE:
        subject[Subject.OFF_MAP] = 1.0
    else:
        _observe_place(setup, game, mind, unit)
