"""`search`: a side's best purchases."""
