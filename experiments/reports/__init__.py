"""The page that `report` writes, and the figures that only it shows."""
