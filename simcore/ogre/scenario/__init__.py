"""The board game's scenario keys and unit types, and the checks that make a case of them."""
