"""The developers' tools, which are not part of the installed package."""
