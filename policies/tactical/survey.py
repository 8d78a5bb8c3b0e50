"""Looks over the enemy: who can be hit, and where their fire can fall next turn."""

from policies.shared.objective import Posture
from policies.tactical.notes import THREAT_SCALE, notes_of, ogre_weights, stance_of
from policies.tactical.weights import weights_of
from policies.tactical.worth import size_up
from simcore.compiled import kernel
from simcore.rules.fire import is_target
from simcore.rules.ogres import speed_of, working
from simcore.rules.stacks import is_enemy
from simcore.state.codes import WEAPONS, Category, Disabled, Folded, Weapon
from simcore.state.frame import Mind
from simcore.state.game import Game, Unit
from simcore.state.limits import NOBODY, NOWHERE, HexMap
from simcore.state.setup import VECTOR, Board, Setup

_MOST_THREAT = 30_000
_LAST_STAND_HEXES = 10
_MISSILES_AT_INFANTRY = 0.3  # missiles are mostly saved for vehicles


@kernel
def list_foes(setup: Setup, game: Game, mind: Mind) -> None:
    notes = notes_of(mind)
    notes.foe_count = 0
    for side in range(setup.side_count):
        if is_enemy(setup, mind.side, side):
            for index in range(setup.sides[side].first_unit, setup.sides[side].end_unit):
                if is_target(game, index):
                    foe = notes.foes[notes.foe_count]
                    notes.foe_count += 1
                    size_up(setup, game, mind, index, foe)


@kernel
def _paint(threat: HexMap, board: Board, center: int, radius: int, strength: float) -> None:
    """Add to the hexes within a radius, which all lie in one run of whole vectors."""
    # The masks tell the compiler that these fit in narrow vector lanes.
    amount, reach = min(int(strength * THREAT_SCALE), 2000) & 0x7FF, min(radius, 126) & 0x7F
    if amount > 0 and radius >= 0:
        span, distance = (radius + 1) * board.tallest, board.distance[center]
        first, last = max(0, center - span), min(board.padded - 1, center + span)
        for block in range(first // VECTOR, last // VECTOR + 1):
            for lane in range(VECTOR):
                at = block * VECTOR + lane
                threat[at] = min(threat[at], _MOST_THREAT) + (
                    amount if distance[at] <= reach else 0
                )


@kernel
def _threaten(
    setup: Setup, game: Game, mind: Mind, at: int, radius: int, foot: float, armor: float
) -> None:
    """Spread one enemy's fire over the hexes that it covers, less as it has more to choose from."""
    notes, distance = notes_of(mind), setup.board.distance[at]
    exposed = 0
    for k in range(notes.own_count):
        exposed += distance[notes.own_hexes[k]] <= radius
    share = 1 / (1 + stance_of(mind).sharing * exposed)
    if notes.moves_foot:
        _paint(notes.foot_threat, setup.board, at, radius, foot * share)
    if notes.moves_armor:
        _paint(notes.armor_threat, setup.board, at, radius, armor * share)
    if notes.retreat > 0:
        _paint(notes.lasting_threat, setup.board, at, radius - notes.retreat, armor * share)


@kernel
def _threat_of_ogre(setup: Setup, game: Game, mind: Mind, ogre: Unit) -> None:
    weights, kind = ogre_weights(mind), setup.kinds[ogre.kind]
    move = 0 if ogre.stuck else speed_of(setup, ogre)
    for weapon in range(Weapon.MAIN, WEAPONS):
        arm = kind.arms[weapon]
        strength = working(ogre, weapon) * arm.attack * weights.threat
        strength *= weights.missile_threat if weapon >= Weapon.EXTERNAL else 1.0
        foot = strength * (_MISSILES_AT_INFANTRY if weapon >= Weapon.EXTERNAL else 1.0)
        armor = 0.0 if weapon == Weapon.ANTIPERSONNEL else strength
        if strength > 0:
            _threaten(setup, game, mind, ogre.hex, move + arm.range, foot, armor)
    if move > 0:
        _threaten(setup, game, mind, ogre.hex, move, weights.ram_threat / 2, weights.ram_threat)


@kernel
def _threat_of(setup: Setup, game: Game, mind: Mind, counter: int) -> None:
    unit = game.units[counter]
    kind = setup.kinds[unit.kind]
    if unit.category == Category.OGRE:
        _threat_of_ogre(setup, game, mind, unit)
        return
    if unit.disabled == Disabled.BY_FIRE and unit.recovers > game.player_turn + 1:
        return
    if unit.folded > Folded.UNFOLDING or (kind.silent_at > 0 and unit.stock <= kind.silent_at):
        return
    guns, missiles, missile_range, squad = 0, 0, 0, counter
    while squad != NOBODY:
        weapons = setup.kinds[game.units[squad].kind]
        guns += weapons.attack
        if game.units[squad].loaded:
            missiles += weapons.missile_attack
            missile_range = max(missile_range, weapons.missile_range)
        squad = game.units[squad].next_squad
    move = 0 if unit.stuck else kind.move
    move += move > 0 and game.ground.has_road[unit.hex]
    if guns > 0:
        _threaten(setup, game, mind, unit.hex, move + kind.range, guns, guns)
    if unit.category == Category.INFANTRY:
        _threaten(setup, game, mind, unit.hex, move, guns / 2, guns)  # an overrun, doubled
    if missiles > 0:
        strength = missiles * stance_of(mind).missile_threat
        foot = strength * _MISSILES_AT_INFANTRY
        _threaten(setup, game, mind, unit.hex, move + missile_range, foot, strength)


@kernel
def map_threats(setup: Setup, game: Game, mind: Mind) -> None:
    notes = notes_of(mind)
    for at in range(setup.board.padded):
        notes.foot_threat[at] = notes.armor_threat[at] = notes.lasting_threat[at] = 0
    for k in range(notes.foe_count):
        _threat_of(setup, game, mind, notes.foes[k].unit)


@kernel
def steel_nerves(setup: Setup, game: Game, mind: Mind) -> None:
    """Caution fades in a lull, in the middle third of the turns allowed, and in a last stand."""
    notes, weights = notes_of(mind), weights_of(mind.weights)
    quiet = max(0, game.turn - game.last_action - 1)
    late = max(0.0, 3 * game.turn / setup.rules.turn_limit - 1)
    notes.nerve = max(0.0, 1 - weights.impatience * quiet - late)
    if notes.objective.posture == Posture.GUARD and notes.objective.hex != NOWHERE:
        distance, nearest = setup.board.distance[notes.objective.hex], _LAST_STAND_HEXES
        for k in range(notes.foe_count):
            nearest = min(nearest, distance[notes.foes[k].hex])
        notes.nerve /= (
            1 + stance_of(mind).last_stand * (_LAST_STAND_HEXES - nearest) / _LAST_STAND_HEXES
        )
