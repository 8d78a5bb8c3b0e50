"""Obstacles in shallow water: where they lie, when they are found, and clearing them."""

SIGHTING_RANGE, TURNS_TO_CLEAR = 3, 3


def hide_obstacle(game, event):
    at, board = event["hex"], game.board
    shore = any(not board.ground(near).water for near in board.neighbours(at))
    game.require(board.is_open_water(at) and shore, "an obstacle needs shallow water", at)
    game.obstacles[at] = game.sides[event["owner"]]["team"]


def obstacle_found(game, event):
    """It is logged before the move in which it is sighted."""
    unit, at = game.unit(event["unit"]), event["hex"]
    game.require(game.obstacles.pop(at, unit.team) != unit.team, "no obstacle to find", at)
    move = game.upcoming("obstacle_found", "terrain", "mine_found")
    path = move.get("path", []) if unit.name in move.get("units", ()) else []
    places = filter(None, [unit.hex or game.noted.get(unit), *path])
    near = any(game.board.distance(place, at) <= SIGHTING_RANGE for place in places)
    game.require(near, "sights an obstacle from too far", unit, at)
    game.board.due[at] = "obstacle"


def check_sighted(game, unit, path):
    for at, team in game.obstacles.items():
        near = team != unit.team and any(game.board.distance(p, at) <= SIGHTING_RANGE for p in path)
        game.require(not near, "missing obstacle_found", at)


def check_clearing(game, event, squads):
    at, board = event["hex"], game.board
    game.require(board.ground(at).cleared, "no obstacle to clear", at)
    board.clearing[at] += sum(squad.kind.engineers for squad in squads)
    game.agree(event, done=board.clearing[at] >= TURNS_TO_CLEAR)
    if event["done"]:
        board.due[at] = board.ground(at).cleared
