"""`odds`, for a case under Dirtside."""

from fractions import Fraction

from experiments.chances.duels import Duel, Setting
from experiments.chances.opposed import FATES, in_turn
from experiments.results.duel import DuelOdds
from experiments.results.notes import unit_notes
from experiments.running.cases import whole_number
from simcore.dirtside.files.case import DirtsideCase
from simcore.dirtside.rule_set import RECONSTRUCTED
from simcore.dirtside.state.codes import Part
from simcore.errors import InputError, blaming, unknown

_MOST_ATTACKS = 300


def _check(duel: Duel, setting: Setting) -> None:
    """Once the attacks have been read."""
    for name, unset in Setting("clear", None, False, False, False)._asdict().items():
        if getattr(setting, name) != unset and name not in duel.used:
            raise InputError(
                "it changes none of these attacks", source=f"--{name}".replace("_", "-")
            )
    if setting.dug_in and duel.target.unit.category not in ("infantry", "vehicle"):
        raise InputError(f"{duel.target.name} cannot dig in", source="--dug-in")


def duel_odds(case: DirtsideCase, texts: list[str], target: str, setting: Setting) -> DuelOdds:
    if setting.terrain not in (known := case.board.chart.terrain):
        raise InputError(unknown("terrain", str(setting.terrain), known), source="--terrain")
    if setting.inches is not None:
        whole_number("--inches", setting.inches, 0, 1000)
    with blaming(f"--target {target}"):
        duel = Duel(case, target, setting)
    rolls = []
    for number, text in enumerate(texts, 1):
        with blaming(text):
            rolls.append(duel.contest(number, text))
    _check(duel, setting)
    if len(spreads := [one for _, own in rolls for one in own]) > _MOST_ATTACKS:
        raise InputError(
            f"give at most {_MOST_ATTACKS} attacks, not {len(spreads):,}", source="odds"
        )
    spread, lost = (
        in_turn(spreads, duel.most),
        "treads lost" if duel.part == Part.TREADS else "lost",
    )
    mean = sum((harm * chance for harm, chance in spread.items()), Fraction())
    notes = [RECONSTRUCTED, *(f"Changed by {option}." for option in case.changes)]
    notes += unit_notes({unit.name: unit.unit for unit in duel.named})
    if setting.inches is None and any(contest.to_hit for contest, _ in rolls):
        notes.append("Each shot is at half its range; --inches gives another.")
    return DuelOdds(
        fired=texts,
        target=target,
        setting=setting._asdict(),
        readings=[contest for contest, _ in rolls],
        chances={FATES[n] if duel.most is None else f"{n} {lost}": p for n, p in spread.items()},
        means={lost: mean} if (duel.most or 0) > 1 else {},
        notes=notes,
    )
