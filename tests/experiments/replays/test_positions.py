"""The position that a replay works out from the log is the engine's own."""

import itertools
from collections import Counter, defaultdict

import pytest

from experiments.core.replays.forces import Forces
from experiments.core.replays.ground import Ground, Mine
from experiments.core.replays.timeline import timeline
from simcore.constants.codes import Status
from simcore.core.log.scene import built_units, describe_scene
from simcore.ogre.encode.units import PART_CODES
from simcore.ogre.log.narration import describe_event
from simcore.ogre.log.reader import LogReader
from simcore.ogre.rules.new_game import new_game
from simcore.ogre.rules.turn import advance
from simcore.ogre.state.codes import Altitude, Breakdown, Crossing, Step
from simcore.ogre.state.hooks import AddOn
from simcore.ogre.state.log import FIELDS
from simcore.scenario.maps.regions import towns_of
from tests.cases import ARSENALS, CROWDED, MELEE, WORKSHOP, case, engine

# The events that the arsenals lack, by a case that has them.
MECHANISMS = {
    "convoy": {"option_chosen", "route_chosen", "arrival"},
    "beachhead:advanced": {"landed", "craft_left", "obstacle_found", "bombardment"},
    "icepick": {"identified"},
}


def partition(pairs):
    groups = defaultdict(set)
    for name, group in pairs:
        groups[group].add(name)
    return sorted(map(sorted, groups.values()))


def check_unit(ours, unit, reader):
    assert ours.kind == list(reader.case.units)[unit.kind]
    if unit.status == Status.HIDDEN:
        assert ours.cover
        return
    assert ours.status == Status(unit.status).name.lower().removesuffix("_early")
    assert ours.hex == reader.hex(unit.hex)
    assert ours.carrier == (reader.names[unit.carrier] if unit.carrier >= 0 else None)
    assert (ours.disabled, ours.stuck) == (bool(unit.disabled), unit.stuck)
    systems = {"fire": Breakdown.NO_FIRE, "move": Breakdown.NO_MOVE}
    assert {*ours.cannot} == {name for name, bits in systems.items() if unit.breakdowns & bits}
    assert (ours.stock, ours.loaded, ours.folded) == (unit.stock, unit.loaded, unit.folded)
    assert ours.parts == {part: unit.armament.parts[PART_CODES[part]] for part in ours.parts}
    assert ours.disguised == (unit.disguised and ours.hex is not None)
    assert (ours.magazine, ours.smoke) == (unit.armament.magazine, unit.smoke)
    assert not ours.hex or ours.altitude == Altitude(unit.altitude).name.lower()


def check_units(forces, game, reader):
    units = {name: game.units[k] for k, name in enumerate(reader.names) if name in forces.units}
    for name, piece in zip(reader.names, reader.case.pieces, strict=True):
        if name in units and not (piece.spare and forces.units[name].status == "waiting"):
            check_unit(forces.units[name], units[name], reader)
    ours = partition((name, forces.units[name].group) for name in units)
    assert ours == partition((name, unit.leader) for name, unit in units.items())


def check_hexsides(ours, at, board, crossings):
    for direction, there in enumerate(board.grid.neighbours(at)):
        if there is not None:
            side, label = frozenset((at, there)), board.grid.label(there)
            linked = (side in board.roads or side in board.rails) and label not in ours.broken
            assert linked == bool(crossings[direction] & Crossing.LINK)
            ridged = side in board.ridges and label not in ours.levelled
            assert ridged == bool(crossings[direction] & Crossing.RIDGE)


def check_ground(ground, frame, case):
    theirs, terrains = frame.game.ground, list(case.board.chart.terrain)
    areas = frame.game.areas[: len(towns_of(case.board)) * (AddOn.FACTORIES in case.add_ons)]
    factories = {area.hex: case.sides[area.owner].name for area in areas}
    for at, ours in enumerate(ground.hexes.values()):
        assert (ours.terrain, ours.cut) == (terrains[theirs.terrain[at]], theirs.cut[at])
        assert (ours.trench, ours.revetment) == (theirs.trench[at], theirs.revetment[at])
        assert ours.smoke == bool(theirs.smoke[at])
        assert ours.factory == factories.get(at)
        check_hexsides(ours, at, case.board, theirs.crossing[at])
        for k, side in enumerate(case.scenario.sides):
            fields, mines = frame.secrets.mines[k], Counter(ours.mines)
            assert mines[Mine(side, True)] == fields.on_road[at]
            assert mines[Mine(side, False)] == fields.off_road[at]
            assert (side in ours.found) == bool(frame.game.mined[at] >> k & 1)


def follow(playing, index):
    """Checks the position after every step, the last included. Returns the log."""
    case, frame, log = playing.case, playing.new_frame(), []
    scene, reader = describe_scene(case), LogReader(case)
    if AddOn.FACTORIES in case.add_ons:
        scene["units"] |= built_units(playing.narrate(0, index).log)
    forces, ground = Forces(scene), Ground(scene["map"])
    new_game(playing.setup, frame, 0, index)
    frame.log.on = True
    while frame.game.step != Step.OVER:
        frame.log.count = 0
        advance(playing.setup, frame)
        ground.changed = {}
        for event in reader.step(frame):
            forces.apply(event)
            ground.apply(event)
            log.append(event | {"text": describe_event(event)})
        check_units(forces, frame.game, reader)
        bearers = {name for name, unit in forces.units.items() if unit.has_mine}
        assert bearers == {n for k, n in enumerate(reader.names) if frame.secrets.mine_carriers[k]}
        if ground.changed or frame.game.step == Step.OVER:
            check_ground(ground, frame, case)
    changes = (change for each in timeline(scene, log) for change in each.get("units", []))
    assert dict(changes) == {name: vars(unit) for name, unit in forces.units.items()}
    return log


def test_the_arsenal():
    """Some games of each player, then games that have an event not yet seen."""
    unseen = set(FIELDS) - set().union(*MECHANISMS.values())
    for name in ARSENALS:
        for player, games in (("random", 12), ("tactical", 4)):
            playing = engine(name, player)
            unseen -= {event["event"] for k in range(games) for event in follow(playing, k)}
    engines = [engine(name, "random") for name in (*ARSENALS[:3], MELEE)]
    engines += [engine(CROWDED[0], "crowding"), engine(WORKSHOP, "random")]
    for index, playing in itertools.product(range(1000), engines):
        if unseen and unseen & {event["event"] for event in playing.narrate(0, index).log}:
            unseen -= {event["event"] for event in follow(playing, index)}
    assert not unseen


@pytest.mark.parametrize(
    "name", ["mark-iii-attack", "forlorn-hope:advanced", "forlorn-hope:reload-packs"]
)
def test_a_bundled_scenario(name):
    playing = engine(name, "tactical")
    for index in range(5):
        follow(playing, index)


@pytest.mark.parametrize("name", MECHANISMS)
def test_a_scenarios_own_mechanisms(name):
    playing = engine(name, "rush", "random", settings=["rules.turn_limit=25"])
    brief = engine(name, "random", settings=["rules.turn_limit=6"])
    logs = [follow(playing, 0), *(follow(brief, index) for index in range(4))]
    assert MECHANISMS[name] <= {event["event"] for log in logs for event in log}


def test_an_ogre_that_starts_damaged():
    hulk = 'sides.attacker.place.hulk={ unit = "mark-iii", lost = { treads = 20, secondary = 3 } }'
    log = follow(engine("mark-iii-attack", "rush", settings=[hulk]), 0)
    assert any(event["event"] == "moved" and "hulk" in event["units"] for event in log)


def test_an_ogre_is_stuck_where_a_trap_falls():
    forces = Forces(describe_scene(case(name="icepick")))
    forces.apply({"event": "fall", "unit": "MK-III-1", "hex": "0409", "stuck": True})
    assert forces.units["MK-III-1"].stuck
