"""The `lookahead` player: a Monte Carlo search over plans, of which `tactical` plays the best.

A plan is an `Intent` and a state of the mind's random stream. Rollouts run on the mind's
`RolloutState`, with dice of their own and a sample of the enemy's secrets.
"""
