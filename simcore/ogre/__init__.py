"""The rule set of the board game, Ogre/G.E.V."""
