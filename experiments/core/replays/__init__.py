"""Turns one game's log into a replay, as text and as a page."""
