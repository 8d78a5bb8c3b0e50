"""What the parts of an Ogre are worth."""

from policies.shared.intent import intent_of
from policies.shared.objective import is_on_a_run
from policies.tactical.notes import LEAST_WORTH, dial, notes_of, ogre_weights
from policies.tactical.weights import weights_of
from simcore.compiled import kernel
from simcore.rules.defense import part_defense
from simcore.rules.odds import HALVES, shifted
from simcore.rules.ogres import part_count
from simcore.rules.strikes import ogre_result
from simcore.state.codes import Result, Weapon
from simcore.state.frame import Mind
from simcore.state.game import Game, Unit
from simcore.state.setup import Setup

_LOADS_COUNTED = 3  # a rack is worth no more than so many missiles
_X_AT_EVEN_ODDS = 1 / 3


@kernel
def part_worth(setup: Setup, mind: Mind, ogre: Unit, part: int) -> float:
    """One tread or weapon. A side out to kill counts at least the VP that it scores."""
    weights, by_vp = ogre_weights(mind), notes_of(mind).by_vp
    if part == Weapon.TREADS:
        running = ogre.side == mind.side and is_on_a_run(notes_of(mind).objective)
        return max(by_vp, weights.run_tread if running else weights.tread)
    arm = setup.kinds[ogre.kind].arms[part]
    worth = arm.attack * (arm.range + 2) / 3
    if part == Weapon.ANTIPERSONNEL:
        worth *= weights.spray * (1.0 if ogre.side == mind.side else notes_of(mind).foot_share ** 2)
    elif part >= Weapon.EXTERNAL:
        loads = (
            ogre.battery.magazine / max(1, ogre.battery.parts[part]) if part == Weapon.RACK else 1
        )
        worth *= weights.missile * min(loads, _LOADS_COUNTED)
    else:
        worth *= weights.gun
    worth *= dial(weights_of(mind.weights).disarming, intent_of(mind).disarming)
    return max(worth, arm.vp * by_vp, LEAST_WORTH)


@kernel
def ogre_worth(setup: Setup, mind: Mind, ogre: Unit) -> float:
    total = 0.0
    for part in range(Weapon.MAIN, Weapon.TREADS + 1):
        total += part_count(ogre, part) * part_worth(setup, mind, ogre, part)
    return total


@kernel
def part_yield(setup: Setup, game: Game, mind: Mind, ogre: int, part: int) -> float:
    """The most that each half of strength can gain against one type of part."""
    unit = game.units[ogre]
    if part_count(unit, part) == 0:
        return 0.0
    worth, defense = part_worth(setup, mind, unit, part), part_defense(setup, game, ogre, part)
    if part == Weapon.TREADS:
        return worth * max(0.5, 7 - defense - setup.kinds[unit.kind].stealth) / 6 / HALVES
    return worth * _X_AT_EVEN_ODDS / (HALVES * max(1, defense))


@kernel
def best_yield(setup: Setup, game: Game, mind: Mind, ogre: int) -> float:
    best = 0.0
    for part in range(Weapon.MAIN, Weapon.TREADS + 1):
        best = max(best, part_yield(setup, game, mind, ogre, part))
    return best


@kernel
def part_gain(setup: Setup, game: Game, mind: Mind, ogre: int, part: int, halves: int) -> float:
    """The expected gain from one attack."""
    unit, faces = game.units[ogre], 0
    defense, stealth = part_defense(setup, game, ogre, part), setup.kinds[unit.kind].stealth
    for die in range(1, 7):
        faces += ogre_result(part, halves, defense, shifted(die, stealth)) == Result.DESTROYED
    taken = min(halves // HALVES, unit.stock) if part == Weapon.TREADS else 1
    return faces / 6 * taken * part_worth(setup, mind, unit, part)
