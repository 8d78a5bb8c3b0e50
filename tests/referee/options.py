"""The optional rules: works, engineers' tasks, smoke and camouflage."""

from tests.referee import breakdowns, fire, obstacles, weapons
from tests.referee.units import PACKED


def follow(game, event):
    """For an event that changes nothing that the referee keeps."""


def works(game, event):
    """`holds` is all that the hex now shelters."""
    if event["works"] == "entrenchment":
        game.board.trenches[event["hex"]] = event["holds"]
    elif event["works"] == "revetment":
        game.board.revetments[event["hex"]] = event["holds"]
    elif event["works"] == "obstacle":
        obstacles.hide_obstacle(game, event)


def work(game, event):
    units = [game.on_map(name) for name in event["units"]]
    game.require_own(units)
    for unit in units:
        game.require(unit.kind.engineers and unit.is_idle, "work takes an engineer's turn", unit)
        game.require(
            unit.hex == event["hex"] and not unit.carrier, "works on foot in its hex", unit
        )
        unit.spend_turn()
    if event["task"] == "finish ogre" and event["done"]:
        game.owe("destroyed", game.on_map(event["target"]))
    elif event["task"].startswith("repair"):
        breakdowns.check_repair(game, event, units)
    elif event["task"] == "entrench" and game.rules["deep_trenches"]:
        game.board.dug[event["hex"]] += len(units)
        game.agree(event, done=game.board.dug[event["hex"]] >= 3)
        ground = game.board.ground(event["hex"])
        game.require(ground.trench_cover and ground.infantry_cover == 1, "cannot dig there")
    elif event["task"].startswith("lay"):
        game.require(game.spare_mines[game.side] > 0, "no spare mine is left")
        game.agree(event, done=max(event["dice"]) >= 5)
        game.spare_mines[game.side] -= event["done"]
    elif event["task"] == "bridge stream":
        game.agree(event, done=6 in event["dice"])
        is_bridged = game.upcoming()["event"] == "stream_bridged"
        game.require(is_bridged or not event["done"], "missing stream_bridged")
    elif event["task"] == "clear obstacle":
        obstacles.check_clearing(game, event, units)
    elif event["task"].startswith("repack"):
        drone = game.on_map(event["target"])
        drone.spend_turn()
        if event["done"]:
            drone.folded, drone.is_repacked = PACKED, True


def smoke(game, event):
    squad = game.on_map(event["unit"])
    game.require(game.rules["smoke"] and squad.is_squad and squad.kind.engineers, "has no smoke")
    weapons.fire(game, {"shots": [{**event, "weapon": "gun", "shot_down": False}]}, [squad.hex])
    game.board.smoke[squad.hex] = game.player_turn + 2 * len(game.sides)


def smoke_cleared(game, event):
    game.require(event["hex"] not in game.board.smoke, "the smoke clears too soon")


def face_down(game, event):
    """Markers are dealt afresh, so the dummies are only known from here on."""
    if game.log[game.index - 1]["event"] != "face_down":
        for unit in game.forces[game.unit(event["marker"]).side]:
            if unit.category == "marker":
                game.put(unit, None)
    for name in event["units"]:
        game.on_map(name).hidden = True
    if not event["units"]:
        game.put(game.unit(event["marker"]), event["hex"])


def revealed(game, event):
    for name in event["units"]:
        game.agree(event, hex=game.on_map(name).hex)
        game.unit(name).hidden = False
    game.put(game.unit(event["marker"]), None)


def wasted(game, event):
    game.director = None
    fire.spill(game, weapons.fire(game, event, [event["hex"]]), event["hex"])
