"""The weights of `tactical` under Dirtside. Worth is counted in an Ogre's treads.

A weapon's firepower is the treads that it takes off an Ogre in a shot, at middle range in the open.
"""

from simcore.jit import F64, Record, overlay, record


@record
class Weights(Record):
    """Each weight by its name in a weights file."""

    # What things are worth.
    body: F64  # any friend
    scalp: F64  # any enemy
    life: F64  # each point of a friend's firepower
    prey: F64  # each point of an enemy's firepower
    guns: F64  # each point of the firepower of an Ogre's gun
    missile: F64  # an enemy's missile
    observer: F64  # each point of the firepower that a friend can call on
    blinding: F64  # each point of the firepower that an enemy can call on
    goal: F64  # a unit to destroy or guard
    # Where to go.
    advance: F64  # each inch nearer to a unit to destroy
    close: F64  # each inch nearer to the enemy, for a side with nothing to destroy
    standoff: F64  # the inches from the enemy at which `close` stops
    lead: F64  # the inches ahead of an enemy at which a guard meets it
    leash: F64  # the most inches that a guard goes from what it guards
    caution: F64  # the fire that a hex draws
    wariness: F64  # `caution`, for an Ogre
    hidden: F64  # the share of that fire which a hex out of sight still draws
    lurking: F64  # `hidden`, for an Ogre
    crossing: F64  # the share of the rest that it draws if an Ogre sees the way there
    poise: F64  # a shot from the hex in the next turn
    stalking: F64  # `poise`, for an Ogre
    spotting: F64  # an observer's view of an Ogre, for each point of firepower
    dodge: F64  # the harm of markers near the hex
    crowd: F64  # each friend nearby, while the enemy has area fire
    ram: F64  # the harm of a ram, while it has a gun
    # When to fire.
    hold: F64  # the share of its firepower that an Ogre's shot must be worth, or the gun waits
    react: F64  # `hold`, for opportunity fire by an Ogre
    ambush: F64  # `hold`, for opportunity fire by any other unit, which loses its activation
    launch: F64  # the least that a last missile is spent on
    patience: F64  # a side passes, if it may, unless a platoon has this much to gain
    # Where to start.
    forward: F64  # the share of the way from what it guards to the enemy
    picket: F64  # `forward`, for infantry
    shelter: F64  # in inches: cover, and being out of sight
    spacing: F64  # each friend nearby, if the enemy has area fire
    hiding: F64  # being out of sight, for a building


weights_of = overlay(Weights)
