"""`odds`."""

import importlib
from collections.abc import Sequence

from experiments.attack_odds.board_game import bundled_odds
from experiments.attack_odds.query import BoardOptions, DirtsideOptions, Query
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

    For example: `odds("heavy-tank+missile-tank", "gev", target="3xinfantry", terrain="town")`.
    An attack that the rules forbid raises `InputError`.

    Args:
        attacks: Each is a unit, an Ogre's weapon such as `mark-iii.main`, or a bare strength.
            Several that are joined by `+` are pooled in one attack.
        target: A unit, a group of squads, an Ogre's part, or a bare defence strength.
        terrain: The terrain of the target's hex.
        disabled: Whether the target is disabled already.
        riders: The squads aboard the target.
        works: The target's entrenchment or revetment.
        overrun: Whether the shots are fired in an overrun.
        spillover: Whether the shots are aimed at another unit in the target's hex.
        altitude: "nap" or "low", for an aircraft in flight.
        inches: Under Dirtside, the range; by default half the weapon's.
        hit: Under Dirtside, take each shot to have hit.
        hasty: Under Dirtside, whether the firer used over half its move.
        dug_in: Under Dirtside, whether the target is dug in.
        case: A case whose units and rules to use.
        set: New values for keys of the scenario, by path.
        unset: Paths of keys to delete, before `set` applies.
        progress: Whether to say so when it has to compile.
    """
    setting = BoardOptions(terrain, disabled, riders, works, overrun, spillover, altitude)
    duel = DirtsideOptions(terrain, inches, hit, hasty, dug_in)
    query = Query(_texts(attacks), str(target), setting, duel)
    with compile_notice(progress):
        if case is None:
            return bundled_odds(query, set, unset)
        opened = open_case(case, set, unset)
        home = importlib.import_module(_HOMES[opened.scenario.ruleset])
        found: Odds = home.odds_in(opened, query)
    return found
