"""Triggers in whole games: their rates, their secrets, and what the commands make of them."""

import math

import numpy as np
import pytest

import experiments as ex
from policies.lookahead.determinize import determinize
from simcore.constants.codes import Status
from simcore.core.dice import Stream
from simcore.jit import allocate
from simcore.jit.addresses import copy
from simcore.ogre.addons import entries, reinforcements, trigger_strikes, trigger_terrain, triggers
from simcore.ogre.addons.catalog import RULES
from simcore.ogre.rules.new_game import new_game
from simcore.ogre.rules.turn import advance
from simcore.ogre.state.codes import Step
from simcore.scenario.files.toml_text import inline_value
from tests.cases import ALARM, ALARMS, FOLDER, FOUNDRY, case, engine
from tests.simcore.test_invariants import Inspector


class TriggerInspector(Inspector):
    """Any record may come into play, and a unit that was removed is no longer checked."""

    def check(self, step, side):
        self.gone = self.table["status"] > Status.ON_MAP
        super().check(step, side)

    def check_factories(self):
        self.towns = self.towns if any(side.builds for side in self.case.sides) else []
        super().check_factories()

    def check_totals(self):
        fighting = self.of_kinds(lambda kind: kind.fights) & ~self.gone
        for side in range(len(self.case.sides)):
            state = self.game.sides[side]
            assert state.strength == fighting[self.side == side].sum() + state.factories


def play_inspected(played, index):
    frame = played.new_frame()
    new_game(played.setup, frame, 1, index)
    inspector = TriggerInspector(played.case, frame)
    while frame.game.step != Step.OVER:
        step, side = frame.game.step, frame.game.side
        with played.refereeing(frame):
            advance(played.setup, frame)
        inspector.check(step, side)


@pytest.mark.parametrize("name", ALARMS, ids=lambda name: name.rpartition("toml")[2])
def test_play_keeps_the_invariants(name):
    played = engine(name, "tactical", "random")
    for index in range(3):
        play_inspected(played, index)


def test_copies_that_are_brought_before_set_up_stay_face_up():
    twice = inline_value([{"set": "due", "to": 3}, *[{"bring": "tanks"}] * 2])
    settings = [f"triggers.timetable.do={twice}", "triggers.timetable.secret=false"]
    played = engine(ALARMS[2], "random", settings=settings)
    play_inspected(played, 0)
    log = played.narrate(1, 0).log
    first, second = [event["units"] for event in log if event["event"] == "brought"][:2]
    hidden = [event["units"] for event in log if event["event"] == "face_down"]
    assert (first in hidden, second in hidden) == (True, False)


def test_face_down_counters_take_up_room_when_more_are_brought():
    settings = ["sides.garrison.setup='1201 1202 1203 1205 1206'"]
    settings += ["sides.garrison.detachments.tanks.setup='1201 1202 1203'"]
    settings += [f"triggers.bulldozers.do={inline_value([{'bring': 'tanks'}] * 3)}"]
    played = engine(ALARMS[2], "random", settings=[*settings, "triggers.bulldozers.when='true'"])
    for index in range(3):
        play_inspected(played, index)


def test_a_side_orders_nothing_from_its_factories_in_a_lost_turn():
    skips = {"name": "strike", "when": "factories(west) > 0", "side": "west", "at": "start"}
    skips |= {"do": {"skip": "west", "turns": 9}}
    settings = [f"triggers={inline_value([skips])}", "rules.turn_limit=9"]
    log = engine(FOUNDRY, "random", settings=settings).narrate(1, 0).log
    lost = {event["turn"] for event in log if event["event"] == "turn_lost"}
    own = [event for event in log if event["side"] == "west" and event["turn"] in lost]
    assert {"built"} == {event["event"] for event in own} & {"built", "ordered"}


GAMES, TURNS = 4000, 3
TWO_DICE = {"2-4": 6 / 36, "7": 6 / 36, "8-10": 12 / 36, "12": 1 / 36}


def rolled_again(chances, rolls):
    """The chance that each row comes up in so many rolls, if a used row is rolled again."""
    found = dict.fromkeys(chances, 0.0)

    def follow(used, chance, left):
        rest = 1 - sum(chances[row] for row in used)
        unused = [row for row in chances if row not in used]
        for row in unused if left else ():
            found[row] += chance * chances[row] / rest
            follow({*used, row}, chance * chances[row] / rest, left - 1)
        if left:
            follow(used, chance * (1 - sum(chances[row] for row in unused) / rest), left - 1)

    follow(set(), 1.0, rolls)
    return found


def test_each_row_comes_up_at_its_exact_rate():
    """Each mean is within four standard errors, which are under 0.013."""
    tables = {
        "plain": ({}, {row: TURNS * p for row, p in TWO_DICE.items()}),
        "spent": ({"used_up": "no effect"}, {r: 1 - (1 - p) ** TURNS for r, p in TWO_DICE.items()}),
        "again": ({"used_up": "roll again"}, rolled_again(TWO_DICE, TURNS)),
        "hexes": ({"each": "0101 0102", "repeat": False}, {r: 2 * p for r, p in TWO_DICE.items()}),
        "later": ({"roll": "1d6+turns"}, {"3-": 3 / 6, "7+": 6 / 6}),
    }
    listed = [
        {"name": name, "repeat": True, "roll": "2d6", "on": {row: {"add": "n"} for row in means}}
        | keys
        for name, (keys, means) in tables.items()
    ]
    settings = [f"triggers={inline_value(listed)}", "counters.n=0", f'end="full_turns >= {TURNS}"']
    settings += ["sides.red.force.gev=0", "sides.red.force.infantry=1", "sides.blue.setup='1208'"]
    played = engine(str(FOLDER / "draft.toml"), "random", settings=settings)
    columns = dict(zip(played.case.columns, played.play(5, 0, GAMES).T, strict=False))
    assert set(columns["triggers.plain"]) == {TURNS}
    for name, (_, means) in tables.items():
        for row, mean in means.items():
            counts = columns[f"triggers.{name}.{row}"]
            assert abs(counts.mean() - mean) < 4 * counts.std() / math.sqrt(GAMES), (name, row)


def guesses_at_due(truth):
    """What lookahead's rollouts take the secret counter `due` to be, once the sides have set up."""
    played = engine(ALARM, "random")
    frame, rollout, stream, found = played.new_frame(), played.new_frame(), allocate(Stream), []
    new_game(played.setup, frame, 0, 0)
    advance(played.setup, frame)
    number = list(played.case.scenario.counters).index("due")
    frame.secrets.tallies.counters[number] = rollout.secrets.tallies.counters[number] = truth
    for _ in range(30):
        copy(frame.game, rollout.game)
        determinize(played.setup, frame.minds[0], rollout, stream)
        found.append(sum(each.tallies.counters[number] for each in (rollout.game, rollout.secrets)))
    return found


def test_lookahead_rolls_its_own_guess_of_a_secret_counter():
    guesses = guesses_at_due(2)
    assert guesses == guesses_at_due(99)
    assert set(guesses) == {2, 3, 4}


ADD_ONS = {
    *(triggers.TRIGGERS, reinforcements.REINFORCEMENTS, entries.CLOSED_ENTRIES),
    *(trigger_strikes.TRIGGER_STRIKES, trigger_terrain.TRIGGER_TERRAIN),
}


def test_only_a_scenario_with_triggers_links_their_add_ons():
    def linked(name):
        played = engine(name, "random")
        rules = {RULES[number] for number in played.case.add_ons}
        return rules & ADD_ONS, np.count_nonzero(list(played.new_frame().hooks.effects))

    assert linked("forlorn-hope") == (set(), 0)
    assert linked(ALARM) == (ADD_ONS, 9)


def test_check_tells_the_triggers_in_words():
    checked = ex.check(ALARM)
    lines = {" ".join(line.split()) for line in str(checked).splitlines()}
    assert lines >= {
        "due starts at 0, and is secret",
        "relief: at the start of the turn of garrison; the first time that turns >= due",
        "3 or less add -1 to fuel",
        "7 16.7% bring tanks for garrison; add 1d3 to alarm",
        "4 16.7% cut the bridges in 0304 0701",
    }
    assert checked.to_dict()["counters"] == case(name=ALARM).scenario.counters


def test_a_report_counts_the_triggers_and_the_units_that_they_bring():
    result = ex.run(ALARM, games=6, progress=False)
    tables = ex.report(result, games=6, progress=False).tables
    games, label = result.games, result.label
    waves = games["triggers.waves.7+"].mean()
    assert tables["triggers"].loc[(label, "triggers.waves.7+"), "per_game"] == waves > 1
    assert tables["losses"].loc[(label, "raiders", "gev-pc"), "fielded"] == pytest.approx(waves)
