"""Makes up scenarios of several families, with varied boards, forces, goals and victory levels."""

import functools
from collections.abc import Callable
from typing import Any

import numpy as np

from simcore.loading.map_loader import load_map
from simcore.scenario.files.reading import find
from simcore.scenario.maps.grid_map import Map

Keys = dict[str, Any]

_BOARDS = ["s1", "s3", "g1", "g2", "g3", "ogre", "ogre"]
_BOARDS += ["skirmish", "skirmish-open", "skirmish-close"]
_OPPOSITE = {"north": "south", "south": "north", "east": "west", "west": "east"}
_COMMON_ARMOR = ["heavy-tank", "missile-tank", "gev", "light-tank"]
_RARE_ARMOR = ["superheavy", "light-gev", "mobile-howitzer"]
_FIXED_GUNS = ["howitzer", "light-howitzer"]
# Each Ogre's rough worth in armor units.
_OGRES = {"mark-ii": 8, "mark-iii": 17, "mark-iii-b": 20, "mark-iv": 25, "mark-v": 25, "fencer": 22}


@functools.cache
def _board(name: str) -> Map:
    return load_map(find(name, "maps"))


class Draft:
    """A scenario in the making: its board, the attacker's edge, and the random choices."""

    def __init__(self, rng: np.random.Generator) -> None:
        self.rng = rng
        self.map = self.pick(_BOARDS)
        self.edge = self.pick(list(_OPPOSITE))
        self.far_edge = _OPPOSITE[self.edge]
        self.size = float(rng.uniform(6, 16))  # a force, in armor units

    def pick(self, choices: list[str]) -> str:
        return choices[self.rng.integers(len(choices))]

    def chance(self, chance: float) -> bool:
        return bool(self.rng.random() < chance)

    def between(self, least: int, most: int) -> int:
        return int(self.rng.integers(least, most + 1))

    def hex_at(self, least: float, most: float) -> str:
        """A hex of clear ground or town, between two shares of the way across the board."""
        board = _board(self.map)
        depth = board.grid.distance[list(board.grid.edges[self.edge])].min(axis=0)
        is_firm = np.isin(board.terrain, ["clear", "town"])
        is_deep = (least * depth.max() <= depth) & (depth <= most * depth.max())
        return board.grid.label(int(self.rng.choice(np.flatnonzero(is_firm & is_deep))))

    def force(self, size: float, is_static: bool = False, foot: float | None = None) -> Keys:
        """The keys that buy a mix of armor and infantry. `foot` is infantry's share of it."""
        foot = float(self.rng.choice([0, 0.2, 0.35, 0.5, 0.8])) if foot is None else foot
        armor = [name for name in _COMMON_ARMOR if self.chance(0.55)] or [self.pick(_COMMON_ARMOR)]
        armor += [name for name in _RARE_ARMOR + _FIXED_GUNS * is_static if self.chance(0.2)]
        fill = {name: self.between(1, 3) for name in armor}
        budget = {"armor": max(2, round(size * (1 - foot)))}
        if foot:
            budget["infantry"] = max(3, round(3 * size * foot))
            fill |= {"infantry": 2} | ({"heavy-weapons": 1} if self.chance(0.4) else {})
        carriers = {"free": {"gev-pc": 2}} if foot and not is_static and self.chance(0.25) else {}
        return {"budget": budget, "fill": fill} | carriers

    def force_or_ogre(self, chance: float, is_static: bool = False) -> Keys:
        """A force of the usual size, or by some chance an Ogre, perhaps with an escort."""
        if not self.chance(chance):
            return self.force(self.size, is_static)
        ogre = self.pick(list(_OGRES))
        escort = self.between(3, 6) * self.chance(0.3)
        self.size = _OGRES[ogre] + escort
        return (self.force(escort) if escort else {}) | {"free": {ogre: 1}}

    def attacker(self, goals: list[Keys], force: Keys) -> Keys:
        escape = self.pick([f"{self.edge} edge", "any edge"])
        return {"enter": f"{self.edge} edge", "escape": escape, "goals": goals} | force

    def by_margin(self, margin: str) -> list[Keys]:
        """Victory levels by the attacker's margin in VP: five of them, or two."""
        narrow = self.between(3, 12)
        if self.chance(0.25):
            return _levels(f"{margin} > 0")
        wide = narrow + self.between(15, 30)
        return _levels(*(f"{margin} > {least}" for least in (wide, narrow, -narrow, -wide)))

    def scenario(self, attacker: Keys, defender: Keys, victory: list[Keys], **keys: Any) -> Keys:
        rules = {"close_combat": "ram", "stacking": 1} if self.map == "ogre" else {}
        sides = {"attacker": attacker, "defender": defender}
        head = {"format": 1, "name": "Generated", "map": self.map, "first": "attacker"}
        return head | keys | {"rules": rules, "sides": sides, "victory": victory}


def _levels(*conditions: str) -> list[Keys]:
    """Victory levels from the attacker's best down. An odd number has a draw in the middle."""
    levels = []
    for place, when in enumerate([*conditions, None]):
        level: Keys = {"name": f"level {place + 1}"} | ({"when": when} if when else {})
        if 2 * place != len(conditions):
            level["winner"] = "attacker" if 2 * place < len(conditions) else "defender"
        levels.append(level)
    return levels


def _strike(draft: Draft, force: Keys, target: Keys) -> Keys:
    """The attacker must destroy something that the defender guards."""
    target |= {"hex": draft.hex_at(0.6, 0.95)}
    zone = f"within {draft.between(5, 10)} of target"
    guard: Keys = {"setup": zone, "goals": [{"guard": "target"}]}
    guard |= {"place": {"target": target}} | draft.force(0.8 * draft.size, is_static=True)
    kept = "3 * vp(attacker) > start_vp(attacker)"
    conditions = [f"destroyed(target) and {kept}", "destroyed(target)", "units(attacker) > 0"]
    victory = _levels(*conditions) if draft.chance(0.7) else _levels("destroyed(target)")
    limit = {"end": f"full_turns >= {draft.between(12, 20)}"} if draft.chance(0.3) else {}
    return draft.scenario(draft.attacker([{"destroy": "target"}], force), guard, victory, **limit)


def raid(draft: Draft) -> Keys:
    """Armor and infantry attack a building or a command post."""
    building = {"unit": "strongpoint", "sp": 10 * draft.between(2, 6)}
    target = building if draft.chance(0.6) else {"unit": "command-post"}
    return _strike(draft, draft.force(draft.size), target)


def ogre_run(draft: Draft) -> Keys:
    """An Ogre attacks a command post or a building."""
    target = {"unit": "command-post" if draft.chance(0.7) else "strongpoint"}
    return _strike(draft, draft.force_or_ogre(1.0), target)


def _meeting(draft: Draft, goals: list[Keys], margin: str, **keys: Any) -> Keys:
    attacker = draft.attacker([*goals, {"kill": "defender"}], draft.force_or_ogre(0.25))
    zone = f"within {draft.between(2, 7)} of {draft.far_edge} edge"
    defender = {"setup": zone, "goals": [*goals, {"kill": "attacker"}]} | draft.force(draft.size)
    keys |= {"end": f"full_turns >= {draft.between(10, 18)}"}
    keys |= {"first": draft.pick(["attacker", "defender", "die roll"])}
    margin += "lost_vp(defender) - lost_vp(attacker)"
    return draft.scenario(attacker, defender, draft.by_margin(margin), **keys)


def battle(draft: Draft) -> Keys:
    """Two forces fight for VP."""
    return _meeting(draft, [], "")


def contest(draft: Draft) -> Keys:
    """Two forces fight for VP, and for the turns that they hold some ground."""
    regions = {"ground": f"within {draft.between(1, 3)} of {draft.hex_at(0.4, 0.65)}"}
    worth = draft.between(2, 8)
    held = f"{worth} * events(attacker, turns_held) - {worth} * events(defender, turns_held) + "
    return _meeting(draft, [{"hold": "ground"}], held, regions=regions)


def _crossing(draft: Draft, goal: Keys, force: Keys, points: str) -> Keys:
    """The attacker scores for units that leave by the far edge."""
    attacker = draft.attacker([goal], force) | {"escape": f"{draft.far_edge} edge"}
    zone = f"within {draft.between(5, 10)} of {draft.far_edge} edge"
    defender = {"setup": zone} | draft.force(0.6 * draft.size, is_static=True)
    victory = draft.by_margin(f"{points} + lost_vp(defender) - lost_vp(attacker)")
    return draft.scenario(attacker, defender, victory, end=f"full_turns >= {draft.between(18, 30)}")


def escort(draft: Draft) -> Keys:
    """Trucks and their escort must cross the board."""
    trucks = draft.between(3, 8)
    force = draft.force(draft.size) | {"free": {"truck": trucks}}
    points = f"15 * escaped(attacker, truck) - {7 * trucks}"
    return _crossing(draft, {"escort": "truck"}, force, points)


def breakthrough(draft: Draft) -> Keys:
    """Armor, or an Ogre, must cross the board."""
    force = draft.force_or_ogre(1.0) if draft.chance(0.3) else draft.force(draft.size, foot=0)
    points = "2 * vp(attacker) - start_vp(attacker)"
    return _crossing(draft, {"exit": f"{draft.far_edge} edge"}, force, points)


def capture(draft: Draft) -> Keys:
    """The attacker must clear some ground of its garrison."""
    regions = {"ground": f"within {draft.between(2, 4)} of {draft.hex_at(0.6, 0.9)}"}
    goals = [{"hold": "ground"}]
    attacker = draft.attacker(goals, draft.force_or_ogre(0.2))
    defender = {"setup": "ground", "goals": goals} | draft.force(0.7 * draft.size, is_static=True)
    inside = "inside(attacker, ground) > 0", "inside(defender, ground) == 0"
    victory = _levels(" and ".join(inside), " or ".join(inside))
    return draft.scenario(attacker, defender, victory, regions=regions)


Family = Callable[[Draft], Keys]
TRAINING: list[Family] = [raid, ogre_run, battle, raid, ogre_run, contest, escort]
HELD_OUT: list[Family] = [breakthrough, capture]
