"""Changes a key of a scenario, and finds where the score meets a target."""
