"""Exact chances for attacks on one target, found by having the engine roll every die."""
