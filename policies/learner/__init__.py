"""`learner`: a network that starts as `tactical`, and learns by self-play where to differ."""
