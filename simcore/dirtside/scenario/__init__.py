"""Reads and checks what a Dirtside scenario has of its own."""
