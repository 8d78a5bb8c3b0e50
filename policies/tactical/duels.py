"""What an overrun is worth, from the odds of the fight.

Each side is taken as so many copies of its average unit. The odds are then exact for a side
that shoots in as many attacks at 1-1 as it can make.
"""

from policies.tactical.notes import MAX_STACK, Chances, Force, notes_of, stance_of
from policies.tactical.worth import chance_of, enemy_worth, worth_per_point
from simcore.compiled import kernel
from simcore.rules.groups import is_fighter
from simcore.rules.odds import (
    column,
    is_swimming,
    overrun_damage,
    overrun_defense,
    overrun_halves,
)
from simcore.rules.overrun import BUILDING_ROUNDS
from simcore.rules.stacks import enemy_building, is_enemy
from simcore.state.codes import Result, Role, Weapon
from simcore.state.frame import Mind
from simcore.state.game import Game, Unit
from simcore.state.limits import NOBODY
from simcore.state.setup import Setup

_MISSILE_USE = 0.5  # the share of a missile's extra strength that a fight is expected to see


@kernel
def _enrol(setup: Setup, game: Game, force: Force, unit: Unit, role: int, at: int) -> None:
    force.count += 1
    force.defense += overrun_defense(setup, game, unit, role)
    if not is_swimming(setup, game, unit.category, at):
        gun = overrun_halves(setup, unit, Weapon.GUN)
        force.halves += gun + _MISSILE_USE * max(
            0, overrun_halves(setup, unit, Weapon.MISSILE) - gun
        )


@kernel
def _clear(force: Force) -> None:
    force.count, force.halves, force.defense, force.worth = 0, 0.0, 0.0, 0.0


@kernel
def _volley(firing: Force, left: int, target: Force, kills: Chances) -> int:
    """Fill the chances of each number of kills by `left` units, and return the most possible."""
    each, defense = firing.halves / firing.count, target.defense / target.count
    attacks = max(1, min(left, int(each * left / max(defense, 0.5) / 2 + 1e-9)))
    if each >= defense:
        attacks = left
    odds = column(int(8 * each * left / attacks + 1e-9), int(8 * defense + 0.5))
    miss = chance_of(odds, Result.NO_EFFECT)
    kills[0] = 1.0
    for shots in range(1, attacks + 1):
        kills[shots] = 0.0
        for k in range(shots, 0, -1):
            kills[k] = kills[k] * miss + kills[k - 1] * (1 - miss)
        kills[0] *= miss
    return attacks


@kernel
def _fight(mind: Mind, prize: float) -> float:
    """The expected gain, defender firing first. Each attacker that wins through takes `prize`."""
    duel = notes_of(mind).duel
    ours, theirs = duel.attackers, duel.defenders
    loss = stance_of(mind).overrun_caution * notes_of(mind).nerve * ours.worth / ours.count
    gain = theirs.worth / max(1, theirs.count)
    for a in range(ours.count + 1):
        our_most = _volley(ours, a, theirs, duel.our_kills) if a > 0 and theirs.count > 0 else 0
        for d in range(theirs.count + 1):
            settled = (
                gain * (theirs.count - d) - loss * (ours.count - a) + (a * prize if d == 0 else 0)
            )
            ours_first = theirs_first = settled
            if a > 0 and d > 0:
                their_most = _volley(theirs, d, ours, duel.their_kills)
                after_ours, after_theirs = 0.0, 0.0
                for k in range(1, our_most + 1):
                    after_ours += duel.our_kills[k] * duel.defenders_to_fire[a][max(0, d - k)]
                for k in range(1, their_most + 1):
                    after_theirs += duel.their_kills[k] * duel.attackers_to_fire[max(0, a - k)][d]
                both_miss = duel.our_kills[0] * duel.their_kills[0]
                if both_miss < 1:
                    theirs_first = (after_theirs + duel.their_kills[0] * after_ours) / (
                        1 - both_miss
                    )
                    ours_first = after_ours + duel.our_kills[0] * theirs_first
            duel.attackers_to_fire[a][d], duel.defenders_to_fire[a][d] = ours_first, theirs_first
    return duel.defenders_to_fire[ours.count][theirs.count]


@kernel
def _list_defenders(setup: Setup, game: Game, mind: Mind, at: int) -> None:
    theirs, other = notes_of(mind).duel.defenders, game.first_here[at]
    _clear(theirs)
    while other != NOBODY and theirs.count < MAX_STACK:
        unit = game.units[other]
        if is_fighter(unit) and is_enemy(setup, mind.side, unit.side):
            _enrol(setup, game, theirs, unit, Role.DEFENDING, at)
            theirs.worth += enemy_worth(setup, game, mind, other)
        other = unit.next_here


@kernel
def overrun_gain(setup: Setup, game: Game, mind: Mind, at: int, repeats: int) -> float:
    """The gain if the counters named in the mind's order overrun a hex together.

    `repeats` is how many more times they could then overrun a building there.
    """
    notes, order, points = notes_of(mind), mind.order, 0
    ours = notes.duel.attackers
    _clear(ours)
    for k in range(order.count):
        squad = order.units[k]
        while squad != NOBODY:
            unit = game.units[squad]
            _enrol(setup, game, ours, unit, Role.ATTACKING, at)
            ours.worth += notes.worth[unit.kind] + notes.missile_worth * unit.loaded
            points += BUILDING_ROUNDS * (1 + repeats) * overrun_damage(setup, unit, Weapon.GUN)
            squad = unit.next_squad
    _list_defenders(setup, game, mind, at)
    building, prize = enemy_building(setup, game, mind.side, at), 0.0
    if building != NOBODY and ours.halves > 0:
        points = min(points, game.units[building].stock)
        prize = points * worth_per_point(setup, game, mind, building) / ours.count
    return _fight(mind, prize)
