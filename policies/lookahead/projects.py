"""Guesses what an enemy's factories are building, from the markers on them."""

from policies.lookahead.rollouts import search_of, spare_of
from simcore.jit import kernel
from simcore.ogre.addons.production import project_of
from simcore.ogre.rules.dice import below
from simcore.ogre.state.codes import Project
from simcore.ogre.state.frame import AgentState
from simcore.ogre.state.game import Area, Game
from simcore.ogre.state.setup import Setup


@kernel
def _fits(setup: Setup, game: Game, area: Area, number: int) -> bool:
    kind = setup.kinds[number]
    is_overdue = area.since + kind.recipe.turns < game.turn and area.project != Project.SMALL
    return project_of(kind) == area.project and not is_overdue


@kernel
def guess_projects(setup: Setup, game: Game, mind: AgentState, subject: int) -> None:
    """Any unit that takes so long and could still be unfinished; or else any of that sort."""
    spare, chance = spare_of(mind), search_of(mind).guessing
    for number in range(setup.board.area_count):
        area, guess, fitting = game.areas[number], mind.projects[number], 0
        if area.project == Project.IDLE:
            continue
        owner = setup.sides[area.owner]
        for k in range(0 if area.owner == mind.side else owner.build_count):
            if _fits(setup, game, area, owner.builds[k]):
                fitting += 1
                guess = owner.builds[k] if below(chance, fitting) == 0 else guess
            elif fitting == 0 and project_of(setup.kinds[owner.builds[k]]) == area.project:
                guess = owner.builds[k]
        spare.secrets.projects[number] = spare.minds[area.owner].projects[number] = guess
