"""`learner` under Dirtside: its `tactical`, corrected by the network that both rule sets use."""
