"""A score along one key, and where it meets a target. `balance` and `price` share it."""
