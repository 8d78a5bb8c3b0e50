"""`train`: practice that is kept as a file."""
