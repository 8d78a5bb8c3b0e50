"""The `lookahead` player: a Monte Carlo search over plans, of which `learner` plays the best.

A plan is an `Intent` and a state of the mind's random stream. Rollouts run on the mind's
`RolloutState`, with dice of their own and a sample of the enemy's secrets. Each stops after a turn,
and takes the critic's chance of winning. With no practice, `tactical` plays them to the end.
"""
