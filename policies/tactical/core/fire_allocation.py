"""Allots fire. Each attack is the one that gains most for the strength that it uses.

The table pays in proportion up to 1-1 and less beyond, so shooters pool only as far as 1-1, and
the next attack is chosen once the last one's result is known.
"""

from policies.features.survey import Foe
from policies.orders.attacks import has_part
from policies.tactical.core.blackboard import objective_of, survey_of
from policies.tactical.core.ogre_values import part_yield
from policies.tactical.core.questions import Question, final_answer
from policies.tactical.core.volley import (
    Attack,
    Volley,
    join_attack,
    list_in_range,
    volley_of,
    write_attack,
)
from simcore.constants.limits import NOBODY, NOWHERE
from simcore.jit import kernel
from simcore.jit.lanes import (
    LANES,
    bit_count,
    bits,
    lanes_of,
    look_up,
    pad,
    places,
    put_lanes,
    where,
)
from simcore.ogre.rules.odds import HALVES, part_defense
from simcore.ogre.rules.weapons import halves_on, range_of, ranged_building_damage, shots_left
from simcore.ogre.state.codes import Weapon
from simcore.ogre.state.game import Game
from simcore.ogre.state.setup import Setup
from simcore.ogre.state.sim_state import AgentState

UNRATED = 1e18  # above any rating, so that the foe is rated before an attack is chosen
_FLEXIBILITY = 0.03  # A shooter with other targets is kept for them.
_FINISHING = 100.0  # A building that can be levelled now comes before all else.
_TIE = 1.001  # Of two equal attacks, the one with the better odds or with no missile is made.


@kernel
def _count_targets(setup: Setup, volley: Volley, foes: int, at: int, farthest: int) -> int:
    """Count the foes within a shooter's range, and mark them in `foe_in_range`."""
    targets = 0
    for k in range(0, foes, LANES):
        in_range = look_up(setup.board.distance[at], volley.foe_hexes, k) <= farthest
        in_range = in_range & (places(k) < foes)
        put_lanes(volley.foe_in_range, k, where(in_range, 1, lanes_of(volley.foe_in_range, k)))
        targets += bit_count(bits(in_range))
    return targets


@kernel
def open_volley(setup: Setup, mind: AgentState) -> None:
    """List the shooters that have something in range, once all shooters and foes are listed."""
    volley = volley_of(mind)
    kept = 0
    survey = survey_of(mind)
    for k in range(survey.foe_count):
        volley.foe_hexes[k] = survey.foes[k].hex
        volley.foe_in_range[k] = 0
    pad(volley.foe_hexes, survey.foe_count, 0)
    for s in range(volley.shooter_count):
        shooter = volley.shooters[s]
        farthest = max(shooter.range, shooter.missile_range if shooter.missile > 0 else 0)
        farthest += setup.rules.elevation
        targets = _count_targets(setup, volley, survey.foe_count, shooter.hex, farthest)
        shooter.cost = max(1, shooter.gun or shooter.missile) * (1 + _FLEXIBILITY * min(targets, 8))
        volley.ready[kept] = s
        volley.ready_hexes[kept] = shooter.hex
        volley.ready_ranges[kept] = farthest
        shooter.place = kept
        kept += targets > 0
    volley.ready_count = kept
    pad(volley.ready_hexes, kept, 0)
    pad(volley.ready_ranges, kept, -1)
    for k in range(survey.foe_count):
        volley.attacks[k].rating = UNRATED if volley.foe_in_range[k] else 0.0


@kernel
def _rate_part(
    setup: Setup, game: Game, mind: AgentState, foe: Foe, part: int, halves: int, best: Attack
) -> None:
    """Try 1-1 and 1-2, with guns and with missiles, and keep any attack that beats the best."""
    no_odds = foe.is_building or part == Weapon.TREADS
    defense = part_defense(setup, game, foe.unit, part) if foe.is_ogre else foe.defense
    for slot in range(2 if volley_of(mind).missiles_in_range else 1):
        for multiple in range(1 if no_odds else HALVES, 0, -1):
            wanted = 1 if no_odds else max(1, multiple * defense)
            if wanted > halves:
                continue
            rating = write_attack(setup, game, mind, foe, part, wanted, slot)
            if rating > best.rating * _TIE:
                best.rating = rating
                best.part = part
                best.halves = wanted
                best.slot = slot


@kernel
def finishing_factor(setup: Setup, game: Game, mind: AgentState, foe: Foe, halves: int) -> float:
    """What a foe's rating is multiplied by, given all the halves in range of it."""
    if foe.is_building and foe.unit == objective_of(mind).unit:
        damage = ranged_building_damage(setup, game, halves // HALVES, foe.hex)
        if damage >= game.units[foe.unit].stock:
            return _FINISHING
    return 1.0


@kernel
def _rate(setup: Setup, game: Game, mind: AgentState, foe: Foe, best: Attack) -> None:
    """Find the best attack on a foe. Of an Ogre's parts, only those that might win are tried."""
    halves = list_in_range(setup, game, mind, foe)
    best.rating = 0.0
    if not foe.is_ogre:
        _rate_part(setup, game, mind, foe, 0, halves, best)
    elif halves > 0:
        for part in range(Weapon.CORE, Weapon.MISSILE, -1):
            if has_part(setup, game.units[foe.unit], part):
                most = part_yield(setup, game, mind, foe.unit, part)
                if most > 0 and (volley_of(mind).missiles_in_range or most > best.rating * _TIE):
                    _rate_part(setup, game, mind, foe, part, halves, best)
    best.rating *= finishing_factor(setup, game, mind, foe, halves)


@kernel
def _add_antipersonnel(setup: Setup, game: Game, mind: AgentState, index: int) -> None:
    """Add a foe's full share of a unit's antipersonnel guns, which cannot attack it twice."""
    order = mind.order
    unit = game.units[index]
    foes = 0
    farthest = range_of(setup, unit, Weapon.ANTIPERSONNEL)
    survey = survey_of(mind)
    for k in range(survey.foe_count):
        foe = survey.foes[k]
        if foe.hex != NOWHERE and setup.board.distance[unit.hex][foe.hex] <= farthest:
            foes += halves_on(setup, game, index, Weapon.ANTIPERSONNEL, game.units[foe.unit]) > 0
    share = shots_left(setup, unit, Weapon.ANTIPERSONNEL) // max(1, foes) - order.count
    volley = volley_of(mind)
    for k in range(volley.in_range_count):
        shooter = volley.shooters[volley.in_range[k]]
        same = shooter.unit == index and shooter.weapons[Weapon.GUN] == Weapon.ANTIPERSONNEL
        if same and share > 0 and shooter.gun > 0:
            join_attack(mind, volley.in_range[k], Weapon.GUN).gun = 0
            share -= 1


@kernel
def _best_target(setup: Setup, game: Game, mind: AgentState) -> int:
    """The number of the foe with the best attack, or NOBODY if none gains anything.

    Ratings only fall as shooters are used, so only the leader need be rated afresh.
    """
    checked = NOBODY
    volley = volley_of(mind)
    survey = survey_of(mind)
    while True:
        best = NOBODY
        most = 0.0
        for k in range(survey.foe_count):
            if volley.attacks[k].rating > most:
                best = k
                most = volley.attacks[k].rating
        if best == NOBODY or best == checked:
            return best
        _rate(setup, game, mind, survey.foes[best], volley.attacks[best])
        checked = best


@kernel
def next_attack(setup: Setup, game: Game, mind: AgentState) -> int:
    """Write the next attack and return its foe's number, or NOBODY if there is none to make."""
    if mind.overrule == 0:
        best = _best_target(setup, game, mind)
    else:  # It rates the attacks itself, and needs no suggestion.
        best = final_answer(setup, game, mind, Question.TARGET, NOBODY, NOBODY)
    if best == NOBODY:
        return NOBODY
    volley = volley_of(mind)
    survey = survey_of(mind)
    attack = volley.attacks[best]
    write_attack(setup, game, mind, survey.foes[best], attack.part, attack.halves, attack.slot)
    antipersonnel_unit = NOBODY
    for k in range(mind.order.count):
        shooter = volley.shooters[volley.pool[k]]
        shooter.gun = shooter.missile = 0
        volley.ready_ranges[shooter.place] = -1
        if mind.order.weapons[k] == Weapon.ANTIPERSONNEL:
            antipersonnel_unit = shooter.unit
    if antipersonnel_unit != NOBODY:
        _add_antipersonnel(setup, game, mind, antipersonnel_unit)
    return best
