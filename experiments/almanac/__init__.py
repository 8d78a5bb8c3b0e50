"""`make balance`: measures every bundled case, and writes docs/balance.md."""
