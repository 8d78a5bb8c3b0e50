"""`explain`, and the further games that it plays for new bands and for bans."""
