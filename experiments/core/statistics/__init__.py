"""Confidence intervals, from plain arrays."""
