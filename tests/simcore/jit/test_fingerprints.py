"""Whatever could change a kernel's code changes its fingerprint."""

from collections import namedtuple
from types import ModuleType

import numpy as np
import pytest

from simcore.jit import Code, kernel
from simcore.jit.cache import current_fingerprint, group_fingerprint


def module_with(**members):
    module = ModuleType("package")
    vars(module).update(members)
    return module


def kernel_of(expression, **names):
    exec(f"def figure() -> int:\n    return {expression}", names)
    made = kernel(names["figure"])
    made.symbol = "figure"
    return made


@pytest.mark.parametrize(
    ("expression", "one", "other"),
    [
        ("X", 1, 2),
        ("X", 1, 1.0),
        ("X[1]", np.array([1, 2]), np.array([1, 3])),
        ("X[1]", (1, 2), (1, 3)),
        ("X.low", namedtuple("T", "low high")(1, 2), namedtuple("T", "high low")(1, 2)),
        ("X.A", Code("C", {"A": 1}), Code("C", {"A": 2})),
        ("X.b.C", module_with(b=module_with(C=1)), module_with(b=module_with(C=2))),
    ],
)
def test_a_constant(expression, one, other):
    first, same, changed = (
        current_fingerprint(kernel_of(expression, X=x)) for x in (one, one, other)
    )
    assert first == same != changed


def test_a_kernel_is_reached_through_its_package():
    package = module_with(rules=module_with(seven=kernel_of("7")))
    package.rules.seven.symbol = "seven"
    assert kernel_of("package.rules.seven() + 1", package=package)() == 8


def test_a_constant_that_changes_after_its_first_use_is_refused():
    made = kernel_of("X", X=1)
    group_fingerprint([made])
    made.function.__globals__["X"] = 5
    with pytest.raises(RuntimeError, match="has changed"):
        made()
