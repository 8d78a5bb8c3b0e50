"""The commands that help to write files: `list`, `new`, `check`, `map` and `schema`."""
