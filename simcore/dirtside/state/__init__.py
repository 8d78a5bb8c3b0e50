"""The records and enums. A die is held as its number of sides, and 0 is no die."""
