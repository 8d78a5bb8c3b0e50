"""The players of the Dirtside rule set."""
