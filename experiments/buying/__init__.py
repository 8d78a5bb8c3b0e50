"""Changes what a side buys: to price a unit, and to search for the best force."""
