"""What the user is told: errors, and commands to paste."""
