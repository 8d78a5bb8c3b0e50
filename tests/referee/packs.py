"""Reload packs."""

from tests.referee.units import USED_UP


def _check_beside(game, squad, pack):
    game.require_own([squad])
    game.require(pack.category == "pack" and pack.side == squad.side, "not its own pack", pack)
    game.require(pack.hex == squad.hex, "the pack is in another hex", pack)
    game.require(not pack.moved, "the pack has moved this turn", pack)


def picked_up(game, event):
    squad, pack = game.unit(event["unit"]), game.unit(event["pack"])
    _check_beside(game, squad, pack)
    game.require(len(squad.group) == 3 and not squad.carrier, "a pack takes three squads on foot")
    game.require(pack.is_counter and not squad.pack, "one pack to one group", pack)
    pack.bearers = list(squad.group)
    for bearer in pack.bearers:
        bearer.pack = pack
        if bearer.hex and game.side:
            game.require(bearer.is_idle, "picking up takes a whole turn", bearer)
            bearer.spend_turn()


def dropped(game, event):
    pack = game.unit(event["pack"])
    if game.collect("dropped", pack) is None:
        game.require_own([pack])
    game.require(game.units.get(event["unit"]) in pack.bearers, "not carrying the pack", pack)
    for bearer in pack.bearers:
        bearer.pack = None
    pack.bearers = []


def force_drop(game, squad):
    if squad.pack and not any(d.event == "dropped" and squad.pack in d.units for d in game.debts):
        game.owe("dropped", squad.pack)


def reloaded(game, event):
    squad, pack = game.on_map(event["unit"]), game.on_map(event["pack"])
    _check_beside(game, squad, pack)
    game.require(squad.kind.missile_attack and not squad.loaded, "needs no missile", squad)
    game.require(squad.is_idle, "reloading takes a whole turn", squad)
    squad.loaded, pack.reloads = True, pack.reloads - 1
    game.agree(event, left=pack.reloads)
    for unit in (squad, pack, squad.carrier, pack.carrier):
        if unit:
            unit.spend_turn()
    if not pack.reloads:
        game.remove(pack, USED_UP)


def lone_packs(game, side, at):
    """The enemy packs in a hex with no squad or vehicle of their own side."""
    stack = game.stacks[at]
    return [
        pack
        for pack in stack
        if pack.category == "pack"
        and pack.team != game.sides[side]["team"]
        and not any(unit.is_fighter and unit.team == pack.team for unit in stack)
    ]


def claim_lone_packs(game, side, at):
    for pack in lone_packs(game, side, at):
        game.owe("destroyed", pack)
