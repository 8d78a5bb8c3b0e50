"""Factories, the repair of Ogres, and mobile howitzers that dig in."""

import dataclasses
from collections import Counter

import pytest

from simcore.constants.codes import Ending
from simcore.loading.cases import load_case
from simcore.messages.errors import InputError
from simcore.ogre.rules.stacks import place_counter
from simcore.ogre.rules.turn import judge
from simcore.ogre.state.codes import Project, Step, Task, Verb
from simcore.ogre.state.events import Event
from simcore.ogre.state.faults import Fault
from simcore.ogre.state.hooks import AddOn
from simcore.scenario.maps.regions import road_between, towns_of
from tests.cases import case
from tests.simcore.ogre.addons.positions import moving
from tests.table import SCRIPTED, Table

TOWNS = ".TT..T..T..T..T..T..T........."
BUILDS = [*load_case("rts").sides[0].builds, "missile-gev"]
BUILDER = dataclasses.replace(
    SCRIPTED, hooks={AddOn.FACTORIES: {"choose": SCRIPTED.decisions["casualty"]}}
)


def war(red="v:VULCAN@1", blue="t:CP@30", side=None, **rules):
    sides = {"red": {"may_build": BUILDS, "most_built": 30} | (side or {})}
    rules = {"ogre_repair": True, "turn_limit": 200, "stall_turns": 200} | rules
    table = Table(red, blue, grid=TOWNS, sides=sides, players=BUILDER, rules=rules)
    table.answer("red", len(table.case.units))  # it would be refused
    return table


def wants(table, kind):
    table.answer("red", list(table.case.units).index(kind))


def idles(table):
    """The scripted player takes NOBODY for "the subject", so its counsel is unplugged."""
    table.frame.minds[0].order_hooks[AddOn.FACTORIES].choose = 0


def next_turn(table, turns=1):
    for _ in range(turns):
        table.play_to(Step.MOVEMENT, "red")


def settle(table, towns):
    """Give red so many factories."""
    for at in [2, 6, 9, 12, 15, 18, 21][:towns]:
        place_counter(table.setup, table.game, table.index("v"), table.hex(at + 1))
        table.unit("v").task = Task.NONE
        table.do(Verb.FOUND, "v", path=[at])


def deliveries(table):
    return [
        (event["turn"], event["units"]) for event in table.happened if event["event"] == "built"
    ]


def test_the_rts_board_has_eight_resource_areas_on_each_half_and_the_added_roads():
    board = load_case("rts").board
    halves = Counter(board.grid.cells[min(town)][0] < 23 for town in towns_of(board))
    assert (halves, board.rails) == ({True: 8, False: 8}, frozenset())
    for start, end, hexes in (("2005", "1816", 13), ("2618", "3912", 14)):
        assert len(road_between(board, board.grid.find(start), board.grid.find(end))) == hexes
    assert {board.grid.find(at) for at in ("0115", "4515")} <= board.road_ends


@pytest.mark.parametrize(("variant", "areas"), [("more-resources", 20), ("four-player", 32)])
def test_its_variants_have_more(variant, areas):
    case = load_case(f"rts:{variant}")
    towns = towns_of(case.board)
    assert len(towns) == areas == 2 * sum(case.board.grid.cells[min(t)][0] < 23 for t in towns)
    assert all(entry <= case.board.road_ends for side in case.sides for entry in side.entries)


def test_a_vulcan_founds_one_factory_a_turn_in_or_beside_its_hex_and_its_move_ends():
    table = war("v:VULCAN@4 w:VULCAN@4 o:MK-V@5")
    for founder, at in (("v", 2), ("v", 5), ("o", 6)):
        with table.refuses(Fault.CANNOT_FOUND):
            table.do(Verb.FOUND, founder, path=[at])
    table.do(Verb.FOUND, "v", path=[3])
    assert not table.can_move("v", 5)
    table.move("w", 3)
    with table.refuses(Fault.CANNOT_FOUND):  # the town has one
        table.do(Verb.FOUND, "w", path=[2])
    assert table.events(Event.FACTORIES_BUILT) == table.game.sides[0].factories == 1


@pytest.mark.parametrize(
    ("kind", "count", "turns"),
    [
        *[("infantry", 3, 1), ("light-gev", 2, 1), ("light-tank", 2, 1), ("heavy-tank", 1, 1)],
        *[("missile-tank", 1, 1), ("gev", 1, 1), ("gev-pc", 1, 1), ("missile-gev", 1, 2)],
        *[("superheavy", 1, 2), ("mobile-howitzer", 1, 2), ("mark-i", 1, 4), ("mark-ii", 1, 8)],
        *[("mark-iii", 1, 16), ("mark-iii-b", 1, 20), ("fencer", 1, 22), ("fencer-b", 1, 25)],
        *[("mark-iv", 1, 25), ("mark-v", 1, 25), ("vulcan", 1, 25), ("mark-vi", 1, 40)],
        ("doppelsoldner", 1, 40),
    ],
)
def test_every_build_time(kind, count, turns):
    table = war()
    settle(table, 1)
    wants(table, kind)
    next_turn(table, turns)
    ((turn, names),) = deliveries(table)
    assert (turn, len(names), table.events(Event.UNITS_BUILT)) == (1 + turns, count, count)
    assert table.events(Event.OGRES_BUILT) == (turns > 2)
    assert table.can_move(names[0], 1)  # in the turn in which it appears
    assert table.unit(names[0]).squads == (3 if kind == "infantry" else 1)


@pytest.mark.parametrize(
    ("kind", "marker"),
    [("gev", Project.SMALL), ("superheavy", Project.LARGE), ("mobile-howitzer", Project.LARGE),
     ("mark-i", Project.OGRE), ("mark-vi", Project.OGRE)],
)  # fmt: skip
def test_the_position_shows_only_a_marker(kind, marker):
    table = war()
    settle(table, 1)
    wants(table, kind)
    table.play_to(Step.MOVEMENT, "blue")
    area = table.game.areas[0]
    assert (area.project, area.since) == (marker, 1)


def test_what_is_not_on_the_list_is_refused():
    table = war(blue="t:NINJA@30")
    settle(table, 1)
    wants(table, "ninja")
    with table.refuses(Fault.CANNOT_BUILD):
        next_turn(table)


@pytest.mark.parametrize(
    ("kind", "needed"),
    [
        ("infantry", 1),
        ("light-gev", 1),
        ("gev", 3),
        ("superheavy", 5),
        ("mobile-howitzer", 5),
        ("mark-i", 7),
    ],
)
def test_the_tiers(kind, needed):
    table = war(build_tiers=True)
    settle(table, needed)
    wants(table, kind)
    table.play_to(Step.MOVEMENT, "blue")
    assert table.game.areas[0].project != Project.IDLE
    if needed > 1:
        table = war(build_tiers=True)
        settle(table, needed - 1)
        wants(table, kind)
        with table.refuses(Fault.CANNOT_BUILD):
            next_turn(table)


@pytest.mark.parametrize(("per", "built"), [("factory", 3), ("army", 1)])
def test_each_factory_builds_or_by_the_switch_each_army(per, built):
    table = war(builds_per=per)
    settle(table, 3)
    wants(table, "gev")
    next_turn(table)
    assert table.events(Event.UNITS_BUILT) == built


def test_a_batch_waits_while_the_hex_is_full():
    table = war("v:VULCAN@1 a:LT@2", stacking=2)
    settle(table, 1)
    wants(table, "light-tank")
    next_turn(table)
    assert (deliveries(table), table.events(Event.BUILDS_DELAYED)) == ([], 1)
    table.move("a", 1)
    next_turn(table)
    assert len(deliveries(table)) == 1


def test_the_limit_of_counters_is_counted_and_a_dead_units_record_is_used_again():
    table = war(blue="t:HWZ@9", side={"most_built": 3})
    settle(table, 1)
    wants(table, "light-tank")
    next_turn(table, 2)
    assert (table.events(Event.UNITS_BUILT), table.events(Event.COUNTER_LIMIT_WAITS)) == (2, 1)
    table.play_to(Step.FIRE, "blue")
    table.dice(6, 1)
    table.attack("t", "LT1")
    next_turn(table)
    assert deliveries(table)[-1] == (4, ["LT3", "LT4"])
    judge(table.setup, table.frame)
    facts = dict(zip(table.case.columns, table.frame.facts, strict=False))
    assert (facts["red.lost.light-tank"], facts["red.on_map.light-tank"]) == (1, 3)


def test_a_factory_falls_to_any_unit_that_ends_its_turn_there_and_its_work_is_lost():
    table = war(blue="gev:GEV@5 a:INF@8")
    settle(table, 2)
    wants(table, "mark-i")
    place_counter(table.setup, table.game, table.index("v"), table.hex(1))
    table.play_to(Step.MOVEMENT, "blue")
    table.move("a", 7, 6)
    table.play_to(Step.SECOND_MOVE)
    assert table.game.sides[0].factories == 2
    next_turn(table, 4)
    assert (table.game.sides[0].factories, table.events(Event.FACTORIES_LOST)) == (1, 1)
    assert len(deliveries(table)) == 1


def test_a_side_with_a_factory_and_no_units_is_still_in_the_game_until_it_resigns():
    table = war("v:VULCAN@1", "t:HWZ@9")
    settle(table, 1)
    wants(table, "mark-ii")
    table.leave("v", treads=1, secondary=0, antipersonnel=0)
    table.play_to(Step.FIRE, "blue")
    table.dice(6)
    table.attack("t", "v.treads")
    next_turn(table, 2)
    assert (table.state("v"), table.game.step) == ("destroyed", Step.MOVEMENT)
    table.do(Verb.RESIGN, "")
    table.play()
    assert (table.game.ending, table.game.sides[0].factories) == (Ending.FINISHED, 0)
    assert table.events(Event.RESIGNATIONS) == 1


def battered(red, blue="t:HWZ@9"):
    table = war(red, blue)
    idles(table)
    table.leave("o", treads=5, main=0, external=0)
    return table


def sheet(table):
    return [table.parts(f"o.{part}") for part in ("treads", "main", "external")]


def test_a_turn_with_a_vulcan_repairs_an_ogre_and_a_second_rearms_it():
    table = battered("v:VULCAN@4 o:MK-III@4")
    next_turn(table)
    assert (sheet(table), table.events(Event.OGRE_REPAIRS)) == ([45, 1, 0], 1)
    next_turn(table)
    assert (sheet(table), table.events(Event.OGRE_REARMINGS)) == ([45, 1, 2], 1)


def test_so_does_a_turn_in_a_factory():
    table = battered("v:VULCAN@1 o:MK-III@2")
    settle(table, 1)
    next_turn(table)
    assert sheet(table) == [45, 1, 0]


@pytest.mark.parametrize("how", ["moves", "fires", "is attacked", "no arm", "alone"])
def test_but_not_if(how):
    start = 5 if how in ("moves", "alone") else 4
    table = battered(f"v:VULCAN@4 o:MK-III@{start}", "t:HWZ@9 post:CPA@6")
    if how == "moves":
        table.move("o", 4)
    table.leave("v", arm=0 if how == "no arm" else 1)
    table.play_to(Step.FIRE)
    table.dice(1, 1)
    if how == "fires":
        table.attack("o.secondary", "post")
    table.play_to(Step.FIRE, "blue")
    if how == "is attacked":
        table.attack("t", "o.treads")
    next_turn(table)
    assert sheet(table) == [5, 0, 0]


def test_a_vulcan_does_not_mend_itself():
    table = war("v:VULCAN@4")
    table.leave("v", treads=5)
    next_turn(table)
    assert table.parts("v.treads") == 5


def test_a_mobile_howitzer_digs_in_after_its_move_fires_at_once_and_never_moves_again():
    table = moving("u:MHWZ@1", "t:HVY@10", rules={"dig_in": True})
    table.move("u", 2)
    table.do(Verb.DIG_IN, "u")
    assert table.events(Event.HOWITZERS_DUG_IN) == 1
    table.begin(Step.FIRE)
    table.dice(1)
    table.attack("u", "t")
    assert table.told == ["u (0201) at t in 1001: 6:3 is 2-1, rolls 1, no effect"]
    next_turn(table)
    assert not table.can_move("u", 3)
    with table.refuses(Fault.CANNOT_DIG_IN):
        table.do(Verb.DIG_IN, "u")


@pytest.mark.parametrize(
    ("setting", "words"),
    [
        ("sides.west.may_build=['howitzer']", "howitzer could not leave its factory"),
        ("sides.west.may_build=['mine']", "no factory builds it"),
        ("sides.west.goals=[{expand='0115'}]", "expand: the region has no town"),
        ("units.gunship.founds=true", "founds: does not apply to an aircraft"),
        ("sides.west.may_build=['hevy-tank']", "heavy-tank"),
        ("sides.west.force.vulcan=0", "no unit that `founds` factories"),
        ("sides.west.may_build=[]", "the side needs a list under `may_build`"),
        ("sides.west.most_built=1024", "too many units"),
    ],
)
def test_a_wrong_list_is_explained(setting, words):
    with pytest.raises(InputError, match=words):
        case(setting, name="rts")
