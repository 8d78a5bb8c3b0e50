"""A learner with random networks, which overrules `tactical` in every way that it can."""

import collections
import dataclasses

import numpy as np

from policies.learner.network import PARAMETERS, as_networks, initial_parameters
from policies.learner.player import LEARNER
from simcore.core.engine import Learned


def wild_networks(scales, seed=0):
    rng = np.random.default_rng(seed)
    return np.array([initial_parameters(rng) + rng.normal(0, s, PARAMETERS) for s in scales])


def learner_with(networks, learner=LEARNER):
    """The same networks serve every side."""
    own = as_networks(networks)
    learned = Learned(collections.defaultdict(lambda: own))
    return dataclasses.replace(learner, learned=learned)


WILD = dataclasses.replace(learner_with(wild_networks([0.03, 0.08, 0.2])), name="wild")
