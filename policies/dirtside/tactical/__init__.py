"""The hand-written heuristic player of the Dirtside rules."""
