"""`audit`: how far a score can be trusted."""
