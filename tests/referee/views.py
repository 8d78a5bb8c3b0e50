"""Line of sight over terrain, heights and smoke; observation posts; smoke rounds; rooftops."""

from fractions import Fraction

from tests.referee.board import center
from tests.referee.sight import flanks

STEP = 20  # metres
SKY = None  # the height of low altitude


def _standing(board, at):
    """The height of a hex's trees or houses."""
    hexes, height = len(board.town_at(at)), board.ground(at).height
    return height and max(height, 50 if hexes > 10 else 30 if hexes > 3 else 0)


def _is_known(game, unit):
    return unit not in game.disguised


def _top(game, at):
    board = game.board
    if at not in board.terrain:
        return 0
    if not game.rules["elevation"]:
        return board.ground(at).height
    buildings = [u.kind.height for u in game.stacks[at] if _is_known(game, u)]
    return board.elevation[at] + max([_standing(board, at), *buildings])


def _height(game, unit, of_ogre):
    if unit.altitude == "low":
        return SKY
    if not game.rules["elevation"]:
        return 0
    own = {"nap": 10, "roof": _standing(game.board, unit.hex)}.get(unit.altitude)
    own = own or (of_ogre if unit.is_ogre else unit.kind.height * _is_known(game, unit))
    return game.board.elevation[unit.hex] + own


def _share_of_way(board, start, end, at):
    (xa, ya), (xb, yb), (x, y) = (center(h, board.lower_columns) for h in (start, end, at))
    along = (x - xa) * (xb - xa) + (y - ya) * (yb - ya)
    return Fraction(round(along), round((xb - xa) ** 2 + (yb - ya) ** 2))


def sees(game, watcher, target, part):
    board, start, end = game.board, watcher.hex, target.hex
    eye, mark = _height(game, watcher, 30), _height(game, target, 5 if part == "treads" else 15)
    if board.distance(start, end) <= 1:
        return True
    if any(at in board.smoke and height is not SKY for at, height in ((start, eye), (end, mark))):
        return False
    if SKY in (eye, mark):
        return True
    lines, shared = flanks(board.lower_columns, start, end)

    def blocked_stretches(line):
        blocked = False
        for at in line[1:]:
            height = eye + (mark - eye) * _share_of_way(board, start, end, at)
            blocked |= at != end and (at in board.smoke or _top(game, at) > height)
            if at in shared:
                yield from [at] * blocked
                blocked = False

    return set(blocked_stretches(lines[0])).isdisjoint(blocked_stretches(lines[1]))


def vantage(game, unit, at):
    if not game.rules["elevation"] or unit.category == "aircraft":
        return 0
    roof = _standing(game.board, unit.hex) * (unit.altitude == "roof")
    return game.board.elevation[unit.hex] + roof - game.board.elevation[at] >= 3 * STEP


def directed(game, event):
    post = game.on_map(event["unit"])
    game.require_own([post])
    post.directed += 1
    game.require(post.directed <= post.kind.directs, "a direction too many", post)
    game.require(not post.disabled, "directs while disabled", post)
    game.require(game.board.distance(post.hex, event["hex"]) <= post.kind.spots, "too far to spot")
    game.agree(event, left=post.kind.directs - post.directed)
    game.director = post


def check_sight(game, shots, target, part):
    """Ogres and other units each need one of their own sort that sees, or else a post."""
    post, game.director = game.director, None
    if not game.rules["line_of_sight"]:
        return
    firing = {shot.unit for shot in shots}
    seeing = {unit.is_ogre for unit in firing if sees(game, unit, target, part)}
    if seeing == {unit.is_ogre for unit in firing}:
        game.require(not post, "a direction that is not needed", post)
    else:
        game.require(post and sees(game, post, target, part), "no line of sight", target)


def smoke_issued(game, event):
    unit = game.unit(event["unit"])
    usual = 0 if unit.kind.fly_low else {"infantry": 1, "vehicle": 2, "ogre": 5}[unit.category]
    unit.smoke += 1
    most = usual if unit.kind.smoke_rounds is None else unit.kind.smoke_rounds
    game.require(unit.smoke <= most, "a smoke round too many", unit)
    game.agree(event, rounds=unit.smoke)


def smoke_round(game, event):
    unit, at = game.on_map(event["unit"]), event["hex"]
    game.require_own([unit])
    game.require(unit.smoke and not unit.disabled, "has no smoke", unit)
    if at != unit.hex:
        game.require(unit.kind.lobs_smoke and not (unit.fired or unit.busy), "cannot fire smoke")
        farthest = unit.kind.range + vantage(game, unit, at)
        game.require(game.board.distance(unit.hex, at) <= farthest, "out of range", unit)
        unit.fired["gun"] = unit.kind.guns
    unit.smoke -= 1
    game.agree(event, left=unit.smoke)
    game.board.smoke[at] = game.player_turn + 2 * len(game.sides)


def climbed(game, event):
    squads = [game.on_map(name) for name in event["units"] if game.on_map(name).is_squad]
    game.require_own(squads)
    is_town = game.rules["elevation"] and game.board.ground(event["hex"]).town
    game.require(squads and is_town, "no roof to climb")
    game.agree(event, up=squads[0].altitude != "roof")
    for squad in squads:
        game.require(not (squad.stopped or squad.carrier), "moves after it had to stop", squad)
        game.require(squad.points > 0 or not event["up"], "too far", squad)
        squad.altitude, squad.stopped = "roof" if event["up"] else "ground", event["up"]
        squad.moved, squad.started, squad.on_road = True, True, False
