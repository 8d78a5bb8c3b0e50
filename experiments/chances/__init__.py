"""Exact chances for attacks on one target, from the engine's table and data."""
