"""A second rule set: Ogres under Dirtside II, with opposed dice, inches and alternating goes."""
