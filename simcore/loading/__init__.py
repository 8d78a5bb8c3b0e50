"""Turns a name or a file into a case of either rule set. `cases.load_case` is the way in."""
