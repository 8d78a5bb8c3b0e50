"""`run` and `compare`: the victory levels of one case, or of several."""
