"""`make bench`: speed, scaling, memory and start-up."""
