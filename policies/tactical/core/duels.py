"""What an overrun is worth, from the odds of the fight.

Each side is taken as so many copies of its average unit. The odds are then exact for a side
that shoots in as many attacks at 1-1 as it can make.
"""

from policies.tactical.core.blackboard import notes_of, stance_of
from policies.tactical.core.factors import dial
from policies.tactical.core.parts import mines_met
from policies.tactical.core.sketches import MAX_STACK, Duel, Force
from policies.tactical.core.stance import intent_of
from policies.tactical.core.targets import chance_of
from policies.tactical.core.weights import weights_of
from policies.tactical.core.worth import enemy_worth, own_worth, worth_per_point
from simcore.constants.limits import NOBODY
from simcore.jit import kernel
from simcore.ogre.rules.groups import may_be_fighter
from simcore.ogre.rules.odds import HALVES, odds_column, overrun_defense
from simcore.ogre.rules.ogres import firepower, has_gun_breakdown, part_count, working_weapons
from simcore.ogre.rules.overrun import BUILDING_ROUNDS, ROUNDS_ENDURED
from simcore.ogre.rules.riding import riders_of
from simcore.ogre.rules.stacks import enemy_building, is_enemy
from simcore.ogre.rules.water import can_meet, is_swimming_or_submerged
from simcore.ogre.rules.weapons import can_use_weapons, overrun_building_damage, overrun_halves
from simcore.ogre.state.codes import WEAPONS, Category, Result, Role, Weapon
from simcore.ogre.state.game import Game, Unit
from simcore.ogre.state.setup import Setup
from simcore.ogre.state.sim_state import AgentState

_MISSILE_USE = 0.5  # the share of a missile's extra strength that a fight is expected to see
_FINE = 8  # averages are scaled by this to go into the whole-number table
_ROUNDING = 1e-9
_HALVES_FOR_A_KILL, _HALVES_FOR_AN_X = 3, 6  # for each point of defence, at 1-1
_ROUNDS_FORESEEN = 6


@kernel
def _enrol_ogre(setup: Setup, game: Game, force: Force, unit: Unit, at: int) -> None:
    force.ogres += 1
    force.stamina += _HALVES_FOR_AN_X * unit.stock
    for part in range(Weapon.MAIN, WEAPONS):
        force.stamina += (
            _HALVES_FOR_AN_X * part_count(unit, part) * setup.kinds[unit.kind].arms[part].defense
        )
        use = _MISSILE_USE if part >= Weapon.ANTIPERSONNEL else 1.0
        if not is_swimming_or_submerged(setup, game, unit, at) and not has_gun_breakdown(unit):
            force.halves += use * working_weapons(unit, part) * overrun_halves(setup, unit, part)


@kernel
def _enrol(setup: Setup, game: Game, force: Force, index: int, role: int, at: int) -> None:
    unit = game.units[index]
    force.count += 1
    if unit.category == Category.OGRE:
        _enrol_ogre(setup, game, force, unit, at)
        return
    defense = overrun_defense(setup, game, index, role)
    force.defense += defense
    force.stamina += _HALVES_FOR_A_KILL * max(1, defense)
    if unit.category == Category.MARKER:
        force.halves += HALVES * setup.kinds[unit.kind].attack
    elif not is_swimming_or_submerged(setup, game, unit, at):
        gun = overrun_halves(setup, unit, Weapon.GUN) * max(1, unit.armament.parts[Weapon.GUN])
        extra = max(0, overrun_halves(setup, unit, Weapon.MISSILE) - gun)
        force.halves += gun + _MISSILE_USE * extra


@kernel
def _clear(force: Force) -> None:
    force.count, force.halves, force.defense, force.worth = 0, 0.0, 0.0, 0.0
    force.ogres, force.stamina = 0, 0.0


@kernel
def _aim(firing: Force, left: int, target: Force) -> None:
    """Work out how many attacks `left` units make in a round, and each one's chance to miss."""
    each, defense = firing.halves / firing.count, target.defense / target.count
    attacks = left
    if each < defense:
        attacks = max(1, int(each * left / defense / HALVES + _ROUNDING))
    odds = odds_column(int(_FINE * each * left / attacks + _ROUNDING), int(_FINE * defense + 0.5))
    firing.attacks[left], firing.miss[left] = attacks, chance_of(odds, Result.NO_EFFECT)


@kernel
def _tabulate(firing: Force, target: Force) -> None:
    """For each number of units left, the chances of each number of kills in a round."""
    for left in range(1, firing.count + 1):
        _aim(firing, left, target)
        kills, miss = firing.kills[left], firing.miss[left]
        kills[0] = 1.0
        for shots in range(1, firing.attacks[left] + 1):
            kills[shots] = 0.0
            for k in range(shots, 0, -1):
                kills[k] = kills[k] * miss + kills[k - 1] * (1 - miss)
            kills[0] *= miss


@kernel
def _solve(duel: Duel, a: int, d: int) -> None:
    """Value the fight with `a` attackers and `d` defenders left, from the smaller fights."""
    ours, theirs = duel.attackers.kills[a], duel.defenders.kills[d]
    both_miss, after_ours, after_theirs = ours[0] * theirs[0], 0.0, 0.0
    if both_miss >= 1:
        return
    for k in range(1, duel.attackers.attacks[a] + 1):
        after_ours += ours[k] * duel.defenders_to_fire[a][max(0, d - k)]
    for k in range(1, duel.defenders.attacks[d] + 1):
        after_theirs += theirs[k] * duel.attackers_to_fire[max(0, a - k)][d]
    duel.defenders_to_fire[a][d] = (after_theirs + theirs[0] * after_ours) / (1 - both_miss)
    duel.attackers_to_fire[a][d] = after_ours + ours[0] * duel.defenders_to_fire[a][d]


@kernel
def _attrition_value(duel: Duel, loss: float, prize: float) -> float:
    """An Ogre is no average unit, so with one on either side each just wears the other down."""
    ours, theirs, we_last, they_last = duel.attackers, duel.defenders, 1.0, 1.0
    helpless = (ours.ogres > 0 and ours.halves == 0) or (theirs.ogres > 0 and theirs.halves == 0)
    for _ in range(ROUNDS_ENDURED if helpless else _ROUNDS_FORESEEN):
        we_last = max(0.0, we_last - they_last * theirs.halves / ours.stamina)
        they_last = max(0.0, they_last - we_last * ours.halves / theirs.stamina)
    gain = theirs.worth * (1 - they_last) + (
        ours.count * prize * we_last if they_last == 0 else 0.0
    )
    return gain - loss * ours.count * (1 - we_last)


@kernel
def fight_value(duel: Duel, loss: float, prize: float, to_beat: float) -> float:
    """The expected gain, defender firing first, if each attacker lost costs `loss`.

    Each attacker that wins through takes `prize`. A fight that plainly cannot exceed `to_beat`
    is not worked out.
    """
    ours, theirs = duel.attackers, duel.defenders
    if theirs.count == 0:
        return ours.count * prize
    if ours.ogres + theirs.ogres > 0 or ours.count > MAX_STACK:
        return _attrition_value(duel, loss, prize)
    _aim(theirs, theirs.count, ours)
    first_losses = min(ours.count, theirs.attacks[theirs.count]) * (1 - theirs.miss[theirs.count])
    at_best = theirs.worth + ours.count * prize - loss * first_losses
    if at_best <= to_beat:
        return at_best
    _tabulate(ours, theirs)
    _tabulate(theirs, ours)
    for a in range(ours.count + 1):
        for d in range(theirs.count + 1):
            gain = theirs.worth * (1 - d / theirs.count) + (a * prize if d == 0 else 0.0)
            ended = gain - loss * (ours.count - a)
            duel.attackers_to_fire[a][d] = duel.defenders_to_fire[a][d] = ended
            if a > 0 and d > 0:
                _solve(duel, a, d)
    return duel.defenders_to_fire[ours.count][theirs.count]


@kernel
def _list_defenders(setup: Setup, game: Game, mind: AgentState, at: int) -> None:
    theirs, other = notes_of(mind).duel.defenders, game.first_here[at]
    lead = game.units[mind.order.units[0]]
    _clear(theirs)
    while other != NOBODY and theirs.count < MAX_STACK:
        unit = game.units[other]
        fights = may_be_fighter(unit) or (
            unit.category == Category.BUILDING
            and can_use_weapons(setup, game, unit)
            and firepower(setup, unit) > 0
        )
        if fights and is_enemy(setup, mind.side, unit.side) and can_meet(setup, game, lead, unit):
            _enrol(setup, game, theirs, other, Role.DEFENDING, at)
            theirs.worth += enemy_worth(setup, game, mind, other)
        other = unit.next_here


@kernel
def _round_damage(setup: Setup, unit: Unit) -> int:
    """What a unit's guns do to a building in one round."""
    points = 0
    for weapon in range(Weapon.ANTIPERSONNEL):
        points += unit.armament.parts[weapon] * overrun_building_damage(setup, unit, weapon)
    return points


@kernel
def overrun_gain(
    setup: Setup, game: Game, mind: AgentState, at: int, repeats: int, to_beat: float
) -> float:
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
            _enrol(setup, game, ours, squad, Role.ATTACKING, at)
            ours.worth += own_worth(setup, game, mind, squad)
            points += BUILDING_ROUNDS * (1 + repeats) * _round_damage(setup, unit)
            squad = unit.next_squad if unit.cargo == NOBODY else riders_of(game, unit)
    if order.count == 1:  # a larger party is only ever tried after its first counter alone
        _list_defenders(setup, game, mind, at)
    building, prize = enemy_building(setup, game, mind.side, at), 0.0
    if building != NOBODY and ours.halves > 0:
        points = min(points, game.units[building].stock)
        prize = points * worth_per_point(setup, game, mind, building) / ours.count
    caution = 1 + (stance_of(mind).overrun_caution - 1) * notes.outlook.patience
    caution *= dial(weights_of(mind.weights).caution, intent_of(mind).caution) ** 0.5
    loss = (1.0 if ours.ogres > 0 else caution) * ours.worth / ours.count
    mined = mines_met(setup, game, mind, game.units[order.units[0]], at) if ours.ogres else 0.0
    return fight_value(notes.duel, loss, prize, to_beat + mined) - mined
