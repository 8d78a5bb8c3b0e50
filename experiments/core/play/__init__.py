"""Plays games, on threads or on a cluster."""
