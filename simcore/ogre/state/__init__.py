"""The records and enums of the board game: `Setup` never changes, and `Game` is the position."""
