"""Gets cases ready, and plays their games."""
