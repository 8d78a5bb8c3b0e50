"""`odds`: the exact chances of attacks on one target."""
