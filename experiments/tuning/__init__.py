"""`tune`: one side's weights, fitted to a case."""
