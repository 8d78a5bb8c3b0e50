"""A slow, plain referee that checks a game's log against the rules.

`review.review(scene, log)` keeps a position of its own and returns findings. It has its own
geometry and charts, and only `test_games` imports the engine. Unit figures come from the scene.

Each action is checked, and then leaves debts: the rolls and losses that must follow it. A debt
still open at the next action is a finding, and so is a loss that pays none.

Checked: the order of turns and steps, set-up, entry and escape, moves, stacking, hazards and
recovery, fire and spillover, overruns, rams, groups, riding, packs, buildings and water; defence
in field works; a laser's attack, and smoke; anti-Ogre mines, critical hits and repairs;
and what blasts, mines and falling bridges do to units.

Followed, but not checked:

- changes to terrain, roads and bridges, and the odds and defence of most attacks on them;
- where works and mines lie, when a mine is met, and the dice and conditions of engineers' tasks;
- whether engineers at a repair were under fire;
- who may intercept a missile and the roll needed, and where a cruise missile comes down;
- when a face-down counter is turned up, except that it must be before it acts;
- which stuck vehicles are captured, and when an unarmed Ogre must leave an overrun.

Not judged at all: when play ends, the score, and whether the dice are fair.
"""
