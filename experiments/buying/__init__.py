"""`buy`, which lets the players spend the budgets of a case."""
