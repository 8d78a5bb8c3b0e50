"""What area fire may do to a hex. Of the enemy's markers it knows only where they lie."""

from policies.dirtside.chances import harm_of
from policies.dirtside.notes import Notes, notes_of
from policies.dirtside.worth import area_value, closed_attacks, usual_part, whole_worth, worth_now
from simcore.dirtside.rules.attacks import BLAST, INNER_ZONE, OUTER_ZONE, aim_fusion
from simcore.dirtside.rules.strikes import inches_from
from simcore.dirtside.rules.units import inches_between
from simcore.dirtside.state.codes import Category, Sheaf
from simcore.dirtside.state.frame import AgentState, Warhead
from simcore.dirtside.state.game import MARKERS, Game, Strike
from simcore.dirtside.state.setup import Setup
from simcore.jit import kernel

_REAL_SHARE = 0.4  # between a closed sheaf's one in five and an open one's three


@kernel
def fusion_value(setup: Setup, game: Game, notes: Notes, index: int, inches: int) -> float:
    unit = game.units[index]
    if inches > OUTER_ZONE:
        return 0.0
    if inches <= INNER_ZONE:
        return whole_worth(game, notes, index)
    aim_fusion(notes.attack, inches, setup.kinds[unit.kind], usual_part(unit), unit.dug_in)
    return harm_of(notes.attack) * worth_now(game, notes, index, usual_part(unit))


@kernel
def known_harm(
    setup: Setup, game: Game, notes: Notes, source: int, warhead: Warhead, index: int, at: int
) -> float:
    """What one of its own strikes would do to a unit in a hex."""
    inches, kind = inches_from(setup, warhead, at), setup.kinds[game.units[source].kind]
    if warhead.sheaf == Sheaf.FUSION:
        return fusion_value(setup, game, notes, index, inches)
    if inches > BLAST or (game.units[index].category == Category.OGRE and index != warhead.target):
        return 0.0
    times = 1 if warhead.sheaf == Sheaf.OPEN else closed_attacks(kind)
    return area_value(setup, game, notes, kind, index, times)


@kernel
def _feared_harm(
    setup: Setup, game: Game, notes: Notes, strike: Strike, index: int, at: int
) -> float:
    """Each marker is as likely as any other to be real."""
    kind, near = setup.kinds[game.units[strike.source].kind], 0
    if strike.count == 1 and kind.category == Category.OGRE:
        return fusion_value(setup, game, notes, index, inches_between(setup, strike.markers[0], at))
    for k in range(0 if strike.negated else strike.count):
        near += inches_between(setup, strike.markers[k], at) <= BLAST
    if near == 0:
        return 0.0
    chance = min(1.0, near * _REAL_SHARE) if strike.count == MARKERS else 1.0
    return chance * area_value(setup, game, notes, kind, index, closed_attacks(kind))


@kernel
def danger_at(setup: Setup, game: Game, mind: AgentState, index: int, at: int) -> float:
    """To one of its own units, from both sides' strikes."""
    notes, total = notes_of(mind.scratch), 0.0
    own, enemy = game.sides[mind.side], game.sides[1 - mind.side]
    for k in range(enemy.strike_count):
        total += _feared_harm(setup, game, notes, enemy.strikes[k], index, at)
    for k in range(own.strike_count):
        total += known_harm(setup, game, notes, own.strikes[k].source, mind.warheads[k], index, at)
    return total
