"""Set-up: across the enemy's likely road, forward, spread out, and in cover."""

from policies.shared.hexes import lead_unit, random_start
from policies.shared.objective import Posture, has_place, travel_map
from policies.tactical.notes import notes_of, stance_of
from policies.tactical.supply import pack_in
from policies.tactical.weights import weights_of
from policies.tactical.worth import take_stance
from simcore.compiled import kernel
from simcore.rules.defense import cover
from simcore.rules.goals import FAR
from simcore.rules.stacks import is_enemy
from simcore.rules.water import is_awash
from simcore.state.codes import Category, Status
from simcore.state.frame import Mind
from simcore.state.game import Game, Unit
from simcore.state.limits import NOBODY, NOWHERE
from simcore.state.setup import TRAVEL_POINT, Setup

_SAMPLES = 48  # the best of a sample varies the set-up from game to game, as a player would
_STACKING = 1.0  # MP that a counter gives to avoid each squad's worth of stackmates
_AFLOAT = 10.0


@kernel
def enemy_approach(setup: Setup, game: Game, side: int, at: int) -> float:
    """The MP between a hex and the nearest place where an enemy can start."""
    least = FAR
    for other in range(setup.side_count):
        enemy = setup.sides[other]
        if not is_enemy(setup, side, other):
            continue
        last = lead_unit(setup, game, other)
        mode = setup.kinds[last.kind].mode
        for k in range(enemy.entry_count):
            least = min(least, setup.regions[enemy.entries[k]].travel[mode][at])
        if enemy.zone != NOWHERE:
            least = min(least, setup.regions[enemy.zone].travel[mode][at])
        elif last.hex != NOWHERE:
            least = min(least, setup.modes[mode].travel[last.hex][at])
    return least / TRAVEL_POINT


@kernel
def _score(setup: Setup, game: Game, mind: Mind, unit: Unit, at: int) -> float:
    objective, weights = notes_of(mind).objective, weights_of(mind.weights)
    kind, on_foot = setup.kinds[unit.kind], unit.category == Category.INFANTRY
    score = -_STACKING * game.sides[mind.side].load[at]
    score += weights.setup_cover * (cover(setup, game, unit.category, at) - 1)
    score -= _AFLOAT * is_awash(setup, game, unit, at)
    if kind.attack == 0 and unit.cargo == NOBODY:
        return score + enemy_approach(setup, game, mind.side, at)
    if has_place(objective):
        score -= travel_map(setup, objective, kind.mode)[at] / TRAVEL_POINT
    if objective.posture == Posture.GUARD or objective.posture == Posture.HUNT:
        forward = stance_of(mind).foot_forward if on_foot else stance_of(mind).armor_forward
        # A gun that cannot move stays back, where the enemy must cross all of its range.
        room = kind.range + 3 if kind.move > 0 else 2 * kind.range
        forward = forward if kind.move > 0 else 0.5
        score -= forward * abs(enemy_approach(setup, game, mind.side, at) - room)
    return score


@kernel
def _beside_a_launcher(setup: Setup, game: Game, side: int) -> int:
    """For a pack: the hex of a missile squad, and one that has no pack if possible."""
    found = NOWHERE
    for index in range(setup.sides[side].first_unit, setup.sides[side].end_unit):
        unit = game.units[index]
        zone = setup.regions[setup.sides[side].zone]
        if unit.loaded and unit.status == Status.ON_MAP and zone.holds[unit.hex]:
            if found == NOWHERE or pack_in(game, side, unit.hex) == NOBODY:
                found = unit.hex
    return found


@kernel
def deploy(setup: Setup, game: Game, mind: Mind, counter: int) -> int:
    unit = game.units[counter]
    if unit.category == Category.PACK:
        at = _beside_a_launcher(setup, game, mind.side)
        return at if at != NOWHERE else random_start(setup, game, mind, counter)
    take_stance(setup, game, mind)
    best, most = NOWHERE, 0.0
    for _ in range(_SAMPLES):
        at = random_start(setup, game, mind, counter)
        score = 0.0 if at == NOWHERE else _score(setup, game, mind, unit, at)
        if best == NOWHERE or score > most:
            best, most = at, score
    return best
