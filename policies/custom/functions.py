"""Checks a user's function against its decision, and gives it an address that kernels can call."""

import inspect
import numbers
import os
import threading
import traceback
from collections.abc import Callable, Mapping
from pathlib import Path
from types import FunctionType
from typing import Any, cast

import numpy as np

from policies.custom import sources
from policies.custom.sources import Function
from simcore.jit.build import INTERPRETED
from simcore.jit.kernels import Pointer, callback_address
from simcore.jit.user_code.errors import CodeError, SourceLine
from simcore.jit.user_code.views import view
from simcore.messages.errors import InputError
from simcore.ogre.rules.decisions import PROTOTYPES
from simcore.ogre.state.sim_state import AgentState

_EXTRA_PARAMETERS = {"deploy": "counter", "choose_entry": "zones", "casualty": "group"}
_ANSWERS = {
    "deploy": "a hex",
    "choose_entry": "a zone's number",
    "casualty": "a squad",
    "muster": "False",
}
_MEMORY = dict(cast(Any, AgentState)._fields_)["memory"]
_INSTALL_FOLDER = Path(__file__).parents[2]
_OUR_FOLDERS = tuple(f"{_INSTALL_FOLDER / package}{os.sep}" for package in ("simcore", "policies"))

_compiled: dict[Any, int] = {}
_one_at_a_time = threading.RLock()  # A breakpoint then holds the other threads too.


def _parameters_of(decision: str) -> list[str]:
    extra = [_EXTRA_PARAMETERS[decision]] if decision in _EXTRA_PARAMETERS else []
    return ["setup", "game", "mind", *extra]


def weight_defaults(decision: str, function: Any) -> dict[str, Any]:
    """The default of each of a function's weights: its parameters after the decision's own.

    A function that cannot answer the decision is refused.
    """
    if not isinstance(function, FunctionType):
        raise InputError(f"should be a plain function, not a {type(function).__name__}", decision)
    given = _parameters_of(decision)
    parameters = list(inspect.signature(function, follow_wrapped=False).parameters.values())
    fixed, extra = parameters[: len(given)], parameters[len(given) :]
    is_plain = all(p.kind <= p.POSITIONAL_OR_KEYWORD and p.default is p.empty for p in fixed)
    are_weights = all(p.default is not p.empty and p.kind != p.POSITIONAL_ONLY for p in extra)
    if len(fixed) < len(given) or not is_plain or not are_weights:
        cause = f"`{decision}` takes ({', '.join(given)}), and then any weights, as in `gap=3`"
        raise CodeError(SourceLine.of(function), cause)
    if inspect.isgeneratorfunction(function) or inspect.iscoroutinefunction(function):
        raise CodeError(
            SourceLine.of(function), f"`{decision}` should return one answer for each call"
        )
    return {p.name: p.default for p in extra}


def _answer_checker(decision: str) -> Callable[[type], str]:
    """A function that says what is wrong with an answer of some type, or gives ""."""

    def check(kind: type) -> str:
        if decision == "plan":
            return "" if kind is type(None) else "`plan` returns nothing; the base's always follows"
        is_flag = issubclass(kind, bool | np.bool_)
        picks_number = decision in _EXTRA_PARAMETERS
        is_fit = not picks_number if is_flag else issubclass(kind, numbers.Integral)
        if is_fit:
            return ""
        wanted = f"return {_ANSWERS.get(decision, 'an order, False')} or INHERIT"
        if kind is type(None):
            return f"`{decision}` can end with no answer; on every path it should {wanted}"
        return f"`{decision}` should {wanted}" + (", as a whole number" if picks_number else "")

    return check


def as_code_error(error: BaseException, fallback: SourceLine) -> CodeError:
    """An exception from plain Python as a `CodeError`, with the user's part of its traceback."""
    frames = traceback.extract_tb(error.__traceback__)
    frames[:] = [f for f in frames if not f.filename.startswith((*_OUR_FOLDERS, "<frozen"))]
    own = [f for f in frames if f.filename == frames[0].filename]
    place = SourceLine.at(own[-1].filename, own[-1].lineno or 0) if own else fallback
    trail = "\nTraceback (most recent call last):\n" + "".join(frames.format()).rstrip()
    return CodeError.raised(place, error, trail if len(frames) > 1 else "")


def _python_entry(
    decision: str, function: Function, slots: Mapping[str, int]
) -> Callable[..., int]:
    """A function of the decision's own parameters, which calls the user's as plain Python."""
    check, place = _answer_checker(decision), SourceLine.of(function)

    def ask(*args: Any) -> int:
        weights = {name: args[2].weights[slot] for name, slot in slots.items()}
        try:
            with _one_at_a_time:
                answer = function(*(view(arg, _MEMORY) for arg in args), **weights)
        except Exception as error:
            raise as_code_error(error, place) from error
        if fault := check(type(answer)):
            raise CodeError(place, fault)
        return int(answer or 0)

    return ask


def _compiled_entry(decision: str, function: Function, slots: Mapping[str, int]) -> Function:
    """A function of the decision's own parameters to compile, which passes the weights on."""
    given = ", ".join(_parameters_of(decision))
    weights = "".join(f", {name}=mind.weights[{slot}]" for name, slot in slots.items())
    call = f"own({given}{weights})"
    space = {"own": function, "__name__": __name__}
    body = f"{call}; return 0" if decision == "plan" else f"return {call}"
    exec(f"def entry({given}): {body}", space)
    return cast(Function, space["entry"])


def address_for(decision: str, function: Function, slots: Mapping[str, int], python: bool) -> int:
    """The address at which kernels can call a user's function. Unchanged code compiles once.

    `slots` says where in the mind each of its weights is.
    """
    parameters = cast(Pointer, PROTOTYPES[decision]).signature[1][1:]
    if python or INTERPRETED:
        return callback_address(_python_entry(decision, function, slots), parameters)
    graph = sources.call_graph([function])
    codes = [(callee.__code__, callee.__code__.co_filename) for callee in graph]
    key = (decision, sources.fingerprint(graph), *codes, *slots.items())
    if key not in _compiled:
        from simcore.jit.user_code.compile import compile_entry

        callees = dict.fromkeys(graph) | {function: _answer_checker(decision)}
        entry = _compiled_entry(decision, function, slots)
        _compiled[key] = compile_entry(entry, parameters, callees, _MEMORY)
    return _compiled[key]
