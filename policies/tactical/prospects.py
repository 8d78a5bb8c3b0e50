"""What one counter is, and what its fire would gain from each hex."""

from policies.tactical.notes import Foe, Profile, notes_of
from policies.tactical.supply import missile_cost
from policies.tactical.worth import expected_gain
from simcore.compiled import kernel
from simcore.rules.odds import HALVES, shelling_damage
from simcore.state.codes import Category
from simcore.state.frame import Mind
from simcore.state.game import Game
from simcore.state.limits import NOBODY, NOWHERE, HexMap
from simcore.state.setup import Setup

_POOLING = 0.4  # the chance that others will join a shot too weak to count alone


@kernel
def profile_of(setup: Setup, game: Game, mind: Mind, counter: int) -> Profile:
    """Describe a counter. Squads that have spent their turn bring no fire."""
    notes, leader = notes_of(mind), game.units[counter]
    own = notes.profile
    own.counter, own.mode = counter, setup.kinds[leader.kind].mode
    own.on_foot, own.worth = leader.category == Category.INFANTRY, 0.0
    own.defense = own.guns = own.spare_guns = own.range = own.empty = 0
    own.missiles = own.missile_attack = own.missile_range = 0
    squad = counter
    while squad != NOBODY:
        unit = game.units[squad]
        kind = setup.kinds[unit.kind]
        own.worth += notes.worth[unit.kind] + notes.missile_worth * unit.loaded
        own.defense += kind.defense
        own.range = max(own.range, kind.range)
        own.empty += kind.missile_attack > 0 and not unit.loaded
        if not unit.fired:
            own.guns += kind.attack
            own.spare_guns += 0 if unit.loaded else kind.attack
            own.missiles += unit.loaded
            own.missile_attack += kind.missile_attack * unit.loaded
            own.missile_range = max(own.missile_range, kind.missile_range * unit.loaded)
        squad = unit.next_squad
    return own


@kernel
def _shot_gain(setup: Setup, game: Game, foe: Foe, attack: int) -> float:
    if foe.is_building:
        return foe.kill * min(
            shelling_damage(setup, game, attack, foe.hex), game.units[foe.unit].stock
        )
    if 0 < HALVES * attack < foe.defense:
        share = HALVES * attack / foe.defense
        return _POOLING * share * foe.fresh * expected_gain(foe, foe.defense)
    return foe.fresh * expected_gain(foe, HALVES * attack)


@kernel
def list_prospects(setup: Setup, game: Game, mind: Mind, move: int) -> None:
    """The foes that the profiled counter might reach after moving up to `move` hexes."""
    notes = notes_of(mind)
    own, start = notes.profile, game.units[notes.profile.counter].hex
    notes.prospect_count, keeping = 0, missile_cost(game, mind, start)
    for k in range(notes.foe_count):
        foe = notes.foes[k]
        gap = 0 if start == NOWHERE else setup.board.distance[start][foe.hex] - move
        if gap > max(own.range, own.missile_range):
            continue
        prospect = notes.prospects[notes.prospect_count]
        prospect.foe, prospect.hex, prospect.gun, prospect.missile = k, foe.hex, 0.0, 0.0
        if gap <= own.range:
            prospect.gun = _shot_gain(setup, game, foe, own.guns)
        if own.missiles > 0:
            cost = 0.0 if foe.unit == notes.objective.unit else own.missiles * keeping
            prospect.missile = _shot_gain(setup, game, foe, own.missile_attack) - cost
        notes.prospect_count += prospect.gun > 0 or prospect.missile > 0


@kernel
def score_fire(setup: Setup, mind: Mind, hexes: HexMap, count: int) -> None:
    """Fill `firing` with the best use of the counter's guns and missiles from each hex listed."""
    notes = notes_of(mind)
    own, guns, missiles = notes.profile, notes.firing, notes.launching
    for k in range(count):
        guns[k] = missiles[k] = 0.0
    for p in range(notes.prospect_count):
        prospect, distance = notes.prospects[p], setup.board.distance[notes.prospects[p].hex]
        for k in range(count if prospect.gun > 0 else 0):
            gain = prospect.gun if distance[hexes[k]] <= own.range else 0.0
            guns[k] = gain if gain > guns[k] else guns[k]
        for k in range(count if prospect.missile > 0 else 0):
            gain = prospect.missile if distance[hexes[k]] <= own.missile_range else 0.0
            missiles[k] = gain if gain > missiles[k] else missiles[k]
    spare = own.spare_guns / max(1, own.guns)
    for k in range(count if own.missiles > 0 else 0):
        guns[k] = max(guns[k], missiles[k] + guns[k] * spare)


@kernel
def promise_fire(setup: Setup, mind: Mind, at: int) -> None:
    """Mark down the foe that the counter will fire at, so that the next looks elsewhere."""
    notes, distance = notes_of(mind), setup.board.distance[at]
    own, best, most = notes.profile, NOBODY, 0.0
    for k in range(notes.prospect_count):
        prospect = notes.prospects[k]
        gun = prospect.gun if distance[prospect.hex] <= own.range else 0.0
        missile = prospect.missile if distance[prospect.hex] <= own.missile_range else 0.0
        if max(gun, missile) > most:
            best, most = prospect.foe, max(gun, missile)
    if best != NOBODY and not notes.foes[best].is_building:
        notes.foes[best].fresh -= most / notes.foes[best].kill
