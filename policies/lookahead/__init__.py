"""`lookahead`: tries several plans for its turn by rollouts, and has `tactical` play the best.

A plan is an `Intent` and a state of the mind's random stream. Rollouts run on the mind's spare
frame, with dice of their own and a guess at the enemy's secrets.
"""
