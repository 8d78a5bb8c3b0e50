"""The weights that steer `tactical`. Their values are in weights.toml."""

import typing
from pathlib import Path
from typing import Annotated

from policies.shared.objective import Posture
from simcore.compiled import F64, Record, Row, overlay, record
from simcore.files.reading import read_toml

# One for each posture, and one for a side that guards or hunts against a force that is mostly Ogre.
STANCES = [*(posture.name.lower() for posture in Posture), "ambush"]
AMBUSH = STANCES.index("ambush")


@record
class Stance(Record):
    """The weights that depend on what the side is trying to do."""

    foot_pull: F64  # share of its worth that a group pays to be 1 MP nearer its goal
    armor_pull: F64  # the same for a vehicle
    foot_caution: F64  # how heavily a group counts its expected losses to fire
    armor_caution: F64
    overrun_caution: F64  # how heavily a counter counts its losses in an overrun
    sharing: F64  # how far each other exposed counter dilutes an enemy's threat
    missile_threat: F64  # how heavily an enemy missile counts as a threat
    cover: F64  # share of its worth that a group pays for cover under threat
    foot_crowding: F64  # share of its worth that a group pays to avoid a stackmate under threat
    armor_crowding: F64
    own_missile: F64  # the worth of keeping a missile
    enemy_missile: F64  # the worth of destroying one
    disable: F64  # the share of a vehicle's worth gained by disabling it
    last_stand: F64  # the caution that guards lose as the enemy comes near what they guard
    foot_home: F64  # a guarding group's pull toward it
    armor_home: F64
    foot_forward: F64  # at set-up, the pull toward the enemy, against 1 toward what is guarded
    armor_forward: F64
    foot_line: F64  # and how far beyond its range from the enemy's start that pull is toward
    armor_line: F64


@record
class OgreWeights(Record):
    """For the side's own Ogres, and then against the enemy's."""

    pull: F64  # on a run at a target or an exit, the worth of being 1 MP nearer
    run_caution: F64  # the cost of each point of attack that can reach it
    run_shooting: F64  # how heavily it counts the fire that a hex offers
    run_tread: F64  # the worth of each of its treads
    chase: F64  # at other times, the pull toward an enemy or a region to hold
    home: F64  # and toward what it guards
    caution: F64
    own_missile: F64  # the worth of keeping one
    tread: F64  # the worth of any other tread
    gun: F64  # these three scale the worth of a weapon, which goes by its attack and range
    spray: F64  # for a side that is all infantry
    missile: F64
    threat: F64  # how heavily its fire counts as a threat
    missile_threat: F64
    ram_threat: F64  # in points of attack
    lead: F64  # guards make for where it will be after so many moves at what they guard
    hover_caution: F64  # multiplies a hover unit's caution against it


@record
class Weights(Record):
    # The dials. Each multiplies a family of the other weights, and is 1 as shipped.
    caution: F64  # fear of fire and of overruns
    haste: F64  # every pull toward a goal or an enemy
    thrift: F64  # the worth of keeping a missile
    disarming: F64  # the worth of an Ogre's weapons, against its treads
    huddle: F64  # the wish to keep together

    damage: F64  # the worth of a tenth of a building that is to be destroyed
    reserve: F64  # missiles to keep for that building, as a multiple of those that it takes
    cohesion: F64  # share of its worth that an assault group pays for each hex ahead of the rest
    armor_cohesion: F64  # the same for a vehicle
    route_cover: F64  # how much shorter a hex seems to assault infantry for each step of cover
    entry_avoid: F64  # the MP that it gives to enter away from all the enemy
    entry_variety: F64  # the MP by which chance may favour an entry hex
    urgency: F64  # extra worth of an enemy that has reached what is guarded
    reload: F64  # the gain from reloading, as a multiple of the worth of a missile
    reload_in_range: F64  # the same, as a multiple of the next shot at the objective
    resupply: F64  # the share of a reload's gain that draws a group to a pack
    escort: F64  # the same, for a team that is still loaded
    beside_pack: F64  # the share of its worth that a missile keeps with a pack at hand
    carry: F64  # the share of a missile's worth gained for each one carried along
    pick_up: F64  # multiplies that for a pack on the ground, when no enemy is near
    pack: F64  # the share of their worth that the missiles in a pack keep
    holding: F64  # share of its worth that a counter pays to be in the region to hold
    hazard: F64  # share of its worth that a vehicle pays to avoid a hazard roll
    impatience: F64  # the share of its caution that a side loses with each quiet turn
    cargo_caution: F64  # the least caution of a loaded vehicle
    hiding: F64  # share of its worth that a counter pays to stay face down
    long_ride: F64  # a group mounts beyond so many hexes from the fighting, and gets off at half
    cruise_missile: F64  # the least that a launch must gain
    setup_cover: F64  # at set-up, the MP that a group gives for each step of cover
    ogre: OgreWeights
    stances: Annotated[Row[Stance], len(STANCES)]


weights_of = overlay(Weights)


def load_weights() -> dict[str, float]:
    """The shipped weights, in the order of the record's fields."""
    file = read_toml(Path(__file__).with_name("weights.toml"))
    weights = {n: file[n] for n, hint in typing.get_type_hints(Weights).items() if hint is float}
    for table, layout in [("ogre", OgreWeights), *((stance, Stance) for stance in STANCES)]:
        weights |= {f"{table}.{n}": file[table][n] for n in typing.get_type_hints(layout)}
    return weights
