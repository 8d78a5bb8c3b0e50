"""The columns of a game's row, and the conditions and victory levels that read them."""
