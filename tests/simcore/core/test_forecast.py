"""A condition run over ranges of facts never rules out what some facts in them would give."""

import itertools
import random

import numpy as np
import pytest

from simcore.constants.codes import Truth
from simcore.core.encode import encode_program
from simcore.core.forecast import Forecast, truth_of
from simcore.core.programs import Program, evaluate
from simcore.jit import allocate
from simcore.scenario.expressions.compiler import Compiler

FACTS = ["turns", "full_turns"]
NUMBERS = ["({} + {})", "({} - {})", "({} * {})", "({} / {})", "min({}, {})", "abs({} - {})"]
NUMBERS += ["max({}, {})"]
TESTS = ["<", "<=", "==", "!=", ">", ">="]


def number(rng, depth):
    if depth == 0:
        return rng.choice([*FACTS, *FACTS, "0", "2", "0.5", "-3"])
    return rng.choice(NUMBERS).format(number(rng, depth - 1), number(rng, rng.randrange(depth)))


def condition(rng):
    one, other = (f"{number(rng, 2)} {rng.choice(TESTS)} {number(rng, 1)}" for _ in range(2))
    return rng.choice([one, f"not {one}", f"{one} and {other}", f"{one} or {other}"])


@pytest.mark.parametrize("widest", [0, 4])
def test_ranges_are_sound_and_single_values_exact(widest):
    rng, forecast, program, seen = random.Random(0), allocate(Forecast), allocate(Program), set()
    for _ in range(1000):
        text = condition(rng)
        code = Compiler({"none": None}).condition(text, "when")
        encode_program(program, code, FACTS)
        for k in range(2):
            forecast.low[k] = rng.randint(-3, 4)
            forecast.high[k] = forecast.low[k] + rng.randint(0, widest)
        spans = [range(forecast.low[k], forecast.high[k] + 1) for k in range(2)]
        points = np.array(list(itertools.product(*spans)))
        values = evaluate(code, dict(zip(FACTS, points.T, strict=True)), len(points))
        truth = Truth(truth_of(program, forecast))
        assert truth == Truth.MAYBE or (values == (truth == Truth.ALWAYS)).all(), text
        seen.add(truth)
    assert seen == set(Truth) - ({Truth.MAYBE} if widest == 0 else set())
