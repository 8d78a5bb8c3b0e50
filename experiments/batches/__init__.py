"""`batch`: a study file's grid, played into a folder from which it can always resume."""
