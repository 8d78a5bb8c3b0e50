"""Resets a `SimState` for a new game."""

from simcore.constants.codes import HARMS, Ending, Status
from simcore.constants.limits import (
    MAX_GOALS,
    MAX_LIMITS,
    MAX_REGIONS,
    MAX_SIDES,
    MAX_UNITS,
    NOBODY,
    NOWHERE,
)
from simcore.core.agent import reset_agent
from simcore.core.board import HEXSIDE_SLOTS
from simcore.core.dice import draw_lot, open_stream
from simcore.jit import kernel
from simcore.ogre.rules.goals import FAR
from simcore.ogre.rules.groups import is_fighter
from simcore.ogre.rules.hooks import run_hooks
from simcore.ogre.rules.stacks import place_unit
from simcore.ogre.state.codes import PARTS, Category, Disabled, Project, Role, Step, Task
from simcore.ogre.state.events import MAX_EVENTS
from simcore.ogre.state.faults import Fault
from simcore.ogre.state.game import Game, Unit
from simcore.ogre.state.hooks import Hook
from simcore.ogre.state.setup import Piece, Setup
from simcore.ogre.state.sim_state import INTENT_CELLS, MEMORY_CELLS, AgentState, SimState
from simcore.ogre.state.triggers import Tallies

# Each purpose draws from a stream of its own, so a change to one leaves the others as they were.
_DICE = 0
_SETTING_UP = 1
PLAYING_STREAM = 1 + MAX_SIDES


@kernel
def _clear_board(setup: Setup, game: Game) -> None:
    source, ground = setup.board.ground, game.ground
    ground.changes = game.smoke_hexes = game.disguises = game.mustering = 0
    for at in range(setup.board.padded):
        game.first_here[at] = NOBODY
        game.held[at] = game.armed[at] = game.mined[at] = 0
        ground.trench[at] = 0
        ground.revetment[at] = 0
        ground.cut[at] = False
        ground.dug[at] = ground.smoke[at] = 0
        ground.terrain[at] = source.terrain[at]
        ground.has_road[at] = source.has_road[at]
    for at in range(setup.board.padded):
        for slot in range(HEXSIDE_SLOTS):
            ground.crossing[at][slot] = source.crossing[at][slot]
    for area in range(setup.board.area_count):
        game.areas[area].owner = NOBODY
        game.areas[area].project = Project.IDLE
        game.areas[area].hex = NOWHERE
        game.areas[area].since = 0


@kernel
def _clear_sides(setup: Setup, game: Game) -> None:
    for side in range(setup.side_count):
        state = game.sides[side]
        state.first_unit = setup.sides[side].first_unit
        state.end_unit = setup.sides[side].first_blank
        state.strength = state.launched = state.launched_in_all = 0
        state.factories = state.spare_missiles = state.spare_mines = 0
        state.turns_lost = state.start_damage_vp = state.ogre_vp_killed = 0
        state.quiet_since = state.units_counted = NOBODY
        for kind in range(setup.kind_count):
            state.recycled[kind] = state.launches[kind] = state.conversions[kind] = 0
            state.kills[kind] = 0
        state.option = state.route = NOBODY
        state.route_entry = state.far_side = NOWHERE
        state.distance_to_shore = FAR * MAX_UNITS
        for k in range(setup.sides[side].first_detachment, setup.sides[side].end_detachment):
            part = game.detachments[k]
            part.entry = NOWHERE
            part.is_due = False
            part.queued = part.waiting = 0
        for at in range(setup.board.padded):
            state.load[at] = 0
        for event in range(MAX_EVENTS):
            state.events[event] = 0
        for goal in range(MAX_GOALS):
            state.nearest[goal] = FAR
        for goal in range(MAX_GOALS + 1):
            state.least_travel[goal] = 0
        for limit in range(MAX_LIMITS):
            state.committed[limit] = 0


@kernel
def reset_turn_flags(unit: Unit) -> None:
    """Forget what a unit did in its last turn. A laser that has fired since has no attack."""
    unit.fired = unit.recharging
    unit.task = Task.NONE
    unit.directed = 0
    unit.recharging = unit.moved = unit.pace.stopped = False


@kernel
def init_unit(setup: Setup, game: Game, index: int, number: int) -> None:
    """Make a record a whole, new unit of one kind, which has yet to take the field."""
    kind, unit = setup.kinds[number], game.units[index]
    unit.kind = number
    unit.category = kind.category
    unit.side = setup.pieces[index].side
    unit.status = Status.WAITING
    unit.hex = NOWHERE
    unit.stock = kind.treads
    unit.leader = index
    unit.squads = 1
    unit.loaded = kind.missile_attack > 0
    unit.next_here = unit.next_squad = unit.pack = unit.carrier = NOBODY
    unit.cargo = unit.next_cargo = unit.exit = unit.ram_partner = unit.harmed_by = NOBODY
    unit.folded = unit.wear = unit.helpless_rounds = unit.rams = unit.antipersonnel_attackers = 0
    unit.has_ridden = unit.recharging = unit.has_rammed = unit.under_fire = unit.disguised = False
    unit.breakdowns = unit.halted_for = unit.stunned_for = unit.pulses_spent = 0
    unit.altitude = unit.seats_taken = unit.smoke = unit.antipersonnel_slot = 0
    unit.armament.magazine = kind.magazine
    for part in range(PARTS):
        unit.armament.parts[part] = kind.arms[part].count
        unit.armament.spent[part] = 0
    unit.disabled = Disabled.NO
    unit.recovers = 0
    unit.role = Role.NONE
    unit.stuck = unit.fired_in_round = unit.missile_blocked = unit.resting = False
    unit.pace.started = unit.pace.on_road = False
    unit.pace.points = unit.pace.hazard = 0
    reset_turn_flags(unit)


@kernel
def start_damaged(piece: Piece, unit: Unit) -> None:
    """Give a new unit the treads or SP, and the weapons, that its piece starts with."""
    unit.stock = piece.stock
    for part in range(PARTS):
        unit.armament.parts[part] -= piece.lost[part]


@kernel
def is_left_out(setup: Setup, game: Game, index: int) -> bool:
    """Whether a piece is one that the lot of its detachment did not give."""
    piece = setup.pieces[index]
    return piece.extra > setup.draws[game.detachments[piece.detachment].draw].extras[piece.kind]


@kernel
def clear_tallies(setup: Setup, tallies: Tallies) -> None:
    for number in range(setup.triggers.counter_count):
        tallies.counters[number] = 0
    for number in range(setup.triggers.count):
        tallies.fired[number] = 0
    for number in range(setup.triggers.row_count):
        tallies.rows[number] = 0


@kernel
def _clear_triggers(setup: Setup, game: Game) -> None:
    game.has_position = game.has_set_up = game.is_turn_lost = False
    clear_tallies(setup, game.tallies)
    for number in range(setup.triggers.counter_count):
        game.tallies.counters[number] = setup.triggers.counters[number]
    for region in range(MAX_REGIONS):
        game.reopens[region] = 0


@kernel
def new_unit(setup: Setup, game: Game, index: int) -> None:
    """Put one piece in its record, as it is before set-up."""
    piece, unit = setup.pieces[index], game.units[index]
    init_unit(setup, game, index, piece.kind)
    start_damaged(piece, unit)
    unit.antipersonnel_slot = piece.antipersonnel_slot
    if is_left_out(setup, game, index) or setup.detachments[piece.detachment].is_brought:
        unit.status = Status.ABSENT
        return
    game.sides[unit.side].strength += is_fighter(unit) and not piece.spare
    if piece.spare:
        unit.status = Status.USED_UP
    elif piece.hex != NOWHERE and unit.category != Category.WORKS:
        place_unit(setup, game, index, piece.hex)


@kernel
def _clear_memory(mind: AgentState) -> None:
    for k in range(INTENT_CELLS):
        mind.intent[k] = 0.0
    for k in range(MEMORY_CELLS):
        mind.memory[k] = 0.0


@kernel
def new_game(setup: Setup, sim: SimState, seed: int, index: int) -> None:
    """Start game `index` of a seed.

    This writes every field that play reads, so that nothing left from an earlier game matters.
    """
    game = sim.game
    sim.index = index
    sim.fault = Fault.NONE
    sim.dice.forced_count = sim.dice.forced_used = 0
    for part in range(setup.sides[setup.side_count - 1].end_detachment):
        first, stream = setup.detachments[part].first_draw, sim.dice.stream
        game.detachments[part].draw = draw_lot(setup.draws, first, stream, seed, index, part)
    open_stream(sim.dice.stream, seed, index, _DICE)
    for side in range(setup.side_count):
        open_stream(sim.minds[side].stream, seed, index, _SETTING_UP + side)
        reset_agent(sim.minds[side], index)
        _clear_memory(sim.minds[side])
        for harm in range(HARMS):
            sim.luck[side][harm] = 0
    sim.seed = seed
    sim.interrupts_secret_turn = False
    game.turn = game.full_turns = game.player_turn = game.last_action = game.last_progress = 0
    game.extra_turns = 0
    game.striker = NOBODY
    game.side = game.first_side = max(0, setup.first_side)
    game.step = Step.SET_UP
    game.ending = Ending.PLAYING
    game.flight.blast_count = 0
    game.fight.hex = NOWHERE
    game.fight.building = NOBODY
    game.fight.count = 0
    game.fight.intruder = NOBODY
    game.fight.rammed = game.fight.may_ram = game.end_has_held = False
    _clear_board(setup, game)
    _clear_sides(setup, game)
    _clear_triggers(setup, game)
    for unit in range(setup.unit_count):
        new_unit(setup, game, unit)
    run_hooks(setup, sim, Hook.NEW_GAME, 0)
