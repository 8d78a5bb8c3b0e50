"""How `tactical` plays the core rules."""
