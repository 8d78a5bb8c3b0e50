"""Tables of units, from a spreadsheet or pasted as text."""
