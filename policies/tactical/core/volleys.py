"""Allots fire. Each attack is the one that gains most for the strength that it uses.

The table pays in proportion up to 1-1 and less beyond, so shooters pool only as far as 1-1, and
the next attack is chosen once the last one's result is known.
"""

from policies.orders.attacks import has_part
from policies.tactical.core.blackboard import notes_of
from policies.tactical.core.parts import part_yield
from policies.tactical.core.pools import join_attack, take_aim, write_attack
from policies.tactical.core.sketches import Foe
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

_FLEXIBILITY = 0.03  # a shooter with other targets is kept for them
_FINISHING = 100.0  # a building that can be levelled now comes before all else
_UNRATED = 1e18
_TIE = 1.001  # of two equal attacks, the one with the better odds or with no missile is made


@kernel
def _count_targets(setup: Setup, mind: AgentState, at: int, farthest: int) -> int:
    """The foes within a shooter's range, which it marks in `rank`. `pool` lists their hexes."""
    notes, targets = notes_of(mind), 0
    for k in range(0, notes.foe_count, LANES):
        bears = look_up(setup.board.distance[at], notes.pool, k) <= farthest
        bears = bears & (places(k) < notes.foe_count)
        put_lanes(notes.rank, k, where(bears, 1, lanes_of(notes.rank, k)))
        targets += bit_count(bits(bears))
    return targets


@kernel
def open_volley(setup: Setup, mind: AgentState) -> None:
    """Once the shooters and foes are listed: drop the shooters with nothing in range."""
    notes, kept = notes_of(mind), 0
    for k in range(notes.foe_count):
        notes.pool[k], notes.rank[k] = notes.foes[k].hex, 0
    pad(notes.pool, notes.foe_count, 0)
    for s in range(notes.shooter_count):
        shooter = notes.shooters[s]
        farthest = max(shooter.range, shooter.missile_range if shooter.missile > 0 else 0)
        farthest += setup.rules.elevation
        targets = _count_targets(setup, mind, shooter.hex, farthest)
        shooter.cost = max(1, shooter.gun or shooter.missile) * (1 + _FLEXIBILITY * min(targets, 8))
        notes.ready[kept], notes.ready_hexes[kept], notes.ready_ranges[kept] = (
            s,
            shooter.hex,
            farthest,
        )
        shooter.place, kept = kept, kept + (targets > 0)
    notes.shooter_count = kept
    pad(notes.ready_hexes, kept, 0)
    pad(notes.ready_ranges, kept, -1)
    for k in range(notes.foe_count):
        notes.foes[k].rating = _UNRATED * notes.rank[k]


@kernel
def _rate_part(
    setup: Setup, game: Game, mind: AgentState, foe: Foe, part: int, halves: int
) -> None:
    """Try 1-1 and 1-2, with guns and with missiles, and keep what beats the foe's rating."""
    no_odds = foe.is_building or part == Weapon.TREADS
    defense = part_defense(setup, game, foe.unit, part) if foe.is_ogre else foe.defense
    for slot in range(1 + notes_of(mind).missiles_bear):
        for multiple in range(1 if no_odds else HALVES, 0, -1):
            wanted = 1 if no_odds else max(1, multiple * defense)
            rating = (
                write_attack(setup, game, mind, foe, part, wanted, slot)
                if wanted <= halves
                else 0.0
            )
            if rating > foe.rating * _TIE:
                foe.rating, foe.part, foe.wanted, foe.weapon = rating, part, wanted, slot


@kernel
def _rate_parts(setup: Setup, game: Game, mind: AgentState, foe: Foe, halves: int) -> None:
    """Of an Ogre's parts, only those that might win are tried."""
    for part in range(Weapon.CORE, Weapon.MISSILE, -1):
        if has_part(setup, game.units[foe.unit], part):
            most = part_yield(setup, game, mind, foe.unit, part)
            if most > 0 and (notes_of(mind).missiles_bear or most > foe.rating * _TIE):
                _rate_part(setup, game, mind, foe, part, halves)


@kernel
def _rate(setup: Setup, game: Game, mind: AgentState, foe: Foe) -> None:
    """Find the best attack on a foe."""
    notes, halves = notes_of(mind), take_aim(setup, game, mind, foe)
    foe.rating = 0.0
    if not foe.is_ogre:
        _rate_part(setup, game, mind, foe, 0, halves)
    elif halves > 0:
        _rate_parts(setup, game, mind, foe, halves)
    if foe.is_building and foe.unit == notes.objective.unit:
        if (
            ranged_building_damage(setup, game, halves // HALVES, foe.hex)
            >= game.units[foe.unit].stock
        ):
            foe.rating *= _FINISHING


@kernel
def _top_up(setup: Setup, game: Game, mind: AgentState, sprayer: int) -> None:
    """Antipersonnel guns get no second attack on a foe, so it has its full share of them now."""
    notes, order, unit, foes = notes_of(mind), mind.order, game.units[sprayer], 0
    for k in range(notes.foe_count):
        foe = notes.foes[k]
        if foe.hex != NOWHERE and setup.board.distance[unit.hex][foe.hex] <= range_of(
            setup, unit, Weapon.ANTIPERSONNEL
        ):
            foes += halves_on(setup, game, sprayer, Weapon.ANTIPERSONNEL, game.units[foe.unit]) > 0
    share = shots_left(setup, unit, Weapon.ANTIPERSONNEL) // max(1, foes) - order.count
    for k in range(notes.in_range_count):
        shooter = notes.shooters[notes.in_range[k]]
        same = shooter.unit == sprayer and shooter.weapons[Weapon.GUN] == Weapon.ANTIPERSONNEL
        if same and share > 0 and shooter.gun > 0:
            join_attack(mind, notes.in_range[k], Weapon.GUN).gun = 0
            share -= 1


@kernel
def next_attack(setup: Setup, game: Game, mind: AgentState) -> int:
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
    write_attack(setup, game, mind, foe, foe.part, foe.wanted, foe.weapon)
    sprayer = NOBODY
    for k in range(mind.order.count):
        shooter = notes.shooters[notes.pool[k]]
        shooter.gun, shooter.missile, notes.ready_ranges[shooter.place] = 0, 0, -1
        sprayer = shooter.unit if mind.order.weapons[k] == Weapon.ANTIPERSONNEL else sprayer
    if sprayer != NOBODY:
        _top_up(setup, game, mind, sprayer)
    return best


@kernel
def rate_again(foe: Foe) -> None:
    foe.rating = _UNRATED
