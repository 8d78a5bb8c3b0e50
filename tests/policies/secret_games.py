"""Games in which blue has a secret, and ways to change it."""

import dataclasses

import numpy as np

from policies.orders.placing import random_start
from simcore.constants.codes import Status
from simcore.constants.limits import NOBODY
from simcore.jit import array
from simcore.ogre.addons.anti_ogre_mines import set_mine_carrier
from simcore.ogre.addons.field_works import is_hidden_obstacle
from simcore.ogre.addons.mines import change_mines
from simcore.ogre.rules.stacks import lift_unit, place_unit
from simcore.ogre.state.codes import Category
from simcore.ogre.state.events import Event
from tests.table import SCRIPTED, Table

# Blue keeps still, so that nothing that it does gives its secrets away.
LURKER = dataclasses.replace(SCRIPTED, decisions=SCRIPTED.decisions | {"deploy": random_start})
RED, BLUE = 0, 1
RAIDERS = {"heavy-tank": 2, "gev": 1, "infantry": 3, "engineers": 1}
GARRISON = {"howitzer": 1, "light-tank": 1, "infantry": 2, "dummy": 3, "mine": 8}
TWINS = {"depot": "strongpoint", "office": "admin-building"}
POST = {"unit": "command-post", "hex": "1403"}
VICTORY = [
    {"name": "red", "winner": "red", "when": "destroyed(post) and lost_vp(red) < 6"},
    {"name": "blue", "winner": "blue"},
]


def scene(player, seed, red, blue, grid=("." * 14 + "\n") * 6, **keys):
    """Red comes from the west to destroy blue's post."""
    red = {"enter": ["0101 0102", "0105 0106"], "goals": [{"destroy": "post"}]} | red
    blue = {"setup": "columns 9-13", "goals": [{"guard": "post"}]} | blue
    keys |= {"victory": VICTORY, "end": "full_turns >= 8", "seed": seed, "set_up": False}
    sides = {"red": red, "blue": blue}
    return Table("", "post:CP@1403", grid=grid, sides=sides, players=[player, LURKER], **keys)


def raid(player, seed):
    return scene(player, seed, {"force": RAIDERS}, {"camouflage": True, "force": GARRISON})


def ogre_raid(player, seed):
    sappers = {"force": {"infantry": 12, "anti-ogre-mine": 3}}
    return scene(player, seed, {"force": {"mark-ii": 2}}, sappers)


def fork(player, seed):
    roads = ["1403 1303 1203 1103 1003 0903 0803 0703 0603 0503 0403 0303 0203 0103"]
    roads += ["0403 0404 0405 0305 0205 0105"]
    red = {"force": RAIDERS, "goals": [{"kill": "blue"}]}
    trucks = {"enter": "east edge", "route": "road", "may_wait": True, "force": {"truck": 2}}
    blue = trucks | {"goals": [{"escort": "truck"}]}
    keys = {"grid": ("." * 14 + "\n") * 6, "board": {"roads": roads}, "end": "full_turns >= 8"}
    blue["detachments"] = {"picket": {"setup": "columns 9-13", "force": {"light-tank": 2}}}
    keys |= {"sides": {"red": red | {"enter": "west edge"}, "blue": blue}, "set_up": False}
    return Table(players=[player, LURKER], seed=seed, **keys)


def landing(player, seed):
    shallows = {"shallows": {"setup": "column 8", "force": {"obstacle": 2}}}
    red = {"craft": "landing-craft", "force": {"heavy-tank": 2, "infantry": 3}}
    blue = {"force": {"infantry": 2}, "detachments": shallows}
    return scene(player, seed, red, blue, grid=("~" * 8 + "." * 6 + "\n") * 6)


def masquerade(player, seed):
    twins = {"setup": "1301 1306", "stacks": 1, "disguise": {"within": 2}}
    place = {name: {"unit": unit, "detachment": "twins"} for name, unit in TWINS.items()}
    blue = {"detachments": {"twins": twins}, "place": place | {"post": POST}}
    return scene(player, seed, {"force": RAIDERS, "goals": [{"destroy": "depot"}]}, blue)


def own_units(table, side):
    return range(table.setup.sides[side].first_unit, table.setup.sides[side].end_unit)


def move_mines(table):
    mines, zone = table.frame.secrets.mines[BLUE], table.setup.regions[table.setup.sides[BLUE].zone]
    hexes = array(zone.hexes)[: zone.count]
    laid = np.repeat(hexes, array(mines.off_road)[hexes])
    for old, new in zip(laid, np.random.default_rng(0).choice(hexes, len(laid)), strict=True):
        change_mines(table.frame, BLUE, old, False, -1)
        change_mines(table.frame, BLUE, new, False, 1)


def swap_counters(table):
    """What was under each marker is now under the next."""
    units = table.game.units
    markers = [k for k in own_units(table, BLUE) if units[k].category == Category.MARKER]
    markers = [k for k in markers if units[k].status == Status.ON_MAP]
    following = dict(zip(markers, np.roll(markers, -1), strict=True))
    for knower in (table.frame.secrets, table.frame.minds[BLUE]):
        array(knower.counter_under)[markers] = np.roll(array(knower.counter_under)[markers], 1)
        for index in own_units(table, BLUE):
            knower.marker_over[index] = following.get(knower.marker_over[index], NOBODY)


def move_bearers(table):
    squads = [
        k for k in own_units(table, BLUE) if table.game.units[k].category == Category.INFANTRY
    ]
    bearers = np.roll(array(table.frame.secrets.mine_carriers)[squads], 1)
    for squad, bears in zip(squads, bearers, strict=True):
        set_mine_carrier(table.frame, squad, bool(bears))


def change_route(table):
    table.frame.secrets.routes[BLUE] ^= 1


def move_obstacles(table):
    """Each goes three hexes along the shore."""
    for index in own_units(table, BLUE):
        if is_hidden_obstacle(table.setup, table.game.units[index]):
            row = int(table.narrator.hex(table.frame.secrets.sites[index])[2:])
            site = table.hex(f"08{(row + 2) % 6 + 1:02}")
            table.frame.secrets.sites[index] = table.frame.minds[BLUE].sites[index] = site


def swap_twins(table):
    """They change places, and are shown where they were."""
    twins, truth = list(map(table.index, TWINS)), array(table.frame.secrets.identity)
    hexes = [table.game.units[index].hex for index in twins]
    for index in twins:
        lift_unit(table.setup, table.game, index)
    for index, at in zip(twins, reversed(hexes), strict=True):
        place_unit(table.setup, table.game, index, at)
    truth[twins] = truth[twins[::-1]]


def change_dice(table):
    table.frame.dice.stream.key ^= 12345


def change_mind(table):
    mind = table.frame.minds[BLUE]
    array(mind.weights)[:], array(mind.intent)[:] = 7.0, 1.0
    mind.stream.key ^= 12345


def events(*kinds):
    return lambda table: sum(table.events(kind, side) for kind in kinds for side in table.sides)


# The game, the change, and a count that rises when play brings the change to light.
SECRETS = {
    "mines": (raid, move_mines, events(Event.MINES_FOUND, Event.MINES_FIRED)),
    "counters": (raid, swap_counters, events(Event.REVEALS, Event.DUMMIES_EXPOSED)),
    "dice": (raid, change_dice, lambda table: table.frame.dice.stream.counter),
    "mind": (raid, change_mind, events()),
    "mine_carriers": (ogre_raid, move_bearers, events(Event.OVERRUNS)),
    "route": (fork, change_route, events()),
    "obstacles": (landing, move_obstacles, events(Event.OBSTACLES_FOUND)),
    "disguise": (masquerade, swap_twins, events(Event.IDENTIFICATIONS)),
}
