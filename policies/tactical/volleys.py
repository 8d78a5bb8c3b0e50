"""Allots fire. Each attack is the one that gains most for the strength that it uses.

The table pays in proportion up to 1-1 and less beyond, so shooters pool only as far as 1-1, and
the next attack is chosen once the last one's result is known.
"""

from policies.tactical.notes import Foe, notes_of
from policies.tactical.worth import expected_gain
from simcore.compiled import kernel
from simcore.rules.odds import HALVES, shelling_damage
from simcore.rules.orders import add_shot, begin
from simcore.state.codes import Verb, Weapon
from simcore.state.frame import Mind
from simcore.state.game import Game
from simcore.state.limits import NOBODY
from simcore.state.setup import Setup

_FLEXIBILITY = 0.03  # a shooter with other targets is kept for them
_FINISHING = 100.0  # a building that can be levelled now comes before all else
_UNRATED = 1e18
_TIE = 1.001  # of two equal attacks, the one with the better odds or with no missile is made


@kernel
def open_volley(setup: Setup, mind: Mind) -> None:
    """Once the shooters and foes are listed: drop the shooters with nothing in range."""
    notes, kept = notes_of(mind), 0
    for k in range(notes.foe_count):
        notes.foes[k].rating = 0.0
    for s in range(notes.shooter_count):
        shooter = notes.shooters[s]
        distance, targets = setup.board.distance[shooter.hex], 0
        farthest = max(shooter.range, shooter.missile_range if shooter.missile > 0 else 0)
        for k in range(notes.foe_count):
            if distance[notes.foes[k].hex] <= farthest:
                targets += 1
                notes.foes[k].rating = _UNRATED
        shooter.cost = max(1, shooter.gun) * (1 + _FLEXIBILITY * min(targets, 8))
        if targets > 0:
            notes.ready[kept] = s
            kept += 1
    notes.shooter_count = kept


@kernel
def _take_aim(setup: Setup, mind: Mind, foe: Foe) -> int:
    """List the shooters that can reach a foe, and return all the strength that they have."""
    notes, distance, halves, missiles = notes_of(mind), setup.board.distance[foe.hex], 0, 0
    notes.in_range_count = 0
    for k in range(notes.shooter_count):
        shooter = notes.shooters[notes.ready[k]]
        gun = shooter.gun * (distance[shooter.hex] <= shooter.range)
        missile = shooter.missile * (distance[shooter.hex] <= shooter.missile_range)
        shooter.bears[Weapon.GUN], shooter.bears[Weapon.MISSILE] = gun, missile
        notes.in_range[notes.in_range_count] = notes.ready[k]
        notes.in_range_count += gun + missile > 0
        halves, missiles = halves + max(gun, missile), missiles + missile
    notes.missiles_bear = missiles > 0
    return halves


@kernel
def _best_fit(mind: Mind, wanted: int, weapon: int) -> int:
    """The cheapest shooter that supplies what is wanted alone, or else the strongest."""
    notes, best, most = notes_of(mind), NOBODY, 0.0
    for k in range(notes.in_range_count):
        shooter = notes.shooters[notes.in_range[k]]
        strength = 0 if shooter.pooled else shooter.bears[weapon]
        merit = 1000.0 * min(strength, wanted) - shooter.cost
        if merit > most:
            best, most = notes.in_range[k], merit
    return best


@kernel
def _pool(setup: Setup, game: Game, mind: Mind, foe: Foe, wanted: int, weapon: int) -> float:
    """Write an attack of at least `wanted` halves, and return its gain for each unit of cost.

    With `weapon` a missile, it uses missiles first and makes up the rest with guns.
    """
    notes, order = notes_of(mind), mind.order
    halves, cost, spent = 0, 0.0, 0.0
    begin(order, Verb.ATTACK, foe.unit)
    while halves < wanted:
        pick = _best_fit(mind, wanted - halves, weapon)
        if pick == NOBODY and (weapon == Weapon.GUN or halves == 0):
            break
        if pick == NOBODY:
            weapon = Weapon.GUN
            continue
        shooter = notes.shooters[pick]
        shooter.pooled, notes.pool[order.count] = True, pick
        add_shot(order, shooter.unit, weapon)
        halves += shooter.bears[weapon]
        cost += shooter.cost
        spent += shooter.keeping * (weapon == Weapon.MISSILE)
    for k in range(order.count):
        notes.shooters[notes.pool[k]].pooled = False
    if halves < wanted:
        return 0.0
    if foe.is_building:
        gain = foe.kill * shelling_damage(setup, game, halves // HALVES, foe.hex)
        return (gain - (0.0 if foe.unit == notes.objective.unit else spent)) / cost
    return (expected_gain(foe, halves) - spent) / cost


@kernel
def _rate(setup: Setup, game: Game, mind: Mind, foe: Foe) -> None:
    """Find the best attack on a foe: at 1-1 or 1-2, with guns or with missiles."""
    notes, halves = notes_of(mind), _take_aim(setup, mind, foe)
    foe.rating = 0.0
    for weapon in range(1 + notes.missiles_bear):
        for multiple in range(1 if foe.is_building else HALVES, 0, -1):
            wanted = 1 if foe.is_building else max(1, multiple * foe.defense)
            rating = _pool(setup, game, mind, foe, wanted, weapon) if wanted <= halves else 0.0
            if rating > foe.rating * _TIE:
                foe.rating, foe.wanted, foe.weapon = rating, wanted, weapon
    if foe.is_building and foe.unit == notes.objective.unit:
        if shelling_damage(setup, game, halves // HALVES, foe.hex) >= game.units[foe.unit].stock:
            foe.rating *= _FINISHING


@kernel
def next_attack(setup: Setup, game: Game, mind: Mind) -> int:
    """Write the best attack and return its foe's number, or NOBODY if none gains anything.

    Ratings only fall as shooters are used, so only the leader need be rated afresh.
    """
    notes, checked = notes_of(mind), NOBODY
    while True:
        best, most = NOBODY, 0.0
        for k in range(notes.foe_count):
            if notes.foes[k].rating > most:
                best, most = k, notes.foes[k].rating
        if best == NOBODY:
            return NOBODY
        if best == checked:
            break
        _rate(setup, game, mind, notes.foes[best])
        checked = best
    foe = notes.foes[best]
    _pool(setup, game, mind, foe, foe.wanted, foe.weapon)
    for k in range(mind.order.count):
        shooter = notes.shooters[notes.pool[k]]
        shooter.gun = shooter.missile = 0
    return best


@kernel
def rate_again(foe: Foe) -> None:
    foe.rating = _UNRATED
