"""The terms of a scenario's conditions: which ones a condition has, and what each means."""

import re
from collections.abc import Collection, Iterable, Mapping

from simcore.scenario.expressions.compiler import WORD

CLOCK = {
    "turns": "the number of the turn in which play stopped",
    "full_turns": "the number of turns that every side finished",
}
# {0} and {1} are a fact's arguments. {units} is the type of unit that follows them, if any does.
# A side's name may be singular or plural, so the words suit both.
FACTS = {
    "destroyed": "whether {0} was destroyed",
    "damage": "the structure points (SP) or treads that {0} lost",
    "units": "the number of {units} left to the {0}",
    "squads": "the number of infantry squads left to the {0}",
    "vp": "the victory points (VP) of the {units} left to the {0}",
    "waiting": "the number of {units} of the {0} that have yet to enter",
    "on_map": "the number of {units} of the {0} on the map",
    "escaped": "the number of {units} of the {0} that escaped",
    "lost": "the number of {units} that the {0} lost",
    "exited": "the number of {units} of the {0} that left by the exit {1}",
    "start_units": "the number of {units} that the {0} started with",
    "start_vp": "the victory points (VP) of the {units} that the {0} started with",
    "start_strength": "the attack strength that the {0} started with",
    "lost_vp": "the victory points (VP) of the {units} that the {0} lost",
    "strength": "the attack strength left to the {0}",
    "treads": "the number of treads on the surviving Ogres of the {0}",
    "events": "the count of {1} for the {0}",
    "kills": "the number of enemy {units} that the {0} destroyed",
    "kills_vp": "the victory points (VP) of the enemy {units} that the {0} destroyed",
    "inside": "the number of {units} of the {0} in the region {1}",
    "vp_inside": "the victory points (VP) of the {units} of the {0} in the region {1}",
    "damaged": "the number of damaged or ruined town and forest hexes in the region {0}",
    "lasers": "the number of lasers of the {0} that can still fire",
    "factories": "the number of factories owned by the {0}",
    "fired": "the number of times that the trigger {0} happened",
    "chose": "whether the {0} picked the option {1}",
}
_CALL = re.compile(r"\b(?!(?:min|max|abs|and|or|not)\b)([a-z_]+) ?\(([^()]*)\)")


def _own_terms(text: str, names: Collection[str]) -> list[str]:
    found = [(call.start(), call[0]) for call in _CALL.finditer(text)]
    for word in WORD.finditer(_CALL.sub(lambda call: " " * len(call[0]), text)):
        # A hyphen that is not part of a name is a minus sign.
        parts = [word[0]] if word[0] in names else word[0].split("-")
        found += [(word.start(), part) for part in parts if part in names]
    return [term for _, term in sorted(found, key=lambda pair: pair[0])]


def terms_of(text: str, values: Mapping[str, object], counters: Collection[str] = ()) -> list[str]:
    """The facts and names that a condition reads, and then those that its named values read."""
    names = {*CLOCK, *values, *counters}
    terms = list(dict.fromkeys(_own_terms(" ".join(text.split()), names)))
    for term in terms:  # the list grows as it is read
        for inner in _own_terms(" ".join(str(values.get(term, "")).split()), names):
            if inner not in terms:
                terms.append(inner)
    return terms


def _meaning_of(term: str) -> str | None:
    """A fact such as `damage(depot)` in words, or None if the term is not a fact."""
    call = _CALL.fullmatch(term)
    if call is None or call[1] not in FACTS:
        return CLOCK.get(term)
    words = FACTS[call[1]]
    arguments = [argument.strip(" \"'") for argument in call[2].split(",")]
    kinds = arguments[2 if "{1}" in words else 1 :]
    return words.format(*arguments, "", units=" ".join([*kinds, "units"]))


def meanings_of(terms: Iterable[str]) -> dict[str, str]:
    """The meaning of each of these terms that is a fact, and not a name that the scenario gives."""
    return {term: meaning for term in terms if (meaning := _meaning_of(term))}
