"""`replay`: one game, move by move."""
