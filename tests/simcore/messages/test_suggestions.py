"""A name is suggested for a typo, and never for another word."""

import random

import pytest

from simcore.messages.errors import near_name, unknown
from simcore.ogre.features import OgreScenario, RuleSwitches
from simcore.ogre.scenario.unit_types import UnitType, bundled_units
from simcore.scenario.schema import SideTable
from tests.simcore.scenario.drafts import draft, refusal

SIDE, UNIT, UNITS = [*SideTable.model_fields], [*UnitType.model_fields], [*bundled_units()]


def typos(name, chance):
    """A letter dropped, doubled, changed, and swapped with the next."""
    at = chance.choice([k for k in range(len(name) - 1) if name[k : k + 2].isalpha()])
    before, letter, after = name[:at], name[at], name[at + 1 :]
    swapped = before + after[0] + letter + after[1:]
    return [before + after, before + 2 * letter + after, before + "q" + after, swapped]


@pytest.mark.parametrize(
    "names", [SIDE, UNIT, UNITS, [*OgreScenario.model_fields], [*RuleSwitches.model_fields]]
)
def test_every_slip_of_one_letter_gets_a_suggestion(names):
    chance = random.Random(1)
    slips = [(typo, name) for name in names if name[2:] for typo in typos(name, chance)]
    found = [(near_name(typo, names), name) for typo, name in slips if typo not in names]
    assert all(near for near, _ in found)
    # A few slips are as near to a second name: mark-iv and mark-vi differ by one swap.
    assert sum(near == name for near, name in found) > 0.95 * len(found)


@pytest.mark.parametrize(
    ("typed", "names", "meant"),
    [
        ("hevy-tnak", UNITS, "heavy-tank"),
        ("mobil-howitser", UNITS, "mobile-howitzer"),
        ("tank-heavy", UNITS, "heavy-tank"),
        ("drone", UNITS, "artillery-drone"),
        ("escape_edge", SIDE, "escape"),
        ("detach", SIDE, "detachments"),
    ],
)
def test_two_slips_or_a_part_of_one_name_get_a_suggestion(typed, names, meant):
    assert near_name(typed, names) == meant


@pytest.mark.parametrize(
    ("names", "words"),
    [
        (SIDE, "every start deploy zone army reserve objective limit entry_point"),
        (UNIT, "speed health damage weapons armor hp"),
        (UNITS, "jeep tank cavalry armor mortar"),
        (["a", "b"], "c"),
    ],
)
def test_another_word_gets_none(names, words):
    assert {word: near for word in words.split() if (near := near_name(word, names))} == {}


def test_with_no_suggestion_the_valid_names_are_listed():
    message = refusal("sides.red.every = 2")
    assert message.startswith("sides.red.every: unknown key 'every'. (valid: budget, ")
    assert unknown("side", "green", ["red"]) == "unknown side 'green'. (valid: red)"


def test_a_new_name_in_a_setting_is_compared_with_the_old_ones():
    with pytest.raises(ValueError, match=r"\('green' is new here\)$"):
        draft("sides.green.force.gev = 1")


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("withn 3 of 0904", "within N of PLACE"),
        ("colums 9-12", "columns A-B"),
        ("rows 1 to 4", "rows A-B"),
        ("soth of road", "south of PLACE"),
    ],
)
def test_a_slip_in_a_regions_term_gets_its_form(typed, meant):
    assert refusal(f"sides.blue.setup = '{typed}'").endswith(f"did you mean '{meant}'?")
