"""Runs a user's own functions, compiled or as plain Python, with checks and plain errors."""
