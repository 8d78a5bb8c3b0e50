"""Runs a condition over a row of facts. Both rule sets use it."""

from simcore.jit import kernel
from simcore.ogre.state.codes import Op
from simcore.ogre.state.programs import Facts, Program, Stack

# Sums of fractional VP differ in their last bits; numbers closer than this are equal.
TOLERANCE = 1e-9


@kernel
def _combine(op: int, left: float, right: float) -> float:
    if op == Op.ADD:
        return left + right
    if op == Op.SUBTRACT:
        return left - right
    if op == Op.MULTIPLY:
        return left * right
    if op == Op.DIVIDE:
        return left / right if right != 0 else 0.0
    if op == Op.MIN:
        return min(left, right)
    if op == Op.MAX:
        return max(left, right)
    if op == Op.LESS:
        return left < right - TOLERANCE
    if op == Op.AT_MOST:
        return left <= right + TOLERANCE
    return abs(left - right) <= TOLERANCE


@kernel
def holds(program: Program, facts: Facts, stack: Stack) -> bool:
    """Run a condition over a row of facts."""
    top = -1
    for k in range(program.length):
        instruction = program.instructions[k]
        if instruction.op == Op.NUMBER:
            top += 1
            stack[top] = instruction.number
        elif instruction.op == Op.FACT:
            top += 1
            stack[top] = facts[instruction.fact]
        elif instruction.op == Op.NOT:
            stack[top] = stack[top] == 0
        elif instruction.op == Op.ABS:
            stack[top] = abs(stack[top])
        else:
            top -= 1
            stack[top] = _combine(instruction.op, stack[top], stack[top + 1])
    return stack[0] != 0
