"""`make bench`: measures speed and memory. Run nothing else beside it.

A shared machine's speed drifts, so each ratio is a median over pairs of runs taken one after the
other.
"""
