"""Turns a checked case into the `Setup` record that kernels read."""
