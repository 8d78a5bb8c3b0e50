"""Facts about a position, which any player may read."""
