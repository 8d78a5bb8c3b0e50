"""The keys that every unit has, and tables of units from a spreadsheet or from text."""
