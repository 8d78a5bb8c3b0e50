"""The weights of `tactical` under Dirtside. Worth is counted in an Ogre's treads.

A weapon's *punch* is the treads that it takes off an Ogre in a shot, at middle range in the open.
"""

from simcore.jit import F64, Record, overlay, record


@record
class Weights(Record):
    # What things are worth.
    body: F64  # any friend
    scalp: F64  # any enemy
    life: F64  # each point of a friend's punch
    prey: F64  # and of an enemy's
    guns: F64  # each point of the punch of an Ogre's gun
    missile: F64  # an enemy's missile
    observer: F64  # each point of the punch that a friend can call on
    blinding: F64  # and that an enemy can
    goal: F64  # a unit to destroy or guard
    # Where to go.
    advance: F64  # each inch nearer to a unit to destroy
    close: F64  # and to the enemy, for a side with none
    standoff: F64  # the inches from the enemy at which that stops
    lead: F64  # the inches ahead of it at which a guard meets it
    leash: F64  # and the most that it goes from what it guards
    caution: F64  # the fire that a hex draws
    wariness: F64  # the same, for an Ogre
    hidden: F64  # the share of that which a hex out of sight still draws
    lurking: F64  # the same, for an Ogre
    crossing: F64  # the share of the rest that it draws if an Ogre sees the way there
    poise: F64  # a shot from the hex in the next turn
    stalking: F64  # the same, for an Ogre
    spotting: F64  # an observer's view of an Ogre, for each point of punch
    dodge: F64  # the harm of markers near the hex
    crowd: F64  # each friend nearby, while the enemy has area fire
    ram: F64  # the harm of a ram, while it has a gun
    # When to fire.
    hold: F64  # an Ogre keeps a gun for later unless its shot is worth this much of its punch
    react: F64  # likewise for opportunity fire by an Ogre
    ambush: F64  # and by any other unit, which loses its activation
    launch: F64  # the least that a last missile is spent on
    patience: F64  # a side passes, if it may, unless a platoon has this much to gain
    # Where to start.
    forward: F64  # the share of the way from what it guards to the enemy
    picket: F64  # the same, for infantry
    shelter: F64  # in inches: cover, and being out of sight
    spacing: F64  # each friend nearby, if the enemy has area fire
    hiding: F64  # being out of sight, for a building


weights_of = overlay(Weights)
