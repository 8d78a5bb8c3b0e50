"""Plays a run's games again with their logs on, and works out the answers from them."""

import math
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
import pydantic
from threadpoolctl import threadpool_limits

from experiments.core.chances.learning import LEAST_GAMES, THOROUGH, learn_chances
from experiments.core.chances.model import teams_of
from experiments.core.chances.onlooker import Onlooker
from experiments.core.play.progress import Advance
from experiments.core.replays import saved
from experiments.core.results.games import Games
from experiments.core.results.notes import case_notes, play_notes, with_practice_note
from experiments.core.results.run import Run
from experiments.explanations import choices
from experiments.explanations.answer import Answer
from experiments.explanations.bands import Bands, bands_of
from experiments.explanations.bans import Bans
from experiments.explanations.closeness import Closeness, Course, closeness_of
from experiments.explanations.contrasts import Reasons, find_contrasts
from experiments.explanations.harm import Harm, HarmTally
from experiments.explanations.set_ups import SetUps, SetUpTally
from policies.baselines.by_lot import choosing_by_lot
from policies.onlookers.sheet import HEADINGS, Heading
from simcore.core.engine import Engine, engine_for
from simcore.core.log.scene import all_units, describe_scene
from simcore.messages.errors import InputError

# The default number of games keeps the logs to about so many events, and so the time in bounds.
_USUAL_EVENTS = 800_000
_MOST_USUAL_GAMES = 4_000
MOST_GAMES = 100_000
_PILOT_GAMES = 5
_LEARNED_FOR_EACH = 4  # games, for each that is explained


class Findings(pydantic.BaseModel):
    """What the manifest of `explain` keeps under `study`."""

    reasons: Reasons
    harm: Harm
    closeness: Closeness
    bands: Bands
    set_ups: SetUps
    bans: Bans | None = None

    def answers(self) -> dict[str, Answer]:
        """The answers by name, in the order in which they are told."""
        return {name.replace("_", "-"): answer for name, answer in self if answer is not None}


class Size(NamedTuple):
    """The games to read: of the run, and for each side that is made to choose by lot."""

    games: int
    choosers: int

    @property
    def by_lot(self) -> int:
        return math.ceil(self.games / 2)

    @property
    def in_all(self) -> int:
        return self.games + self.choosers * self.by_lot


def size_for(engine: Engine, games: int) -> Size:
    """All that is read to explain so many games."""
    return Size(games, len(choices.choosers_in(engine.case)))


def usual_games(engine: Engine, seed: int) -> int:
    """How many games to explain by default, which is fewer if they are long."""
    events = np.mean([len(engine.narrate(seed, game).log) for game in range(_PILOT_GAMES)])
    share = 100 / size_for(engine, 100).in_all
    games = round(share * _USUAL_EVENTS / max(1.0, float(events)), -2)
    return int(np.clip(games, LEAST_GAMES, _MOST_USUAL_GAMES))


def check_explainable(run: Run, games: int | None) -> None:
    """Refuse a stored run that has too few games, or whose players aimed at other levels."""
    if run.record.played_for:
        cause = "it was rescored, so its players aimed at other levels; run the case with the new"
        raise InputError(cause, source=run.label)
    if (games or 0) > run.count:
        raise InputError(f"the run holds only {run.count:,} games", source="--games")


def first_games(run: Run, engine: Engine, games: int) -> Run:
    """A run of up to so many of a stored run's games, which the engine must play as they were."""
    games = min(games, run.count)
    saved.verify(run, engine, 0, games)
    rows = Games(run._rows.span(0, games))
    record = run.record.model_copy(update={"traffic": None, "replays": {}})
    known = case_notes(engine.case) + play_notes(engine.case, rows)
    changes = [note for note in run.notes if note.startswith("Changed by")]
    record.notes = with_practice_note([*changes, *known], [record])
    return Run(record, run.seed, rows)


def _early_turns(run: Run) -> list[int]:
    """The turns after which games are compared: up to half way through the typical one."""
    half = run._rows.totals.length_at(0.5) / 2
    return sorted({0, 1, math.ceil(half / 2), math.ceil(half)})


def _by_lot(run: Run, engine: Engine, side: str, advance: Advance) -> Mapping[str, choices.Sample]:
    """For each side that has a choice, some games in which it draws its answers by lot."""
    samples = {}
    for chooser in choices.choosers_in(engine.case):
        seats = zip(run.sides, engine.players, strict=True)
        players = [choosing_by_lot(player) if own == chooser else player for own, player in seats]
        drawing = engine_for(engine.case, players)
        answers, levels = [], []
        for game in range(size_for(engine, run.count).by_lot):
            story = drawing.narrate(run.seed, game)
            answers.append(choices.answers_in(story.log))
            levels.append(story.level)
            advance(1)
        samples[chooser] = choices.Sample(answers, run._worth(side)[levels])
    return samples


def _luck_share(run: Run, side: str) -> float | None:
    """The share of the variance of a side's score that the luck of attacks explains."""
    if not run._discounts_luck:
        return None
    variance = run._moments.variance
    return 1 - variance(run._score_weights(side)) / variance(run._weights(run._worth(side)))


def read_games(
    run: Run, engine: Engine, side: str | None, threads: int, advance: Advance
) -> Findings:
    """Explain all the games of a run, for a side or else for the one with the lowest score."""
    side = side or str(run.score["value"].idxmin())
    case, scene = engine.case, describe_scene(engine.case)
    effort = THOROUGH._replace(games=min(THOROUGH.games, _LEARNED_FOR_EACH * run.count))
    model = learn_chances(engine, effort, threads)
    onlooker, harm, set_ups = Onlooker(engine), HarmTally(case), SetUpTally(case)
    early = _early_turns(run)
    has_lot = any(part.purchase.draws[1:] for part in case.detachments)
    courses, answers, facts = [], [], []
    with threadpool_limits(1):
        for game in range(run.count):
            log = engine.narrate(run.seed, game).log
            units = all_units(scene, log)
            harm.add(log, units)
            set_ups.add(game, log, units)
            answers.append(choices.answers_in(log))

            rows = onlooker.rows(run.seed, game)
            turns, rolled = rows[:, Heading.TURN].astype(np.int64), rows[:, Heading.ROLLED] > 0
            rolled[0] |= has_lot
            courses.append(Course(model.chances(rows), turns, rolled))
            ends = np.searchsorted(turns, early, side="right").clip(1) - 1
            facts.append(rows[ends, HEADINGS : HEADINGS + len(case.columns)])
            advance(1)

    scores = {each: run._worth(each)[run._level_numbers()] for each in run.sides}
    played = choices.Sample(answers, scores[side])
    by_turn = dict(zip(early, np.stack(facts, axis=1), strict=True))
    team = teams_of(case).index(run.teams[side])
    return Findings(
        reasons=Reasons(
            side=side,
            score=float(scores[side].mean()),
            contrasts=find_contrasts(case, by_turn, played),
            choices=choices.score_answers(played, _by_lot(run, engine, side, advance)),
        ),
        harm=harm.answer(run),
        closeness=closeness_of(courses, side, team, model.games, _luck_share(run, side)),
        bands=bands_of(case, run),
        set_ups=set_ups.answer(scores),
    )
