"""The answers of `explain`: how each is worked out from the games, worded and drawn."""
