"""Small scenarios made up from a seed, and edits that leave their game as it was."""

import copy
import random
import re
from dataclasses import dataclass

import numpy as np

from policies.bundled import bundled_player
from simcore.core.engine import engine_for
from simcore.loading.cases import read_scenario, resolve
from simcore.scenario.files.reading import validate
from simcore.scenario.maps.grid_map import MapFile, build_map

COLUMNS, ROWS = 13, 9  # with an odd number of columns, a mirror keeps the lower ones
ARMOR = ["heavy-tank", "missile-tank", "light-tank", "gev", "raider", "bruiser"]
OWN_UNITS = {
    "raider": {"based_on": "gev", "attack": 3},
    "bruiser": {"based_on": "heavy-tank", "defense": 4},
    "light-tank": {"vp": 3},
}


def hexes(columns, rows=range(1, ROWS + 1)):
    return " ".join(f"{column:02}{row:02}" for column in columns for row in rows)


WEST, EAST, MIDDLE = hexes([1, 2, 3]), hexes([11, 12, 13]), hexes([6, 7, 8], [4, 5, 6])
WEST_EDGE, EAST_EDGE = hexes([1]), hexes([COLUMNS])


@dataclass(frozen=True)
class Made:
    """A scenario's tables and its map's. Every place in them is a list of hexes."""

    tables: dict
    board: dict

    def case(self):
        scenario = read_scenario(self.tables)
        return resolve("made", scenario, build_map(validate(MapFile, self.board), scenario.chart()))

    def engine(self, player="tactical"):
        case = self.case()
        return engine_for(case, [bundled_player(player, case.scenario.ruleset)] * len(case.sides))

    def with_keys(self, **keys):
        return Made(self.tables | keys, self.board)

    def scores(self, side, games, seed=0):
        """One for each game."""
        engine = self.engine()
        winners = [level.winner for level in engine.case.scenario.victory]
        worth = np.array([engine.case.even if w is None else w == side for w in winners], float)
        size = engine.most_games
        chunks = [engine.play(seed, k, min(size, games - k)) for k in range(0, games, size)]
        return worth[np.concatenate(chunks)[:, -1]]


def _board(rng):
    """Patchy ground, with a road across it that bends."""
    symbols = [[rng.choice("......fT") for _ in range(COLUMNS)] for _ in range(ROWS)]
    row, bend = rng.randint(2, ROWS - 2), rng.randint(3, COLUMNS - 2)
    road = f"{hexes(range(1, bend + 1), [row])} {hexes(range(bend, COLUMNS + 1), [row + 1])}"
    grid = "\n".join(map("".join, symbols))
    return {"name": "made", "lower_columns": "even", "grid": grid, "roads": [road]}


def _force(rng, armor):
    """A budget with a `force`, a `fill` that often has a tie, and free units."""
    return {
        "budget": {"armor": armor, "infantry": rng.randint(3, 7)},
        "force": {"heavy-weapons": 1, "light-tank": 1},
        "fill": dict.fromkeys([*rng.sample(ARMOR, 3), "infantry"], 1),
        "free": {"infantry": 1, "light-gev": 1},
    }


def _levels(condition):
    return [
        {"name": "west", "winner": "west", "when": condition},
        {"name": "east", "winner": "east"},
    ]


def _made(rng, sides, victory, **keys):
    tables = {"name": "made", "map": "made", "first": "die roll", "regions": {"middle": MIDDLE}}
    return Made(
        tables | {"units": OWN_UNITS, "sides": sides, "victory": victory} | keys, _board(rng)
    )


def even_battle(seed):
    """A raid, a fight for the middle or a plain battle, between forces that are near to even."""
    rng = random.Random(seed)
    armor = rng.randint(3, 6)
    start = rng.choice([{"setup": WEST}, {"enter": WEST_EDGE}])
    west, east = _force(rng, armor) | start, _force(rng, armor) | {"setup": EAST}
    east["place"] = {
        "depot": {"unit": "admin-building", "hex": f"12{rng.randint(2, ROWS - 1):02}"},
        "able": {"unit": "missile-tank"},
        "baker": {"unit": "infantry"},
    }
    west["free"] = west["free"] | {"missile-tank": 1, "infantry": 2}
    if seed % 3 == 0:
        west["goals"], east["goals"] = [{"destroy": "depot"}], [{"guard": "depot"}]
        victory = _levels("destroyed(depot)")
    elif seed % 3 == 1:
        west["goals"] = east["goals"] = [{"hold": "middle"}]
        victory = _levels("inside(west, middle) > inside(east, middle)")
    else:
        victory = _levels("lost_vp(east) > lost_vp(west)")
    return _made(rng, {"west": west, "east": east}, victory)


def free_for_all(seed, count):
    """Like sides that all enter by the same hexes. The one that has lost least wins."""
    rng = random.Random(seed)
    names = ["red", "blue", "green", "gold"][:count]
    side = _force(rng, 3) | {"enter": f"{hexes([1, 7, 13], [1, ROWS])}"}
    victory = []
    for name in names:
        others = ", ".join(f"lost_vp({other})" for other in names if other != name)
        when = f"lost_vp({name}) < min(999, {others})"
        victory.append({"name": name, "winner": name, "when": when})
    sides = dict.fromkeys(names, side)
    return _made(rng, sides, [*victory, {"name": "draw"}], end="full_turns >= 8")


def _by_the_clock(rng, last):
    """West's goals, and the condition on which it wins."""
    turn = rng.randint(3, last)
    hold = [{"hold": "middle"}]
    return rng.choice(
        [
            (hold, f"events(west, turns_held) >= {max(1, turn - 2)}"),
            (hold, "events(west, turns_held) > events(east, turns_held) + 1"),
            (hold, f"lost_vp(east) + 4 * events(west, turns_held) >= {rng.randint(30, 90)}"),
            (hold, f"full_turns >= {turn} and inside(west, middle) > 0"),
            ([], f"turns >= {turn} and units(west) > 0"),
        ]
    )


def _by_exits(rng, west):
    """The same, for a side that must leave by the far edge."""
    west["escape"], count = EAST_EDGE, rng.randint(1, 8)
    west["exits"] = {"early": {"by": EAST_EDGE, "last": rng.randint(4, 9)}}
    leave = [{"exit": EAST_EDGE}]
    return rng.choice(
        [
            (leave, f"escaped(west) >= {count}"),
            (leave, f"2 * exited(west, early) + escaped(west) >= {2 * count}"),
            ([{"kill": "east"}, *leave], f"escaped(west) >= {count} and units(east) < 3"),
            ([], f"escaped(west) >= {count}"),
        ]
    )


def timed_or_race(seed):
    """Scored by the clock or by exits. The forces are uneven, so one is often wiped out."""
    rng = random.Random(seed)
    west = _force(rng, rng.randint(2, 14)) | {"setup": WEST}
    east = {"force": {rng.choice(ARMOR): rng.randint(1, 7)}, "setup": EAST}
    east["goals"] = rng.choice([[], [{"hold": "middle"}]])
    if rng.random() < 0.4:
        timing = rng.choice([{"arrives": rng.randint(4, 16)}, {"when": "turns >= 14"}])
        late = {"force": {"gev": 2}} | timing
        rng.choice([west, east])["detachments"] = {"late": late}
    last = rng.choice([8, 12, 20, 30, 70])
    west["goals"], condition = _by_the_clock(rng, last) if seed % 2 else _by_exits(rng, west)
    keys = {"end": rng.choice([f"full_turns >= {last}", f"turns > {last}"])}
    keys = keys if rng.random() < 0.6 else {}
    return _made(rng, {"west": west, "east": east}, _levels(condition), **keys)


def dirtside_battle(seed):
    rng = random.Random(seed)
    force = {
        "budget": {"armor": rng.randint(5, 8)},
        "force": {"light-tank": 1, "medium-tank": 1},
        "fill": {"medium-tank": 1, "lancer": 1},
    }
    sides = {"west": force | {"setup": WEST}, "east": force | {"setup": EAST}}
    units = {"lancer": {"based_on": "medium-tank", "move": 14}, "light-tank": {"vp": 3}}
    victory = _levels("lost_vp(east) > lost_vp(west)")
    return _made(rng, sides, victory, ruleset="dirtside", units=units)


def with_keys_shuffled(made, seed):
    """The tables that list units, each in another order."""
    rng, tables = random.Random(seed), copy.deepcopy(made.tables)
    owners = [(tables, "units")]
    for side in tables["sides"].values():
        owners += [
            (side, key) for key in ("budget", "force", "fill", "free", "place") if key in side
        ]
    for owner, key in owners:
        items = list(owner[key].items())
        start = rng.randrange(1, max(2, len(items)))
        owner[key] = dict(items[start:] + items[:start])
    return Made(tables, made.board)


def with_sides_reversed(made):
    return made.with_keys(sides=dict(reversed(made.tables["sides"].items())))


def _relabelled(value, label):
    if isinstance(value, dict):
        return {key: _relabelled(item, label) for key, item in value.items()}
    if isinstance(value, list):
        return [_relabelled(item, label) for item in value]
    return re.sub(r"\b(\d\d)(\d\d)\b", label, value) if isinstance(value, str) else value


def mirrored_east_west(made):
    def label(found):
        return f"{COLUMNS + 1 - int(found[1]):02}{found[2]}"

    grid = "\n".join(row[::-1] for row in made.board["grid"].splitlines())
    return Made(_relabelled(made.tables, label), _relabelled(made.board, label) | {"grid": grid})


def mirrored_north_south(made):
    def label(found):
        return f"{found[1]}{ROWS + 1 - int(found[2]):02}"

    flipped = {"grid": "\n".join(made.board["grid"].splitlines()[::-1]), "lower_columns": "odd"}
    return Made(_relabelled(made.tables, label), _relabelled(made.board, label) | flipped)
