"""`check` and `replay`."""

import os
from collections.abc import Sequence

from experiments.results.checked import Checked
from experiments.results.replay import Replay
from experiments.results.storage import make_folder, save_map
from experiments.running.cases import (
    MAX_SEED,
    CaseLike,
    Policies,
    open_case,
    seat_players,
    whole_number,
)
from experiments.running.progress import compile_notice
from simcore.engine import Engine
from simcore.files.case import Settings
from simcore.log.narration import narrate


def check(
    case: CaseLike,
    *,
    set: Settings = (),
    unset: Sequence[str] = (),
    out: str | os.PathLike[str] | None = None,
) -> Checked:
    """Validate a case without playing it. `out` is a folder for a picture of the map."""
    checked = Checked(open_case(case, set, unset))
    if out is not None:
        save_map(make_folder(out), checked.plot())
    return checked


def replay(
    case: CaseLike,
    *,
    seed: int = 0,
    game: int = 0,
    set: Settings = (),
    unset: Sequence[str] = (),
    policy: Policies = (),
    progress: bool = True,
) -> Replay:
    """Play game number `game` of a run again, with its log on. Give the run's own options."""
    opened = open_case(case, set, unset)
    players = seat_players(opened, policy)
    seed, game = (
        whole_number("--seed", seed, 0, MAX_SEED),
        whole_number("--game", game, 0, MAX_SEED),
    )
    with compile_notice(progress):
        story = Engine(opened, players).narrate(seed, game)
    return Replay(
        heading=f"{opened.label}: game {game} of seed {seed}",
        lines=list(narrate(story.log)),
        level=opened.scenario.victory[story.level].name,
        ending=story.ending.name.lower(),
        turns=story.turns,
    )
