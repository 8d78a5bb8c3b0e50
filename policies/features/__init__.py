"""Facts about a position, which any player may read. None of them depends on a weight.

Each measure is a kernel that fills a record of the caller's, so a player keeps those records in its
own scratch memory. A measure that needs a price takes it as an argument, or from a field that the
caller has filled, and answers in the units of that price. A kernel that takes an `AgentState` reads
only its side and the order in which it breaks ties.

    objective       the goal that a side is pursuing: `find_objective`
    victory         the level that waiting, leaving or dying would bring, and the last turn
    strength        how strong a unit or a force is
    travel, hexes   how far each hex is from a goal, and how well it protects
    influence       how near a force is to each hex, and how much of it
    survey          a side's counters and its foes, which the next three start from: `survey_side`
    threat          the enemy fire that can reach each hex: `map_threats`
    fire_potential  what a counter's fire would gain from each hex: `list_shots`, `score_fire`
    situation       the state of the side: `read_clock`, `read_race`, `read_forces`
    overrun_value   the expected outcome of an overrun

Attack is in points as printed, or in *halves* of a point. Travel is in `TRAVEL_POINT`s to the
movement point (MP). A ratio in *doublings* is its logarithm to base 2.
"""
