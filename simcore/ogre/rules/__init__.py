"""The core rules of the board game, as kernels.

A function that takes a `Game` only reads it, unless it says otherwise or plainly moves a unit. One
that takes a `SimState` is the engine's own: it rolls dice and changes the position. One whose name
ends in `_fault` returns the `Fault` that makes an order illegal, or `Fault.NONE`.
"""

# Raised whenever the same scenario, players and seed could give a different game.
RULES_VERSION = 6
