"""What both rule sets share: cases, the engine, dice, the board and victory programs."""
