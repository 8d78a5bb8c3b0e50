"""Onlookers, which describe each position of a game in numbers, and take no part in play."""
