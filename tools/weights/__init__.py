"""Fits the shipped weights of `tactical` by self-play. `make weights` runs it."""
