"""What a scenario holds under every rule set: its schema, its sides and what they buy."""
