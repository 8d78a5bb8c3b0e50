"""The search among a side's legal purchases, which `search` and `--rebuy` share."""
