"""Whether a side that is left alone was stopped too soon.

A finding needs a way in which the survivor could surely have done better: by waiting, by an
arrival, or by walking to an exit or a region. Each is tried out on a copy of the position.
"""

import copy

from tests.referee import escapes, facts, forecasts, holding, idleness, journeys, weapons


def teams_in_play(game):
    sides = {factory.owner for factory in game.factories.values()}
    for side, force in game.forces.items():
        if any(unit.kind.fights and not unit.gone for unit in force):
            sides.add(side)
    return {game.sides[side]["team"] for side in sides}


def rank(game, team, level):
    """How good a level is for a team: a win, a draw or a loss, and then its place in the list.

    The place counts only between two teams, whose levels run from one's best to the other's.
    """
    winners = [each["winner"] for each in game.victory]
    outcomes = [0 if winner is None else 1 if winner == team else -1 for winner in winners]
    if len({side["team"] for side in game.sides.values()}) == 2 and len(set(outcomes)) > 1:
        if outcomes == sorted(outcomes):
            return outcomes[level], level
        if outcomes == sorted(outcomes, reverse=True):
            return outcomes[level], -level
    return outcomes[level], 0


class Trial:
    """A copy of the position, in which the survivor carries out a plan."""

    def __init__(self, game, last_turn):
        shared = (game.log, game.board, game.regions, game.goals, *game.kinds.values())
        self.game = copy.deepcopy(game, {id(part): part for part in shared})
        self.last_turn = last_turn

    def go_to_turn(self, turn):
        """Returns whether the game lasts so long. No turn held on the way is counted."""
        game = self.game
        if turn > game.turn:
            game.turn, game.full_turns, game.turns_begun = turn, turn - 1, len(game.order)
        return turn <= self.last_turn

    def level(self):
        is_over = facts.value_of(self.game, self.game.end)
        last = not is_over and forecasts.last_moment(self.game)
        return self.game.level.value(last) if last else facts.value_of(self.game, self.game.level)


class Survivor:
    """One of the sides of the last team in play."""

    def __init__(self, game, side):
        self.game, self.side = game, side
        last = forecasts.last_moment(game)
        # The turn in which `end` comes to hold may not be played.
        self.last_turn = last[forecasts.FULL_TURNS] if last else game.turn_limit
        movers = [unit for unit in game.forces[side] if journeys.can_travel(unit)]
        self.movers = [unit for unit in movers if not holding.is_holder(game, unit)]
        self._journeys = {}

    def reach(self, unit):
        key = unit.kind.mode, unit.speed, unit.hex
        if key not in self._journeys:
            self._journeys[key] = journeys.turns_to_reach(self.game, unit)
        return self._journeys[key]

    def _arrivals_in(self, hexes):
        """For each unit that can get to one of the hexes: the turn, its name, and the hex."""
        found = []
        for unit in self.movers:
            ways = [(turns, at) for at, turns in self.reach(unit).items() if at in hexes]
            if ways:
                found.append((self.game.turn + min(ways)[0], unit.name, min(ways)[1]))
        return sorted(found)

    def _departures(self, hexes, first=1, last=forecasts.LAST_TURN):
        """Like `_arrivals_in`, with a turn more to leave the map while the way is open."""
        span = self.game.sides[self.side]["escape_turns"]
        first, last = max(first, span["first"]), min(last, span["last"], self.last_turn)
        leaving = [(max(turn + 1, first), name, at) for turn, name, at in self._arrivals_in(hexes)]
        return [each for each in leaving if each[0] <= last]

    def levels_by_exits(self):
        game, side = self.game, self.side
        ways = [(escapes.ways_out(game, side),), *escapes.exits_of(game, side).values()]
        for departures in filter(None, (self._departures(*way) for way in ways if way[0])):
            trial = Trial(game, self.last_turn)
            for turn, name, at in departures:
                trial.go_to_turn(turn)
                unit = trial.game.units[name]
                escapes.leave(trial.game, [*unit.cargo, unit], at)
                yield trial.level()

    def levels_by_regions(self):
        """One unit goes in, as more might not fit."""
        game = self.game
        for fact in sorted(game.level.facts):
            if fact[:2] != ("inside", self.side) or facts.read(game, [fact])[fact]:
                continue
            for turn, name, at in self._arrivals_in(game.regions[fact[2]])[:1]:
                trial = Trial(game, self.last_turn)
                if trial.go_to_turn(turn):
                    trial.game.put(trial.game.units[name], at)
                    yield trial.level()

    def levels_by_arrivals(self):
        game = self.game
        for part in forecasts.awaited_detachments(game):
            if part.side != self.side or part.option:
                continue
            trial = Trial(game, self.last_turn)
            if trial.go_to_turn(forecasts.turn_of_arrival(game, part)):
                trial.game.tallies[self.side, "arrivals"] += 1
                for unit in trial.game.detachments[self.side][part.name].units:
                    zone = part.setup or (part.enter and part.enter[0])
                    sites = (at for at in zone if game.board.can_stand(unit.kind.mode, at))
                    trial.game.put(unit, next(sites, None))
                yield trial.level()

    def _can_shell(self, unit, target):
        """With its gun, from a hex on dry land."""
        board = self.game.board
        if not unit.kind.attack or not weapons.may_target(unit, "gun", target):
            return False
        near = (at for at in self.reach(unit) if board.distance(at, target.hex) <= unit.kind.range)
        return any(not board.is_open_water(at) for at in near)

    def _is_open(self, goal):
        game = self.game
        if goal["aim"] == "destroy":
            target = game.units[goal["subject"]]
            return bool(target.hex) and any(self._can_shell(unit, target) for unit in self.movers)
        if goal["aim"] == "hold":
            hexes = goal["hexes"]
            is_met = any(unit.is_fighter and unit.hex in hexes for unit in game.forces[self.side])
            return not is_met and bool(self._arrivals_in(hexes))
        return goal["aim"] == "exit" and bool(self._departures(goal["hexes"]))

    def open_goals(self):
        return [goal["aim"] for goal in self.game.goals[self.side] if self._is_open(goal)]


def _survivors(game, team):
    return [Survivor(game, side) for side, terms in game.sides.items() if terms["team"] == team]


def _was_outrun(game, team, level):
    """Whether the level is no win for the team, asks for a deed, and will lapse with the clock."""
    deeds = [fact for fact in game.conditions[level].facts if not forecasts.is_clock(fact)]
    will_lapse = not all(forecasts.coming_values(game, game.conditions[level]))
    return rank(game, team, level)[0] <= 0 and bool(deeds) and will_lapse


def check_stop(game, team):
    """Play has stopped with this team alone in play, or with none if it is None."""
    level, last = facts.value_of(game, game.level), forecasts.last_moment(game)
    if last:
        is_settled = game.level.value(last) == level
        game.require(is_settled, "stops while the clock can change the level")
    if team is None:
        return

    def has_better(levels):
        return any(rank(game, team, other) > rank(game, team, level) for other in levels)

    if not last and not _was_outrun(game, team, level):
        is_settled = not has_better(forecasts.coming_values(game, game.level))
        game.require(is_settled, "stops while the clock can change the level")
    has_given_up = idleness.idle_turns(game) >= game.rules["stall_turns"]
    if has_given_up and not forecasts.is_waiting_for_clock(game):
        return
    for survivor in _survivors(game, team):
        for means, levels in (
            ("an exit", survivor.levels_by_exits()),
            ("a move", survivor.levels_by_regions()),
            ("an arrival", survivor.levels_by_arrivals()),
        ):
            game.require(not has_better(levels), f"stops while {means} can better the level")
        goals = [] if has_given_up else survivor.open_goals()
        game.require(not goals, "stops with a goal within reach", *goals)


def check_tick(game, level_before):
    """The clock has just moved on. With no last turn, a survivor need not lose a level to it."""
    level = facts.value_of(game, game.level)
    if level == level_before or len(teams := teams_in_play(game)) != 1:
        return
    (team,) = teams
    aims = {g["aim"] for side in _survivors(game, team) for g in game.goals[side.side]}
    is_free = aims <= {"kill", "guard"} and not forecasts.last_moment(game)
    is_worse = rank(game, team, level) < rank(game, team, level_before)
    game.require(not (is_free and is_worse), "the survivor loses a level to the clock")
