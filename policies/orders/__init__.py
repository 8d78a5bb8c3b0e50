"""Builds legal orders, for any player."""
