"""Finds the numbers that part a scenario's victory levels, and moves them to give a spread."""

import ast
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from experiments.core.chances.logistic import Numbers
from simcore.core.case import Case
from simcore.core.programs import evaluate

_SIGNS: dict[type[ast.cmpop], str] = {ast.Lt: "<", ast.LtE: "<=", ast.Gt: ">", ast.GtE: ">="}
_MIRRORED = {"<": ">", "<=": ">=", ">": "<", ">=": "<="}
_MOST_TRIED = 120  # values of one threshold
_MOST_SWEEPS = 20


class Threshold(NamedTuple):
    """A test in a victory level, as in `margin >= 10`."""

    level: str
    measure: str
    sign: str
    number: float


class Thresholds:
    """A case's victory levels, as text with a gap for each threshold.

    A threshold is the number in a comparison by <, <=, > or >=. Two measures that are compared
    with each other count as their difference against a number.
    """

    def __init__(self, case: Case) -> None:
        self._case = case
        self._language = case.language()
        self.found: list[Threshold] = []
        self._patterns = []
        for level in case.scenario.victory[:-1]:
            self._level = level.name
            self._text, tree = self._language.parse(str(level.when))
            self._patterns.append(self._pattern(tree))

    def _source(self, node: ast.expr) -> str:
        return ast.get_source_segment(self._text, node) or ""

    def _constant(self, node: ast.expr) -> float | None:
        code = self._language.number(self._source(node))
        return None if any(step.column for step in code) else float(evaluate(code, {}, 1)[0])

    def _operand(self, node: ast.expr) -> str:
        is_simple = isinstance(node, ast.Name | ast.Call | ast.Constant)
        return self._source(node) if is_simple else f"({self._source(node)})"

    def _test(self, left: ast.expr, sign: str, right: ast.expr) -> str:
        if self._constant(left) is not None:
            left, sign, right = right, _MIRRORED[sign], left
        measure = self._source(left) if isinstance(left, ast.BinOp) else self._operand(left)
        if (number := self._constant(right)) is None:
            number = 0.0
            if isinstance(right, ast.BinOp) and isinstance(right.op, ast.Add | ast.Sub):
                if (added := self._constant(right.right)) is not None:
                    number = added if isinstance(right.op, ast.Add) else -added
                    right = right.left
            measure = f"{measure} - {self._operand(right)}"
        self.found.append(Threshold(self._level, measure, sign, number))
        return f"{measure} {sign} {{{len(self.found) - 1}}}"

    def _pattern(self, node: ast.expr, is_inner: bool = False) -> str:
        match node:
            case ast.BoolOp(op=join, values=values):
                word = " and " if isinstance(join, ast.And) else " or "
                parts = [self._pattern(value, True) for value in values]
            case ast.UnaryOp(op=ast.Not(), operand=operand):
                return f"not {self._pattern(operand, True)}"
            case ast.Compare(ops=ops) if all(type(op) in _SIGNS for op in ops):
                if self._constant(node) is not None:
                    return self._source(node)
                sides, word = [node.left, *node.comparators], " and "
                parts = [
                    self._test(sides[k], _SIGNS[type(op)], sides[k + 1]) for k, op in enumerate(ops)
                ]
            case _:
                return self._source(node)
        return f"({word.join(parts)})" if is_inner and parts[1:] else word.join(parts)

    def conditions(self, numbers: Sequence[float]) -> list[str]:
        """The `when` of each level but the last, with these thresholds."""
        words = [f"{number:.10g}" for number in numbers]
        return [pattern.format(*words) for pattern in self._patterns]

    def _candidates(
        self, threshold: Threshold, facts: Mapping[str, ArrayLike], games: int
    ) -> Numbers:
        """The values worth trying for a threshold, from the nearest to its present one."""
        values = evaluate(self._language.number(threshold.measure), facts, games)
        seen = np.quantile(values, np.linspace(0, 1, _MOST_TRIED), method="nearest").round(2)
        tried = np.unique([threshold.number, seen[0] - 1, *seen, seen[-1] + 1])
        return tried[np.argsort(np.abs(tried - threshold.number), kind="stable")]

    def fit(
        self, facts: Mapping[str, ArrayLike], games: int, wanted: Numbers
    ) -> tuple[list[float], Numbers]:
        """The thresholds that come nearest to the wanted shares in some games, and their shares.

        It moves one at a time. The distance is between the running totals of the shares, since a
        level's threshold settles how many games it and those above it take.
        """
        language = self._case.language()
        names = [f"threshold0of0ogresim{k}" for k in range(len(self.found))]
        for name in names:
            language.name_column(name, name)
        programs = [language.condition(p.format(*names), "victory") for p in self._patterns]

        def totals(numbers: Sequence[float]) -> Numbers:
            known = {**facts, **dict(zip(names, numbers, strict=True))}
            holds = [evaluate(code, known, games) != 0 for code in programs]
            return np.append(np.logical_or.accumulate(holds).mean(axis=1), 1.0)

        numbers = [threshold.number for threshold in self.found]
        candidates = [self._candidates(threshold, facts, games) for threshold in self.found]
        for _ in range(_MOST_SWEEPS):
            before = list(numbers)
            for k, tried in enumerate(candidates):
                trials = ([*numbers[:k], value, *numbers[k + 1 :]] for value in tried)
                gaps = [np.sum((totals(trial) - np.cumsum(wanted)) ** 2) for trial in trials]
                numbers[k] = float(tried[np.argmin(np.round(gaps, 9))])
            if numbers == before:
                break
        return numbers, np.diff(totals(numbers), prepend=0)
