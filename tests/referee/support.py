"""Heavy weapon infantry, rearming, towing, and launch tubes."""

from tests.referee import escapes, missiles


def draws_lots(game, squads):
    by_lot = game.rules["casualties"] == "random" or any(s.kind.after_missile for s in squads)
    return by_lot and len(squads) > 1


def casualty(game, event):
    """The squads share the faces equally, and those with no missile have the low ones."""
    squad = game.on_map(event["unit"])
    game.require(draws_lots(game, squad.group), "the owner picks this loss", squad)
    ranked = sorted(member.loaded for member in squad.group)
    is_right = ranked[(game.die(event) - 1) * len(ranked) // 6] == squad.loaded
    game.require(is_right, "the die picks another squad", squad)


def replaced(game, event):
    squad = game.on_map(event["unit"])
    game.require(not squad.loaded and not game.rules["rearming"], "replaced without cause", squad)
    game.agree(event, becomes=squad.kind.after_missile)
    squad.kind = game.kinds[event["becomes"]]


def check_replaced(game):
    spent = [u for u in game.units.values() if u.hex and u.kind.after_missile and not u.loaded]
    game.require(game.rules["rearming"] or not spent, "missing replacement", *spent)


def rearmed(game, event):
    unit, source = game.on_map(event["unit"]), game.on_map(event["source"])
    game.require_own([unit, source])
    game.require(game.rules["rearming"] and source.kind.supplies, "no source of supply", source)
    game.require(source.hex == unit.hex and not source.moved, "the source is not at hand", source)
    game.require(unit.is_idle and not (unit.carrier or unit.disabled), "takes a whole turn", unit)
    unit.spend_turn()
    source.stopped = True
    if unit.is_squad:
        game.require(unit.kind.after_missile and not unit.loaded, "needs no missile", unit)
        unit.loaded = True
    else:
        unit.magazine, game.spares[unit.side] = unit.magazine + 1, game.spares[unit.side] - 1
        game.require(unit.magazine <= unit.kind.rack_missiles, "needs no missile", unit)
        game.require(game.spares[unit.side] >= 0, "no spare missile is left")
    game.agree(event, missiles=unit.magazine + unit.loaded)


def towed(game, event):
    gun, tower = game.on_map(event["unit"]), game.units[event["tower"]]
    units, start, path, is_first = game.last_move or ([], None, [], False)
    game.require(gun.kind.towed and tower.kind.tows, "cannot tow", tower, gun)
    is_hooked = tower in units and is_first and start == gun.hex and game.step == "movement"
    game.require(is_hooked and gun.is_idle and gun.side == tower.side, "not hooked up", gun)
    for at in path:
        game.require(game.board.can_stand(gun.kind.mode, at), "forbidden terrain", gun, at)
        game.require(not game.enemies_met(gun, at), "tows into a fight", at)
    gun.spend_turn()
    gun.moved, tower.towing, game.last_move = True, True, None
    if event["hex"] is None:
        game.require(tower.gone, "leaves without its tower", gun)
        escapes.leave(game, [gun], path[-1] if path else start)
    else:
        game.agree(event, hex=path[-1])
        game.put(gun, event["hex"])
        game.require(game.room(gun.side, gun.hex) >= 0, "overstacked", gun.hex)


def tube_fired(game, event):
    ogre = game.on_map(event["unit"])
    game.require_own([ogre])
    is_able = not (game.is_submerged(ogre) or ogre.cannot("fire") or ogre.busy)
    game.require(ogre.exposed("cruise_missiles") and is_able, "cannot launch", ogre)
    ogre.parts["cruise_missiles"] -= 1
    ogre.tube, ogre.grappled = "fired", None
    ogre.fired.setdefault("tube", 1)
    game.agree(event, left=ogre.parts["cruise_missiles"])
    game.flight = missiles.Flight(game, event["path"], ogre.hex)


def detonated(game, event):
    ogre = game.on_map(event["unit"])
    game.require_own([ogre])
    game.require(ogre.parts["cruise_missiles"], "has no cruise missile", ogre)
    game.flight = missiles.Flight(game, [], ogre.hex)


def ejected(game, event):
    ogre = game.on_map(event["unit"])
    game.require_own([ogre])
    game.require(ogre.tube == "blocked", "nothing to eject", ogre)
    ogre.tube = "ready"


def reload_tubes(game):
    """At the end of a side's turn."""
    for unit in game.forces[game.side]:
        game.require(unit.gone or unit.tube != "blocked", "missing ejection", unit)
        unit.tube = "ready"
