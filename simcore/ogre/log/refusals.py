"""Describes the decision that the engine has just refused."""

import itertools

from simcore.constants.limits import MAX_PATH, MAX_SIDES, NOBODY, NOWHERE
from simcore.core.log.narration import OFF_MAP
from simcore.ogre.log.reader import LogReader
from simcore.ogre.rules.decisions import ORDER_HOOKS, PROTOTYPES, call_choice
from simcore.ogre.state.codes import Step, Verb
from simcore.ogre.state.faults import Fault
from simcore.ogre.state.hooks import AddOn
from simcore.ogre.state.sim_state import SimState

_LONGEST_LIST = 12


def side_asked(frame: SimState) -> int:
    """The side whose decision was last called: if several share it, the one whose turn it is."""
    for side in (frame.game.side, *range(MAX_SIDES)):
        if any(getattr(frame.minds[side].decisions, name) == frame.asked for name in PROTOTYPES):
            return side
    return frame.game.side


def last_decision(frame: SimState) -> str:
    """One kernel may serve for several decisions, so try those that the position calls for."""
    game, mind = frame.game, frame.minds[frame.fault_side]
    if frame.fault == Fault.NO_SUCH_ENTRY:
        names = ["choose_entry"]
    elif game.step == Step.SET_UP:
        names = ["muster", "deploy", "choose_entry"]
    elif game.fight.hex != NOWHERE:
        names = ["overrun_fire", "casualty"]
    else:
        names = ["fire" if game.step == Step.FIRE else "move", "plan", "casualty", "deploy"]
    addresses = {name: getattr(mind.decisions, name) for name in names}
    for add_on, name in itertools.product(AddOn, ORDER_HOOKS):
        addresses[f"{add_on.name.lower()}.{name}"] = getattr(mind.order_hooks[add_on], name)
    return next((name for name, at in addresses.items() if at == frame.asked != 0), names[0])


def refused_order(reader: LogReader, frame: SimState) -> str:
    decision, order = last_decision(frame), frame.minds[frame.fault_side].order
    if frame.fault in (Fault.MUST_ENTER, Fault.MUST_FIRE, Fault.MUST_RIDE, Fault.WROTE_TO_GAME):
        return f"in `{decision}`"
    if (PROTOTYPES | ORDER_HOOKS)[decision.rpartition(".")[2]] is call_choice:
        is_pick = decision in ("choose_entry", "options.choose", "routes.choose")
        about = "" if is_pick else f" for {reader.unit(frame.subject)}"
        is_hex = decision in ("deploy", "field_works.choose")
        answer = reader.hex(frame.choice) or OFF_MAP if is_hex else frame.choice
        return f"`{decision}` answered {answer}{about}"
    verb = Verb(order.verb).name if 0 <= order.verb < len(Verb) else f"verb {order.verb}"
    words = [verb, *(reader.unit(order.units[k]) for k in range(min(order.count, _LONGEST_LIST)))]
    words += [
        f"> {reader.hex(order.path[k]) or OFF_MAP}" for k in range(min(order.steps, MAX_PATH))
    ]
    words += [f"at {reader.unit(order.target)}"] * (order.target != NOBODY)
    return f"`{decision}` ordered {' '.join(words)}"
