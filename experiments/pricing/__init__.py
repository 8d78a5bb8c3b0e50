"""`price`: what a unit is worth, found by play."""
