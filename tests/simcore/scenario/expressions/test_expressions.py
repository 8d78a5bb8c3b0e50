"""Conditions run compiled, over a row of facts."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from simcore import InputError
from simcore.jit import allocate, array
from simcore.ogre.encode.scenario import encode
from simcore.ogre.rules.facts import level_of
from simcore.ogre.state.sim_state import SimState
from tests.cases import case, engine


def level(loaded, facts):
    frame = allocate(SimState)
    array(frame.facts)[: len(loaded.columns)] = [facts.get(name, 0) for name in loaded.columns]
    assert facts.keys() <= loaded.columns.keys()
    return loaded.scenario.victory[level_of(encode(loaded), frame.facts, frame.stack)].name


FALLEN = {"depot.damage": 60, "depot.destroyed": 1}


@pytest.mark.parametrize(
    ("facts", "expected"),
    [
        ({}, "decisive defender"),
        ({"depot.damage": 1}, "marginal defender"),
        ({"depot.damage": 29}, "marginal defender"),
        ({"depot.damage": 30}, "draw"),
        ({"depot.damage": 59}, "draw"),
        (FALLEN | {"attacker.on_map.infantry": 6}, "marginal attacker"),
        (FALLEN | {"attacker.on_map.infantry": 7}, "decisive attacker"),
        (
            FALLEN | {"attacker.on_map.infantry": 3, "attacker.escaped.heavy-weapons": 4},
            "decisive attacker",
        ),
        (FALLEN | {"attacker.escaped_early.infantry": 7}, "marginal attacker"),
    ],
)
def test_the_five_levels_of_forlorn_hope(facts, expected):
    assert level(case(), facts) == expected


def test_a_switch_counts_earlier_escapes():
    facts = FALLEN | {"attacker.escaped_early.infantry": 7}
    assert level(case("rules.early_escapes_count=true"), facts) == "decisive attacker"


@pytest.mark.parametrize(
    ("text", "truth"),
    [
        ("lost(defender) == 5", True),
        ("lost(defender, heavy-tank) == 2", True),
        ("lost(defender, 'heavy-tank') != 2", False),
        ("lost_vp(defender) == 18", True),
        ("start_vp(defender) == 76 and vp(defender) == 6", True),
        ("units(defender) - on_map(defender) == escaped(defender)", True),
        ("1 < turns <= 4", True),
        ("1 < turns < 4", False),
        ("not turns >= 5 or turns > 100", True),
        ("-turns + 2 * 3 == 2", True),
        ("abs(1 - turns) == min(9, turns, 7) - 1 and max(1, 2) == 2", True),
        ("turns / 0 == 0", True),
        ("0.1 + 0.2 == 0.3", True),
        ("(turns > 1) + (turns > 2) + destroyed(depot) == 2", True),
    ],
)
def test_expressions(text, truth):
    facts = {"turns": 4, "defender.lost.heavy-tank": 2, "defender.lost.infantry": 3}
    loaded = case(f"victory.decisive-attacker.when={text}", name="forlorn-hope:assorted")
    reached = level(loaded, facts | {"defender.escaped.gev": 1, "defender.by_lot.gev": 1})
    assert (reached == "decisive attacker") == truth


def test_stored_facts_give_the_stored_level_again():
    played = engine("forlorn-hope", "tactical")
    frame, rows = allocate(SimState), played.play(seed=1, first=0, games=60)
    assert len(set(rows[:, -1])) > 2
    for *facts, stored in rows:
        array(frame.facts)[: len(facts)] = facts
        assert level_of(played.setup, frame.facts, frame.stack) == stored


WORDS = "damage( squads( min( depot attacker ( ) ) , + - * / > == and not 1 1e999 turns . [ ' \0"


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.lists(st.sampled_from(WORDS.split()), min_size=1, max_size=9))
def test_any_text_compiles_or_is_refused_by_its_key(words):
    try:
        outcome = len(case(f"end={' '.join(words)} > 0").end)
    except InputError as error:
        outcome = error.key or error.source
    assert outcome == "end" or "--set end" in str(outcome) or outcome >= 3
