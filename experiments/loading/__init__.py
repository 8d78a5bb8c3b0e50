"""`load`, which opens a saved result of any command."""
