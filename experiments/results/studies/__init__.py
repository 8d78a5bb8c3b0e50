"""The results of the commands that play many runs to answer one question."""
