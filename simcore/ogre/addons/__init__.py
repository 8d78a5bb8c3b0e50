"""Rules that join the turn by address, and are compiled only for the scenarios that use them."""
