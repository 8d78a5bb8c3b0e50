"""Trains the network that a practice starts from, on generated scenarios, and tests it."""
