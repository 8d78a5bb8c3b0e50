"""Resolves each side's table into detachments, goals, routes and ways off the map."""

import itertools

from simcore.constants.limits import MAX_OPTIONS, MAX_ROUTES
from simcore.messages.errors import InputError, unknown
from simcore.ogre.scenario.bridges import NEEDS_PLACE, is_bridge
from simcore.ogre.scenario.detachments import DetachmentReader
from simcore.ogre.scenario.units import DUMMY
from simcore.scenario.maps.grid_map import Map
from simcore.scenario.maps.regions import Hexes, road_between
from simcore.scenario.schema import SideTable, Turns
from simcore.scenario.sides import OWN, Detachment, Exits, Goal, Piece, Route, Side

ROUTE = "route"  # the name of the exit at a route's end

_OPPOSITE = {"north": "south", "east": "west", "south": "north", "west": "east"}


def routes_across(board: Map, entries: Hexes, to_edge: bool, key: str) -> tuple[Route, ...]:
    """The ways across a map from which a convoy picks its own.

    Each runs from a road end to one on the opposite edge that a road joins it to, or to all that
    edge.
    """
    edges = board.grid.edges
    routes = dict[Route, None]()
    for near, far in _OPPOSITE.items():
        starts = board.road_ends & edges[near] & entries
        ends = board.road_ends & edges[far]
        for start, end in itertools.product(sorted(starts), sorted(ends - starts)):
            if road_between(board, start, end):
                way_out = (edges[far], f"the {far} edge") if to_edge else None
                routes[Route(start, *(way_out or (Hexes([end]), board.grid.label(end))))] = None
    if not 1 <= len(routes) <= MAX_ROUTES:
        cause = f"{len(routes)} roads cross the map from `enter`; it needs 1 to {MAX_ROUTES}"
        raise InputError(cause, key)
    return tuple(routes)


class SideReader(DetachmentReader):
    """Resolves the sides of one scenario."""

    def _enemies(self, side: str) -> list[str]:
        teams = self.scenario.teams
        return [other for other in teams if teams[other] != teams[side]]

    def _subjects(self, side: str, aim: str, pieces: list[Piece]) -> tuple[str, list[str]]:
        """What a goal is aimed at, and the names that will do."""
        if aim == "kill":
            return "enemy side", self._enemies(side)
        if aim == "escort":
            movers = [piece for piece in pieces if self.units[piece.kind].move]
            return "mobile unit", sorted(
                {name for p in movers for name in (p.kind, p.name) if name}
            )
        own = aim == "guard"
        counted = [piece for piece in self.named if self.units[piece.kind].is_counted]
        valid = [p.name or "" for p in counted if (p.side not in self._enemies(side)) == own]
        return f"{'friendly' if own else 'enemy'} unit under `place`", valid

    def _goals(self, name: str, pieces: list[Piece], escape: Hexes | None) -> tuple[Goal, ...]:
        """A side's goals. One with none sets out to kill its enemies."""
        table = self.scenario.sides[name]
        goals = []
        for number, goal in enumerate(table.goals, 1):
            (aim, subject) = goal.item
            hexes = None
            key = f"sides.{name}.goals.{number}.{aim}"
            if aim == "expand" and not table.may_build:
                raise InputError("the side needs a list under `may_build`", key)
            if aim in ("hold", "expand", "exit"):
                hexes = (self.places.read_edge if aim == "exit" else self.places.read)(subject, key)
            elif subject not in (found := self._subjects(name, aim, pieces))[1]:
                raise InputError(unknown(found[0], subject, found[1]), key)
            if aim == "escort" and not table.route:
                scoring = [self.places.read(each.by, key) for each in table.exits.values()]
                if not (hexes := Hexes().union(*scoring) or escape):
                    raise InputError("the side needs an `escape` or a `route` to take it by", key)
            if aim == "exit" and (table.route or not (hexes or Hexes()) <= (escape or Hexes())):
                raise InputError("the side's `escape` must include these hexes", key)
            goals.append(Goal(aim, subject, hexes))
        return tuple(goals or [Goal("kill", side) for side in self._enemies(name)])

    def _limits(self, table: SideTable, zone: Hexes, key: str) -> list[tuple[Hexes, int]]:
        limits = []
        for number, limit in enumerate(table.setup_limits, 1):
            where = f"{key}.setup_limits.{number}.region"
            hexes = self.places.read(limit.region, where)
            if not hexes & zone:
                raise InputError("no hex of it is in the side's `setup` zone", where)
            limits.append((hexes, limit.attack))
        return limits

    def _markers(self, table: SideTable, pieces: list[Piece], zone: Hexes, key: str) -> list[Piece]:
        """A marker for each unit that could be turned face down."""
        if table.camouflage and not zone:
            raise InputError("only a side with a `setup` zone can use it", f"{key}.camouflage")
        if not table.camouflage and any(piece.kind == DUMMY for piece in pieces):
            raise InputError("a side with dummies needs `camouflage = true`", key)
        hidden = [piece for piece in pieces if self.units[piece.kind].fights and not piece.name]
        return [Piece(DUMMY, piece.side, 0, spare=True) for piece in hidden if table.camouflage]

    def _routes(self, table: SideTable, own: Detachment) -> tuple[Route, ...]:
        key = f"{own.key}.route"
        if table.route is None:
            return ()
        if len(own.entries) != 1 or table.escape:
            raise InputError("it needs one `enter` zone, and takes the place of `escape`", key)
        return routes_across(self.places.board, own.entries[0], table.route == "edge", key)

    def _exits(self, table: SideTable, escape: Hexes | None, key: str) -> Exits:
        exits: Exits = {ROUTE: (None, Turns())} if table.route else {}
        if table.escape_turns != Turns() and not escape:
            raise InputError("the side has no `escape`", f"{key}.escape_turns")
        for name, given in table.exits.items():
            hexes = self.places.read_edge(given.by, f"{key}.exits.{name}.by")
            if name == ROUTE:
                raise InputError("this name is kept for a route's end", f"{key}.exits.{name}")
            if not hexes <= (escape or Hexes()):
                raise InputError("the side's `escape` must include it", f"{key}.exits.{name}.by")
            exits[name] = hexes, given
            self._check_exit_is_open(table, exits, f"{key}.exits.{name}")
        return exits

    def _check_exit_is_open(self, table: SideTable, exits: Exits, key: str) -> None:
        """Refuse the last of these exits if no unit could ever be counted under it.

        A unit is counted under the first exit that fits it.
        """
        *earlier, (hexes, turns) = exits.values()
        open_turns = [turn for turn in turns.span if turn in table.escape_turns.span]
        if not open_turns:
            raise InputError("its turns are outside `escape_turns`", key)
        taken = ([at for at, when in earlier if at and turn in when.span] for turn in open_turns)
        if all((hexes or Hexes()) <= Hexes().union(*regions) for regions in taken):
            raise InputError("the exits before it take all its hexes, in all its turns", key)

    def _options(self, table: SideTable, parts: list[Detachment], key: str) -> tuple[str, ...]:
        options = tuple(dict.fromkeys(each.table.option for each in parts if each.table.option))
        if len(options) > MAX_OPTIONS:
            raise InputError(f"a side has at most {MAX_OPTIONS} options", f"{key}.detachments")
        if table.roll_for_option and len(options) < 2:
            raise InputError("it needs two options or more", f"{key}.roll_for_option")
        return options

    def _check_buys_no_bridge(self, table: SideTable, key: str) -> None:
        parts = {f"{key}.detachments.{name}": part for name, part in table.detachments.items()}
        lists = {f"{key}.may_build": table.may_build}
        for path, part in ({key: table} | parts).items():
            for field in ("force", "fill", "free", "may_buy"):
                lists[f"{path}.{field}"] = list(getattr(part, field) or ())
            lists[f"{path}.mix"] = [kind for entry in part.mix for kind in entry.fill]
            lists |= {f"{path}.pools.{name}": pool.members for name, pool in part.pools.items()}
        for path, kinds in lists.items():
            if any(is_bridge(kind, self.units) for kind in kinds):
                raise InputError(NEEDS_PLACE, path)

    def side(self, name: str) -> Side:
        """Resolve one side."""
        table = self.scenario.sides[name]
        key = f"sides.{name}"
        places = self.places
        self._check_buys_no_bridge(table, key)
        parts = [self.read(name, part) for part in (OWN, *table.detachments)]
        pieces = [piece for part in parts for piece in part.pieces]
        if not pieces and not (table.enter or table.setup or table.detachments):
            raise InputError("the side needs `enter` or `setup`, to say where it starts", key)
        if not pieces and not any(part.table.is_open for part in parts):
            raise InputError("the side has no units: give it a `force`, `fill` or `place`", key)
        zone = Hexes().union(*(p.zone or () for p in parts))
        routes = self._routes(table, parts[0])
        escape = places.read_edge(table.escape, f"{key}.escape") if table.escape else None
        escape = escape or Hexes().union(*(r.exit | {r.entry} for r in routes)) or None
        missiles = table.cruise_missiles
        where = f"{key}.cruise_missiles.enter"
        return Side(
            name=name,
            detachments=tuple(parts),
            pieces=(*pieces, *self._markers(table, pieces, zone, key)),
            options=self._options(table, parts, key),
            routes=routes,
            escape=escape,
            exits=self._exits(table, escape, key),
            goals=self._goals(name, pieces, escape),
            limits=tuple(self._limits(table, zone, key)),
            camouflage=table.camouflage,
            missile_entry=places.read_edge(missiles.enter, where) if missiles else None,
            builds=tuple(dict.fromkeys(table.may_build)),
        )
