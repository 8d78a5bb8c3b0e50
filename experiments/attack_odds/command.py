"""`odds`."""

import importlib
from collections.abc import Sequence

from experiments.attack_odds.board_game import bundled_odds
from experiments.attack_odds.question import DuelSetting, Question, Setting
from experiments.attack_odds.result import Odds
from experiments.core.arguments.cases import CaseLike, open_case
from experiments.core.play.progress import compile_notice
from simcore.messages.errors import InputError
from simcore.scenario.files.patches import Settings
from simcore.scenario.schema import BOARD_GAME

MAX_ATTACKS = 100
# By rule set, the module with its `odds_in`. Dirtside's is slow to import.
_HOMES = {
    BOARD_GAME: "experiments.attack_odds.board_game",
    "dirtside": "experiments.attack_odds.dirtside",
}

Written = str | float


def _texts(attacks: Sequence[Written | Sequence[Written]]) -> list[str]:
    texts = [str(a) for one in attacks for a in (one if isinstance(one, list | tuple) else [one])]
    if not 1 <= len(texts) <= MAX_ATTACKS:
        raise InputError(f"give 1 to {MAX_ATTACKS} attacks, not {len(texts)}", source="odds")
    return texts


def odds(
    *attacks: Written | Sequence[Written],
    target: Written,
    terrain: str = "clear",
    disabled: bool = False,
    riders: str | None = None,
    works: str | None = None,
    overrun: bool = False,
    spillover: bool = False,
    altitude: str | None = None,
    inches: int | None = None,
    hit: bool = False,
    hasty: bool = False,
    dug_in: bool = False,
    case: CaseLike | None = None,
    set: Settings = (),
    unset: Sequence[str] = (),
    progress: bool = True,
) -> Odds:
    """The exact chances of attacks made in turn on one target.

    `odds("heavy-tank+missile-tank", "gev", target="3xinfantry", terrain="town")`

    `+` pools, a bare number is a strength or a defence, and `mark-iii.main` is an Ogre's part.
    `case` and `set` change the units. An attack that the rules forbid raises `InputError`.
    `inches`, `hit`, `hasty` and `dug_in` are for a `case` under Dirtside.
    """
    setting = Setting(terrain, disabled, riders, works, overrun, spillover, altitude)
    duel = DuelSetting(terrain, inches, hit, hasty, dug_in)
    question = Question(_texts(attacks), str(target), setting, duel)
    with compile_notice(progress):
        if case is None:
            return bundled_odds(question, set, unset)
        opened = open_case(case, set, unset)
        home = importlib.import_module(_HOMES[opened.scenario.ruleset])
        found: Odds = home.odds_in(opened, question)
    return found
