"""Intervals and equilibria, from plain arrays."""
