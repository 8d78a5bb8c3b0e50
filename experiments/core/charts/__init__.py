"""What the charts share: their look, their fonts and the board."""
