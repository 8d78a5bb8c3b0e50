"""Helps users write their own files: starters, schemas, and maps to edit in Tiled."""
