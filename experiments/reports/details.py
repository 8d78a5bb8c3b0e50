"""The details of a report that only playing games again can give: heat maps and replays.

A saved result keeps them, since a later engine may not play its games the same way.
"""

import contextlib
from collections.abc import Sequence
from pathlib import Path

from experiments.replays import choosing, saved
from experiments.replays.choosing import Choice
from experiments.replays.telling import tell
from experiments.reports.traffic import count_traffic
from experiments.results.base import Result
from experiments.results.manifest import SavedReplay
from experiments.results.run import Run
from experiments.results.storage.folders import REPLAYS
from simcore.core.engine import Engine, engine_for
from simcore.messages.errors import InputError

MOST_RUNS = 4  # that a report goes into by default
MAPPED_GAMES = 200

_FEWEST_MAPPED, _MAPPED_SHARE = 20, 0.01  # a logged game costs as much as 20 others
_SEARCHED_GAMES = 10_000


def featured(result: Result) -> list[Run]:
    """The runs that a report goes into by default."""
    return list({run.label: run for run in result._featured()}.values())[:MOST_RUNS]


def engine_of(run: Run, trusted: Sequence[Path] = (), is_fresh: bool = False) -> Engine:
    """An engine that is set up as the run was played. Raises `InputError`."""
    return engine_for(*saved.reopen(run, trusted, is_fresh))


def replay_page(run: Run, engine: Engine, choice: Choice) -> tuple[str, str]:
    """The page of one game of a run, and a caption for it. Raises `InputError`."""
    index, picked = choosing.pick(choice, run._rows.span(0, _SEARCHED_GAMES), run.sides)
    saved.verify(run, engine, index)
    game = tell(engine, run.seed, index, picked, run)
    return game.to_html(), f"{run.label}. Game {index:,} is {picked}. {game.result}"


def _keep(run: Run, number: int) -> dict[str, bytes]:
    record, engine, pages = run.record, engine_of(run, is_fresh=True), {}
    games = min(MAPPED_GAMES, max(_FEWEST_MAPPED, int(_MAPPED_SHARE * run.count)))
    traffic, replays = count_traffic(run, engine, games), {}
    choices = {"typical": Choice(typical=True), "longest": Choice(longest=True)}
    for kind in choices if number == 1 else ["typical"]:
        page, caption = replay_page(run, engine, choices[kind])
        replays[kind] = SavedReplay(file=f"{REPLAYS}/{number}-{kind}.html", caption=caption)
        pages[replays[kind].file] = page.encode()
    record.traffic, record.replays = traffic, replays
    return pages


def keep_details(result: Result) -> dict[str, bytes]:
    """Put the heat maps' counts in the featured runs' records, and return the replays' pages.

    A run that cannot be played again has none, and its report says why. Rescoring plays nothing.
    """
    pages: dict[str, bytes] = {}
    for number, run in enumerate(featured(result), 1):
        if not run.record.played_for:
            with contextlib.suppress(InputError):
                pages |= _keep(run, number)
    return pages
