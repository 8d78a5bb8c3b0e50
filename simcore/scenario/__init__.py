"""Reads and checks scenarios, maps and units. `case.load_case` is the way in."""
