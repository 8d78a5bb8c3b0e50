"""`tactical`, the default player. It knows a scenario only by its goals and its units' figures.

Every choice is scored in one currency, *worth*, on which a rifle squad is 2 and a heavy tank 6.
"""
