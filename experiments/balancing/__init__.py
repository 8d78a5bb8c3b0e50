"""`balance`: the value of a key that makes a case even."""
