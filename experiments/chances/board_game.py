"""Answers `odds` from the board game's combat results table."""

from collections.abc import Iterator, Sequence
from fractions import Fraction

from experiments.chances.armory import Armory, armory_of, bundled_armory
from experiments.chances.question import DICE, Question, refuse
from experiments.chances.series import Spread, follow
from experiments.chances.situation import Situation, read_situation
from experiments.chances.targets import read_riders, read_target, with_defense
from experiments.chances.terms import Term, read_terms
from experiments.chances.victims import Building, Group, Victim
from experiments.chances.volleys import Volley, has_sappers, is_beside, read_volley
from experiments.results.odds import Odds
from simcore.errors import InputError, blaming
from simcore.files.changes import Settings
from simcore.files.resolving import OgreCase
from simcore.state.codes import Weapon

_FOR_DIRTSIDE = "it is for the Dirtside rules: add a --case that is played under them"


def _refuse_dirtside(question: Question) -> None:
    refuse(question.duel, _FOR_DIRTSIDE)
    for text in filter(DICE.search, question.attacks):
        raise InputError(_FOR_DIRTSIDE, source=text)


def _victims(
    question: Question, situation: Situation, armory: Armory
) -> tuple[list[Term], list[Victim]]:
    """The target as it was named, and all that can be hurt: it, and any riders."""
    with blaming(f"--target {question.target}"):
        aim = [with_defense(term) for term in read_terms(question.target, armory)]
        victims = [read_target(aim, situation, question.setting.disabled)]
    if (riders := question.setting.riders) is not None:
        with blaming(f"--riders {riders}"):
            victims.append(read_riders(read_terms(str(riders), armory), aim[0], situation))
    return aim, victims


def _notes(pools: list[list[Term]], target: list[Term], victims: list[Victim]) -> Iterator[str]:
    for term in [*target, *(term for pool in pools for term in pool)]:
        if term.unit.provisional:
            yield f"The figures of {term.name} are provisional."
    if target[0].part == Weapon.CORE and target[0].unit.provisional_core:
        yield f"The defence of {target[0].name} against critical hits is provisional."
    if any(is_beside(term, target[0], victims[0].situation) for pool in pools for term in pool):
        yield "The marines are taken to be in the target's hex."
    if any(isinstance(victim, Group) and len({*victim.squads}) > 1 for victim in victims):
        yield "A D takes the squad that is named last."
    if victims[0].situation.altitude:
        yield "Fire ends once it is forced down. Whether it survives that depends on the hex."
    elif target[0].unit.flies:
        yield f"The {target[0].name} is taken to have landed; give --altitude for one in flight."
    if any(has_sappers(pool, target[0]) for pool in pools):
        yield "Engineers double the damage of all that pools with them, taken to share their hex."


def _shots_needed(victim: Victim, volleys: list[Volley]) -> Iterator[str]:
    if isinstance(victim, Building) and not volleys[1:] and 0 < volleys[0].halves < victim.limit:
        yield f"It falls to {-(-victim.limit // volleys[0].halves)} such attacks."


def _outcomes(victims: list[Victim], spread: Spread) -> dict[str, Fraction]:
    return {
        ", ".join(victim.label(harm) for victim, harm in zip(victims, state, strict=True)): chance
        for state, chance in spread.items()
    }


def _means(victims: list[Victim], spread: Spread) -> dict[str, Fraction]:
    return {
        victim.counted: sum((state[k] * chance for state, chance in spread.items()), Fraction())
        for k, victim in enumerate(victims)
        if victim.counted and victim.limit > 1 and len(spread) > 1
    }


def _odds(question: Question, armory: Armory) -> Odds:
    situation = read_situation(question.setting, armory)
    aim, victims = _victims(question, situation, armory)
    pools, volleys = [], []
    for text in question.attacks:
        with blaming(text):
            pools.append(read_terms(text, armory))
            volleys.append(read_volley(text, pools[-1], aim[0], situation))
    spread, readings = follow(victims, volleys)
    notes = [*armory.notes, *_notes(pools, aim, victims), *_shots_needed(victims[0], volleys)]
    return Odds(
        fired=question.attacks,
        target=question.target if aim[0].number is None else f"defence {question.target}",
        setting=question.setting._asdict(),
        readings=readings,
        chances=_outcomes(victims, spread),
        means=_means(victims, spread),
        notes=list(dict.fromkeys(notes)),
    )


def bundled_odds(question: Question, settings: Settings, unset: Sequence[str]) -> Odds:
    """With no case: the bundled units and terrain."""
    _refuse_dirtside(question)
    return _odds(question, bundled_armory(settings, unset))


def odds_in(case: OgreCase, question: Question) -> Odds:
    _refuse_dirtside(question)
    return _odds(question, armory_of(case))
