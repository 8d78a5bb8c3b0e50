"""The options that the commands share, and the handling of one call from start to end."""
