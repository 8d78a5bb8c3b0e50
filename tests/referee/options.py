"""The optional rules: works, camouflage, missiles in flight and changes to the ground."""

from tests.referee import blasts, breakdowns, fire, weapons
from tests.referee.strikes import read
from tests.referee.units import MISSILES, PACKED


def follow(game, event):
    """For an event that changes nothing that the referee keeps."""


def works(game, event):
    """`holds` is all that the hex now shelters."""
    if event["works"] == "entrenchment":
        game.board.trenches[event["hex"]] = event["holds"]
    elif event["works"] == "revetment":
        game.board.revetments[event["hex"]] = event["holds"]


def work(game, event):
    units = [game.on_map(name) for name in event["units"]]
    game.require_own(units)
    for unit in units:
        game.require(unit.kind.engineers and unit.is_idle, "work takes an engineer's turn", unit)
        unit.spend_turn()
    if event["task"] == "finish ogre" and event["done"]:
        game.owe("destroyed", game.on_map(event["target"]))
    elif event["task"].startswith("repair"):
        breakdowns.check_repair(game, event, units)
    elif event["task"] == "entrench" and game.rules["deep_trenches"]:
        game.board.dug[event["hex"]] += len(units)
        game.agree(event, done=game.board.dug[event["hex"]] >= 3)
        game.require(game.board.terrain[event["hex"]] in ("clear", "beach"), "cannot dig there")
    elif event["task"].startswith("repack"):
        drone = game.on_map(event["target"])
        drone.spend_turn()
        drone.folded = PACKED if event["done"] else drone.folded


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
    fire.spill(game, weapons.fire(game, event, [event["hex"]]), event["hex"])


def demolition(game, event):
    """A river bridge can also be fired at through the hexes at its ends."""
    game.require(game.rules["destructible"], "the terrain cannot be harmed")
    hexes = event["hexes"]
    if game.board.terrain[hexes[0]] == "water":
        hexes = hexes + [b for a, b in game.board.roads | game.board.rails if a in hexes and b]
    shots = weapons.fire(game, event, hexes)
    strength = sum(weapons.strength_of(game, shot) for shot in shots)
    if event["die"]:
        read(game, event, strength, event["defense"])
    if event["part"] == "hex":
        game.agree(event, defense=fire.HEX_DEFENSE)
        fire.spill(game, shots, hexes[0])


def launched(game, event):
    crawler = game.on_map(event["unit"])
    game.require_own([crawler])
    ready = crawler.kind.after_launch == event["becomes"] and not crawler.disabled
    game.require(ready, "cannot launch", crawler)
    route = [crawler.hex, *event["path"]]
    for a, b in zip(route, event["path"], strict=False):
        game.require(game.board.distance(a, b) == 1, "hexes do not touch", a, b)
    crawler.kind = game.kinds[event["becomes"]]


def interception(game, event):
    unit = game.on_map(event["unit"])
    game.require(unit.side != game.side or game.fight, "intercepts its own missile", unit)
    game.require(not unit.disabled, "fires while disabled", unit)
    game.agree(event, hit=game.dice(event["dice"], 2) >= event["needs"])
    unit.recharging |= bool(unit.kind.laser) and unit.side != game.side
    if event["weapon"] in MISSILES:
        weapons.spend_missile(game, unit, event["weapon"])
        if not unit.treads and not unit.firepower:
            game.owe("destroyed", unit)


def terrain(game, event):
    game.board.terrain[event["hex"]] = event["terrain"]


def road_cut(game, event):
    game.board.cut.add(event["hex"])
    if event["bridge"]:
        game.board.paved.discard(event["hex"])
        blasts.collapse(game, event["hex"])


def road_mended(game, event):
    game.board.cut.discard(event["hex"])


def _hexside(event):
    return {(event["hex"], event["across"]), (event["across"], event["hex"])}


def bridge_down(game, event):
    game.board.fallen |= _hexside(event)


def ridge_levelled(game, event):
    game.board.ridges -= _hexside(event)
