"""Verdicts that read as sentences, and notes on play that looks wrong."""

import re

import pytest

import experiments as ex
from experiments.core.results.changes import change_words, key_words
from experiments.core.results.manifest import describe_case
from policies.catalog import find_player
from tests.cases import DUEL, FOLDER, case

PLANTED = str(FOLDER / "planted.toml")


def record(*settings, name="forlorn-hope:assorted"):
    return describe_case(case(*settings, name=name), [find_player("tactical")] * 2)


@pytest.mark.parametrize(
    ("setting", "words"),
    [
        (
            "sides.attacker.force.reload-pack=1",
            "Giving the attacker 1 reload-pack in place of 1 infantry",
        ),
        ("sides.attacker.budget.infantry=50", "Adding 2 infantry to the attacker's force"),
        ("sides.defender.budget.infantry=5", "Taking 3 infantry from the defender"),
        ("sides.defender.place.depot.sp=40", "Lowering depot's SP from 60 to 40"),
        ("units.gev.attack=3", "Raising the gev's attack from 2 to 3"),
        ("rules.destructible=true", "Turning the rule destructible on"),
        ("sides.attacker.enter=west edge", "Setting the attacker's entry to west edge"),
        ("victory.draw.when=damage(depot) >= 20", "Changing the victory levels"),
        ("map=g1", "Playing on G1"),
    ],
)
def test_a_change_is_put_in_a_designers_words(setting, words):
    assert change_words(record(), record(setting)) == words


def test_a_detachment_is_told_by_its_name_and_not_again_by_its_units():
    words = change_words(record(name="convoy"), record(name="convoy:pursuit"))
    assert words == "Removing the attacker's ambush detachment"


def test_many_changes_go_by_the_labels():
    words = change_words(record(), record(name="citadel"))
    assert words == "Playing citadel in place of forlorn-hope:assorted"


def test_a_path_is_put_in_words():
    assert key_words("sides.defender.budget.armor") == "the defender's armor budget"
    assert (
        key_words("sides.a.detachments.b.force.gev") == "the number of gev of the a's b detachment"
    )


def test_a_comparison_leads_with_a_sentence_and_shows_losses_but_no_zeros():
    text = str(ex.compare("forlorn-hope", "forlorn-hope:rifles-only", games=100, progress=False))
    sentence = "Giving the attacker 24 infantry in place of 12 heavy-weapons costs the attacker "
    assert text.startswith(f"Verdict: {sentence}")
    assert re.search(r"(?m)^attacker heavy-weapons +\d+\.\d\d +0\.00$", text)
    assert not re.search(r"(?m)^\S+( +0\.00)+$", text)


def test_a_run_leads_with_its_verdict_and_shows_losses_but_no_zeros():
    run = ex.run(DUEL, games=100, progress=False)
    lost = run.games["left.lost.sentry"].mean()
    assert str(run).startswith(f"Verdict: {run.verdict}")
    assert re.search(rf"(?m)^left sentry +1 +{lost:.1f}$", str(run))
    assert "overruns" in run.events.index
    assert "overruns" not in str(run)


def wrong(name, **options):
    """A run, and the game that each note on wrong play names."""
    run = ex.run(name, games=60, progress=False, **options)
    found = (
        re.fullmatch(r"Play looks wrong: (.*)\. That is .* game (\d+) to see one\.", n)
        for n in run.notes
    )
    return run, {match[1]: int(match[2]) for match in found if match}


def test_sound_play_gets_no_note():
    for name in (DUEL, "forlorn-hope", "mark-iii-attack", "dirtside-assault"):
        assert wrong(name)[1] == {}


def test_sides_that_cannot_reach_each_other_never_fire():
    _, notes = wrong(
        DUEL, set={"sides.right.place.theirs.hex": "0802", "sides.right.setup": "0802"}
    )
    assert notes == {
        "the left often never fires": 0,
        "the right often never fires": 0,
    }


def test_games_that_stall_are_noted_with_one_that_did():
    run, notes = wrong(PLANTED, unset="end", set={"rules.turn_limit": 3})
    assert run.games["ending"][notes["games often stall or reach the turn limit"]] == "capped"


def test_a_side_that_leaves_with_its_goal_untouched_and_its_missiles_unspent():
    goals = [{"exit": "east edge"}, {"destroy": "depot"}]
    run, notes = wrong("forlorn-hope", set={"sides.attacker.goals": goals})
    game = run.games.iloc[notes["the attacker often leaves the map with depot untouched"]]
    assert game["depot.damage"] == 0 < game["attacker.escapes"]
    words = "the attacker often fails to win with half of its missiles or more unspent"
    assert run.games["attacker.missiles_fired"][notes[words]] <= 6


def test_a_sweep_gives_such_a_note_once():
    vary = {"sides.right.place.theirs.hex": ["0702", "0802"]}
    sweep = ex.sweep(
        DUEL, vary=vary, set={"sides.right.setup": "columns 7-8"}, games=20, progress=False
    )
    assert sweep.notes.count("Play looks wrong: the left often never fires.") == 1


def test_levels_that_are_mostly_decisive_are_noted():
    def is_noted(wide):
        options = {"policy": ["red=rush", "blue=rush"], "set": {"values.wide": wide}}
        notes = ex.run(PLANTED, games=100, progress=False, **options).notes
        return any(note.startswith("Most games end at a side's highest") for note in notes)

    assert [is_noted(1), is_noted(30)] == [True, False]


def test_an_escort_that_leaves_without_a_fight_is_not_noted():
    race = FOLDER.parents[1] / "docs/examples/ogrelympics.toml"
    run, notes = wrong(race)
    games = run.games
    assert ((games["blue.escapes"] > 0) & (games["red-ogre.damage"] == 0)).mean() > 0.2
    assert not any("leaves the map" in words for words in notes)
