"""The rules of the game, as kernels. Functions that take a `Game` only read it unless they say so.

Those that take a `SimState` are the engine's own: they roll dice and change the position.
"""

# Raised whenever the same scenario, players and seed could give a different game.
RULES_VERSION = 6
