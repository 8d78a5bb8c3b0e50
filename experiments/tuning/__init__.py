"""Fits one side's weights to a case."""
