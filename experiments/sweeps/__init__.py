"""`sweep`: a case at many values of its keys."""
