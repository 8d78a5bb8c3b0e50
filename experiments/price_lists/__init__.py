"""`price --list`: one list of prices under which a side's legal mixes score alike."""
