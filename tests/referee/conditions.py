"""Reads the text of a condition, and works out its value from a table of facts.

A fact is a tuple of its name and its arguments, such as `("lost", "east", "gev")`.
"""

import functools
import operator
import re
from collections.abc import Callable
from typing import NamedTuple

TOLERANCE = 1e-9  # sums of fractional VP differ in their last bits

_TOKEN = re.compile(r"\d*\.\d+|\d+|[a-z]\w*(?:-\w+)*|[<>=!]=|\S")
_SUMS = {"+": operator.add, "-": operator.sub}
_PRODUCTS = {"*": operator.mul, "/": lambda a, b: a / b if b else 0}
_COMPARISONS = {
    "<": lambda a, b: b - a > TOLERANCE,
    ">": lambda a, b: a - b > TOLERANCE,
    "<=": lambda a, b: a - b <= TOLERANCE,
    ">=": lambda a, b: b - a <= TOLERANCE,
    "==": lambda a, b: abs(a - b) <= TOLERANCE,
    "!=": lambda a, b: abs(a - b) > TOLERANCE,
}
_AND = {"and": lambda a, b: bool(a and b)}
_OR = {"or": lambda a, b: bool(a or b)}
_MATHS = {"min": min, "max": max, "abs": abs}
_TRUTHS = {"false": 0, "true": 1}


class Condition(NamedTuple):
    value: Callable[[dict], float]
    facts: frozenset  # those that it reads


def _applied(function, *operands):
    return lambda facts: function(*[operand(facts) for operand in operands])


def _constant(number):
    return lambda facts: number


class _Parser:
    """Each method reads one level of precedence, and returns a function of the facts."""

    def __init__(self, text, values):
        self.tokens, self.values, self.facts = _TOKEN.findall(text), values, set()

    def peek(self):
        return self.tokens[0] if self.tokens else None

    def take(self, expected=None):
        if not self.tokens or expected not in (None, self.peek()):
            raise ValueError(f"cannot read a condition at {self.tokens}")
        return self.tokens.pop(0)

    def joined(self, operators, read_operand):
        left = read_operand()
        while self.peek() in operators:
            left = _applied(operators[self.take()], left, read_operand())
        return left

    def disjunction(self):
        return self.joined(_OR, lambda: self.joined(_AND, self.negation))

    def negation(self):
        if self.peek() != "not":
            return self.comparison()
        self.take()
        return _applied(operator.not_, self.negation())

    def comparison(self):
        """`a < b < c` is `a < b and b < c`."""
        left, whole = self.sum(), None
        while self.peek() in _COMPARISONS:
            compare, right = _COMPARISONS[self.take()], self.sum()
            test = _applied(compare, left, right)
            whole = _applied(_AND["and"], whole, test) if whole else test
            left = right
        return whole or left

    def sum(self):
        return self.joined(_SUMS, lambda: self.joined(_PRODUCTS, self.term))

    def arguments(self, read_one):
        self.take("(")
        found = [read_one()]
        while self.peek() == ",":
            self.take()
            found.append(read_one())
        self.take(")")
        return found

    def term(self):
        if self.peek() == "(":
            (inner,) = self.arguments(self.disjunction)
            return inner
        word = self.take()
        if word == "-":
            return _applied(operator.neg, self.term())
        if not word[0].isalpha():
            return _constant(float(word))
        if word in _TRUTHS:
            return _constant(_TRUTHS[word])
        if word in _MATHS:
            return _applied(_MATHS[word], *self.arguments(self.disjunction))
        if word in self.values:
            named = _parse(str(self.values[word]), tuple(self.values.items()))
            self.facts |= named.facts
            return named.value
        if "-" in word:  # no name, so a difference with no spaces
            self.tokens[:0] = word.partition("-")
            return self.term()
        fact = (word, *self.arguments(self.take)) if self.peek() == "(" else (word,)
        self.facts.add(fact)
        return operator.itemgetter(fact)


@functools.cache
def _parse(text, values):
    parser = _Parser(text, dict(values))
    value = parser.disjunction()
    if parser.tokens:
        raise ValueError(f"cannot read a condition at {parser.tokens}")
    return Condition(value, frozenset(parser.facts))


def parse(text, values):
    """The condition that a text gives. `values` holds the scenario's named values."""
    return _parse(text, tuple(values.items()))


def parse_levels(levels, values):
    """A condition whose value is the number of the first victory level that holds."""
    tests = [parse(level["when"] or "true", values) for level in levels]

    def first_to_hold(facts):
        return next(number for number, test in enumerate(tests) if test.value(facts))

    return Condition(first_to_hold, frozenset().union(*(test.facts for test in tests)))
