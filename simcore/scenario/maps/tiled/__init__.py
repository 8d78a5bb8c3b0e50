"""Maps that were traced in the Tiled editor."""
