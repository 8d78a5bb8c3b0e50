"""`reproduce`: a saved result, played again from its folder."""
