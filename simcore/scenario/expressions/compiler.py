"""Compiles a scenario's conditions, victory levels and choice of who moves first."""

import ast
import re
import warnings
from dataclasses import dataclass, field
from typing import NamedTuple

from simcore.constants.codes import Op
from simcore.constants.limits import MAX_OPERATIONS
from simcore.messages.errors import InputError, under_key, unknown
from simcore.scenario.expressions.columns import Function, Quantity, is_clock
from simcore.scenario.files.names import Names, matched
from simcore.scenario.schema import DIE_ROLL, MAX_NUMBER, Scenario

MAX_DEPTH = 60


class Instruction(NamedTuple):
    """One step of a stack program, with its column by name."""

    op: Op
    number: float = 0.0
    column: str | None = None


Code = list[Instruction]

WORD = re.compile(r"(?<![\w.])[a-z][a-z0-9]*(?:[-_][a-z0-9]+)*")

_NAMES = ("turns", "full_turns")
_TRUTHS = ("false", "true")
_JOINS = ("and", "or", "not")
_MATHS = {"min": Op.MIN, "max": Op.MAX, "abs": Op.ABS}
_ARITHMETIC = {ast.Add: Op.ADD, ast.Sub: Op.SUBTRACT, ast.Mult: Op.MULTIPLY, ast.Div: Op.DIVIDE}
_COMPARISONS = {
    ast.Lt: [Op.LESS],
    ast.LtE: [Op.AT_MOST],
    ast.Eq: [Op.EQUAL],
    ast.GtE: [Op.LESS, Op.NOT],
    ast.Gt: [Op.AT_MOST, Op.NOT],
    ast.NotEq: [Op.EQUAL, Op.NOT],
}


def reads_clock(code: Code) -> bool:
    """Whether a program reads a fact that grows as time passes."""
    return any(step.column and is_clock(step.column) for step in code)


def _fold(parts: list[Code], op: Op) -> Code:
    return parts[0] + [step for part in parts[1:] for step in (*part, Instruction(op))]


def _sum(quantity: Quantity) -> Code:
    terms = [[Instruction(Op.NUMBER, quantity[None])]] if None in quantity else []
    for column, weight in quantity.items():
        if column is not None:
            scale = [Instruction(Op.NUMBER, weight), Instruction(Op.MULTIPLY)]
            terms.append([Instruction(Op.FACT, column=column), *(scale if weight != 1 else [])])
    return _fold(terms or [[Instruction(Op.NUMBER, 0)]], Op.ADD)


@dataclass
class _TreeCompiler:
    text: str
    functions: dict[str, Function]
    values: dict[str, tuple[Code, bool]]
    names: Names

    def source(self, node: ast.expr) -> str:
        return ast.get_source_segment(self.text, node) or ""

    def condition(self, node: ast.expr, depth: int) -> Code:
        code, is_condition = self.value(node, depth)
        if not is_condition:
            raise InputError(f"{self.source(node)!r} is a number: compare it, as in '... > 0'")
        return code

    def number(self, node: ast.expr, depth: int) -> Code:
        """The code for a node as a number. A condition counts as 1 or 0."""
        return self.value(node, depth)[0]

    def value(self, node: ast.expr, depth: int) -> tuple[Code, bool]:
        """The code for a node, and whether it is a condition."""
        if (depth := depth + 1) > MAX_DEPTH:
            raise InputError(f"the expression is nested more than {MAX_DEPTH} deep")
        match node:
            case ast.Constant(value=int() | float() as number) if abs(number) <= MAX_NUMBER:
                return [Instruction(Op.NUMBER, float(number))], isinstance(number, bool)
            case ast.Name():
                return self.named(self.source(node))
            case ast.UnaryOp(op=ast.Not(), operand=operand):
                return [*self.condition(operand, depth), Instruction(Op.NOT)], True
            case ast.UnaryOp(op=ast.USub(), operand=operand):
                return _fold([_sum({}), self.number(operand, depth)], Op.SUBTRACT), False
            case ast.BinOp(left=left, op=op, right=right) if type(op) in _ARITHMETIC:
                parts = [self.number(left, depth), self.number(right, depth)]
                return _bounded(_fold(parts, _ARITHMETIC[type(op)])), False
            case ast.BoolOp(op=join, values=values):
                parts = [self.condition(value, depth) for value in values]
                return _fold(parts, Op.MIN if isinstance(join, ast.And) else Op.MAX), True
            case ast.Compare(ops=ops) if all(type(op) in _COMPARISONS for op in ops):
                return self.comparison(node, depth), True
            case ast.Call(func=ast.Name() as name, args=args, keywords=[]):
                return self.call(self.source(name), args, depth)
        raise InputError(f"{self.source(node)!r} is not allowed in an expression")

    def named(self, name: str) -> tuple[Code, bool]:
        if name in _NAMES:
            return [Instruction(Op.FACT, column=name)], False
        if name in _TRUTHS:
            return [Instruction(Op.NUMBER, _TRUTHS.index(name))], True
        if name not in self.values:
            options = [*_NAMES, *self.values, *(f"{function}(...)" for function in self.functions)]
            raise InputError(unknown("name", name, options))
        return self.values[name]

    def comparison(self, node: ast.Compare, depth: int) -> Code:
        sides = [self.number(side, depth) for side in (node.left, *node.comparators)]
        tests = [
            [*left, *right, *map(Instruction, _COMPARISONS[type(op)])]
            for left, op, right in zip(sides, node.ops, sides[1:], strict=False)
        ]
        return _bounded(_fold(tests, Op.MIN))

    def call(self, name: str, args: list[ast.expr], depth: int) -> tuple[Code, bool]:
        if name in _MATHS:
            if len(args) != 1 if name == "abs" else len(args) < 2:
                raise InputError(f"{name} takes {'one number' if name == 'abs' else 'two or more'}")
            parts = [self.number(arg, depth) for arg in args]
            return _fold([[], *parts] if name == "abs" else parts, _MATHS[name]), False
        if name not in self.functions:
            raise InputError(unknown("function", name, [*self.functions, *_MATHS]))
        function = self.functions[name]
        if not 0 <= len(function.parameters) - len(args) <= function.optional:
            raise InputError(f"write {name}({', '.join(what for what, _ in function.parameters)})")
        names = []
        for arg, (what, valid) in zip(args, function.parameters, strict=False):
            given = self.source(arg).strip("\"'")
            names.append(matched(self.names.unit(given) if what == "unit" else given, valid))
            if names[-1] not in valid:
                raise InputError(f"in {name}(): {unknown(what, names[-1], valid)}")
        return _sum(function.build(*names)), function.is_condition


def _bounded(code: Code) -> Code:
    if len(code) > MAX_OPERATIONS:
        raise InputError(f"the expression needs more than {MAX_OPERATIONS} operations")
    return code


def _blank(word: re.Match[str]) -> str:
    return "x" * len(word[0])


@dataclass
class Compiler:
    """Compiles expressions over one scenario's facts, and the values named so far."""

    functions: dict[str, Function]
    values: dict[str, tuple[Code, bool]] = field(default_factory=dict)
    names: Names = field(default_factory=Names)

    def _masked(self, text: str) -> str:
        """The text with plain letters in each name's place.

        Python's parser would split heavy-tank, and refuse a region named pass. The real name is
        read from the original text.
        """

        def outside_calls(word: re.Match[str]) -> str:
            first, hyphen, _ = word[0].partition("-")
            is_misspelt = hyphen and first not in (*_NAMES, *self.values)
            return _blank(word) if word[0] in self.values or is_misspelt else word[0]

        calls = rf"\b((?:{'|'.join(self.functions)}) ?\()([^()]*)"
        text = re.sub(calls, lambda call: call[1] + WORD.sub(_blank, call[2]), text)
        return WORD.sub(outside_calls, text)

    def parse(self, text: str, key: str = "") -> tuple[str, ast.expr]:
        """The text on one line, and its tree, whose names must be read from that text."""
        text = " ".join(text.split())
        try:
            with warnings.catch_warnings(action="ignore"):
                tree = ast.parse(self._masked(text), mode="eval").body
        except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
            offset = getattr(error, "offset", 0)
            where = f" near column {offset}" if offset else ""
            advice = "compare with ==, >= and the like, and join with lower-case and, or, not"
            raise InputError(f"cannot read the expression {text!r}{where}; {advice}", key) from None
        return text, tree

    def _compile(self, text: str, key: str, as_condition: bool) -> tuple[Code, bool]:
        text, tree = self.parse(text, key)
        compiler = _TreeCompiler(text, self.functions, self.values, self.names)
        with under_key(key):
            found = (compiler.condition(tree, 0), True) if as_condition else compiler.value(tree, 0)
            return _bounded(found[0]), found[1]

    def condition(self, text: str, key: str) -> Code:
        """Compile a condition. An error names `key`."""
        return self._compile(text, key, as_condition=True)[0]

    def number(self, text: str) -> Code:
        """Compile a number, or a condition as 1 or 0."""
        return self._compile(text, "", as_condition=False)[0]

    def _check_is_free(self, name: str, key: str) -> None:
        if name in (*_NAMES, *_TRUTHS, *_JOINS, *_MATHS, *self.values):
            raise InputError(f"the name {name!r} is already taken", key)

    def name_column(self, name: str, column: str) -> None:
        """Let a name stand for a column, which has the path of the key that declares it."""
        self._check_is_free(name, column)
        self.values[name] = [Instruction(Op.FACT, column=column)], False

    def define(self, name: str, value: float | str) -> None:
        """Name a value, which is then written out in each expression that uses it."""
        self._check_is_free(name, f"values.{name}")
        self.values[name] = self._compile(str(value), f"values.{name}", as_condition=False)


def first_side(scenario: Scenario) -> str:
    """The side that moves first: the one that enters, unless the scenario says otherwise."""
    if scenario.first is None:
        entering = [name for name, side in scenario.sides.items() if side.enter]
        return (entering or list(scenario.sides))[0]
    if scenario.first not in (*scenario.sides, DIE_ROLL):
        raise InputError(unknown("side", scenario.first, [*scenario.sides, DIE_ROLL]), "first")
    return scenario.first


def level_programs(scenario: Scenario, language: Compiler) -> list[Code]:
    """The compiled condition of each victory level but the last, which has none."""
    programs = []
    names = [level.name for level in scenario.victory]
    for level in scenario.victory:
        key = f"victory.{level.name}"
        is_last = level is scenario.victory[-1]
        if names.count(level.name) > 1:
            raise InputError("two levels have this name", key)
        if level.winner is not None and level.winner not in scenario.sides:
            cause = f"{unknown('side', level.winner, scenario.sides)} A draw has no `winner`."
            raise InputError(cause, f"{key}.winner")
        if level.winner is not None and (ally := scenario.sides[level.winner].ally):
            raise InputError(f"allies win together: write {ally!r}", f"{key}.winner")
        if (level.when is None) != is_last:
            cause = "the last level takes all other games, so it has no `when`"
            raise InputError(cause if is_last else "only the last level has no `when`", key)
        if level.when is not None:
            programs.append(language.condition(level.when, f"{key}.when"))
    return programs


def compiler_for(
    scenario: Scenario,
    functions: dict[str, Function],
    names: Names,
    counters: dict[str, str] | None = None,
) -> Compiler:
    """A compiler that knows these functions, the columns of some counters, and the named values."""
    language = Compiler(functions, names=names)
    for name, column in (counters or {}).items():
        language.name_column(name, column)
    for name, value in scenario.values.items():
        language.define(name, value)
    return language
