"""A slow, plain referee that checks a game's log against the rules.

`review.review(scene, log)` keeps a position of its own and returns findings. It has its own
geometry and charts, and only `test_games` imports the engine. Unit figures come from the scene.

Each action is checked, and then leaves debts: the rolls and losses that must follow it. A debt
still open at the next action is a finding, and so is a loss that pays none.

Checked: the order of turns and steps; set-up, options, arrivals, routes, entry and escape; moves,
stacking, hazards and recovery; fire and spillover, overruns and rams; groups, riding, packs,
buildings and water; landings and obstacles; defence in field works; lasers and smoke; tries at
missiles, and where one comes down; anti-Ogre mines, critical hits and repairs; attacks on the
ground; when a disguised unit is identified; and what blasts, mines and falling bridges do to units.
Of the Advanced GEV Rules: heavy weapons and rearming; towing; sight, heights and directed fire;
smoke rounds; suppression; flights, landings and passengers; anti-air fire; launch tubes. Of RTS:
founding, orders, build times, deliveries, the counter limit, razing, overhauls and digging in.

Followed, but not checked:

- which of its possible changes a hex undergoes, and the cutting of roads and stream bridges;
- where works and mines lie, when a mine is met, and the dice and conditions of engineers' tasks;
- whether engineers at a repair were under fire;
- when a face-down counter is turned up, except that it must be before it acts;
- the condition under `when` that brings a detachment, the roll for an option, and who picks a zone;
- that a late detachment does set up;
- which stuck vehicles are captured, and when an unarmed Ogre must leave an overrun.

Not judged at all: when play ends, the score, and whether the dice are fair.
"""
