"""Where and when a force takes the field, and how it leaves."""

import pytest

from tests.simcore.scenario.drafts import draft, games, refusal

RESERVE = "[sides.blue.detachments.reserve]\nforce.light-tank = 1\n"
ALLY = "[sides.green]\nsetup = 'columns 9-12'\nforce.gev = 1\n"


def after(turns, text, player="rush", count=12):
    """Nothing can be harmed, so only the turn ends play."""
    tough = "".join(f"units.{kind}.defense = 99\n" for kind in ("gev", "infantry", "light-tank"))
    return games(draft(f"end = 'full_turns >= {turns}'\n{tough}{text}"), player, count)


@pytest.mark.parametrize("start", ["enter = 'east edge'", "setup = '1208'"])
@pytest.mark.parametrize("timing", ["arrives = 3", "when = 'turns >= 3'"])
def test_a_detachment_waits_for_its_turn(start, timing):
    text = f"{RESERVE}{start}\n{timing}"
    assert [set(after(turns, text)["blue.on_map.light-tank"]) for turns in (2, 3)] == [{0}, {1}]


def test_a_detachment_that_is_rolled_for_comes_in_some_games():
    arrived = after(1, f"{RESERVE}roll = 5", count=300)["blue.on_map.light-tank"]
    assert arrived.mean() == pytest.approx(1 / 3, abs=0.08)


def test_a_detachment_sets_up_in_its_own_zone():
    text = f"units.light-tank.move = 0\nregions.corner = '1208'\n{RESERVE}setup = 'corner'"
    assert after(1, text)["blue.inside.corner"].min() >= 1


def test_one_option_is_fielded_and_may_bring_the_enemy_more():
    played = after(
        1,
        """[sides.red]
           roll_for_option = true
           detachments.tanks = { option = "tanks", force.light-tank = 2 }
           detachments.squads = { option = "squads", force.infantry = 3 }
           [sides.blue.detachments.answer]
           when = "chose(red, tanks)"
           force.light-tank = 1""",
    )
    columns = ["red.option.tanks", "red.on_map.light-tank", "red.on_map.infantry"]
    seen = set(played[[*columns, "blue.on_map.light-tank"]].itertuples(index=False))
    assert seen == {(1, 2, 0, 1), (0, 0, 3, 0)}


def test_a_side_leaves_only_in_its_turns_and_by_the_first_exit_that_fits():
    played = after(
        6,
        """[sides.red]
           escape = "any edge"
           escape_turns.first = 3
           goals = [{ exit = "west edge" }]
           exits.early = { by = "west edge", last = 3 }
           exits.other = { by = "any edge" }""",
    )
    assert set(played["red.exited.early.gev"]) == {2}
    assert (set(played["red.exited.other.gev"]), set(played["turns"])) == ({0}, {3})


def test_allies_do_not_fight_and_count_as_one_team():
    loaded = draft(f"{ALLY}ally = 'blue'")
    assert loaded.even == 0.5
    assert [[goal.subject for goal in side.goals] for side in loaded.sides] == [
        ["blue", "green"],
        ["red"],
        ["red"],
    ]


@pytest.mark.parametrize("player", ["rush", "random"])
@pytest.mark.parametrize(
    "text",
    [
        "enter = '1204'\ncolumn = true\nforce.gev = 7",
        "enter = ['north edge', 'south edge']\nenter_chosen_by = 'red'",
        "enter = 'east edge'\nmounted = true\nforce = { gev-pc = 1, infantry = 3 }",
        "enter = '0708'\ncraft = 'landing-craft'\nforce.infantry = 4",
        "setup = 'water'\nforce = { light-tank = 0, mark-i = 2 }\nsecret = true\ndisguise = {}",
        "setup = 'anywhere'\narrives = 1\nkeep_off = 3",
        "stacks = 2\nforce.light-tank = 3",
    ],
)
def test_each_way_to_take_the_field_plays(text, player):
    table = "[sides.blue.detachments.reserve]\n" + text
    loaded = draft(table if "force" in text else f"{table}\nforce.light-tank = 1")
    played = games(loaded, player, 4)
    assert played.filter(like="blue.waiting").to_numpy().sum() == 0 < played["turns"].min()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("enter = 'east edge'\nsetup = 'town'", ": give `enter` or `setup`, not both"),
        ("column = true", ".column: it needs `enter`"),
        ("enter = 'east edge'\nsecret = true", ".secret: it needs `setup`"),
        ("enter = 'east edge'\nenter_chosen_by = 'red'", ".enter_chosen_by: `enter` must list"),
        ("enter = ['1201', '1202']\nenter_chosen_by = 'blue'", ".enter_chosen_by: unknown other"),
        ("enter = '0708'", ".enter: a light-tank cannot enter any hex there"),
        ("enter = 'east edge'\ncraft = 'landing-craft'", ".enter: a landing-craft cannot enter"),
        ("enter = '0708'\ncraft = 'gev'", ".craft: unknown landing craft 'gev'"),
        ("mounted = true", ".mounted: there is no squad to ride"),
        ("mounted = true\nforce.infantry = 2", ".mounted: its 2 squads must ride, and it has room"),
        ("arrives = 61", ".arrives: play stops after turn 60"),
        ("arrives = 2\nstage = 1", ".stage: it is for units that are there from the start"),
        ("arrives = 2\nforce.mine = 1", ".force: buildings, works and dummies are there from"),
        ("roll = 7", ".roll: should be less than or equal to 6"),
        ("when = 'turns'", ".when: 'turns' is a number"),
        ("keep_off = 2", ".keep_off: no enemy is on the map by then"),
        ("stacks = 6", ".stacks: a hex holds 5"),
        ("disguise.within = 2", ".disguise: it is for buildings alone, or Ogres alone"),
        ("stack_with = ['post']", ".stack_with: unknown friend that sets up earlier"),
        ("setup = '0705'", ".setup: the zone is too small"),
    ],
)
def test_a_wrong_detachment_is_explained(text, message):
    assert refusal(RESERVE + text).startswith(f"sides.blue.detachments.reserve{message}")


@pytest.mark.parametrize(
    "enemy", ["setup = 'column 7'\nforce.gev = 9", "place.x = { unit = 'gev', hex = '0804' }"]
)
def test_a_zone_must_be_sure_of_room_far_enough_from_the_enemy(enemy):
    text = f"[sides.green]\n{enemy}\n[sides.blue]\nstage = 1\nkeep_off = "
    assert draft(f"{text}4").sides
    assert refusal(f"{text}9").startswith("sides.blue.setup: the zone is too small")


def test_a_host_must_be_sure_of_room_for_its_guards():
    text = f"""{RESERVE}stack_with = ["post"]
               [sides.blue]
               place.post.unit = "command-post"
               force.infantry = """
    assert len(games(draft(f"{text}9"), "random", 4)) == 4
    assert "must fit in one hex with a host" in refusal(f"{text}10")


def test_a_budget_of_nothing_may_leave_a_detachment_empty():
    loaded = draft("sides.blue.detachments.x = { budget.armor = 0, fill.gev = 1, arrives = 2 }")
    assert games(loaded).filter(like="blue.on_map").shape[1] == 1


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("detachments.x.stage = 2", "detachments.x.force: the detachment has no units"),
        ("roll_for_option = true", "roll_for_option: it needs two options"),
        ("ally = 'blue'", "ally: nobody is left to be the enemy"),
        ("ally = 'red'", "ally: unknown side with no `ally` of its own"),
        ("escape_turns.first = 2", "escape_turns: the side has no `escape`"),
        ("escape_turns = { first = 3, last = 2 }", "escape_turns: `last` comes before `first`"),
        ("escape = '0101'\nescape_turns.first = 99", "escape_turns.first: play stops after"),
        ("exits.x.by = 'east edge'", "exits.x.by: the side's `escape` must include it"),
        (
            "escape = '0101'\nexits.x = { by = '0101', first = 61 }",
            "exits.x: play stops after turn 60",
        ),
        (
            "escape = 'any edge'\nexits = { x.by = 'any edge', y = { by = '0101', last = 4 } }",
            "exits.y: the exits before it take all its hexes",
        ),
        ("route = 'road'\nescape = 'east edge'", "route: it needs one `enter` zone"),
        ("route = 'road'\nenter = 'south edge'", "route: 0 roads cross the map"),
        ("goals = [{ escort = 'gev' }]", "goals.1.escort: the side needs an `escape`"),
        ("goals = [{ escort = 'truck' }]", "goals.1.escort: unknown mobile unit 'truck'"),
        ("cruise_missiles.enter = '0505'", "cruise_missiles.enter: hex 0505 is not on an edge"),
    ],
)
def test_a_wrong_side_is_explained(text, message):
    assert refusal(f"[sides.red]\n{text}").startswith(f"sides.red.{message}")


def test_a_side_does_not_pass_its_timing_on_to_its_detachments():
    message = refusal(f"sides.blue.arrives = 2\n{RESERVE}", ["sides.blue.force"])
    assert message.startswith("sides.blue.arrives: the side lists no units for it to apply to")


def test_an_ally_is_no_winner_by_itself():
    message = refusal(f"victory.blue.winner = 'green'\n{ALLY}ally = 'blue'")
    assert message == "victory.blue.winner: allies win together: write 'blue'"
