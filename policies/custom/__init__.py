"""A player that a user writes: a few plain functions over a bundled player."""
