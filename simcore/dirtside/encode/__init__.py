"""Fills the records from a case."""
