"""Set-up: across the enemy's likely road, forward, spread out, and in cover."""

import math

from policies.features.hexes import lead_unit, list_cover, off_line
from policies.features.objective import Posture, down_the_road, has_place, place_of, travel_map
from policies.orders.placing import random_start
from policies.tactical.core.blackboard import call_score_hooks, notes_of
from policies.tactical.core.routes import AMBUSH_HEXES
from policies.tactical.core.stance import take_stance
from policies.tactical.core.strength import branch_of
from policies.tactical.core.supply import pack_in
from policies.tactical.core.weights import (
    ADVANCING,
    AMBUSH,
    AMBUSHING,
    BESIEGED,
    FORTIFYING,
    GARRISON,
    GARRISONING,
    GUARDING,
    WAYLAY,
    Site,
    weights_of,
)
from simcore.constants.codes import Status
from simcore.constants.limits import MAX_SPAN, NOBODY, NOWHERE, HexMap
from simcore.core.board import DIRECTIONS
from simcore.core.dice import below
from simcore.jit import kernel
from simcore.jit.lanes import (
    LANES,
    lanes_of,
    larger,
    look_up,
    put_lanes,
)
from simcore.ogre.rules.deployment import deploy_fault
from simcore.ogre.rules.detachments import meets_set_up_terms, zone_of
from simcore.ogre.rules.goals import FAR
from simcore.ogre.rules.stacks import is_enemy
from simcore.ogre.rules.water import is_swimming_or_submerged
from simcore.ogre.state.board import NO_WAY, TRAVEL_POINT, Region
from simcore.ogre.state.codes import Category, Sight, Water
from simcore.ogre.state.faults import Fault
from simcore.ogre.state.game import Game, Unit
from simcore.ogre.state.hooks import ScoreHook
from simcore.ogre.state.setup import Kind, Setup
from simcore.ogre.state.sim_state import AgentState

SAMPLES = 40  # the best of a sample varies the set-up from game to game, as a player would
_AFLOAT = 10.0
_HUNTER_ROOM, _ROADSIDE = 6, 3  # hexes
_VIEW = 4.0  # MP
_PER_TRAVEL = 1 / TRAVEL_POINT


@kernel
def _lower(setup: Setup, approach: HexMap, travel: HexMap) -> None:
    for at in range(setup.board.padded):
        approach[at] = min(approach[at], travel[at])


@kernel
def map_approach(setup: Setup, game: Game, mind: AgentState) -> None:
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
        if enemy.ways_in != NOWHERE:
            _lower(setup, approach, setup.regions[enemy.ways_in].travel[mode])
        if enemy.zone != NOWHERE:
            _lower(setup, approach, setup.regions[enemy.zone].travel[mode])
        elif last.hex != NOWHERE:
            _lower(setup, approach, setup.modes[mode].travel[last.hex])


@kernel
def _enemy_start(setup: Setup, game: Game, side: int, goal: int) -> int:
    """The middle of where the first enemy starts. One that starts in secret picks its best hex."""
    other = (side + 1) % setup.side_count
    while not is_enemy(setup, side, other):
        other = (other + 1) % setup.side_count
    enemy = setup.sides[other]
    zone = enemy.ways_in if enemy.entry_count > 0 else enemy.zone
    if zone == NOWHERE:
        return lead_unit(setup, game, other).hex
    region, distance = setup.regions[zone], setup.board.distance[goal]
    start = region.middle
    for k in range(region.count if setup.detachments[enemy.first_detachment].secret else 0):
        start = region.hexes[k] if distance[region.hexes[k]] < distance[start] else start
    return start if enemy.entry_count <= 1 else NOWHERE


@kernel
def _site_of(mind: AgentState, kind: Kind) -> Site:
    notes, plan = notes_of(mind), ADVANCING
    if notes.objective.posture == Posture.GUARD:
        plan = AMBUSHING if notes.stance == AMBUSH else GUARDING
        plan = FORTIFYING if notes.stance == BESIEGED else plan
    plan = GARRISONING if notes.stance == GARRISON or notes.stance == WAYLAY else plan
    return weights_of(mind.weights).set_up[plan].sites[branch_of(kind)]


@kernel
def _score_ground(setup: Setup, game: Game, mind: AgentState, unit: Unit, site: Site) -> None:
    """Start `standing` for the hexes sampled: cover, room, and dry land."""
    notes, kind, load = notes_of(mind), setup.kinds[unit.kind], game.sides[mind.side].load
    hexes, score = notes.samples, notes.standing
    list_cover(setup, game, unit, hexes, SAMPLES, score)
    for k in range(0, SAMPLES, LANES):
        crowd = look_up(load, hexes, k)
        put_lanes(score, k, site.cover * (lanes_of(score, k) - 1) - site.spacing * crowd)
    for k in range(SAMPLES if kind.water != Water.FLOATS else 0):
        score[k] -= _AFLOAT * is_swimming_or_submerged(setup, game, unit, hexes[k])


@kernel
def _space_guns(setup: Setup, game: Game, mind: AgentState, kind: Kind, site: Site) -> None:
    """Fixed guns stand apart, so that one rush does not take two."""
    notes, side = notes_of(mind), setup.sides[mind.side]
    for index in range(side.first_unit, side.end_unit):
        other = game.units[index]
        like = setup.kinds[other.kind].move == 0 and setup.kinds[other.kind].attack > 0
        for k in range(SAMPLES if like and other.hex != NOWHERE else 0):
            apart = setup.board.distance[other.hex][notes.samples[k]]
            notes.standing[k] -= site.spacing * max(0.0, 1 - apart / (kind.range + 1))


@kernel
def _score_post(setup: Setup, game: Game, mind: AgentState, kind: Kind, site: Site) -> None:
    """A post lies on the enemy's way to the goal, at the branch's own depth."""
    notes = notes_of(mind)
    hexes, score, objective = notes.samples, notes.standing, notes.objective
    travel = travel_map(setup, objective, kind.mode)
    goal = place_of(setup, objective)
    start, way = (
        _enemy_start(setup, game, mind.side, goal),
        min(notes.approach[goal], NO_WAY) * _PER_TRAVEL,
    )
    post = site.post * (way if kind.move > 0 else kind.range)
    for k in range(0, SAMPLES, LANES):
        to_goal = look_up(travel, hexes, k) * _PER_TRAVEL
        detour = to_goal + look_up(notes.approach, hexes, k) * _PER_TRAVEL - way
        astray = larger(to_goal - post, post - to_goal) + site.detour * larger(0.0, detour)
        put_lanes(score, k, lanes_of(score, k) - astray)
    for k in range(0, SAMPLES if start != NOWHERE else 0, LANES):
        put_lanes(score, k, lanes_of(score, k) - site.axis * off_line(setup, start, goal, hexes, k))


@kernel
def _score_garrison(setup: Setup, game: Game, mind: AgentState, unit: Unit, site: Site) -> None:
    """Together, at the branch's own depth behind the front. Turrets face a landing on the coast."""
    notes, region = notes_of(mind), setup.regions[notes_of(mind).objective.region]
    start, front = _enemy_start(setup, game, mind.side, region.middle), FAR
    for k in range(region.count):
        front = min(front, notes.approach[region.hexes[k]])
    is_by_sea = start != NOWHERE and setup.board.offshore[start] > 0
    needs_view = is_by_sea and setup.kinds[unit.kind].sight == Sight.TURRET
    for k in range(SAMPLES):
        at = notes.samples[k]
        notes.standing[k] -= abs((notes.approach[at] - front) * _PER_TRAVEL - site.post)
        notes.standing[k] -= site.axis * setup.board.distance[region.middle][at]
        notes.standing[k] -= _AFLOAT * (not region.holds[at])
        notes.standing[k] += _VIEW * (needs_view and _is_coast(setup, at))


@kernel
def _is_coast(setup: Setup, at: int) -> bool:
    for k in range(DIRECTIONS):
        there = setup.board.neighbour[at][k]
        if there != NOWHERE and setup.board.offshore[there] > 0:
            return True
    return False


@kernel
def _sample_roadside(setup: Setup, game: Game, mind: AgentState, counter: int) -> None:
    """Hexes about the first place on a convoy's road where the ambush may set up."""
    notes, hexes = notes_of(mind), AMBUSH_HEXES
    spot = down_the_road(setup, game, mind, notes.prey, hexes)
    while (
        spot != NOWHERE and hexes < MAX_SPAN and not meets_set_up_terms(setup, game, counter, spot)
    ):
        hexes += 2
        spot = down_the_road(setup, game, mind, notes.prey, hexes)
    for k in range(0 if spot == NOWHERE else SAMPLES):
        at = spot
        for _ in range(_ROADSIDE):
            there = setup.board.neighbour[at][below(mind.stream, DIRECTIONS)]
            at = at if there == NOWHERE else there
        notes.samples[k] = at if zone_of(setup, counter).holds[at] else notes.samples[k]
        notes.approach[notes.samples[k]] = (
            TRAVEL_POINT * setup.board.distance[spot][notes.samples[k]]
        )


@kernel
def _score_samples(setup: Setup, game: Game, mind: AgentState, unit: Unit) -> None:
    """Fill `standing`. The unarmed go to the back, and a hunter just beyond its own range."""
    notes, kind = notes_of(mind), setup.kinds[unit.kind]
    site, armed = _site_of(mind, kind), kind.attack > 0 or unit.cargo != NOBODY
    _score_ground(setup, game, mind, unit, site)
    if armed and kind.move == 0:
        _space_guns(setup, game, mind, kind, site)
    if armed and notes.stance == GARRISON:
        _score_garrison(setup, game, mind, unit, site)
        return
    if armed and has_place(notes.objective):
        _score_post(setup, game, mind, kind, site)
        return
    room = kind.range + (_HUNTER_ROOM if kind.move > 0 else kind.range) if armed else NO_WAY
    room = 1 if armed and notes.stance == WAYLAY else room
    for k in range(SAMPLES):
        notes.standing[k] -= abs(notes.approach[notes.samples[k]] * _PER_TRAVEL - room)


@kernel
def _beside_a_launcher(setup: Setup, game: Game, side: int, zone: Region) -> int:
    """For a pack: the hex of a missile squad, and one that has no pack if possible."""
    found = NOWHERE
    for index in range(game.sides[side].first_unit, game.sides[side].end_unit):
        unit = game.units[index]
        if unit.loaded and unit.status == Status.ON_MAP and zone.holds[unit.hex]:
            if found == NOWHERE or pack_in(game, side, unit.hex) == NOBODY:
                found = unit.hex
    return found


@kernel
def deploy(setup: Setup, game: Game, mind: AgentState, counter: int) -> int:
    unit = game.units[counter]
    if unit.category == Category.PACK:
        at = _beside_a_launcher(setup, game, mind.side, zone_of(setup, counter))
        is_legal = deploy_fault(setup, game, counter, at) == Fault.NONE
        return at if is_legal else random_start(setup, game, mind, counter)
    notes, zone = notes_of(mind), zone_of(setup, counter)
    take_stance(setup, game, mind)
    map_approach(setup, game, mind)
    for k in range(SAMPLES):
        notes.samples[k] = zone.hexes[below(mind.stream, zone.count)]
    if notes.stance == WAYLAY:
        _sample_roadside(setup, game, mind, counter)
    _score_samples(setup, game, mind, unit)
    call_score_hooks(setup, game, mind, ScoreHook.SITE, counter)
    best, most = NOWHERE, -math.inf
    for k in range(SAMPLES):
        if notes.standing[k] > most and not deploy_fault(setup, game, counter, notes.samples[k]):
            best, most = notes.samples[k], notes.standing[k]
    return random_start(setup, game, mind, counter) if best == NOWHERE else best
