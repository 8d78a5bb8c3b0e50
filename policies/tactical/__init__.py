"""`tactical`, the hand-written player. It knows a scenario only by its goals and its units.

`core/` plays the core rules, `addons/` plays the optional ones, and `player.py` joins the two.
Every choice is scored in one currency, *worth*, on which a rifle squad is 2 and a heavy tank 6.
"""
