"""Lets a test see, or forbid, practice."""

import pytest

from policies.learner.practice import Trainer


def no_practice(monkeypatch):
    monkeypatch.setattr(Trainer, "advance", lambda *_: pytest.fail("it practised"))


def watched_plans(monkeypatch):
    """A list to which each plan is added as its practice starts."""
    plans, usual = [], Trainer.__init__
    monkeypatch.setattr(Trainer, "__init__", lambda self, p: plans.append(p) or usual(self, p))
    return plans
