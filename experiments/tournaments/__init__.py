"""`tournament`: player against player, and the equilibrium."""
