"""Batches: a study file's grid, played into a folder that can always be taken up again."""
