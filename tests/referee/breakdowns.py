"""Anti-Ogre mines and critical hits, the breakdowns that they cause, and repairs."""

from tests.referee.charts import XX_ODDS

CRITICALS = {2: ("fire", True), 3: ("move", True), 4: ("fire", False), 5: ("move", False)}
TREAD_DICE = {4: 2, 5: 4, 6: 4}


def mine_carried(game, event):
    squad = game.unit(event["unit"])
    game.require(squad.is_squad and not squad.has_mine, "cannot take a mine", squad)
    if event["giver"]:
        giver = game.on_map(event["giver"])
        game.require_own([giver, squad])
        game.require(giver.has_mine and giver.hex == squad.hex, "has no mine to hand over", giver)
        early = game.step == "movement" and not (giver.moved or squad.moved)
        game.require(early, "hands a mine over too late", giver)
        giver.has_mine = False
    else:
        own = [unit for unit in game.units.values() if unit.side == squad.side]
        bought = sum(unit.kind.works == "anti-ogre-mine" for unit in own)
        has_one = game.step == "set up" and sum(unit.has_mine for unit in own) < bought
        game.require(has_one, "a mine from nowhere", squad)
    squad.has_mine = True


def mine_planted(game, event):
    squad, ogre = game.on_map(event["unit"]), game.on_map(event["target"])
    game.require(squad.has_mine, "has no mine", squad)
    comes = (
        ogre.is_ogre
        and ogre.side == game.side
        and ogre.team != squad.team
        and ogre.hex == squad.hex
    )
    game.require(comes, "a mine is only for defence against an Ogre", squad)
    squad.has_mine, die = False, game.die(event)
    game.agree(event, fires=die > 3)
    if game.fight:
        game.require(squad in game.fight.firing_now(), "fires outside its round", squad)
        game.require(squad not in game.fight.fired, "fires twice", squad)
        game.fight.fired[squad] = {"gun": 1}
        game.fight.note_attack(had_chance=True)
    if die > 3:
        game.owe("treads_lost", ogre, dice=TREAD_DICE[die])
    if die == 6:
        game.owe("breakdown", ogre, cannot="move", passing=False)


def owe_critical(game, event, ogre):
    least = game.rules["critical_xx"]
    outright = least != "never" and XX_ODDS.index(event["odds"]) >= XX_ODDS.index(least)
    game.owe("critical_hit", ogre, outright=outright)


def critical_hit(game, event):
    ogre = game.on_map(event["unit"])
    terms = game.collect("critical_hit", ogre)
    if not game.require(terms, "a critical hit without cause", ogre):
        return
    die = 6 if terms["outright"] else game.die(event)
    game.agree(event, harmless=die == 1, die=None if terms["outright"] else die)
    if die == 6:
        game.owe("destroyed", ogre)
    elif die > 1:
        game.owe("breakdown", ogre, cannot=CRITICALS[die][0], passing=CRITICALS[die][1])


def breakdown(game, event):
    ogre, what = game.on_map(event["unit"]), event["cannot"]
    terms = game.collect("breakdown", ogre, cannot=what, passing=bool(event["turns"]))
    game.require(terms, "a breakdown without cause", ogre)
    if event["turns"]:
        turns = game.dice(event["dice"], 1) + (ogre.side == game.side)
        ogre.idle_for[what] = max(ogre.idle_for[what], turns)
    else:
        ogre.broken.add(what)


def check_repair(game, event, crew):
    ogre, what = game.on_map(event["target"]), "move" if "drive" in event["task"] else "fire"
    game.require(what in ogre.broken and ogre.team == game.team, "nothing to repair", ogre)
    game.require(ogre not in crew and ogre.hex == event["hex"], "cannot repair it", ogre)
    game.dice(event["dice"], len(crew))
    game.agree(event, done=6 in event["dice"])
    if what == "fire":
        game.require(not ogre.moved, "moves while its guns are repaired", ogre)
        ogre.stopped = True
    if event["done"]:
        ogre.broken.discard(what)
        ogre.idle_for[what] = max(ogre.idle_for[what], 1)


def restored(game, event):
    ogre, what = game.on_map(event["unit"]), event["can"]
    due = ogre.side == game.side and ogre.idle_for[what] == 1 and what not in ogre.broken
    game.require(due, "recovers too soon", ogre)


def end_turn(game):
    for unit in game.forces[game.side]:
        if unit.is_ogre:
            unit.idle_for = {what: max(0, turns - 1) for what, turns in unit.idle_for.items()}
