"""Generated cases that are about even, each a pure function of its family and its number."""

import copy
import itertools
import tempfile
from pathlib import Path

import numpy as np
import tomlkit

from experiments.core.play.session import Session, Trial
from policies.tactical.player import TACTICAL
from simcore.core.case import Case
from simcore.loading.cases import load_case
from simcore.messages.errors import InputError
from tools.starting_network.scenarios import Draft, Family, Keys

_GAMES = 60
_STEPS = 4
_NEAR_EVEN = 0.2  # Practice learns little from a game that one side nearly always wins.
_MOST_UNFINISHED = 0.2


def _case_of(keys: Keys, scale: float) -> Case:
    """The case, with the defender's budgets multiplied by `scale`."""
    keys = copy.deepcopy(keys)
    defender = keys["sides"]["defender"]
    defender["budget"] = {pool: round(n * scale) for pool, n in defender["budget"].items()}
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "generated.toml")
        path.write_text(tomlkit.dumps(keys), encoding="utf-8")
        return load_case(path)


def _evened(keys: Keys) -> Case | None:
    """The case at a size of defence that makes it about even under `tactical`, if one is found."""
    session = Session(0, 1, progress=False)
    doublings = 0.0
    for step in range(_STEPS):
        case = _case_of(keys, 2**doublings)
        (run,) = session.runs([Trial(case, [TACTICAL] * 2, _GAMES)])
        lead = run.score["value"].iloc[0] - 0.5
        if abs(lead) < _NEAR_EVEN:
            return case if (run.games["ending"] != "finished").mean() < _MOST_UNFINISHED else None
        doublings += np.sign(lead) * 0.6 ** (step + 1)
    return None


def generated_case(family: Family, number: int) -> Case:
    """The first draft of this number that loads and can be made about even."""
    for attempt in itertools.count():
        keys = family(Draft(np.random.default_rng([number, attempt])))
        try:
            case = _evened(keys)
        except InputError:  # such as a force with no room to set up
            continue
        if case is not None:
            return case
    raise AssertionError
