"""Hex grids, terrain, maps, and the regions that are written in words."""
