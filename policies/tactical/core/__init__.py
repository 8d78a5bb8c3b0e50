"""How `tactical` plays the core rules: it puts weights on the features, and takes the best score.

In each step `stance` picks the weights that apply, and `unit_values` fixes the prices. `movement`
then takes the counters in `move_order`, and scores the hexes in reach by `move_goals` and
`hex_scores`. `firing` lists the shooters for `fire_allocation`.
"""
