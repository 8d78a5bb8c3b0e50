"""The results that all commands build on: a run, a comparison, and their manifest and notes."""
