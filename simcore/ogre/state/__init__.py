"""The records that kernels work on: `Setup` never changes, `Game` is the public position."""
