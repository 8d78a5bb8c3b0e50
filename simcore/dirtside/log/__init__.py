"""Reads what the kernels log, and puts it into words."""
