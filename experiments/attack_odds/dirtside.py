"""Answers `odds` from Dirtside's opposed dice."""

from fractions import Fraction

from experiments.attack_odds.duels import Contest, Duel
from experiments.attack_odds.opposed import FATES, Spread, in_turn
from experiments.attack_odds.question import DuelSetting, Question, bad_option, refuse
from experiments.attack_odds.result import DuelOdds
from experiments.core.arguments.cases import whole_number
from experiments.core.results.notes import unit_notes
from simcore.dirtside.rule_set import RECONSTRUCTED
from simcore.dirtside.scenario.case import DirtsideCase
from simcore.dirtside.state.codes import Part
from simcore.messages.errors import InputError, blaming, unknown

_MOST_ATTACKS = 300


def _check_setting(setting: DuelSetting, case: DirtsideCase) -> None:
    if setting.terrain not in (known := case.board.chart.terrain):
        raise InputError(unknown("terrain", str(setting.terrain), known), source="--terrain")
    if setting.inches is not None:
        whole_number("--inches", setting.inches, 0, 1000)


def _check_used(duel: Duel) -> None:
    """Once the attacks have been read."""
    for name, usual in DuelSetting()._asdict().items():
        if getattr(duel.setting, name) != usual and name not in duel.used:
            raise bad_option(name, "it changes none of these attacks")
    if duel.setting.dug_in and duel.target.unit.category not in ("infantry", "vehicle"):
        raise InputError(f"{duel.target.name} cannot dig in", source="--dug-in")


def _read_attacks(duel: Duel, attacks: list[str]) -> tuple[list[Contest], list[Spread]]:
    """A contest for each attack as it was written, and a spread for each unit that fires."""
    contests, spreads = [], []
    for number, text in enumerate(attacks, 1):
        with blaming(text):
            contest, own = duel.contest(number, text)
        contests.append(contest)
        spreads += own
    _check_used(duel)
    if len(spreads) > _MOST_ATTACKS:
        cause = f"give at most {_MOST_ATTACKS} attacks, not {len(spreads):,}"
        raise InputError(cause, source="odds")
    return contests, spreads


def _notes(duel: Duel, contests: list[Contest]) -> list[str]:
    notes = [RECONSTRUCTED, *(f"Changed by {option}." for option in duel.case.changes)]
    notes += unit_notes({unit.name: unit.unit for unit in duel.named})
    if duel.setting.inches is None and any(contest.to_hit for contest in contests):
        notes.append("Each shot is at half its range; --inches gives another.")
    return notes


def odds_in(case: DirtsideCase, question: Question) -> DuelOdds:
    refuse(question.setting, "it does not apply under the Dirtside rules")
    _check_setting(question.duel, case)
    with blaming(f"--target {question.target}"):
        duel = Duel(case, question.target, question.duel)
    contests, spreads = _read_attacks(duel, question.attacks)
    spread = in_turn(spreads, duel.most)
    lost = "treads lost" if duel.part == Part.TREADS else "lost"
    mean = sum((harm * chance for harm, chance in spread.items()), Fraction())
    return DuelOdds(
        fired=question.attacks,
        target=question.target,
        setting=question.duel._asdict(),
        readings=contests,
        chances={FATES[n] if duel.most is None else f"{n} {lost}": p for n, p in spread.items()},
        means={lost: mean} if (duel.most or 0) > 1 else {},
        notes=_notes(duel, contests),
    )
