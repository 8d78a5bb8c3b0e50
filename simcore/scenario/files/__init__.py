"""Finds, reads, normalizes, patches and writes the TOML files that users type."""
