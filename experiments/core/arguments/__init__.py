"""Checks a user's arguments, and turns them into cases, players and numbers of games."""
