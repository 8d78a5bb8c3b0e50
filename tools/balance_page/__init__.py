"""`make balance`: measures every bundled case, and writes docs/findings/balance.md."""
