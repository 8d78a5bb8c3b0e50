"""The limits and enums that scenario files and both rule sets share."""
