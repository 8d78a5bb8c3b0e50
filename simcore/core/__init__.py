"""What both rule sets share."""
