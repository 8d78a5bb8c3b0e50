"""Builds legal orders for any player: attacks, the groups and loads before set-up, and hexes."""
