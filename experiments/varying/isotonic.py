"""The best monotone fit to part of a curve: centred isotonic regression."""

import numpy as np

from experiments.varying.curve import Curve, Span


class MonotoneFit:
    """The score over a span, fitted to rise (`way` 1) or to fall (`way` -1).

    Neighbours that are out of order are pooled at their mean value, with straight lines between.
    """

    def __init__(self, curve: Curve, span: Span, way: int) -> None:
        from scipy.optimize import isotonic_regression

        values = np.array(curve.within(span), float)
        games = np.array([curve.points[value].games for value in values], float)
        fit = isotonic_regression([way * curve.gap(value) for value in values], weights=games)
        starts = fit.blocks[:-1]
        self._span, self._gaps = span, fit.x[starts]
        self._centres = np.add.reduceat(values * games, starts) / fit.weights

    def value_at(self, past: float) -> float:
        """Where the score has gone so far past the target; an end of the span if it never has."""
        return float(np.interp(past, self._gaps, self._centres, *self._span))
