"""Picks one game of a run, follows its log, and draws it as a web page."""
