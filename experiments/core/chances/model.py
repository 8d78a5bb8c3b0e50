"""A model of each team's chance of winning, fitted to the positions of some games.

It is a logistic regression on the case's facts and the onlooker's features. That is fitted first
to the games' results, and then to TD(lambda) returns, which have less noise. A second regression
calibrates its logit, since a like lead counts for more as it grows and as the game goes on. The
first is cross-fitted, so that the second also takes out any confidence that comes of few games.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import special

from experiments.core.chances.logistic import Numbers, fit_logistic
from experiments.core.chances.onlooker import Rows
from experiments.core.play.fitness import worth_of_levels
from policies.onlookers.sheet import HEADINGS, Heading
from simcore.constants.limits import MAX_SIDES
from simcore.core.case import Case
from simcore.scenario.expressions.columns import is_luck

_MOST_INPUTS = 200
_STEPS = 5  # the most that a rule set's turn has
_FARTHEST = 5.0  # standard deviations; an input that lies farther out counts as this
_PENALTY = 2.0  # games
_FOLDS = 4
_LAMBDA = 0.95  # for each step
_KNOTS = np.array([-3, -1.5, -0.5, 0.5, 1.5, 3])  # the logits at which the calibration can bend


def teams_of(case: Case) -> list[str]:
    """The sides that victory levels can name, one for each team."""
    return [side for side, team in case.scenario.teams.items() if side == team]


def scores_by_level(case: Case) -> Numbers:
    """By victory level and team: 1 for a win, and a share of a draw."""
    return np.array([worth_of_levels(case, team) for team in teams_of(case)]).T


def _inputs_of(case: Case, rows: Rows) -> Rows:
    """The facts and features, with a flag for the level and for the step that is to be played."""
    facts = [not is_luck(name) for name in case.columns]
    is_input = np.ones(rows.shape[1], bool)
    is_input[: HEADINGS + len(facts)] = [False] * HEADINGS + facts
    moments = rows[:, Heading.NEXT_SIDE] * _STEPS + rows[:, Heading.NEXT_STEP]
    levels = np.arange(len(case.scenario.victory)) == rows[:, Heading.LEVEL, None]
    flags = np.arange(MAX_SIDES * _STEPS) == moments[:, None]
    return np.hstack([rows[:, is_input], levels, flags], dtype=np.float32)


def _curve_inputs(logits: Numbers, rows: Rows) -> Rows:
    """The inputs of the calibration: the logit, in stretches and whole, and the turn."""
    stretches = logits[:, None].clip(_KNOTS[:-1], _KNOTS[1:])
    lateness = np.log1p(rows[:, Heading.TURN])
    others = [logits, logits * lateness, lateness, np.ones(len(rows))]
    return np.column_stack([stretches, *others]).astype(np.float32)


@dataclass(frozen=True)
class Sample:
    """Positions of one game, at every `stride`th step before its end, and its victory level."""

    rows: Rows
    level: int


@dataclass(frozen=True)
class ChanceModel:
    """Gives each team's expected score, which is its chance of winning with draws shared."""

    case: Case
    games: int  # that it was learned from
    used: NDArray[np.intp]  # the inputs
    means: Rows
    deviations: Rows
    weights: Numbers  # by input and team; with two teams, only the first has any
    curves: Numbers  # likewise, the weights of the calibration

    def _design(self, rows: Rows) -> Rows:
        inputs = (_inputs_of(self.case, rows)[:, self.used] - self.means) / self.deviations
        bias = np.ones((len(rows), 1), np.float32)
        return np.hstack([inputs.clip(-_FARTHEST, _FARTHEST), bias])

    def chances(self, rows: Rows) -> Numbers:
        """By step and team, the chances in all the rows of one game. The last is its result."""
        by_team = zip((self._design(rows) @ self.weights).T, self.curves.T, strict=True)
        logits = [_curve_inputs(plain, rows) @ curve for plain, curve in by_team]
        own = special.expit(np.column_stack(logits))
        chances = np.hstack([own, 1 - own]) if own.shape[1] == 1 else own
        chances = chances / chances.sum(axis=1, keepdims=True)
        chances[-1] = scores_by_level(self.case)[int(rows[-1, Heading.LEVEL])]
        return np.asarray(chances)


def _returns(
    chances: Numbers, results: Numbers, lengths: NDArray[np.int64], decay: float
) -> Numbers:
    """For each position, a mean of the later chances in its game and of the game's result."""
    returns = results.copy()
    ends = np.cumsum(lengths)
    for back in range(2, lengths.max() + 1):
        at = (ends - back)[lengths >= back]
        returns[at] = (1 - decay) * chances[at + 1] + decay * returns[at + 1]
    return returns


def _most_telling(inputs: Rows, results: Numbers) -> NDArray[np.intp]:
    """The inputs that vary; if they are too many, those that go most with the results."""
    varying = np.flatnonzero(np.ptp(inputs, axis=0) > 0)
    centred = (results - results.mean(axis=0)).astype(np.float32)
    ties = np.abs(centred.T @ inputs[:, varying]).max(axis=0) / inputs[:, varying].std(axis=0)
    return np.sort(varying[np.argsort(-ties, kind="stable")[:_MOST_INPUTS]])


def _cross_fitted(
    design: Rows, results: Numbers, lengths: NDArray[np.int64], stride: int
) -> tuple[Numbers, Numbers]:
    """The mean weights of several fits, and each position's logit by one that lacked its game."""
    # Neighbouring games go together, since the learner's practices take the games in turn.
    fold_of_game = np.arange(len(lengths)) * _FOLDS // len(lengths)
    folds = np.repeat(fold_of_game, lengths)
    penalties = np.append(np.full(design.shape[1] - 1, _PENALTY / len(lengths)), 0.0)
    fits, logits, first = [], np.zeros(len(design)), np.zeros(design.shape[1])
    for fold in range(_FOLDS):
        inputs, targets = design[folds != fold], results[folds != fold]
        first = fit_logistic(inputs, targets, penalties, first)
        chances = special.expit(inputs @ first.astype(np.float32))
        returns = _returns(chances, targets, lengths[fold_of_game != fold], _LAMBDA**stride)
        fits.append(fit_logistic(inputs, returns, penalties, first))
        logits[folds == fold] = design[folds == fold] @ fits[-1]
    return np.mean(fits, axis=0), logits


def fit_model(case: Case, samples: Sequence[Sample], stride: int) -> ChanceModel:
    """The model that these games teach."""
    lengths = [len(sample.rows) for sample in samples]
    rows = np.concatenate([sample.rows for sample in samples])
    scores = scores_by_level(case)[[sample.level for sample in samples]]
    # Half a made-up game each way keeps a side that always won short of certainty.
    scores = (scores * len(samples) + case.even) / (len(samples) + 1)
    results = np.repeat(scores if scores.shape[1] > 2 else scores[:, :1], lengths, axis=0)

    inputs = _inputs_of(case, rows)
    used = _most_telling(inputs, results)
    means, deviations = inputs[:, used].mean(axis=0), inputs[:, used].std(axis=0)
    weights = np.zeros((len(used) + 1, results.shape[1]))
    curves = np.zeros((len(_KNOTS) + 3, results.shape[1]))
    model = ChanceModel(case, len(samples), used, means, deviations, weights, curves)

    design = model._design(rows)
    bending = np.append(np.full(len(_KNOTS) - 1, _PENALTY / len(samples)), [0, 1e-4, 1e-4, 0])
    for team, targets in enumerate(results.T):
        weights[:, team], logits = _cross_fitted(design, targets, np.array(lengths), stride)
        inputs = _curve_inputs(logits, rows)
        curves[:, team] = fit_logistic(inputs, targets, bending, curves[:, team])
    return model
