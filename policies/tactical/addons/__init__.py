"""What `tactical` does with each add-on. None of it is compiled for a scenario without one.

An *order hook* gives an add-on's own orders or choices. A *score hook* changes how the core scores
a move, a set-up hex or an attack. `policies/tactical/player.py` lists both.
"""
