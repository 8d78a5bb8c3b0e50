"""Answers `odds` for the board game, by setting out a position for the engine."""

from collections.abc import Iterator, Sequence
from fractions import Fraction

from experiments.attack_odds.armory import Armory, armory_of, bundled_armory
from experiments.attack_odds.position import Position
from experiments.attack_odds.question import DICE, Question, Setting, refuse
from experiments.attack_odds.result import Odds
from experiments.attack_odds.series import Series, Spread
from experiments.attack_odds.targets import (
    ALTITUDES,
    build_works,
    load_riders,
    place_target,
    with_defense,
)
from experiments.attack_odds.terms import Term, read_terms
from experiments.attack_odds.victims import Building, Victim
from experiments.attack_odds.volleys import Firers, Volley
from simcore.messages.errors import InputError, blaming, unknown
from simcore.ogre.scenario.case import OgreCase
from simcore.ogre.state.codes import Weapon
from simcore.scenario.files.patches import Settings

_FOR_DIRTSIDE = "it is for the Dirtside rules: add a --case that is played under them"


def _refuse_dirtside(question: Question) -> None:
    refuse(question.duel, _FOR_DIRTSIDE)
    for text in filter(DICE.search, question.attacks):
        raise InputError(_FOR_DIRTSIDE, source=text)


def _check_setting(setting: Setting) -> None:
    if setting.altitude is not None and setting.altitude not in ALTITUDES:
        raise InputError(unknown("altitude", setting.altitude, ALTITUDES), source="--altitude")
    if setting.overrun and setting.spillover:
        raise InputError("fire in an overrun causes no spillover", source="--spillover")


def _victims(question: Question, position: Position) -> tuple[list[Term], list[Victim]]:
    """The target as it was named, and all that can be hurt: it, and any riders."""
    with blaming(f"--target {question.target}"):
        aim = [with_defense(term) for term in read_terms(question.target, position.armory)]
        victims = [place_target(position, aim)]
    if (works := question.setting.works) is not None:
        with blaming("--works"):
            build_works(victims[0], works)
    if (riders := question.setting.riders) is not None:
        with blaming(f"--riders {riders}"):
            squads = read_terms(str(riders), position.armory)
            victims.append(load_riders(victims[0], aim[0], squads))
    return aim, victims


def _notes(pools: list[list[Term]], target: list[Term], series: Series) -> Iterator[str]:
    position, fired = series.position, [term for pool in pools for term in pool]
    for term in [*target, *fired]:
        if term.unit.provisional:
            yield f"The figures of {term.name} are provisional."
    if target[0].part == Weapon.CORE and target[0].unit.provisional_core:
        yield f"The defence of {target[0].name} against critical hits is provisional."
    if target[0].part == Weapon.CORE and not position.armory.rules.critical_hits:
        yield "In a game, an attack on the core needs rules.critical_hits."
    yield from position.notes
    if any(len({position.name_of(unit) for unit in v.units}) > 1 for v in series.victims):
        if series.has_drawn_lots:
            yield "A die picks the squad that a D takes."
        if series.has_asked_owner:
            yield "A D takes the squad that is named last."
    if position.setting.altitude:
        yield "Fire ends once it is forced down. Whether it survives that depends on the hex."
    elif target[0].unit.flies:
        yield f"The {target[0].name} is taken to have landed; give --altitude for one in flight."
    if target[0].unit.category == "building" and any(term.unit.engineers for term in fired):
        yield "Engineers double the damage of all that pools with them, taken to share their hex."


def _shots_needed(victim: Victim, volleys: list[Volley]) -> Iterator[str]:
    if isinstance(victim, Building) and not volleys[1:] and 0 < volleys[0].strength < victim.limit:
        yield f"It falls to {-(-victim.limit // volleys[0].strength)} such attacks."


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
    _check_setting(question.setting)
    aim, victims = _victims(question, Position(armory, question.setting))
    firers, pools, volleys = Firers(victims[0]), [], []
    for text in question.attacks:
        with blaming(text):
            pools.append(read_terms(text, armory))
            volleys.append(firers.volley(text, pools[-1]))
    series = Series(victims)
    spread, readings = series.follow(volleys)
    notes = [*armory.notes, *_notes(pools, aim, series), *_shots_needed(victims[0], volleys)]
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
