"""Turns what the kernels log into plain data, and into words."""
