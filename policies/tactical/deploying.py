"""Set-up: across the enemy's likely road, forward, spread out, and in cover."""

from policies.shared.hexes import lead_unit, random_start
from policies.shared.objective import Posture, has_place, travel_map
from policies.tactical.notes import notes_of, stance_of
from policies.tactical.supply import pack_in
from policies.tactical.weights import weights_of
from policies.tactical.worth import take_stance
from simcore.compiled import kernel
from simcore.rules.defense import cover
from simcore.rules.dice import below
from simcore.rules.goals import FAR
from simcore.rules.setting_up import deploy_fault
from simcore.rules.stacks import is_enemy
from simcore.rules.water import is_awash
from simcore.state.codes import Category, Status, Water
from simcore.state.faults import Fault
from simcore.state.frame import Mind
from simcore.state.game import Game, Unit
from simcore.state.limits import NOBODY, NOWHERE, HexMap
from simcore.state.setup import TRAVEL_POINT, Setup

_SAMPLES = 48  # the best of a sample varies the set-up from game to game, as a player would
_STACKING = 1.0  # MP that a counter gives to avoid each squad's worth of stackmates
_AFLOAT = 10.0
_PER_TRAVEL = 1 / TRAVEL_POINT


@kernel
def _lower(setup: Setup, approach: HexMap, travel: HexMap) -> None:
    for at in range(setup.board.padded):
        approach[at] = min(approach[at], travel[at])


@kernel
def map_approach(setup: Setup, game: Game, mind: Mind) -> None:
    """Note the travel between each hex and the nearest place where an enemy can start."""
    approach = notes_of(mind).approach
    for at in range(setup.board.padded):
        approach[at] = FAR
    for other in range(setup.side_count):
        enemy = setup.sides[other]
        if not is_enemy(setup, mind.side, other):
            continue
        last = lead_unit(setup, game, other)
        mode = setup.kinds[last.kind].mode
        for k in range(enemy.entry_count):
            _lower(setup, approach, setup.regions[enemy.entries[k]].travel[mode])
        if enemy.zone != NOWHERE:
            _lower(setup, approach, setup.regions[enemy.zone].travel[mode])
        elif last.hex != NOWHERE:
            _lower(setup, approach, setup.modes[mode].travel[last.hex])


@kernel
def _score_samples(setup: Setup, game: Game, mind: Mind, unit: Unit) -> None:
    """Fill `standing` for the hexes sampled, one consideration at a time."""
    notes, stance, kind = notes_of(mind), stance_of(mind), setup.kinds[unit.kind]
    hexes, score, objective = notes.samples, notes.standing, notes.objective
    liking, load = weights_of(mind.weights).setup_cover, game.sides[mind.side].load
    for k in range(_SAMPLES):
        score[k] = (
            liking * (cover(setup, game, unit.category, hexes[k]) - 1) - _STACKING * load[hexes[k]]
        )
    for k in range(_SAMPLES if kind.water != Water.FLOATS else 0):
        score[k] -= _AFLOAT * is_awash(setup, game, unit, hexes[k])
    # A gun that cannot move stays back, where the enemy must cross all of its range.
    on_foot = unit.category == Category.INFANTRY
    line = stance.foot_line if on_foot else stance.armor_line
    room = kind.range + (line if kind.move > 0 else kind.range)
    forward = stance.foot_forward if on_foot else stance.armor_forward
    forward = (forward if kind.move > 0 else 0.5) * (
        objective.posture == Posture.GUARD or objective.posture == Posture.HUNT
    )
    if kind.attack == 0 and unit.cargo == NOBODY:
        room, forward = FAR // TRAVEL_POINT, 1.0
    elif has_place(objective):
        travel = travel_map(setup, objective, kind.mode)
        for k in range(_SAMPLES):
            score[k] -= travel[hexes[k]] * _PER_TRAVEL
    for k in range(_SAMPLES):
        score[k] -= forward * abs(notes.approach[hexes[k]] * _PER_TRAVEL - room)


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
    notes, zone = notes_of(mind), setup.regions[setup.sides[mind.side].zone]
    take_stance(setup, game, mind)
    map_approach(setup, game, mind)
    for k in range(_SAMPLES):
        notes.samples[k] = zone.hexes[below(mind.stream, zone.count)]
    _score_samples(setup, game, mind, unit)
    best = NOBODY
    for k in range(_SAMPLES):
        if best == NOBODY or notes.standing[k] > notes.standing[best]:
            best = k if deploy_fault(setup, game, counter, notes.samples[k]) == Fault.NONE else best
    return random_start(setup, game, mind, counter) if best == NOBODY else notes.samples[best]
